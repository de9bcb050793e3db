//! Tests the rules of style that neither rustfmt nor clippy knows.

use std::collections::BTreeMap;

use regex::Regex;

use super::{assert_none, source_files};

#[test]
fn each_file_opens_by_saying_what_it_is_for() {
    let mut files = source_files();
    files.retain(|file| !file.code.starts_with("//! "));
    assert_none(&Vec::from_iter(
        files.iter().map(|file| file.path.display().to_string()),
    ));
}

#[test]
fn a_condition_is_not_disguised_as_data() {
    let disguises = [
        r"\.(filter|retain|take_while)\(\|_\|",
        r"\.extend\([^;]*\.then(_some)?\([^;]*\);",
        r"match \(\)",
        r"Option<Option<",
    ];
    let disguise = Regex::new(&disguises.join("|")).unwrap();
    assert_none(&Vec::from_iter(
        source_files()
            .iter()
            .flat_map(|file| file.lines_with(&disguise)),
    ));
}

#[test]
fn no_two_types_share_a_name() {
    let definition =
        Regex::new(r"(?m)^(?:pub(?:\(\w+\))? )?(?:struct|enum|trait|type) (\w+)").unwrap();
    let mut homes = BTreeMap::new();
    let mut faults = Vec::new();
    for file in source_files() {
        for found in definition.captures_iter(&file.code) {
            if let Some(other) = homes.insert(found[1].to_owned(), file.path.clone()) {
                faults.push(format!(
                    "{} is in {other:?} and in {:?}",
                    &found[1], file.path
                ));
            }
        }
    }
    assert_none(&faults);
}
