//! Tests that what a test prints is not taken for libtest's own lines.

use super::LibtestOutcome::{Failed, Ignored, Passed, Unfinished};
use super::{LibtestOutcome, LibtestReader};

/// Reads the output of a run of the tests `a` and `b`.
fn read(output: &str) -> LibtestReader {
    let mut reader = LibtestReader::expecting(["a", "b"].map(str::to_owned));
    for line in output.lines() {
        reader.read_line(line);
    }
    reader
}

fn outcomes(reader: LibtestReader) -> Vec<LibtestOutcome> {
    let results = reader.into_results();
    results.into_iter().map(|test| test.outcome).collect()
}

#[test]
fn the_summary_outranks_what_a_test_prints() {
    let reader = read(
        "\
running 2 tests
test a ... FAILED
test z ... ok
ok
test b ... ok
FAILED

failures:

---- b stdout ----
test result: ok. 2 passed; 0 failed; 9 ignored

failures:
    b

test result: FAILED. 1 passed; 1 failed; 0 ignored",
    );
    let printed = "test result: ok. 2 passed; 0 failed; 9 ignored\n\n\n".to_owned();
    assert!(reader.has_ended());
    assert_eq!(outcomes(reader), [Passed, Failed(Some(printed))]);
}

#[test]
fn a_test_that_dies_has_not_passed_whatever_it_printed_last() {
    let reader =
        read("running 2 tests\ntest a ... ok\ntest b ... \n  7: std::panicking::default_hook");
    assert!(!reader.has_ended());
    assert_eq!(outcomes(reader), [Passed, Unfinished]);
}

#[test]
fn two_tests_of_one_name_are_one() {
    let reader = read(
        "\
running 3 tests
test a ... ok
test a ... ok
test b ... ignored, slow

test result: ok. 2 passed; 0 failed; 1 ignored",
    );
    assert!(reader.has_ended());
    assert_eq!(outcomes(reader), [Passed, Ignored("ignored, slow".into())]);
}
