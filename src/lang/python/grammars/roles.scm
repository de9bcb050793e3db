; The capture names are explained in src/syntax/role.rs.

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

[(function_definition) (class_definition)] @definition
(expression_statement (string) @docstring)

[
  (case_clause)
  (elif_clause)
  (else_clause)
  (except_clause)
  (finally_clause)
  (for_in_clause)
  (if_clause)
  (with_clause)
] @clause

(block) @block
(function_definition body: (block) @branch)
(for_statement body: (block) @branch)
(while_statement body: (block) @branch)
(else_clause body: (block) @branch)
(except_clause (block) @branch)
(case_clause consequence: (block) @branch)
(if_statement consequence: (block) @branch @consequence)
(elif_clause consequence: (block) @branch @consequence)

[(keyword_argument) (pair)] @entry
(parameters [(default_parameter) (typed_default_parameter)] @entry @optional_parameter)
[(string) (concatenated_string) (integer) (float) (true) (false)] @literal
