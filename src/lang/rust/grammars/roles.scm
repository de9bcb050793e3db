; The capture names are explained in src/syntax/role.rs.

[(line_comment) (block_comment)] @comment
(function_item) @function
[(impl_item) (trait_item) (mod_item)] @container
[(attribute_item) (inner_attribute_item)] @attribute
[(use_declaration) (extern_crate_declaration)] @import

[
  (source_file)
  (block)
  (declaration_list)
  (match_block)
  (field_declaration_list)
  (field_initializer_list)
  (enum_variant_list)
] @list

; #[allow(dead_code)], #[inline], #[cfg_attr(docsrs, doc(cfg(unix)))]
([(attribute_item) (inner_attribute_item)] @annotation
  (#match? @annotation "^#!?\\[\\s*(cfg_attr\\(\\s*[\\w\\s=\"-]+,\\s*)?(allow|warn|deny|forbid|expect|doc|inline|cold|must_use|rustfmt::\\w+|clippy::\\w+)\\s*(\\(([^()]|\\(([^()]|\\(([^()]|\\([^()]*\\))*\\))*\\))*\\)|=\\s*(\"([^\"\\\\]|\\\\[\\s\\S])*\"|\\w+!\\([^()]*\\)))?\\s*,?\\s*\\)?\\s*\\]$"))

; #[test], #[tokio::test], #[rstest], #[test_case(1)], #[cfg_attr(unix, test)]
((attribute_item) @test
  (#match? @test "^#\\[\\s*(\\w+::)*(test|rstest|test_case|test_matrix|quickcheck|proptest|bench|\\w+_test)\\s*[(\\]]"))
((attribute_item) @test
  (#match? @test "^#\\[\\s*cfg_attr\\([\\s\\S]*,\\s*(\\w+::)*(test|rstest|\\w+_test)\\s*(\\([^()]*\\)\\s*)?,?\\s*\\)\\s*\\]$"))

[
  (if_expression)
  (for_expression)
  (while_expression)
  (loop_expression)
  (match_expression)
  (return_expression)
  (break_expression)
  (continue_expression)
] @guard

; assert!(..), debug_assert_eq!(..), bail!(..)
((macro_invocation) @guard
  (#match? @guard "^(\\w+::)*((debug_)?assert\\w*|panic|unreachable|unimplemented|todo|bail|ensure)\\s*!"))

((line_comment) @inner_doc
  (#match? @inner_doc "^//!"))

; #!/usr/bin/env cargo, #![no_std]
([(shebang) (inner_attribute_item) (ERROR)] @preamble
  (#match? @preamble "^#!"))

; A module is left out, so that the items in it are compared one by one.
[
  (const_item)
  (enum_item)
  (foreign_mod_item)
  (function_item)
  (function_signature_item)
  (impl_item)
  (static_item)
  (struct_item)
  (trait_item)
  (type_item)
  (union_item)
] @definition

[
  (const_item)
  (enum_item)
  (macro_definition)
  (static_item)
  (struct_item)
  (type_item)
] @declaration

(visibility_modifier) @visibility
[(else_clause) (use_as_clause) (where_clause)] @clause

(block) @block
(function_item body: (block) @branch)
(closure_expression body: (block) @branch)
(for_expression body: (block) @branch)
(while_expression body: (block) @branch)
(else_clause (block) @branch)
(let_declaration alternative: (block) @branch)
(match_arm value: (block) @branch)
(if_expression consequence: (block) @branch @consequence)
(match_arm) @arm

[(field_initializer) (shorthand_field_initializer)] @entry

[
  (boolean_literal)
  (char_literal)
  (float_literal)
  (integer_literal)
  (raw_string_literal)
  (string_literal)
] @literal
