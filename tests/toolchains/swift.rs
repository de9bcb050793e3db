//! Checks how Swift commits are graded. Each build takes seconds, so one commit shows much.

use crate::support::*;

const MANIFEST: &str = r#"// swift-tools-version:6.0
import PackageDescription
let package = Package(name: "A", targets: [.target(name: "A"), .testTarget(name: "ATests", dependencies: ["A"])])
"#;

/// Where Swift lives in a tree of its own, `.ci/toolchains` has made a way to start witness there.
const WITNESS: &str =
    r#"cp "$(command -v witness)" ..; $(command -v beside-swift) ../witness --jobs 1"#;

const TESTS: &str = "import A
import Testing
import XCTest

final class Old: XCTestCase {
    func testA() { _ = f([0]) }
    func testB() { XCTAssertEqual(f([0, 1]), 0) }
}

struct New {
    @Test func a() { _ = g([0]) }
    @Test(arguments: [0]) func b(first: Int) { #expect(g([first, 1]) == first) }
}
";

#[test]
fn both_libraries_kill_past_a_trap_and_a_probe_shows_what_is_not_reached() {
    let function = |name: &str| format!("public func {name}(_ a: [Int]) -> Int {{\n    a[N]\n}}\n");
    let code = ["f", "g", "h"].map(function).concat();
    let repo = Repo::new()
        .commit(&[
            ("Package.swift", MANIFEST),
            ("Sources/A/A.swift", &code.replace('N', "1")),
        ])
        .commit(&[
            ("Sources/A/A.swift", &*code.replace('N', "0")),
            ("Tests/ATests/T.swift", TESTS),
        ]);
    let rows = &repo.json(WITNESS)["rows"];
    let logs = repo.ok("cat .git/witness/logs/*/*");
    assert!(
        logs.contains(".xctest --testing-library") && !logs.contains("$ swift test"),
        "{logs}"
    );
    assert_eq!(
        each(rows, &["outcome", "evidence", "reached"]),
        [
            "killed assertion",
            "killed assertion",
            "survived not-reached"
        ]
    );
    assert_eq!(rows[0]["killed_by"][0], "Tests/ATests/T.swift::Old/testB");
    assert_eq!(rows[1]["killed_by"][0], "Tests/ATests/T.swift::New/b");
}

#[test]
fn one_build_holds_the_mutants_and_a_value_of_no_written_type_has_a_near_miss() {
    let code = "public struct Box {
    public var notes: [String] = []
    public init() {}
    var last: String { notes.joined() }
    public mutating func note(_ number: Int) -> Int {
        let text = String(number)
        notes.append(text)
        if number < 0 {
            return 0
        }
        return last.count
    }
}
";
    let tests = "import A\nimport Testing\n@Test func a() { var box = Box(); #expect(box.note(10) == 2) }\n";
    let repo = Repo::new()
        .commit(&[("Package.swift", MANIFEST), ("Sources/A/A.swift", "public struct Box {\n    public var notes: [String] = []\n    public init() {}\n}\n")])
        .commit(&[("Sources/A/A.swift", code), ("Tests/ATests/T.swift", tests)]);
    let receipt = repo.json(WITNESS);
    let rows = each(&receipt["rows"], &["start", "outcome", "reached"]);
    assert_eq!(
        rows,
        ["4 killed", "5 killed", "8 survived reached"],
        "{receipt}"
    );
    let timeline = repo.ok("cat .git/witness/logs/*/timeline.log");
    assert!(
        timeline.matches("built on the mutant").count() == 0,
        "{timeline}"
    );
}

/// The commit has `2` in the place of each `@` of `code`, and its parent `1`.
fn commit_of(code: &str, checks: &str) -> Repo {
    let tests = format!("import A\nimport Testing\n@Test func a() {{ {checks} }}\n");
    Repo::new()
        .commit(&[
            ("Package.swift", MANIFEST),
            ("Sources/A/A.swift", &code.replace('@', "1")),
        ])
        .commit(&[
            ("Sources/A/A.swift", code.replace('@', "2")),
            ("Tests/ATests/T.swift", tests),
        ])
}

#[test]
fn neither_a_probe_nor_the_switch_changes_what_the_methods_of_a_string_do() {
    let code = "public func f(_ part: String) -> Bool {\n    @ == 2 || \"a\".contains(part)\n}\n";
    let repo = commit_of(code, "#expect(f(\"\"))");
    let grades = repo.graded(WITNESS);
    assert_eq!(grades, "undriven: 2 hunk survived reached");
    assert_eq!(grades, repo.graded(&format!("{WITNESS} --engine plain")));
    repo.ok("grep -qF '$ swift test' .git/witness/logs/*/*");
}

#[test]
fn a_function_that_can_hold_no_switch_is_not_taken_for_broken() {
    let code = "public typealias Output = Void
public func f(_ count: inout Int) -> Output {
    count += 10
    count += @
}
";
    assert_eq!(
        commit_of(code, "var count = 0; f(&count); #expect(count == 12)").graded(WITNESS),
        "driven: 4 hunk killed assertion"
    );
}

#[test]
fn a_body_that_only_calls_what_never_returns_is_not_taken_for_broken() {
    let code = "func g1() -> Never { fatalError() }
func g2() -> Int { 2 }
public func f() -> Int {
    g@()
}
";
    let receipt = commit_of(code, "#expect(f() == 2)").json(WITNESS);
    assert_eq!(receipt["parent_run"]["status"], "red", "{receipt}");
}
