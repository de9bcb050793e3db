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
        title: without_subtest(without_groups(spelled)).to_owned(),
        ..name
    }
}

/// Drops the name of a subtest, which is often computed, and so not in the test's file.
pub fn without_subtest(spelled: &str) -> &str {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    match spelled.split_once('/') {
        Some((function, _)) if !function.is_empty() && function.chars().all(is_in_name) => function,
        _ => spelled,
    }
}

/// Drops the groups that a name such as `parser > numbers > reads zero` opens with.
pub fn without_groups(spelled: &str) -> &str {
    spelled.rsplit_once(" > ").map_or(spelled, |(_, test)| test)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path::RepoPath;
    use crate::test_id::TestId;

    #[test]
    fn a_test_is_titled_only_in_text_that_holds_its_whole_title() {
        let is_titled = |name: &str, text: &str| {
            TestId::new(RepoPath::new("t"), parse(name)).is_titled_in(text.as_bytes())
        };
        assert!(is_titled("/users lists all", "it('/users lists all')"));
        assert!(is_titled("TestSum/of_two", "func TestSum(t)"));
        assert!(is_titled("sums > adds", "it('adds')"));
        assert!(!is_titled("/users lists all", "it('adds')"));
        assert!(!is_titled("GET /users", "it('GET /teams')"));
        assert!(!is_titled("TestSum", "func TestSumOfNone(t)"));
        assert!(!is_titled("", "it('adds')"));
    }
}
