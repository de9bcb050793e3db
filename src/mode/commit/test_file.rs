//! Chooses the test module in which a survivor's missing test belongs.

use crate::change::Change;
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{LanguageId, is_test_folder_name};
use crate::receipt::Row;
use crate::syntax::Dialect;

/// `rows` are all those of the receipt.
pub fn test_file(change: &Change, survivor: &Row, rows: &[Row]) -> Result<Option<String>> {
    let path = RepoPath::new(&survivor.span.path);
    let Some(language) = change.new.role(&path)?.language() else {
        return Ok(None);
    };
    let tests = change.judging_tests(language);
    let own_modules = Vec::from_iter(tests.into_iter().flat_map(|tests| tests.modules.clone()));
    let all_modules = all_modules(change, language)?;

    let named_for_file = |modules: &[RepoPath]| {
        modules
            .iter()
            .find(|module| is_named_for(module, &path, change.new.language(language).dialect()))
            .cloned()
    };
    let module_of = |test: &String| {
        let holds_it = |module: &&RepoPath| test.starts_with(&format!("{module}::"));
        all_modules.iter().find(holds_it).cloned()
    };
    let in_file = rows
        .iter()
        .filter(|row| row.span.path == survivor.span.path);
    let in_function = in_file
        .clone()
        .filter(|row| row.function == survivor.function);

    let chosen = (survivor.closest_tests.iter().find_map(module_of))
        .or_else(|| {
            in_function
                .flat_map(|row| &row.killed_by)
                .find_map(module_of)
        })
        .or_else(|| named_for_file(&own_modules))
        .or_else(|| named_for_file(&all_modules))
        .or_else(|| in_file.flat_map(|row| &row.killed_by).find_map(module_of))
        .or_else(|| own_modules.first().cloned());
    Ok(chosen.map(|module| module.to_string()))
}

fn all_modules(change: &Change, language: LanguageId) -> Result<Vec<RepoPath>> {
    #[derive(Clone)]
    struct TestModules(Vec<RepoPath>);

    let (project, root) = (&change.new, RepoPath::default());
    let key = RepoPath::new(language.to_string());
    let modules = project.remember(&key, || {
        project.test_modules(language, &root).map(TestModules)
    })?;
    Ok(modules.0)
}

/// Whether the module is that file itself, or has its name with only a word such as `test` added.
fn is_named_for(module: &RepoPath, file: &RepoPath, dialect: &dyn Dialect) -> bool {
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
