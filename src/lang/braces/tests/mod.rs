//! Tests of how each language with braces is read, down to its skips, guards and stand-ins.

mod pieces;
mod probes;

use crate::change::Change;
use crate::mutant::{Mutant, harmless_reason};
use crate::path::RepoPath;
use crate::receipt::word;
use crate::syntax::{Source, Splice};
use crate::testing::Sample;

const GO: &str = "a.go";
const JS: &str = "a.js";
const TS: &str = "a.ts";
const TSX: &str = "a.tsx";
const SWIFT: &str = "Sources/A/a.swift";

fn files(path: &'static str, code: &str) -> Vec<(&'static str, String)> {
    let opening = if path == GO { "package a\n" } else { "" };
    vec![
        (path, format!("{opening}{code}\n")),
        ("go.mod", "module a\n".to_owned()),
        (
            "package.json",
            r#"{"devDependencies": {"jest": "*"}}"#.to_owned(),
        ),
        ("Package.swift", String::new()),
    ]
}

fn change(path: &'static str, old: &str, new: &str) -> Change {
    Sample::new().change(&files(path, old), &files(path, new))
}

fn source(path: &'static str, code: &str) -> std::sync::Arc<Source> {
    let source = Sample::new()
        .project(&files(path, code))
        .source(&RepoPath::new(path))
        .unwrap();
    assert!(source.parsed_cleanly, "{code}");
    source
}

/// Returns the last line of the file after these edits, which must leave it well formed.
fn edited<'a>(source: &Source, splices: impl IntoIterator<Item = &'a Splice>) -> String {
    let edited = source.edited(splices);
    let text = String::from_utf8_lossy(edited.text()).into_owned();
    assert!(edited.parsed_cleanly, "{text}");
    text.trim_start_matches("package a").trim().to_owned()
}

/// Says why the one hunk is skipped, before a run or after it has survived, or else `row`.
fn reason(path: &'static str, old: &str, new: &str) -> String {
    let change = change(path, old, new);
    let (id, hunk) = change.hunks.iter_enumerated().next().unwrap();
    let reason = hunk
        .skip_reason()
        .or_else(|| harmless_reason(&Mutant::revert(&change, &[id])));
    reason.map_or("row".to_owned(), word)
}

