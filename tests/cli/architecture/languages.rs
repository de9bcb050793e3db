//! Tests that nothing outside a language's folder knows of that language.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

use super::{SourceFile, assert_none, files_below, source_files};
use crate::support::ROOT;

/// This file holds the released flags and settings, some of which are named for one language's tools.
const RELEASED_SETTINGS: &str = "settings/options.rs";

/// Each language's folder, with its name, tools, file endings and the wording of its compiler.
const LANGUAGE_WORDS: [(&str, &str); 5] = [
    ("go", r#"\bgo test\b|go\.mod|_test\.go|"go-"#),
    ("javascript", r"(?i)vitest|\bjest\b|(java|type)script"),
    ("swift", r"(?i)xctest|swift (test|build)|\.swift\b"),
    (
        "python",
        r#"(?i)python|pytest|unittest|conftest|pyproject|__init__|traceback|\.py[cdi]?\b|"py[cdi]?""#,
    ),
    (
        "rust",
        r#"(?i)\brustc?\b|\bcargo\b|libtest|\bMIR\b|panicked at|error\[E|\.(rs|rlib)"|"(rs|rlib)""#,
    ),
];

fn may_name(file: &SourceFile, language: &str) -> bool {
    file.path.starts_with(Path::new("lang").join(language))
        || file.path == Path::new("lang/mod.rs")
        || file.path == Path::new(RELEASED_SETTINGS)
}

#[test]
fn only_its_own_folder_and_the_registry_name_a_language() {
    let files = source_files();
    let mut faults = Vec::new();
    for (language, words) in LANGUAGE_WORDS {
        let words = Regex::new(words).unwrap();
        for file in files.iter().filter(|file| !may_name(file, language)) {
            faults.extend(file.lines_with(&words));
        }
    }
    assert_none(&faults);
}

#[test]
fn every_language_has_its_words_listed_here() {
    for folder in files_below(&Path::new(ROOT).join("src/lang")) {
        if folder.ends_with("grammars") && folder.join("roles.scm").exists() {
            let language = folder.parent().unwrap();
            let is_listed = LANGUAGE_WORDS
                .iter()
                .any(|(name, _)| language.ends_with(name));
            assert!(is_listed, "{} is not in LANGUAGE_WORDS", language.display());
        }
    }
}

#[test]
fn only_a_language_names_a_kind_of_node() {
    // A kind of one word, such as `string`, cannot be told from other text.
    let in_query = Regex::new(r"\(([a-z]+(?:_[a-z]+)+)").unwrap();
    let mut kinds = BTreeSet::new();
    for file in files_below(&Path::new(ROOT).join("src/lang")) {
        if file.extension().is_some_and(|ending| ending == "scm") {
            let query = std::fs::read_to_string(file).unwrap();
            kinds.extend(
                in_query
                    .captures_iter(&query)
                    .map(|found| found[1].to_owned()),
            );
        }
    }
    assert!(kinds.len() > 20);

    let listed = Vec::from_iter(kinds).join("|");
    let named = Regex::new(&format!(r#""({listed})"|kind\(\) [!=]= "|has_child\(""#)).unwrap();
    let mut files = source_files();
    files.retain(|file| file.module() != "lang");
    assert_none(&Vec::from_iter(
        files.iter().flat_map(|file| file.lines_with(&named)),
    ));
}
