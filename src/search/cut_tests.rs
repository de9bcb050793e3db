//! Checks which scenarios come of the usual ways to write a test.

use std::collections::HashSet;

use super::cut::scenarios;
use crate::path::RepoPath;
use crate::testing::{MANIFEST, Sample};
use crate::variation::{LineKind, TestModule, Value};

/// Returns the scenarios of the first file's tests. A slot is shown as `<kind>`, and an optional line
/// opens with `?`. The second file is the product.
fn cut(files: [(&str, &str); 2]) -> Vec<String> {
    let project = Sample::new().project(&[files[0], files[1], MANIFEST]);
    let [path, product] = files.map(|(path, _)| RepoPath::new(path));
    let variation = project
        .languages
        .of_source(&path)
        .unwrap()
        .variation()
        .unwrap();
    let module = TestModule {
        path: &path,
        source: &project.source(&path).unwrap(),
        product: &[(product.clone(), project.source(&product).unwrap())],
    };
    let private = HashSet::from_iter(variation.private_names(&module));

    let mut found = Vec::new();
    for test in module.source.test_functions() {
        for scenario in scenarios(
            module.source,
            &test,
            &variation.steps(&module, &[&test])[0],
            &private,
        ) {
            let (lines, observed) = scenario
                .written(&scenario.own_values(), &|_, slot, value: &Value| {
                    format!("{}<{}>", slot.prefix, value.kind())
                });
            let mark = |kind: &LineKind| if *kind == LineKind::Optional { "?" } else { "" };
            let lines = lines
                .iter()
                .map(|line| format!("{}{} | ", mark(&line.kind), line.text));
            found.push(String::from_iter(lines) + &scenario.ended(&observed, |_| String::new()));
        }
    }
    found.dedup();
    found
}

fn python(tests: &str) -> Vec<String> {
    cut([
        ("test_a.py", tests),
        (
            "a.py",
            "def pad(text, width=4, *, fill: str = None): pass\n",
        ),
    ])
}

fn rust(body: &str) -> Vec<String> {
    let tests = format!("use crate::*;\n#[test]\nfn t() {{\n{body}\n}}\n");
    cut([
        ("src/tests.rs", &tests),
        (
            "src/lib.rs",
            "pub fn f() {}\nfn hidden() {}\npub struct S { inner: u8 }\n",
        ),
    ])
}

#[test]
fn a_check_keeps_only_the_statements_that_it_needs() {
    let test = "def test_a():\n    one = Bag()\n    other = Bag()\n    other.add(1)\n    one.add('a')\n    assert one.size == 1\n";
    assert_eq!(
        python(test).last().unwrap(),
        "one = Bag() | ?one.add(<text>) | one.size"
    );
}

#[test]
fn parameters_and_constants_are_written_in_place() {
    let test = "SEP = ','\n@pytest.mark.parametrize('text, n', [('a', 1), pytest.param('b', 2, id='x')])\ndef test_a(text, n):\n    assert len(f(text, SEP)) == n\n";
    assert_eq!(
        python(test)[..3],
        [
            "(len(f(<text>, <text>)) == <integer>)",
            "len(f(<text>, <text>))",
            "f(<text>, <text>)"
        ]
    );
}

#[test]
fn a_call_may_gain_the_arguments_that_it_leaves_out() {
    assert_eq!(
        python("def test_a():\n    assert pad('a', 2)\n"),
        ["pad(<text>, <integer>, fill=<absent>)"]
    );
}

#[test]
fn a_mock_stays_in_force_and_names_what_it_did() {
    let test = "def test_a():\n    with patch('a.send'):\n        assert f(1)\n";
    assert_eq!(python(test), ["with patch('a.send'): | f(<integer>)"]);
}

#[test]
fn no_scenario_reads_a_message_or_a_private_name() {
    let test = "from a import _hidden\ndef test_a():\n    with raises(E) as caught:\n        f(1)\n    assert str(caught.value)\n    assert _hidden(1)\n    assert g._count\n";
    assert_eq!(python(test), ["f(<integer>)"]);
    let body = "assert_eq!(f(1).unwrap_err().to_string(), \"no\");\nassert!(hidden(1));\nassert!(s.inner > 0);";
    assert_eq!(rust(body), ["f(<integer>)"]);
}

#[test]
fn only_literals_that_the_compiler_need_not_know_are_varied() {
    let body = "assert!(matches!(f(vec![1, 2], [0; 3], pair.0, format!(\"{:?}\", 'a')), Some(1)));";
    assert_eq!(
        rust(body),
        ["f(vec!<list>, [<integer>; 3], pair.0, format!(\"{:?}\", <character>))"]
    );
}

#[test]
fn what_a_test_changes_for_good_is_changed_back() {
    let test = "def test_a():\n    switch('on')\n    assert f(1)\n    reset()\n";
    assert!(python(test).contains(&"switch(<text>) | f(<integer>)\nreset()".to_owned()));
}

#[test]
fn no_scenario_reads_a_log_or_gets_to_a_private_name_through_a_helper() {
    let test = "class TestA:\n    def peek(self, a):\n        return a._b\n    def test_a(self, caplog):\n        assert caplog.text\n        assert self.peek(1)\n        with catch_warnings(record=True) as seen:\n            assert str(seen[0])\n";
    assert_eq!(python(test), [""; 0]);
    assert_eq!(
        rust("assert!(peek(1));\n}\nfn peek(s: S) -> bool { s.inner > 0"),
        [""; 0]
    );
}

#[test]
fn a_helper_inside_the_test_is_followed_whatever_its_messages_read() {
    let test =
        "def test_a():\n    def check(text):\n        assert f(text), f._pattern\n    check('a')\n";
    assert_eq!(python(test), ["f(<text>)"]);
}

#[test]
fn a_table_of_one_name_may_be_given_by_keywords() {
    let test = "@pytest.mark.parametrize(argnames=('n',), argvalues=[(1,)])\ndef test_a(n):\n    assert f(n)\n";
    assert_eq!(python(test), ["f(<integer>)"]);
}
