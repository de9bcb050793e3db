//! Checks that a runner which is kept loaded passes nothing on from one mutant to the next.

use crate::javascript::{TS_JEST, package};
use crate::support::*;

const TWO_FUNCTIONS: &str =
    "exports.f = () => {\n  return N\n}\nexports.g = () => {\n  return N\n}\n";
const ONLY_THE_FIRST_IS_KILLED: &str = "undriven: 2 hunk killed assertion, 5 hunk survived";

/// The commit has `2` in the place of each `N` of `code`, and its parent `1`.
fn commit_of(script: &str, path: &str, code: &str, others: &[(&str, &str)]) -> Repo {
    package(script)
        .commit(&[(path, code.replace('N', "1"))])
        .write(others)
        .commit(&[(path, code.replace('N', "2"))])
}

#[test]
fn one_process_of_each_runner_serves_every_mutant() {
    let test = "it('f', () => { require('node:assert').equal(require('./a.js').f(), 2) })\n";
    let for_node = format!("const {{ it }} = require('node:test')\n{test}");
    for (script, test) in [
        ("vitest --globals", test),
        ("jest", test),
        ("node --test", &for_node),
    ] {
        let repo = commit_of(script, "a.js", TWO_FUNCTIONS, &[("a.test.js", test)]);
        let counting = "echo 'if (/warm/.test(process.argv[1])) require(\"fs\").appendFileSync(__filename + \".log\", \"x\")' > ../count.cjs
NODE_OPTIONS=--require=$PWD/../count.cjs witness --classic --jobs 1";
        assert_eq!(repo.graded(counting), ONLY_THE_FIRST_IS_KILLED, "{script}");
        assert_eq!(repo.ok("cat ../count.cjs.log"), "x", "{script}");
    }
}

#[test]
fn the_killers_of_one_module_share_their_run_on_the_restored_tree() {
    let tests = "for (const name of ['f', 'g']) test(name, () => { expect(require('./a.js')[name]()).toBe(2) })\n";
    let repo = commit_of("jest", "a.js", TWO_FUNCTIONS, &[("a.test.js", tests)]);
    assert_eq!(repo.json("witness")["verdict"], "driven");
    let timeline = repo.ok("cat .git/witness/logs/*/timeline.log");
    assert!(
        timeline.contains("ran 2 on the restored tree"),
        "{timeline}"
    );
}

#[test]
fn code_that_the_runner_itself_has_loaded_is_loaded_anew() {
    let as_module = TWO_FUNCTIONS.replace("exports.", "export const ");
    let plugin = "const { f } = await import(process.cwd() + '/a.mjs')\nexport default { test: { globals: true, env: { F: f() } } }\n";
    let test = "test('f', () => { expect(process.env.F).toBe('2') })\n";
    let files = [("vitest.config.mjs", plugin), ("a.test.js", test)];
    let repo = commit_of("vitest", "a.mjs", &as_module, &files);
    assert_eq!(
        repo.graded("witness --classic --jobs 1"),
        ONLY_THE_FIRST_IS_KILLED
    );

    let settings = "process.env.F = require('./a.js').f()\nmodule.exports = {}\n";
    let files = [("jest.config.js", settings), ("a.test.js", test)];
    let repo = commit_of("jest", "a.js", TWO_FUNCTIONS, &files);
    assert_eq!(
        repo.graded("witness --classic --jobs 1"),
        ONLY_THE_FIRST_IS_KILLED
    );
}

#[test]
fn a_variable_that_is_set_as_the_runner_starts_is_set_for_each_mutant() {
    let test = "it('f', () => { if (process.env.F) require('node:assert').equal(require('./a.js').f(), 2) })\n";
    let files = [
        ("jest.config.js", "process.env.F = '1'\n"),
        ("a.test.js", test),
    ];
    let repo = commit_of("jest", "a.js", TWO_FUNCTIONS, &files);
    assert_eq!(
        repo.graded("witness --classic --jobs 1"),
        ONLY_THE_FIRST_IS_KILLED
    );

    let test =
        "require('node:test')('f', () => { require('node:assert').equal(process.env.F, '2') })\n";
    let files = [
        (
            "tests/first.js",
            "process.env.F ??= require('../a.js').f()\n",
        ),
        ("a.test.js", test),
    ];
    let repo = commit_of(
        "node --import ./tests/first.js --test",
        "a.js",
        TWO_FUNCTIONS,
        &files,
    );
    assert_eq!(
        repo.graded("witness --classic --jobs 1"),
        ONLY_THE_FIRST_IS_KILLED
    );
}

#[test]
fn what_a_failed_test_leaves_in_the_process_of_jest_does_not_meet_the_next_mutant() {
    let writer = "require('fs').writeFileSync('left', '')";
    for (start, end) in [
        (
            "const { prototype } = require('net').Server, real = prototype.address\n\
          expect(real.name).not.toBe('fake'); prototype.address = function fake() {}"
                .to_owned(),
            "prototype.address = real",
        ),
        (
            format!("const timer = setInterval(() => {writer}, 100).unref()"),
            "clearInterval(timer)",
        ),
        (
            format!(
                "const thread = new (require('worker_threads').Worker)(`setTimeout(() => setInterval(() => {writer}, 9), 100)`, {{ eval: true }})"
            ),
            "await thread.terminate()",
        ),
        (
            "const server = require('net').createServer().listen('\\0' + process.pid)".to_owned(),
            "server.close()",
        ),
    ] {
        let test = format!(
            "test('f', async () => {{\n await new Promise((go) => setTimeout(go, 300))\n\
             expect(require('fs').existsSync('left')).toBe(false)\n{start}\n expect(require('./a.js').f()).toBe(2)\n{end}\n}})\n"
        );
        let repo = commit_of("jest", "a.js", TWO_FUNCTIONS, &[("a.test.js", &test)]);
        assert_eq!(
            repo.graded("witness --classic --jobs 1"),
            ONLY_THE_FIRST_IS_KILLED,
            "{start}"
        );
    }
}

#[test]
fn ts_jest_compiles_a_test_against_the_mutant_that_is_in_force() {
    let test = "import { expect, test } from '@jest/globals'\nimport { Size } from './a'\n\
                test('size', () => { expect(Size.Small).toBe(2) })\n";
    let files = [TS_JEST[0], TS_JEST[1], ("a.test.ts", test)];
    let repo = commit_of(
        "jest",
        "a.ts",
        "export const enum Size {\n  Small = N\n}\n",
        &files,
    );
    assert_eq!(repo.graded("witness --classic --jobs 1"), DRIVEN);
}

#[test]
fn jest_starts_anew_for_a_tree_that_has_other_files() {
    let code = "exports.f = () => {\n  try { return Boolean(require.resolve('./b')) } catch { return false }\n}\n";
    let test = "test('f', () => { expect(require('./a.js').f()).toBe(true) })\n";
    let repo = package("jest")
        .commit(&[("a.js", code)])
        .commit(&[("b.js", "exports.g = 1\n"), ("a.test.js", test)]);
    let receipt = repo.json(ON_ONE_WORKER);
    assert_eq!(receipt["parent_run"]["status"], "red", "{receipt}");
    let warm = repo.ok("cd .git/witness/logs/*; grep -l 'that has it loaded' baseline* parent*");
    assert_eq!(warm, "baseline-javascript.log\n");
}
