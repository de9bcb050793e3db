//! Tests of how each language reads its source.

use super::python::Python;
use super::rust::Rust;
use crate::project::Language;
use crate::syntax::{LineRange, NoGrammar, Source};

fn python(text: &str) -> Source {
    Source::parse(Python.dialect(), text.into())
}

fn rust(text: &str) -> Source {
    Source::parse(Rust.dialect(), text.into())
}

fn all_lines(source: &Source) -> LineRange {
    0..source.lines.count()
}

/// Returns each waiver as `<lines>: <why>`.
fn waivers(source: &Source) -> Vec<String> {
    let waivers = source.waivers().into_iter();
    waivers
        .map(|waiver| format!("{:?}: {}", waiver.lines, waiver.why))
        .collect()
}

/// Returns the new text of each edit that disarms a guard.
fn guard_edits(source: &Source) -> Vec<String> {
    let mut texts = Vec::new();
    for guard in source.guards(&all_lines(source)) {
        for edit in guard.edits {
            texts.push(String::from_utf8(edit.text).unwrap());
        }
    }
    texts
}

#[test]
fn a_waiver_after_code_covers_that_statement() {
    let source = python("a = 1  # witness: skip one\nb = 2\n");
    assert_eq!(waivers(&source), ["0..1: one"]);
}

#[test]
fn a_waiver_on_its_own_line_covers_the_next_statement_with_its_attributes() {
    let source = python("# Witness: Skip two\r\n@d\r\ndef f():\r\n    g()\r\nb = 2\r\n");
    assert_eq!(waivers(&source), ["0..4: two"]);

    let source = rust("/* witness: skip three */\n#[a]\nfn f() {}\nfn g() {}\n");
    assert_eq!(waivers(&source), ["0..3: three"]);
}

#[test]
fn a_waiver_on_a_clause_leaves_the_rest_of_its_statement_alone() {
    let source = python("if a:\n    f()\nelse:  # witness: skip rare\n    g()\n");
    assert_eq!(waivers(&source), ["2..4: rare"]);
}

#[test]
fn a_waiver_at_the_end_of_a_block_covers_nothing() {
    let source = rust("fn f() {\n    g();\n    // witness: skip nothing follows\n}\n");
    assert!(waivers(&source).is_empty());
}

#[test]
fn a_string_or_prose_that_mentions_a_waiver_is_none() {
    let source = python("a = '# witness: skip text'\nb = 2  # see witness: skip <why>\n");
    assert!(waivers(&source).is_empty());
}

#[test]
fn markers_are_read_from_above_a_test_and_from_its_docstring_but_not_its_body() {
    let source = python(concat!(
        "'''@covers R-0'''\n",
        "@covers('R-1')\n",
        "def test_a():\n",
        "    '''@covers R-2, R-3. guard:proof p'''\n",
        "# guard:proof none\n",
        "def test_b():\n",
        "    f()\n",
        "    # @covers R-4\n",
    ));
    let tests = source.marked_tests();
    assert_eq!(tests.len(), 2);
    assert_eq!(tests[0].covers, ["R-1", "R-2", "R-3", "R-0"]);
    assert_eq!(tests[0].proofs, ["p"]);
    assert_eq!(tests[1].covers, ["R-0"]);
    assert_eq!(tests[1].proofs, ["none"]);
}

#[test]
fn an_inner_doc_comment_marks_all_the_tests_of_what_holds_it() {
    let source = rust(concat!(
        "#![allow(unused)]\n",
        "//! @covers R-0\n",
        "mod tests {\n",
        "    //! @covers R-1\n",
        "    #[test]\n",
        "    fn first() {}\n",
        "    #[test]\n",
        "    fn second() {}\n",
        "}\n",
    ));
    let tests = source.marked_tests();
    assert_eq!(tests.len(), 2);
    for test in tests {
        assert_eq!(test.covers, ["R-1", "R-0"]);
    }
}

#[test]
fn a_test_holds_a_check_if_it_or_a_helper_can_fail() {
    let holds_a_check = |source: Source| source.holds_a_check(&source.test_functions()[0]);
    assert!(holds_a_check(python(
        "def test_a():\n    self.assertTrue(f())\n"
    )));
    assert!(holds_a_check(python(
        "def test_a():\n    g()\ndef g():\n    raise E\n"
    )));
    assert!(holds_a_check(rust(
        "#[test]\nfn a() -> R { f()?; Ok(()) }\n"
    )));
    assert!(!holds_a_check(python(
        "def test_asserts():\n    f('fail now')\n"
    )));
}

