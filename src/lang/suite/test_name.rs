//! How the tests of a suite are named.

use crate::test_id::TestName;

/// Takes a name apart. A report has no field for the parts, so the common spellings are read: `::`
/// after a class, square brackets around parameters, and `/` before a subtest.
pub fn parse(spelled: &str) -> TestName {
    let path = |function: &str| function.split("::").map(str::to_owned).collect();
    let name = match spelled.find('[') {
        Some(bracket) => TestName::case(path(&spelled[..bracket]), &spelled[bracket..]),
        None => TestName::function(path(spelled)),
    };
    TestName {
        title: without_subtest(spelled).to_owned(),
        ..name
    }
}

/// Drops the name of a subtest, which is often computed, and so not in the test's file.
pub fn without_subtest(spelled: &str) -> &str {
    spelled.split_once('/').map_or(spelled, |(test, _)| test)
}

/// Drops the groups that a name such as `parser > numbers > reads zero` opens with.
pub fn without_groups(spelled: &str) -> &str {
    spelled.rsplit_once(" > ").map_or(spelled, |(_, test)| test)
}
