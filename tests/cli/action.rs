//! Runs the tests of the GitHub Action, which are in `tests/action`.

use crate::support::*;

#[test]
fn the_action_passes_its_tests() {
    Repo::new().ok(
        "python -B -m pytest -q -p no:cacheprovider --basetemp ../pytest \"$ROOT/tests/action\"",
    );
}
