//! Chooses the test module in which a survivor's missing test belongs.

use crate::change::Change;
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::is_named_for;
use crate::receipt::Row;

/// `rows` are all those of the receipt.
pub fn test_file(change: &Change, survivor: &Row, rows: &[Row]) -> Result<Option<String>> {
    let path = RepoPath::new(&survivor.span.path);
    let Some(language) = change.new.role(&path)?.language() else {
        return Ok(None);
    };
    let tests = change.judging_tests(language);
    let own_modules = Vec::from_iter(tests.into_iter().flat_map(|tests| tests.modules.clone()));
    let all_modules = change.new.all_test_modules(language)?;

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