#[test]
fn what_cannot_matter_is_skipped_and_its_look_alikes_are_not() {
    for (path, old, new, wanted) in [
        (GO, "var x = 1 // one", "var x = 1 // uno", "comment"),
        (
            GO,
            "//go:embed a\nvar x string",
            "//go:embed b\nvar x string",
            "row",
        ),
        (
            GO,
            "// int a = 1;\nimport \"C\"",
            "// int a = 2;\nimport \"C\"",
            "row",
        ),
        (GO, "var x = (1 + 2)", "var x = 1 + 2", "format"),
        (GO, "var x = (1 + 2) * 3", "var x = 1 + 2*3", "row"),
        (GO, "var x interface{}", "var x any", "format"),
        (
            GO,
            "func f() { for ; a; { } }",
            "func f() { for a; ; { } }",
            "row",
        ),
        (GO, "import ()", "import (\"os\")", "import"),
        (GO, "import ()", "import (_ \"os\")", "row"),
        (
            GO,
            "func f() { log.Print(1) }",
            "func f() { log.Print(2) }",
            "logging",
        ),
        (
            GO,
            "func f() { log.Print(1) }",
            "func f() { log.Print(g()) }",
            "row",
        ),
        (
            GO,
            "func f() { log.Print(1) }",
            "func f() { log.Fatal(1) }",
            "row",
        ),
        (
            GO,
            "func f(a int) int { return a }",
            "func f(b int) int { return b }",
            "rename",
        ),
        (
            GO,
            "func f(a int) int { return a + c }",
            "func f(a int) int { return a + d }",
            "row",
        ),
        (JS, "x = 'a'", "x = \"a\";", "format"),
        (JS, "x = `a ${b}`", "x = `a  ${b}`", "row"),
        (JS, "f = a => 1", "f = (a) => 1", "format"),
        (
            JS,
            "if (a) f(); else g()",
            "if (a) { f() } else { g() }",
            "format",
        ),
        (JS, "if (a) f(); g()", "if (a) { f(); g() }", "row"),
        (
            JS,
            "if (a) if (b) f(); else g()",
            "if (a) { if (b) f() } else g()",
            "row",
        ),
        (JS, "f = () => g()", "f = () => { g() }", "row"),
        (JS, "x = (a?.b).c", "x = a?.b.c", "row"),
        (JS, "x = a < b > (c)", "x = a < d > (c)", "row"),
        (JS, "import 'a'", "import 'b'", "row"),
        (JS, "function f() {}", "export function f() {}", "typing"),
        (
            JS,
            "function f() { let a = 1; return { a } }",
            "function f() { let b = 1; return { b } }",
            "row",
        ),
        (
            JS,
            "function f() { console.log(1) }",
            "function f() { console.log(2) }",
            "row",
        ),
        (TS, "f(a!, b)", "f<T>(a, b as U)", "annotation"),
        (
            TS,
            "class A { x = 1 }",
            "class A { private readonly x?: number = 1 }",
            "annotation",
        ),
        (
            TS,
            "class A { constructor(x) {} }",
            "class A { constructor(private x) {} }",
            "row",
        ),
        (TS, "class A { declare x: 1 }", "class A { x: 1 }", "row"),
        (TS, "class A { @d x: B }", "class A { @d x: C }", "typing"),
        (TS, "enum A { B = 1 }", "enum A { B = 2 }", "row"),
        (TSX, "x = <a>b c</a>", "x = <a>\n  b\n  c\n</a>", "format"),
        (TSX, "x = <a>b</a>", "x = <a> b</a>", "row"),
        (SWIFT, "let x = [1]", "let x = [1,];", "format"),
        (SWIFT, "let x = a as? B", "let x = a as! B", "row"),
        (SWIFT, "let x = a?.b", "let x = a.b", "row"),
        (SWIFT, "let x = (a + b) * c", "let x = a + b * c", "row"),
        (SWIFT, "func f() {}", "@inlinable func f() {}", "annotation"),
        (SWIFT, "func f() {}", "public func f() {}", "typing"),
        (
            SWIFT,
            "func f() -> Int { return 1 }",
            "func f() -> Int { 1 }",
            "equivalent",
        ),
        (
            SWIFT,
            "func f(a: Int) { g(a) }",
            "func f(b: Int) { g(b) }",
            "row",
        ),
    ] {
        assert_eq!(reason(path, old, new), wanted, "{old} to {new}");
    }
}

#[test]
fn each_guard_has_the_nearest_edit_that_can_build() {
    let disarmed = |path, code: &str| {
        let source = source(path, code);
        let guards = source.guards(&(0..source.lines.count()));
        Vec::from_iter(
            guards
                .iter()
                .filter_map(|guard| Some(edited(&source, [guard.edits.first()?]))),
        )
    };
    assert_eq!(
        disarmed(
            GO,
            "func f() error { if e := g(); e != nil { return e }; return nil }"
        ),
        [
            "func f() error { if e := g(); false { return e }; return nil }",
            "func f() error { if e := g(); e != nil {  }; return nil }"
        ]
    );
    assert_eq!(
        disarmed(JS, "function f() { if (a) throw b; return false }"),
        [
            "function f() {  return false }",
            "function f() { if (a) {} return false }",
            "function f() { if (a) throw b; return true }"
        ]
    );
    assert_eq!(disarmed(JS, "function f() { g(); return }"), [""; 0]);
    assert_eq!(
        disarmed(SWIFT, "func f() { guard a else { return }; g() }"),
        ["func f() {  g() }"]
    );
    assert_eq!(
        disarmed(SWIFT, "func f() { guard let a = b else { return }; g(a) }"),
        [""; 0]
    );
}

