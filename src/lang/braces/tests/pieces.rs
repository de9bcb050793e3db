//! Tests of the pieces and near misses of each language with braces.

use super::*;
use crate::change::{Piece, PieceKind};
use crate::grade::MutantId;
use crate::mutant::Catalogue;

fn catalogue_of(change: &Change) -> Catalogue<'_> {
    let hunks = Vec::from_iter(change.hunks.keys());
    let rules = crate::grade::Rules::of(&Sample::new().settings.grading);
    Catalogue::new(change, &hunks, rules)
}

/// Returns the file under each mutant that its pieces are likely to get.
fn piece_mutants(path: &'static str, old: &str, new: &str) -> Vec<String> {
    let change = change(path, old, new);
    let catalogue = catalogue_of(&change);
    let mutants = catalogue
        .pieces
        .ids()
        .flat_map(|piece| catalogue.pieces.likely_mutants(piece));
    let text = |id: MutantId| {
        let edit = catalogue.mutant(&id).edits.remove(0);
        edited(&change.files[edit.file].new, &edit.splices)
    };
    mutants.map(text).collect()
}

/// The commit edits the numbers that stand for `X` and `Y` in `code`.
#[track_caller]
fn assert_x_and_y_are_undone_apart(path: &'static str, code: &str) {
    let with = |a, b| code.replace('X', a).replace('Y', b);
    let mutants = piece_mutants(path, &with("1", "5"), &with("2", "7"));
    for wanted in [with("1", "7"), with("2", "5")] {
        assert!(mutants.contains(&wanted), "{mutants:?}");
    }
}

#[test]
fn each_name_of_a_grouped_declaration_is_a_piece() {
    for (path, code) in [
        (GO, "const (\n\ta = X\n\tb = Y\n)"),
        (GO, "var (\n\ta = X\n\tb = Y\n)"),
        (JS, "const a = X,\n  b = Y"),
        (TS, "export const a = X,\n  b = Y"),
    ] {
        assert_x_and_y_are_undone_apart(path, code);
    }
}

#[test]
fn each_name_of_a_new_go_group_is_a_piece() {
    for word in ["const", "var"] {
        let change = change(GO, "", &format!("{word} (\n\ta = 1\n\tb = 2\n)"));
        assert_eq!(catalogue_of(&change).pieces.ids().count(), 2, "{word}");
    }
}

#[test]
fn a_script_function_has_the_same_pieces_in_whatever_statement_it_is_defined() {
    for (path, code) in [
        (JS, "function f() BODY"),
        (JS, "exports.f = function () BODY"),
        (JS, "module.exports = { f() BODY }"),
        (JS, "module.exports = { f: () => BODY }"),
        (JS, "export default () => BODY"),
        (JS, "const f = function* () BODY"),
        (TS, "export function f() BODY"),
        (TS, "export const f = () => BODY"),
        (TS, "const f = memo(() => BODY)"),
        (TS, "export const f = memo(() => BODY, 5)"),
        (TS, "export default handler(async () => BODY)"),
        (TS, "export class A { f() BODY }"),
        (TS, "class A { f = () => BODY }"),
    ] {
        let kinds = |old: &str, new: &str| {
            let pieces = change(path, old, new).pieces;
            assert!(pieces.iter().all(|piece| piece.is_in_new_function));
            Vec::from_iter(pieces.iter().map(|piece| piece.kind))
        };
        let stub = code.replace("BODY", "{\n  throw new Error('later')\n}");
        let written = code.replace("BODY", "{\n  return g()\n}");
        assert_eq!(
            kinds("", &written),
            [PieceKind::Branch, PieceKind::Result],
            "{code}"
        );
        assert_eq!(kinds(&stub, &written), [PieceKind::Result], "{code}");
        assert_eq!(kinds("", &stub), [], "{code}");
    }
}

#[test]
fn a_new_result_gets_near_misses_and_a_message_gets_none() {
    let near_misses = |path, code: &str| piece_mutants(path, "", code).join("\n");
    let of_go = near_misses(
        GO,
        "func f(a int) (int, error) { return a * 2, errors.New(\"no\") }",
    );
    assert!(
        of_go.contains("return ((a * 2) + 1), errors") && of_go.contains("return a * 2, nil"),
        "{of_go}"
    );
    assert!(!of_go.contains("nox"), "{of_go}");
    assert!(
        near_misses(TS, "function f(a: string): string { return g(a) }").contains("(g(a) + \"x\")")
    );
    assert!(near_misses(SWIFT, "func f() -> Bool { g() }").contains("{ !g() }"));
}

#[test]
fn a_value_that_follows_no_error_into_the_last_parameter_is_a_result() {
    let results = |body: &str| {
        let source = source(JS, &format!("function f(visit, done) {{ {body} }}"));
        let statement = source.root().descendants().find(|one| one.text() == body);
        let pieces = source.dialect.pieces().unwrap();
        let values = pieces.results_of(statement.unwrap());
        Vec::from_iter(values.iter().map(|value| value.text().into_owned()))
    };
    assert_eq!(results("done(null, a, b);"), ["a", "b"]);
    assert_eq!(results("later(() => done(undefined, a));"), ["a"]);
    for body in ["done(error, a);", "done(null);", "visit(null, a);"] {
        assert_eq!(results(body), [""; 0], "{body}");
    }
}

