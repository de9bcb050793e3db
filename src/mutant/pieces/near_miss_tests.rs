//! Tests of the near misses that each language gives a value.

use crate::change::Change;
use crate::grade::{MutantId, PieceEdit, Rules};
use crate::mutant::Catalogue;
use crate::testing::Sample;

/// Returns the text of each splice of each near miss, for a change whose types were never probed.
fn near_misses(change: &Change) -> Vec<String> {
    let hunks: Vec<_> = change.hunks.keys().collect();
    let catalogue = Catalogue::new(change, &hunks, Rules::STANDARD);
    let mut texts = Vec::new();
    for piece in catalogue.pieces.ids() {
        for id in catalogue.pieces.likely_mutants(piece) {
            if let MutantId::Piece {
                edit: PieceEdit::NearMiss(_),
                ..
            } = id
            {
                let splices = catalogue.mutant(&id).edits.remove(0).splices;
                let parts = splices
                    .into_iter()
                    .map(|splice| String::from_utf8(splice.text).unwrap());
                texts.push(Vec::from_iter(parts).join(" & "));
            }
        }
    }
    texts
}

#[test]
fn only_the_new_values_of_an_edit_are_varied() {
    let change = Sample::new().python("x = f(1)\n", "x = f(1, 5, on=True)\n");
    assert_eq!(near_misses(&change), ["6", "4", "False"]);
}

#[test]
fn the_text_of_a_message_or_of_help_is_never_varied() {
    let sample = Sample::new();
    let is_varied = |statement: &str| {
        let change = sample.python("", &format!("{statement}\n"));
        near_misses(&change).contains(&"x".to_owned())
    };
    assert!(is_varied("send('a')"));
    assert!(is_varied("run('DELETE FROM users WHERE id > ?')"));
    assert_eq!(
        near_misses(&sample.python("", "MAX_MESSAGE_SIZE = 9\n"))[0],
        "10"
    );
    for statement in [
        "raise Failed('a')",
        "problem = ValueError('a')",
        "error_message = 'a'",
        "option(help='a')",
        "def f():\n    who = 'a'\n    raise Failed(who + '!')",
        "def f():\n    who = 'a'\n    log.info(who)",
        "class Switch(Enum):\n    ON = 'a'",
        "say('this is a whole sentence')",
    ] {
        assert!(!is_varied(statement), "{statement}");
    }
    let change = sample.rust(
        "",
        "fn f() {\n    g(h().expect(\"a\"));\n    let e = Err(\"a\");\n}\n",
    );
    assert!(!near_misses(&change).contains(&"\"x\"".to_owned()));
}

#[test]
fn the_literals_of_a_long_table_are_varied_all_at_once_too() {
    let change = Sample::new().python("", "SIZES = {'a': 1, 'b': 2, 'c': 3, 'd': 4, 'e': 5}\n");
    assert_eq!(near_misses(&change)[0], "2 & 3 & 4 & 5 & 6");
}

#[test]
fn a_rust_result_is_varied_by_the_type_that_its_file_spells() {
    let sample = Sample::new();
    for (returned, expected) in [
        ("bool", "!g()"),
        ("u8", "g() + 1"),
        ("Option<f32>", "g().map(|value| value + 1.0)"),
        ("io::Result<bool>", "g().map(|value| !value)"),
        (
            "Size",
            "({ let mut near = g(); near.0 = near.0 + 1; near })",
        ),
        ("Elsewhere", "Default::default()"),
    ] {
        let change = sample.rust(
            "",
            &format!("struct Size(u64);\nfn f() -> {returned} {{\n    g()\n}}\n"),
        );
        assert_eq!(near_misses(&change)[0], expected);
    }
}
