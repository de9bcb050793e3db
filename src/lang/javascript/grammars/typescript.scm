; TypeScript has these roles besides those of roles.scm.

(abstract_class_declaration) @container @definition
[(interface_declaration) (type_alias_declaration) (enum_declaration)] @definition @declaration
(enum_body) @list
(enum_assignment) @entry
(accessibility_modifier) @visibility
(class_body (decorator) @attribute)
(required_parameter value: (_)) @entry
