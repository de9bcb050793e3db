//! The manual says what the product does.

use std::fs;

use regex::Regex;

use crate::support::*;

fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(format!("{ROOT}/docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let all =
        docs.chain(["README.md", "CONTRIBUTING.md"].map(|name| format!("{ROOT}/{name}").into()));
    let pages = all.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
        .map(|path| {
            (
                path.to_string_lossy().into_owned(),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect()
}

/// Each `console` block runs in the example history, after the page's files: blocks that open with `# <file>`.
#[test]
fn the_examples_print_what_they_show() {
    let blocks = Regex::new(r"(?ms)^```(\w+)\n(.*?)^```").unwrap();
    let random = Regex::new(r"\b[0-9a-f]{32}\b").unwrap();
    let mut commands = 0;
    for (name, page) in pages()
        .into_iter()
        .filter(|(_, page)| page.contains("```console"))
    {
        let mut repo = Repo::example();
        for block in blocks.captures_iter(&page) {
            let file = block[2]
                .lines()
                .next()
                .and_then(|line| line.strip_prefix("# "))
                .filter(|file| file.ends_with(".toml"));
            repo = repo.write(Vec::from_iter(file.map(|file| (file, &block[2]))).as_slice());
            for step in format!("\n{}", &block[2])
                .split("\n$ ")
                .skip(1)
                .filter(|_| &block[1] == "console")
            {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                let printed = repo.run(&format!("{command} 2>&1")).stdout;
                assert_eq!(
                    random.replace_all(printed.trim_end(), ""),
                    random.replace_all(shown.trim_end(), ""),
                    "{name}: {command}"
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 5);
}

#[test]
fn links_lead_somewhere() {
    let link = Regex::new(r"\]\(([\w./-]+)[)#]").unwrap();
    for (name, page) in pages() {
        for target in link.captures_iter(&page) {
            assert!(
                std::path::Path::new(&name)
                    .with_file_name(&target[1])
                    .exists(),
                "{name}: {}",
                &target[1]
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
