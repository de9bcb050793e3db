//! Lists the ways in which a Python test can fail, each with the class that it must get.

#[derive(Clone, Copy)]
pub enum Class {
    /// The test's own check failed.
    Assertion,
    /// Any other exception left the test.
    Crash,
    /// Production code asked for a name that is not there, on the parent too.
    MissingName,
    /// A fixture failed, or the test itself asked for a name that is not there.
    Broken,
}

pub struct Case {
    pub name: &'static str,
    /// The function returns this expression on the parent. On the commit it returns 2.
    pub old_value: &'static str,
    /// These lines are the body of a test class, in which `SUBJECT` stands for the function.
    pub test: &'static str,
    pub class: Class,
}

pub const PRODUCTION_HELPERS: &str = "\
import os
class Plain:
    pass
class Proxy:
    def __getattr__(self, name):
        return getattr(Plain(), name)
def insist(condition):
    assert condition
def recurse():
    return recurse()
def import_plugin():
    try:
        import absent
    except ImportError as error:
        raise RuntimeError('no plugin') from error
def sized(size):
    pass
def unsized():
    pass
def forward(function, *args):
    return function(*args)
";

pub const TEST_HELPERS: &str = "\
import unittest, a, pytest
class TaskExceptionGroup(Exception):
    pass
def check_two(value):
    assert value == 2
def attempt(function):
    try:
        return function()
    except Exception as error:
        return error
def in_group(function):
    group = TaskExceptionGroup()
    group.exceptions = [attempt(function)]
    if group.exceptions != [None]:
        raise group
";

const ASSERTS_TWO: &str = "def test(self): assert SUBJECT() == 2";

const EXPECTS_DIVISION_ERROR: &str = "\
def test(self):
    with self.assertRaises(ZeroDivisionError):
        1 / (SUBJECT() - 2)";

pub const UNDER_EITHER_RUNNER: &[Case] = &[
    Case {
        name: "failed_assert_in_set_up",
        old_value: "1",
        test: "def setUp(self): self.assertEqual(SUBJECT(), 2)\ndef test(self): pass",
        class: Class::Broken,
    },
    Case {
        name: "failed_assert",
        old_value: "1",
        test: ASSERTS_TWO,
        class: Class::Assertion,
    },
    Case {
        name: "failed_assert_in_a_helper",
        old_value: "1",
        test: "def test(self): check_two(SUBJECT())",
        class: Class::Assertion,
    },
    Case {
        name: "failed_assert_in_an_exception_group",
        old_value: "1",
        test: "def test(self): in_group(lambda: check_two(SUBJECT()))",
        class: Class::Assertion,
    },
    Case {
        name: "expected_exception_does_not_come",
        old_value: "1",
        test: EXPECTS_DIVISION_ERROR,
        class: Class::Assertion,
    },
    Case {
        name: "expected_exception_has_another_type",
        old_value: "{}['key']",
        test: EXPECTS_DIVISION_ERROR,
        class: Class::Assertion,
    },
    Case {
        name: "exception_expected_of_a_callable_has_another_type",
        old_value: "{}['key']",
        test: "def test(self): self.assertRaises(ZeroDivisionError, lambda: 1 / (SUBJECT() - 2))",
        class: Class::Assertion,
    },
    Case {
        name: "production_raises",
        old_value: "1 // 0",
        test: ASSERTS_TWO,
        class: Class::Crash,
    },
    Case {
        name: "production_assert_fails",
        old_value: "insist(False)",
        test: ASSERTS_TWO,
        class: Class::Crash,
    },
    Case {
        name: "endless_recursion",
        old_value: "recurse()",
        test: ASSERTS_TWO,
        class: Class::Crash,
    },
    Case {
        name: "other_exception_in_the_test",
        old_value: "1",
        test: "def test(self): {2: 'two'}[SUBJECT()]",
        class: Class::Crash,
    },
    Case {
        name: "attribute_of_none",
        old_value: "None",
        test: "def test(self): SUBJECT().real",
        class: Class::Crash,
    },
    Case {
        name: "production_asks_for_a_missing_attribute",
        old_value: "os.absent",
        test: ASSERTS_TWO,
        class: Class::MissingName,
    },
    Case {
        name: "production_passes_too_many_arguments",
        old_value: "unsized(1)",
        test: ASSERTS_TWO,
        class: Class::MissingName,
    },
    Case {
        name: "failed_import_is_wrapped",
        old_value: "import_plugin()",
        test: ASSERTS_TWO,
        class: Class::MissingName,
    },
    Case {
        name: "harness_holds_the_error_of_a_missing_name",
        old_value: "os.absent",
        test: "def test(self): result = attempt(SUBJECT); self.assertTrue(result == 2)",
        class: Class::MissingName,
    },
    Case {
        name: "check_prints_the_error_of_a_missing_name",
        old_value: "__import__('absent')",
        test: "def test(self): self.assertTrue(attempt(SUBJECT) == 2, str(attempt(SUBJECT)))",
        class: Class::MissingName,
    },
    Case {
        name: "caller_asks_for_a_missing_attribute",
        old_value: "Plain()",
        test: "def test(self): SUBJECT().real",
        class: Class::Broken,
    },
    Case {
        name: "caller_asks_a_proxy_for_a_missing_attribute",
        old_value: "Proxy()",
        test: "def test(self): SUBJECT().real",
        class: Class::Broken,
    },
    Case {
        name: "caller_passes_an_unknown_keyword",
        old_value: "1",
        test: "def test(self): (a.sized if SUBJECT() == 2 else a.unsized)(size=1)",
        class: Class::Broken,
    },
    Case {
        name: "wrapper_forwards_too_many_arguments",
        old_value: "1",
        test: "def test(self): a.forward(a.sized if SUBJECT() == 2 else a.unsized, 1)",
        class: Class::Broken,
    },
];

pub const UNDER_PYTEST_ONLY: &[Case] = &[
    Case {
        name: "pytest_fail",
        old_value: "1",
        test: "def test(self): SUBJECT() == 2 or pytest.fail('not two')",
        class: Class::Assertion,
    },
    Case {
        name: "pytest_raises_meets_another_type",
        old_value: "{}['key']",
        test: "\
def test(self):
    with pytest.raises(ZeroDivisionError):
        1 / (SUBJECT() - 2)",
        class: Class::Assertion,
    },
    Case {
        name: "assert_fails_in_a_fixture",
        old_value: "1",
        test: "\
@pytest.fixture(autouse=True)
def prepared(self): check_two(SUBJECT())
def test(self): pass",
        class: Class::Broken,
    },
    Case {
        name: "assert_fails_as_a_fixture_ends",
        old_value: "1",
        test: "\
@pytest.fixture(autouse=True)
def prepared(self):
    yield
    check_two(SUBJECT())
def test(self): pass",
        class: Class::Broken,
    },
];
