//! Checks how JavaScript and TypeScript commits are graded under each runner.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::*;

/// This folder holds the runners. It is kept between runs.
static PACKAGES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("node");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("package.json"), include_str!("package.json")).unwrap();
    let mut install = Command::new("npm");
    install
        .args(["install", "--silent", "--no-audit"])
        .current_dir(&folder);
    assert!(install.status().unwrap().success());
    folder.join("node_modules")
});

pub const TS_JEST: [(&str, &str); 2] = [
    ("jest.config.js", "module.exports = { preset: 'ts-jest' }\n"),
    (
        "tsconfig.json",
        r#"{"compilerOptions": {"strict": true, "types": [], "lib": ["es2020"], "skipLibCheck": true}}"#,
    ),
];

pub fn package(script: &str) -> Repo {
    let manifest = format!(r#"{{"scripts": {{"test": "{script}"}}}}"#);
    let repo = Repo::new().write(&[
        ("package.json", &*manifest),
        (".gitignore", "node_modules\n"),
    ]);
    repo.ok(&format!(
        "mkdir node_modules && ln -s {}/* node_modules",
        PACKAGES.display()
    ));
    repo
}

#[test]
fn each_runner_tells_an_assertion_from_a_crash_and_from_a_failed_hook() {
    let code = "exports.f = () => {\n  return N\n}\nexports.g = (a) => {\n  return a[N].length\n}\n\
                exports.h = (a) => {\n  return a[N].length\n}\nexports.k = () => {\n  return N\n}\n";
    let tests = "const assert = require('node:assert'), a = require('./a.js')
describe('f', () => { it('is two', () => { assert.equal(a.f(), 2) }) })
it('runs g', () => { a.g({ 2: '' }) })
describe('h', () => { beforeEach(() => { assert.equal(a.h({ 1: 'x', 2: '' }), 0) }); it('follows', () => {}) })
";
    for (script, opening) in [
        ("vitest run --globals", ""),
        ("jest", ""),
        (
            "node --test",
            "const { beforeEach, describe, it } = require('node:test')\n",
        ),
    ] {
        let repo = package(script)
            .commit(&[("a.js", code.replace('N', "1"))])
            .commit(&[
                ("a.js", code.replace('N', "2")),
                ("a.test.js", format!("{opening}{tests}")),
            ]);
        let receipt = repo.json("witness --classic");
        assert_eq!(
            each(&receipt["rows"], &["start", "outcome", "cause"]),
            [
                "2 killed",
                "5 inconclusive crash",
                "8 inconclusive broken",
                "11 survived"
            ],
            "{script}"
        );
        assert_eq!(receipt["rows"][0]["killed_by"][0], "a.test.js::f::is two");
    }
}

#[test]
fn a_new_function_needs_a_check_of_its_value_and_a_test_in_each_branch() {
    let code = "export function f(a: number) {\n  if (a < 0) {\n    return 0\n  }\n  return Math.round(a)\n}\n";
    let tests = "import { expect, test } from 'vitest'\nimport { f } from './a'\n\
                 test('f', () => { expect(f(1.5)).toBeGreaterThan(1.7) })\n";
    let repo = package("vitest")
        .commit(&[("a.ts", "export {}\n")])
        .commit(&[("a.ts", code), ("a.test.ts", tests)]);
    let receipt = repo.json("witness");
    let survivors = receipt["rows"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["outcome"] == "survived");
    assert_eq!(
        Vec::from_iter(survivors.map(|row| words(row, &["start", "unit"]))),
        ["2 statement", "5 placebo"]
    );
}

#[test]
fn a_link_in_a_workspace_leads_to_the_mutant_and_nothing_is_written_to_the_users_packages() {
    let code = "exports.f = () => {\n  return N\n}\n";
    let repo = package("jest")
        .commit(&[("b/package.json", r#"{"name": "b"}"#), ("b/index.js", &code.replace('N', "1"))])
        .commit(&[
            ("b/index.js", &*code.replace('N', "2")),
            ("a.test.js", "test('f', () => { require('fs').mkdirSync('node_modules/.cache'); expect(require('b').f()).toBe(2) })\n"),
        ]);
    repo.ok("ln -s ../b node_modules/b");
    assert_eq!(repo.graded("witness"), DRIVEN);
    assert!(!repo.outside("repo/node_modules/.cache").exists());
}

#[test]
fn a_check_that_only_meets_a_missing_method_a_rejection_or_a_failed_hook_kills_nothing() {
    let code = "class Cart {\nMETHOD}\nexports.cart = new Cart()\nexports.load = async (a) => {\n  return a[N].length\n}\n\
                exports.start = async () => {\n  return N\n}\n";
    let method = "  applyEveryDiscountCodeInTurn = () => JSON.parse('expired')\n";
    let tests = "const { cart, load, start } = require('./a.js')
test('refuses', () => { expect(() => cart.applyEveryDiscountCodeInTurn()).toThrow('expired') })
test('loads', async () => { await expect(load({ 2: '' })).resolves.toBe(0) })
describe('started', () => {
  beforeEach(async () => {
    expect(await start()).toBe(2)
  })
  test('follows', () => {})
})
";
    for script in ["vitest --globals", "jest"] {
        let repo = package(script)
            .commit(&[("a.js", code.replace('N', "1").replace("METHOD", ""))])
            .commit(&[
                ("a.js", &*code.replace('N', "2").replace("METHOD", method)),
                ("a.test.js", tests),
            ]);
        let rows = &repo.json("witness --classic")["rows"];
        assert_eq!(
            each(rows, &["cause"]),
            ["broken", "crash", "broken"],
            "{script}"
        );
    }
}

#[test]
fn a_test_that_only_reads_the_source_has_no_say_though_its_neighbour_runs_the_code() {
    let code = "exports.f = (a) => {\n  return a.toUpperCase()\n}\n";
    let tests = "const assert = require('node:assert'), { f } = require('./a.js')
describe('f (a)', () => {
  it('shouts', () => { assert.equal(f('a'), 'A') })
  it('trims', () => { assert.match(require('fs').readFileSync('a.js', 'utf8'), /trim/) })
})
";
    for (script, opening) in [
        ("vitest run --globals", ""),
        ("jest", ""),
        (
            "node --test",
            "const { describe, it } = require('node:test')\n",
        ),
    ] {
        let repo = package(script).commit(&[("a.js", code)]).commit(&[
            ("a.js", code.replace("a.to", "a.trim().to")),
            ("a.test.js", format!("{opening}{tests}")),
        ]);
        assert_eq!(
            repo.json("witness --search 0")["verdict"],
            "undriven",
            "{script}"
        );
    }
}

#[test]
fn a_test_that_only_reads_the_source_has_no_say_though_the_code_runs_as_its_module_loads() {
    let code = "function f(a) {\n  return a.toUpperCase()\n}\nexports.name = f('a')\n";
    let tests = "const assert = require('node:assert'), { test } = require('node:test'), a = require('./a.js')
test('a', async (t) => {
  await t.test('trims', () => { assert.match(require('fs').readFileSync('a.js', 'utf8'), /trim/) })
})
";
    let repo = package("node --test").commit(&[("a.js", code)]).commit(&[
        ("a.js", &*code.replace("a.to", "a.trim().to")),
        ("a.test.js", tests),
    ]);
    assert_eq!(repo.graded("witness"), "undriven: 2 hunk survived reached");
}

#[test]
fn a_test_that_turns_a_function_into_text_has_no_say() {
    let code = "exports.f = (a) => {\n  return a.toUpperCase()\n}\n";
    let tests = "const assert = require('node:assert'), { test } = require('node:test'), a = require('./a.js')
test('trims', () => { assert.match(String(a.f), /trim/) })
";
    let repo = package("node --test").commit(&[("a.js", code)]).commit(&[
        ("a.js", &*code.replace("a.to", "a.trim().to")),
        ("a.test.js", tests),
    ]);
    assert_eq!(
        repo.graded("witness"),
        "undriven: 2 hunk survived not-reached"
    );
}

#[test]
fn a_case_is_named_by_the_title_that_a_receipt_gives_it() {
    let code = "exports.f = () => {\n  return N\n}\n";
    let tests = "test.each([2])('gives %i', (n) => { expect(require('./a.js').f()).toBe(n) })\n";
    let repo = package("jest")
        .commit(&[("a.js", code.replace('N', "1"))])
        .commit(&[("a.js", &*code.replace('N', "2")), ("a.test.js", tests)]);
    let receipt = repo.json("witness --test 'a.test.js::gives 2'");
    assert_eq!(receipt["failure_class"], "assertion");
}

#[test]
fn each_new_constant_of_one_declaration_needs_a_check() {
    let code = "const LOW = 1, HIGH = 9\nexports.f = (a) => {\n  return a < LOW || a > HIGH\n}\n";
    let tests =
        "test('low', () => { expect([0, 1].map(require('./a.js').f)).toEqual([true, false]) })\n";
    let repo = package("jest")
        .commit(&[("a.js", "exports.f = (a) => {\n  return false\n}\n")])
        .commit(&[("a.js", code), ("a.test.js", tests)]);
    assert_eq!(repo.json("witness")["verdict"], "undriven");
}

#[test]
fn a_guard_that_narrows_a_type_is_graded_though_ts_jest_would_refuse_its_removal() {
    let old =
        "export const all: string[] = []\nexport function add(tag: string) {\n  all.push(tag)\n}\n";
    let new = old.replace(
        ": string) {\n",
        "?: string) {\n  if (tag === undefined) return\n",
    );
    let verdict = |check: &str| {
        let tests = format!(
            "import {{ expect, test }} from '@jest/globals'\nimport {{ add, all }} from './a'\ntest('add', () => {{ add('a'); add(); {check} }})\n"
        );
        let repo = package("jest")
            .commit(&[("a.ts", old), TS_JEST[0], TS_JEST[1]])
            .commit(&[("a.ts", &*new), ("a.test.ts", &tests)]);
        repo.json("witness --jobs 1")["verdict"].clone()
    };
    assert_eq!(verdict("expect(all).toHaveLength(1)"), "driven");
    assert_eq!(verdict("expect(all[0]).toBe('a')"), "undriven");
}

#[test]
fn what_a_new_generator_yields_must_be_checked() {
    let code = "exports.f = f\nfunction* f(all) {\n  for (const one of all) yield one * 2\n}\n";
    let verdict = |check: &str| {
        let tests =
            format!("test('f', () => {{ expect([...require('./a.js').f([1, 2])]).{check} }})\n");
        let repo = package("jest")
            .commit(&[("a.js", "\n")])
            .commit(&[("a.js", code), ("a.test.js", &tests)]);
        repo.json("witness")["verdict"].clone()
    };
    assert_eq!(
        [verdict("toHaveLength(2)"), verdict("toEqual([2, 4])")],
        ["undriven", "driven"]
    );
}

#[test]
fn what_a_new_function_passes_to_its_callback_must_be_checked() {
    let code = "exports.f = (n, done) => {\n  done(null, n * 2)\n}\n";
    let verdict = |check: &str| {
        let tests = format!(
            "require('node:test')('f', () => {{\n  let given\n  require('./a.js').f(3, (error, value) => {{ given = value }})\n  require('node:assert').ok({check})\n}})\n"
        );
        let repo = package("node --test")
            .commit(&[("a.js", "")])
            .commit(&[("a.js", code), ("a.test.js", &tests)]);
        repo.json("witness")["verdict"].clone()
    };
    assert_eq!(verdict("given === 6"), "driven");
    assert_eq!(verdict("given !== undefined"), "undriven");
}

#[test]
fn a_test_that_its_runner_gives_up_on_reproduces_the_parents_hang() {
    let code = "exports.f = () => new Promise((resolve) => {\n  N\n})\n";
    let tests = "const { f } = require('./a.js')\ntest('ends', () => f(), 2000)\n";
    let repo = package("jest")
        .commit(&[("a.js", code.replace('N', "void resolve"))])
        .commit(&[
            ("a.js", &*code.replace('N', "resolve()")),
            ("a.test.js", tests),
        ]);
    assert_eq!(repo.graded("witness"), "driven: 2 hunk killed reproduced");
}

#[test]
fn a_list_that_is_rightly_empty_is_not_accused() {
    let code =
        "exports.f = f\nfunction f(all) {\n  const found = []\n  return found.concat(all)\n}\n";
    let tests = "test('f', () => { expect(require('./a.js').f([])).toEqual([]) })\n";
    let repo = package("jest")
        .commit(&[("a.js", "\n")])
        .commit(&[("a.js", code), ("a.test.js", tests)]);
    let rows = each(&repo.json("witness")["rows"], &["edit", "outcome"]);
    assert!(!rows.contains(&"near-miss survived".to_owned()), "{rows:?}");
}
