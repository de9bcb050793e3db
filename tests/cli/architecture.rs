use std::path::Path;

use regex::Regex;

use crate::support::ROOT;

/// The modules in the table of `docs/architecture.md`, lowest first.
fn layers() -> Vec<String> {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    Regex::new(r"(?m)^\| `src/(\w+)")
        .unwrap()
        .captures_iter(&page)
        .map(|found| found[1].to_owned())
        .collect()
}

#[test]
fn a_module_uses_only_those_above_it_in_the_table_and_a_library_has_one_user() {
    let (source, layers, used) = (
        Path::new(ROOT).join("src"),
        layers(),
        Regex::new(r"\bcrate::(\w+)::").unwrap(),
    );
    let files = walkdir::WalkDir::new(&source)
        .into_iter()
        .flatten()
        .map(walkdir::DirEntry::into_path);
    let mut checked = 0;
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")) {
        let inner = file.strip_prefix(&source).unwrap().with_extension("");
        let module = inner.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main", "testing", "fuzz"].contains(&module)
            || inner
                .iter()
                .any(|part| part.to_str().unwrap().ends_with("tests"))
        {
            continue;
        }
        let text = std::fs::read_to_string(&file).unwrap();
        let own = layers
            .iter()
            .position(|layer| layer == module)
            .unwrap_or_else(|| panic!("{module} is not in the table"));
        for other in used.captures_iter(&text) {
            assert!(
                &other[1] == "testing" || layers[..=own].iter().any(|layer| *layer == other[1]),
                "{inner:?} uses {}",
                &other[1]
            );
            checked += 1;
        }
        for (library, user) in [
            ("gix::", "git"),
            ("tree_sitter", "syntax"),
            ("similar::", "change"),
        ] {
            assert!(
                module == user || module == "lang" || !text.contains(library),
                "{inner:?} uses {library}"
            );
        }
    }
    assert!(checked > 100);
}
