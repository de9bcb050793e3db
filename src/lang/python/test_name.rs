//! How Python's tests are named.

use crate::syntax::TestFunction;
use crate::test_id::TestName;

/// Takes apart a name such as `TestA::test_b`. A case has its parameters after that in square
/// brackets, and an empty name stands for a whole module.
pub fn parse(spelled: &str) -> TestName {
    let path = |function: &str| function.split("::").map(str::to_owned).collect();
    match spelled.find('[') {
        Some(bracket) => TestName::case(path(&spelled[..bracket]), &spelled[bracket..]),
        None if spelled.is_empty() => TestName::module(),
        // Only an example is named with dots, for the definition or the document that holds it.
        None if spelled.contains('.') => TestName::doctest(spelled),
        None => TestName::function(path(spelled)),
    }
}

/// Leaves out a class that is no test class, since its tests run under its subclasses' names.
pub fn path_in_runs(function: &TestFunction) -> &[String] {
    match &function.path[..] {
        [class, _] if !is_test_class_name(class) => &function.path[1..],
        path => path,
    }
}

fn is_test_class_name(name: &str) -> bool {
    name.starts_with("Test") || name.ends_with("Tests") || name.ends_with("Test")
}
