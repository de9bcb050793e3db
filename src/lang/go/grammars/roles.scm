; The capture names are explained in src/syntax/role.rs.

; A directive, such as //go:embed, looks like a comment and is none.
((comment) @comment
  (#not-match? @comment "^//(go:(build|embed|linkname|debug)|export | \\+build)|#include|#cgo"))

[(function_declaration body: (_)) (method_declaration body: (_))] @function
[(function_declaration) (method_declaration) (type_declaration) (const_declaration)] @definition
[(type_spec) (type_alias) (const_spec)] @declaration
(package_clause) @preamble
(import_spec) @import

[
  (source_file)
  (statement_list)
  (import_spec_list)
  (var_spec_list)
  (field_declaration_list)
] @list
[(const_declaration "(") (var_declaration (var_spec_list))] @list
(statement_list) @block

[
  (function_declaration body: (block (statement_list) @branch))
  (method_declaration body: (block (statement_list) @branch))
  (func_literal body: (block (statement_list) @branch))
  (for_statement body: (block (statement_list) @branch))
  (if_statement alternative: (block (statement_list) @branch))
  (expression_case (statement_list) @branch)
  (type_case (statement_list) @branch)
  (communication_case (statement_list) @branch)
  (default_case (statement_list) @branch)
]
(if_statement consequence: (block (statement_list) @branch @consequence))

[(expression_case) (type_case) (communication_case) (default_case)] @arm
(keyed_element) @entry

[
  (if_statement)
  (for_statement)
  (expression_switch_statement)
  (type_switch_statement)
  (select_statement)
  (return_statement)
  (break_statement)
  (continue_statement)
] @guard
((expression_statement) @guard
  (#match? @guard "^panic\\("))

[
  (int_literal)
  (float_literal)
  (rune_literal)
  (interpreted_string_literal)
  (raw_string_literal)
  (true)
  (false)
] @literal