#[test]
fn a_swift_call_of_no_known_type_may_lose_an_item_of_its_list() {
    let dialect = crate::project::Language::dialect(&crate::lang::swift::Swift);
    let last_resorts = |call: &str| {
        let source = Source::parse(dialect, format!("func f() -> Page {{ {call} }}").into());
        let value = source
            .root()
            .descendants()
            .find(|node| node.bytes() == call.as_bytes() && node.kind() == "call_expression");
        let edits = dialect.pieces().unwrap().last_resorts(value.unwrap(), &[]);
        Vec::from_iter(edits.into_iter().map(|edit| edited(&source, &[edit])))
    };
    assert_eq!(
        last_resorts("page(.head, .body)"),
        ["func f() -> Page { page(.head) }"]
    );
    assert!(last_resorts("page(.head, size: .big)").is_empty());
}

/// Returns the kind of each piece of a script, and its text.
fn script_pieces(old: &str, new: &str) -> Vec<String> {
    let change = change(JS, old, new);
    let text = change.files.first().unwrap().new.text();
    let shown = |piece: &Piece| {
        let own = String::from_utf8_lossy(&text[piece.bytes.clone()]);
        format!("{:?} {own}", piece.kind)
    };
    change.pieces.iter().map(shown).collect()
}

#[test]
fn a_branch_with_no_braces_is_cut_as_one_with_braces_is() {
    let pieces = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|body| format!("function f(x) {{\n  k()\n  {body}\n}}"));
        script_pieces(&old, &new)
    };
    assert_eq!(
        pieces("", "if (x) g(1); else h(2)"),
        [
            "Branch if (x) g(1);",
            "Added g(1);",
            "Branch else h(2)",
            "Added h(2)"
        ]
    );
    assert_eq!(
        pieces("if (x) g(1); else h(2)", "if (!x) g(3); else h(4)"),
        ["Edited !", "Edited 3", "Edited 4"]
    );
    assert_eq!(pieces("g(1)", "if (x) g(1)"), ["Edited if (x)"]);
    assert!(
        pieces("if (x) g(1);", "if (x) g(1); else h(2)").contains(&"Branch else h(2)".to_owned())
    );
}

#[test]
fn the_probes_of_a_traced_run_nest_and_stay_out_of_types() {
    for (path, body) in [
        (JS, "for (const y of x) if (y) return y.a\n  g({ x })"),
        (JS, "return x ? g : () => x.b"),
        (
            TS,
            "return g(x as typeof a, x as b.C, x satisfies d.E<F>, x as G['h'])",
        ),
    ] {
        let change = change(path, "", &format!("function f(x) {{\n  {body}\n}}"));
        let catalogue = catalogue_of(&change);
        let probes = catalogue.pieces.trace_probes(std::path::Path::new("/m"));
        let text = probes.overlay.into_values().flatten().next().unwrap();
        let text = String::from_utf8(text).unwrap();
        assert!(source(path, &text).parsed_cleanly);
        assert!(
            path == JS
                || ["typeof a,", "as b.C", "satisfies d.E"]
                    .iter()
                    .all(|one| text.contains(one))
        );
    }
    let mutants = piece_mutants(TS, "", "function f(x) { return g(x as 'a' | 1) }");
    assert!(
        mutants.iter().all(|one| !one.contains("'ax'")),
        "{mutants:?}"
    );
}

#[test]
fn each_field_of_a_new_class_is_a_piece_in_whatever_statement_it_is_defined() {
    for opening in [
        "class A",
        "export class A",
        "export default class",
        "exports.A = class",
    ] {
        assert_eq!(
            script_pieces("", &format!("{opening} {{\n  a = 1\n  b = 2\n}}")),
            ["Added a = 1", "Added b = 2"],
            "{opening}"
        );
    }
}

#[test]
fn a_new_callback_of_one_expression_must_be_run() {
    assert_eq!(
        script_pieces(
            "p.then((x) => g(x))",
            "p.then((x) => g(x)).catch(() => h())"
        ),
        ["Edited .catch(() => h())", "Branch () => h()"]
    );
    assert_eq!(
        script_pieces("f(1, () => g(), 1)", "f(2, () => g(), 2)"),
        ["Edited 2, () => g(), 2"]
    );
}

#[test]
fn a_closure_that_a_new_function_returns_has_results_too() {
    let has_result = |path, code: &str| {
        let pieces = change(path, "", code).pieces;
        pieces.iter().any(|piece| piece.kind == PieceKind::Result)
    };
    assert!(has_result(JS, "const f = () => (x) => { return x }"));
    assert!(has_result(
        GO,
        "func f() func() int { return func() int { return g() } }"
    ));
    assert!(!has_result(
        JS,
        "function f() { later(() => { return g() }) }"
    ));
}

#[test]
fn each_edited_default_is_a_piece() {
    for (path, code) in [
        (JS, "function f(a = X, b = Y) {}"),
        (JS, "const f = ({ a = X, b = Y }) => g(a, b)"),
        (TS, "export function f(a: number = X, b = Y) {}"),
    ] {
        assert_x_and_y_are_undone_apart(path, code);
    }
}

#[test]
fn a_shorthand_and_a_type_assertion_have_near_misses() {
    let of_script = piece_mutants(TS, "", "function f(a: number): B { return { a } }").concat();
    assert!(of_script.contains("{ a: (a + 1) }"), "{of_script}");
    let of_go = piece_mutants(GO, "", "func f(a any) int { return a.(int) }").concat();
    assert!(of_go.contains("(a.(int) + 1)"), "{of_go}");
}

#[test]
fn a_body_that_is_there_for_its_effect_is_emptied() {
    let mutants = piece_mutants(JS, "", "const f = (a) => all.push(a)");
    assert_eq!(mutants[0], "const f = (a) => {}");
}
