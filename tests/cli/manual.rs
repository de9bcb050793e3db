//! Checks that the manual says what the product does.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::*;

/// Fewer commands than this mean that the examples were not found.
const FEWEST_COMMANDS: usize = 6;

struct Page {
    path: PathBuf,
    text: String,
}

fn pages() -> Vec<Page> {
    let root = Path::new(ROOT);
    let mut paths = vec![root.join("README.md"), root.join("CONTRIBUTING.md")];
    for entry in fs::read_dir(root.join("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "md") {
            paths.push(path);
        }
    }
    let read = |path: PathBuf| Page {
        text: fs::read_to_string(&path).unwrap(),
        path,
    };
    paths.into_iter().map(read).collect()
}

/// Returns the file that a code block shows, if the block opens with `# <name>.toml`.
fn file_shown_by(block: &str) -> Option<&str> {
    let name = block.lines().next()?.strip_prefix("# ")?;
    name.ends_with(".toml").then_some(name)
}

/// Runs each `$ command` of a `console` block, and returns how many there were.
fn check_console_block(repo: &Repo, page: &Page, block: &str) -> usize {
    let random_digits = Regex::new(r"\b[0-9a-f]{32}\b").unwrap();
    let block = format!("\n{block}");
    let steps: Vec<&str> = block.split("\n$ ").skip(1).collect();
    for step in &steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let printed = repo.run(&format!("{command} 2>&1")).stdout;
        assert_eq!(
            random_digits.replace_all(printed.trim_end(), ""),
            random_digits.replace_all(shown.trim_end(), ""),
            "{}: {command}",
            page.path.display()
        );
    }
    steps.len()
}

/// A page's commands run in the example history, with the files that the page has shown so far.
#[test]
fn the_examples_print_what_they_show() {
    let code_block = Regex::new(r"(?ms)^```(?<language>\w+)\n(?<text>.*?)^```").unwrap();
    let mut commands = 0;
    for page in pages() {
        if !page.text.contains("```console") {
            continue;
        }
        let mut repo = Repo::example();
        for block in code_block.captures_iter(&page.text) {
            let text = &block["text"];
            if let Some(file) = file_shown_by(text) {
                repo = repo.write(&[(file, text)]);
            }
            if &block["language"] == "console" {
                commands += check_console_block(&repo, &page, text);
            }
        }
    }
    assert!(commands >= FEWEST_COMMANDS);
}

#[test]
fn links_lead_somewhere() {
    let link = Regex::new(r"\]\((?<target>[\w./-]+)[)#]").unwrap();
    for page in pages() {
        for found in link.captures_iter(&page.text) {
            let target = &found["target"];
            assert!(
                page.path.with_file_name(target).exists(),
                "{}: {target}",
                page.path.display()
            );
        }
    }
}

#[test]
fn the_command_reference_is_current() {
    let generated = Repo::new().ok("\"$ROOT/scripts/reference\"");
    let is_current = fs::read_to_string(format!("{ROOT}/docs/reference.md")).unwrap() == generated;
    assert!(
        is_current,
        "run `scripts/reference > docs/reference.md` with the new binary on PATH"
    );
}

/// Returns the first code block of a page that opens with this line.
fn block_opening_with(page: &str, first_line: &str) -> String {
    let text = fs::read_to_string(format!("{ROOT}/{page}")).unwrap();
    let start = text.find(&format!("\n{first_line}\n")).unwrap();
    text[start..].split("```").next().unwrap().to_owned()
}

#[test]
fn the_stop_hook_sends_an_agent_back_once_until_its_test_is_real() {
    let hook = block_opening_with("docs/agents.md", "# .claude/witness.sh");
    let repo = Repo::new().commit(&[("a.py", GIVES_ONE)]);
    repo.ok("git update-ref refs/remotes/origin/main HEAD");
    let repo = repo
        .write(&[("../hook", &hook)])
        .commit(&[("a.py", GIVES_TWO)]);
    let stops = |repo: &Repo, again: bool| {
        repo.run(&format!(
            "echo '{{\"stop_hook_active\": {again}}}' | sh ../hook"
        ))
    };
    let sent_back = stops(&repo, false);
    assert_eq!(sent_back.status, 2);
    assert!(
        sent_back.stderr.contains("untested a.py:2"),
        "{sent_back:?}"
    );
    assert_eq!(stops(&repo, true).status, 0);
    assert_eq!(
        stops(&repo.write(&[("test_a.py", WANTS_TWO)]), false).status,
        0
    );
}

#[test]
fn a_change_does_not_pass_the_recommended_set_up_by_hiding_from_its_tests() {
    let settings = block_opening_with("README.md", "# witness.toml");
    let old_test = "import a\ndef test_old():\n    assert a.f()\n";
    let skipped = format!(
        "import pytest\n{}",
        WANTS_TWO.replace("def", "@pytest.mark.skip\ndef")
    );
    for (file, text, failed_on) in [
        ("notes.md", "", "shown"),
        ("witness.toml", "exclude = ['a.py']", "shown"),
        ("test_a.py", &skipped, "not-run"),
        ("conftest.py", "import absent", "not-run"),
    ] {
        let receipt = Repo::new()
            .commit(&[
                ("witness.toml", &*settings),
                ("a.py", GIVES_ONE),
                ("test_old.py", old_test),
            ])
            .commit(&[("a.py", GIVES_TWO), (file, text)])
            .json("witness --config-from HEAD~");
        assert_eq!(receipt["failed_on"][0], failed_on, "{file}");
    }
}
