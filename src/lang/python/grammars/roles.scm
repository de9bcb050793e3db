; The capture names are listed in src/syntax/node.rs.

(comment) @comment
(function_definition) @function
(class_definition) @container
(decorator) @attribute
[(module) (block)] @list
[(import_statement) (import_from_statement) (future_import_statement)] @import

[
  (if_statement)
  (elif_clause)
  (for_statement)
  (while_statement)
  (with_statement)
  (try_statement)
  (match_statement)
  (raise_statement)
  (assert_statement)
  (return_statement)
  (continue_statement)
  (break_statement)
] @guard
