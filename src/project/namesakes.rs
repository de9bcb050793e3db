//! Says whether a test module is named for a production file.

use super::is_test_folder_name;
use crate::path::RepoPath;
use crate::syntax::Dialect;

/// Whether the module is that file itself, or has its name with only a word such as `test` added.
pub fn is_named_for(module: &RepoPath, file: &RepoPath, dialect: &dyn Dialect) -> bool {
    let words = |path: &RepoPath| -> Vec<String> {
        let folder = path.parent();
        let stem = if dialect.may_stand_for_its_folder(&path.stem()) {
            folder.name()
        } else {
            path.stem()
        };
        let words = stem.split(['_', '.', '-']);
        let is_own = |word: &&str| !["", "test", "tests", "spec"].contains(word);
        words.filter(is_own).map(str::to_owned).collect()
    };
    // Where tests lie among the code, a namesake in another folder tests its own file.
    let is_other_code = module.name() == file.name()
        && !module
            .folders()
            .any(|folder| is_test_folder_name(&folder.name()));
    module == file || (words(module) == words(file) && !is_other_code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_named_for_a_file_by_all_the_words_of_its_name() {
        let file = RepoPath::new("src/a/fee_rates.x");
        let is_for_file =
            |module| is_named_for(&RepoPath::new(module), &file, &crate::syntax::NoGrammar);
        for module in [
            "t/test_fee_rates.x",
            "fee_rates.spec.x",
            "tests/fee_rates.x",
            "src/a/fee_rates.x",
        ] {
            assert!(is_for_file(module), "{module}");
        }
        for module in ["t/test_fee.x", "src/b/fee_rates.x"] {
            assert!(!is_for_file(module), "{module}");
        }
    }

    #[test]
    fn a_file_that_stands_for_its_folder_goes_by_the_name_of_that() {
        let (project, file) = (
            crate::testing::Sample::new().project::<&str>(&[]),
            RepoPath::new("src/fees/mod.rs"),
        );
        let dialect = project.languages.of_source(&file).unwrap().dialect();
        assert!(is_named_for(
            &RepoPath::new("tests/fees.rs"),
            &file,
            dialect
        ));
        assert!(!is_named_for(
            &RepoPath::new("src/other/tests/mod.rs"),
            &file,
            dialect
        ));
    }
}
