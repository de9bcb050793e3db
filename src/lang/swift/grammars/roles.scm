; The capture names are explained in src/syntax/role.rs.

[(comment) (multiline_comment)] @comment
[
  (function_declaration body: (_))
  (init_declaration body: (_))
  (deinit_declaration body: (_))
  (property_declaration computed_value: (_))
] @function
[(class_declaration) (protocol_declaration)] @container
[(function_declaration) (init_declaration) (class_declaration) (protocol_declaration) (typealias_declaration)] @definition
[(typealias_declaration) (enum_entry)] @declaration
(import_declaration) @import
(shebang_line) @preamble

[(source_file) (statements) (class_body) (enum_class_body) (protocol_body)] @list
(statements) @block

[
  (function_body (statements) @branch)
  (computed_property (statements) @branch)
  (computed_getter (statements) @branch)
  (computed_setter (statements) @branch)
  (lambda_literal (statements) @branch)
  (if_statement (statements) @branch)
  (guard_statement (statements) @branch)
  (for_statement (statements) @branch)
  (while_statement (statements) @branch)
  (catch_block (statements) @branch)
  (switch_entry (statements) @branch)
]
(switch_entry) @arm

[
  (if_statement)
  (guard_statement)
  (for_statement)
  (while_statement)
  (repeat_while_statement)
  (switch_statement)
  (do_statement)
  (control_transfer_statement)
] @guard
((call_expression) @guard
  (#match? @guard "^(assert|assertionFailure|precondition|preconditionFailure|fatalError)\\("))

[
  (integer_literal)
  (hex_literal)
  (oct_literal)
  (bin_literal)
  (real_literal)
  (boolean_literal)
  (line_string_literal)
  (multi_line_string_literal)
  (raw_string_literal)
] @literal
