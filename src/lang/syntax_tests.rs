//! Tests of how each language reads its source.

use super::python::Python;
use super::rust::Rust;
use crate::project::Language;
use crate::syntax::Source;

fn python(text: &str) -> Source {
    Source::parse(Python.dialect(), text.into())
}

fn rust(text: &str) -> Source {
    Source::parse(Rust.dialect(), text.into())
}

#[test]
fn a_waiver_covers_its_own_statement_or_the_next() {
    let waived = |source: Source| {
        source
            .waivers()
            .into_iter()
            .map(|waiver| (waiver.lines, waiver.why))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        waived(python("a = 1  # witness: skip one\nb = 2\n")),
        [(0..1, "one".to_owned())]
    );
    assert_eq!(
        waived(python(
            "# Witness: Skip two\r\n@d\r\ndef f():\r\n    g()\r\nb = 2\r\n"
        )),
        [(0..4, "two".to_owned())]
    );
    assert_eq!(
        waived(rust(
            "/* witness: skip three */\n#[a]\nfn f() {}\nfn g() {}\n"
        )),
        [(0..3, "three".to_owned())]
    );
    assert_eq!(
        waived(rust(
            "fn f() {\n    g();\n    // witness: skip nothing follows\n}\n"
        )),
        []
    );
    assert_eq!(
        waived(python(
            "a = '# witness: skip text'\nb = 2  # see witness: skip <why>\n"
        )),
        []
    );
}

#[test]
fn markers_are_read_from_above_a_test_and_from_its_docstring_but_not_its_body() {
    let source = python(
        "'''@covers R-0'''\n@covers('R-1')\ndef test_a():\n    '''@covers R-2, R-3. guard:proof p'''\n\
         # guard:proof none\ndef test_b():\n    f()\n    # @covers R-4\n",
    );
    let marks: Vec<_> = source
        .marked_tests()
        .iter()
        .map(|test| (test.covers.join(" "), test.proofs.join(" ")))
        .collect();
    assert_eq!(
        marks,
        [
            ("R-1 R-2 R-3 R-0".into(), "p".into()),
            ("R-0".to_owned(), "none".to_owned())
        ]
    );
}

#[test]
fn only_what_a_test_build_alone_holds_is_test_code() {
    let is_test = |attribute: &str| rust(&format!("{attribute}\nfn f() {{}}\n")).test_mask()[1];
    assert!(
        ["#[cfg(test)]", "#[cfg(all(unix, test))]", "#[tokio::test]"]
            .into_iter()
            .all(is_test)
    );
    assert!(
        ![
            "#[cfg(not(test))]",
            "#[cfg(any(unix, test))]",
            "#[cfg(feature = \"test\")]"
        ]
        .into_iter()
        .any(is_test)
    );
    assert_eq!(
        rust("/// ```\n/// f();\n/// ```\n/// ```text\n/// g\n/// ```\nfn f() {}\n")
            .doctest_texts()
            .len(),
        1
    );
}

#[test]
fn a_guard_is_disarmed_by_the_nearest_edit_that_could_matter() {
    let edits = |source: Source| {
        let guards = source.guards(&(0..source.lines.count()));
        guards
            .iter()
            .flat_map(|guard| &guard.edits)
            .map(|edit| String::from_utf8_lossy(&edit.text).into_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        edits(python("def f():\n    g()\n    return False\n")),
        ["return True"]
    );
    assert_eq!(edits(python("def f():\n    g()\n    return\n")), [""; 0]);
    assert_eq!(
        edits(rust("fn f(a: bool) -> u8 { if a { 1 } else { 2 } }")),
        ["false"]
    );
    assert_eq!(
        edits(rust("fn f(a: u8) -> u8 { match a { 0 => 1, _ => 2 } }")),
        [" if false"]
    );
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
    let source = |repr: &str, text: &str| {
        rust(&format!(
            "fn f() {{\n{repr}\nstruct A;\n\n\nprint!({text});\n}}\n"
        ))
    };
    let old = source("#[repr(C)]", "\"{}\", x");
    assert!(source("#[repr(C)]", "\"{x}\"").may_compile_alike(&old, std::slice::from_ref(&(5..6))));
    assert!(
        !source("#[repr(packed)]", "\"{}\", x")
            .may_compile_alike(&old, std::slice::from_ref(&(1..2)))
    );
}
