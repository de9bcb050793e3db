; The capture names are explained in src/syntax/role.rs. These patterns hold for all three grammars.

(comment) @comment
(hash_bang_line) @preamble

[(function_declaration) (generator_function_declaration) (method_definition)] @function
; A function with no name of its own is known by what it is given to.
[
  (variable_declarator value: [(arrow_function) (function_expression) (generator_function)] @function)
  (pair value: [(arrow_function) (function_expression) (generator_function)] @function)
  (assignment_expression right: [(arrow_function) (function_expression) (generator_function)] @function)
  (export_statement value: [(arrow_function) (function_expression) (generator_function)] @function)
  (class_body (_ value: [(arrow_function) (function_expression) (generator_function)] @function))
]
; const f = memo((a) => {}), at the top of a file. A method such as `map` wraps nothing.
[
  (program (lexical_declaration (variable_declarator value: (call_expression function: (identifier)
    arguments: (arguments . [(arrow_function) (function_expression)] @function)))))
  (export_statement (lexical_declaration (variable_declarator value: (call_expression function: (identifier)
    arguments: (arguments . [(arrow_function) (function_expression)] @function)))))
  (export_statement value: (call_expression function: (identifier)
    arguments: (arguments . [(arrow_function) (function_expression)] @function)))
]
[(class_declaration) (class)] @container

; test("adds", () => {}), it.each([1])("adds %i", (n) => {})
((call_expression arguments: (arguments . (_) [(arrow_function) (function_expression)])) @function @test
  (#match? @function "^[fx]?(test|it)(\\.\\w+)*\\s*[(`<]"))
((call_expression arguments: (arguments . (_) [(arrow_function) (function_expression)])) @container @test
  (#match? @container "^[fx]?(describe|suite)(\\.\\w+)*\\s*[(`<]"))

[(function_declaration) (generator_function_declaration) (class_declaration) (method_definition)] @definition
(program (lexical_declaration) @definition)
(export_statement declaration: (_)) @definition
(program (lexical_declaration (variable_declarator value: [(number) (string) (array) (object) (regex)]) @declaration))

(import_statement) @import
((lexical_declaration) @import
  (#match? @import "^const [\\w${},:\\s]+= require\\(['\"][^'\"]+['\"]\\)(\\.\\w+)*;?$"))

[(program) (statement_block) (class_body) (switch_body)] @list
(statement_block) @block
(else_clause) @clause

[
  (function_declaration body: (statement_block) @branch)
  (generator_function_declaration body: (statement_block) @branch)
  (function_expression body: (statement_block) @branch)
  (generator_function body: (statement_block) @branch)
  (arrow_function body: (statement_block) @branch)
  (method_definition body: (statement_block) @branch)
  (for_statement body: (statement_block) @branch)
  (for_in_statement body: (statement_block) @branch)
  (while_statement body: (statement_block) @branch)
  (catch_clause body: (statement_block) @branch)
  (else_clause (statement_block) @branch)
  (switch_case body: (statement_block) @branch)
  (switch_default body: (statement_block) @branch)
]
(if_statement consequence: (statement_block) @branch @consequence)
((if_statement consequence: (_) @branch @bare_branch @consequence) (#not-match? @branch "^\\{"))
((arrow_function body: (_) @branch @bare_body) (#not-match? @branch "^\\{"))
((else_clause (_) @branch @bare_branch) (#not-match? @branch "^(\\{|if\\b|/[/*])"))
([
  (for_statement body: (_) @branch @bare_branch)
  (for_in_statement body: (_) @branch @bare_branch)
  (while_statement body: (_) @branch @bare_branch)
] (#not-match? @branch "^\\{"))

[(switch_case) (switch_default)] @arm
(pair) @entry
; function f(a = 1, { b = 2 })
[(assignment_pattern) (object_assignment_pattern)] @entry
; const a = 1, b = 2
(_ (variable_declarator) @entry ",")
(_ "," (variable_declarator) @entry)

[
  (if_statement)
  (for_statement)
  (for_in_statement)
  (while_statement)
  (do_statement)
  (switch_statement)
  (try_statement)
  (return_statement)
  (throw_statement)
  (break_statement)
  (continue_statement)
] @guard
((expression_statement) @guard
  (#match? @guard "^(assert|invariant)(\\.\\w+)?\\("))

[(number) (string) (regex) (true) (false)] @literal
((template_string) @literal
  (#not-match? @literal "\\$\\{"))