#[test]
fn only_what_a_test_build_alone_holds_is_test_code() {
    let is_test_code = |attribute| rust(&format!("{attribute}\nfn f() {{}}\n")).test_mask()[1];
    for attribute in ["#[cfg(test)]", "#[cfg(all(unix, test))]", "#[tokio::test]"] {
        assert!(is_test_code(attribute), "{attribute}");
    }
    for attribute in [
        "#[cfg(not(test))]",
        "#[cfg(any(unix, test))]",
        "#[cfg(feature = \"test\")]",
    ] {
        assert!(!is_test_code(attribute), "{attribute}");
    }
}

#[test]
fn an_example_marked_as_text_is_no_doctest() {
    let source = rust("/// ```\n/// f();\n/// ```\n/// ```text\n/// g\n/// ```\nfn f() {}\n");
    assert_eq!(source.doctest_texts().len(), 1);
}

#[test]
fn a_function_is_named_with_its_trait_but_without_type_parameters() {
    let source = rust("impl<T> Clone for Bill<T> { fn clone(&self) -> Self { todo!() } }\n");
    assert_eq!(source.functions()[0].name, "<Bill as Clone>::clone");
}

#[test]
fn a_change_to_the_signature_of_a_constructor_redefines_its_class() {
    let source = python("class Bill:\n    def __init__(self): pass\n    def total(self): pass\n");
    assert!(source.names(&(1..2)).declared.contains("Bill"));
    assert!(!source.names(&(2..3)).declared.contains("Bill"));
}

#[test]
fn a_definition_is_the_same_whoever_may_see_it() {
    let fingerprint = |text| {
        let source = rust(text);
        source.definitions(&all_lines(&source))[0].fingerprint
    };
    assert_eq!(
        fingerprint("struct A(u8);"),
        fingerprint("pub struct A(u8);")
    );
    assert_ne!(fingerprint("struct A(u8);"), fingerprint("struct A(u16);"));
}

#[test]
fn a_file_with_no_grammar_is_all_logic_and_has_no_waivers() {
    let source = Source::parse(&NoGrammar, "a = 1  # witness: skip one\n\n".into());
    assert_eq!(source.logic_lines(&all_lines(&source)), [0, 1]);
    assert!(waivers(&source).is_empty());
}

#[test]
fn a_guard_is_disarmed_by_the_nearest_edit_that_could_matter() {
    let source = python("def f():\n    g()\n    return False\n");
    assert_eq!(guard_edits(&source), ["return True"]);

    let source = python("def f():\n    g()\n    return\n");
    assert!(guard_edits(&source).is_empty());

    let source = rust("fn f(a: bool) -> u8 { if a { 1 } else { 2 } }");
    assert_eq!(guard_edits(&source), ["false"]);

    let source = rust("fn f(a: u8) -> u8 { match a { 0 => 1, _ => 2 } }");
    assert_eq!(guard_edits(&source), [" if false"]);
}

#[test]
fn only_a_body_that_a_switch_leaves_alone_is_switched() {
    let is_switched = |template: &str| {
        let [one, other] = ["1", "2"].map(|value| rust(&template.replace('@', value)));
        super::rust::syntax::other_bodies(&one, &other).is_some()
    };
    assert!(is_switched("fn f() -> u8 {\n    // why\n    @\n}"));
    for template in [
        "const fn f() -> u8 { @ }",
        "const A: u8 = @;",
        "fn f() -> impl Copy { @ }",
        "#[memoize] fn f() -> u8 { @ }",
        "fn f() -> u32 { line!() + @ }",
    ] {
        assert!(!is_switched(template), "{template}");
    }
}

#[test]
fn the_compiler_is_not_asked_about_a_type_that_its_output_leaves_out() {
    let version = |repr: &str, arguments: &str| {
        rust(&format!(
            "fn f() {{\n{repr}\nstruct A;\n\n\nprint!({arguments});\n}}\n"
        ))
    };
    let old = version("#[repr(C)]", "\"{}\", x");
    let may_compile_alike =
        |new: Source, changed: LineRange| new.may_compile_alike(&old, &[changed]);

    assert!(may_compile_alike(version("#[repr(C)]", "\"{x}\""), 5..6));
    assert!(!may_compile_alike(
        version("#[repr(packed)]", "\"{}\", x"),
        1..2
    ));
}