#[test]
fn a_stand_in_gives_an_argument_or_an_empty_value_of_the_right_type() {
    let bodies = |path, code: &str| {
        let source = source(path, code);
        let stand_ins = source.stand_ins(&source.functions()[0]);
        Vec::from_iter(
            stand_ins
                .iter()
                .map(|edit| String::from_utf8_lossy(&edit.text).into_owned()),
        )
    };
    assert_eq!(
        bodies(GO, "func f(a int, b string) (int, error) { return g() }"),
        ["{ return a, nil }", "{ return 0, nil }"]
    );
    assert_eq!(
        bodies(GO, "func f() T { return g() }"),
        ["{ return *new(T) }"]
    );
    assert_eq!(
        bodies(TS, "const f = async (a: number): Promise<string> => g()"),
        ["{ return \"\" }"]
    );
    assert_eq!(
        bodies(JS, "function f(a) { return a > 1 }"),
        ["{ return true }", "{ return false }"]
    );
    assert_eq!(bodies(JS, "function f(a) { g(a) }"), ["{}"]);
    assert_eq!(
        bodies(SWIFT, "func f(_ a: [Int]) -> [Int] { g(a) }"),
        ["{ return a }", "{ return [] }"]
    );
    assert_eq!(bodies(SWIFT, "var f: @Sendable () -> Int { g() }"), [""; 0]);
}

#[test]
fn a_wrapped_function_has_the_name_that_its_wrapper_is_given() {
    let functions = source(JS, "const f = memo((a) => a.b)").functions();
    assert_eq!(functions[0].name, "f");
    assert_eq!(source(JS, "const b = a.map((a) => a.b)").functions(), []);
}

#[test]
fn a_script_name_is_bound_only_in_its_scope() {
    let unbound = |code: &str| Vec::from_iter(source(TSX, code).unbound_names());
    assert_eq!(
        unbound("function f() { { const a = 1; var b } return a + b + <C d={e}><p/></C> }"),
        ["C", "a", "e"]
    );
    assert_eq!(
        unbound(
            "import a, { b as c } from 'x'; const { d, e: [g = 1] } = a; class H<T> { i(j: K, ...l) { for (const m of l) try { c(d, g, H, j, m) } catch (n) { n.o } } }"
        ),
        [""; 0]
    );
}

#[test]
fn a_script_may_read_a_function_that_it_turns_into_text() {
    let code = source(JS, "class A { f() { g() } }\n\nfunction h() {}");
    let reads = |test: &str| source(JS, test).may_read_function(&code, &(0..1));
    for test in [
        "s = a.f.toString()",
        "String(A.prototype.f)",
        "`${f}`",
        "a.f + ''",
        "s = '' + f",
        "Function.prototype.toString.call(A)",
    ] {
        assert!(reads(test), "{test}");
    }
    for test in ["a.f().toString()", "String(f(1))", "String(h)", "`${leaf}`"] {
        assert!(!reads(test), "{test}");
    }
}

#[test]
fn each_runner_has_its_own_kinds_of_test() {
    let tests = |path, code: &str| {
        Vec::from_iter(
            source(path, code)
                .test_functions()
                .iter()
                .map(|test| test.path.join("/")),
        )
    };
    let go = "func TestA(t *T) {}\nfunc TestMain(m *M) {}\nfunc Testing() {}\nfunc ExampleB() {}\nfunc ExampleC() {\n// Output: 1\n}";
    assert_eq!(tests(GO, go), ["TestA", "ExampleC"]);
    assert_eq!(
        tests(
            JS,
            "describe('a', () => { it.skip(`b`, async () => {}); f('c', () => {}) }); test.each([1])('d %i', function () {})"
        ),
        ["a/b", "d %i"]
    );
    let swift = "class A: XCTestCase { func testB() {}\nfunc testHelp(_ a: Int) {}\nprivate func testC() {} }\nstruct D { @Test(\"e\") func e() {} }";
    assert_eq!(tests(SWIFT, swift), ["A/testB", "D/e"]);
}
