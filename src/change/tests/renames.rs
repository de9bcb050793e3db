//! Tests of the skip reason `rename` for private names and named literals.

use super::skip_reasons;
use crate::testing::Sample;

const PYTHON: &str = "def OLD(n):\n    return n\ndef label(n):\n    return OLD(n)\n";
const RUST: &str = "fn OLD() {\n}\npub fn label() {\n    OLD()\n}\n";

#[test]
fn a_python_name_may_change_only_where_nothing_else_knows_it() {
    let sample = Sample::new();
    let reasons = |text: &str, old: &str, new: &str| {
        skip_reasons(&sample.python(&text.replace("OLD", old), &text.replace("OLD", new)))
    };
    assert_eq!(reasons(PYTHON, "_a", "_b"), "rename rename");
    let member = "class A:\n    def f(self):\n        self.OLD = 1\n    def g(self):\n        return self.OLD\n";
    assert_eq!(reasons(member, "_a", "_b"), "rename rename");

    for (old, new) in [("a", "b"), ("a", "_b"), ("_a", "b"), ("_a_", "_b_")] {
        assert_eq!(reasons(PYTHON, old, new), "row row", "{old} {new}");
    }
    for text in [
        format!("@command\n{PYTHON}"),
        format!("{PYTHON}HOOK = '_a'\n"),
        format!("{PYTHON}x._a()\n"),
        format!("{PYTHON}x._b()\n"),
    ] {
        assert_eq!(reasons(&text, "_a", "_b"), "row row", "{text}");
    }
    assert_eq!(
        reasons("def OLD():\n    pass\n", "_visit_a", "_visit_b"),
        "row"
    );
}

#[test]
fn a_private_name_must_change_in_every_file() {
    let reasons = |user: &str| {
        let tree = |name| {
            [
                ("a.py", PYTHON.replace("OLD", name)),
                ("b.py", user.replace("OLD", name)),
            ]
        };
        skip_reasons(&Sample::new().change(&tree("_a"), &tree("_b")))
    };
    assert_eq!(
        reasons("from a import OLD\nOLD(1)\n"),
        "rename rename rename"
    );
    for stranger in ["# _a\n", "def _a(): pass\n_a()\n", "def f(_b): return _b\n"] {
        assert_eq!(reasons(stranger), "rename rename", "{stranger}");
    }
    for user in [
        "import a\na._a = print\n",
        "from a import _a\n",
        "class B(A):\n    def _b(self): pass\n",
        "getattr(a, '_a')\n",
    ] {
        assert_eq!(reasons(user), "row row", "{user}");
    }
}

#[test]
fn a_use_that_changes_in_another_way_too_stays_a_row() {
    let new = PYTHON
        .replace("return OLD(n)", "return OLD(-n)")
        .replace("OLD", "_b");
    let change = Sample::new().python(&PYTHON.replace("OLD", "_a"), &new);
    assert_eq!(skip_reasons(&change), "rename row");
}

#[test]
fn a_rust_name_may_change_only_where_it_stays_in_the_crate() {
    let sample = Sample::new();
    let reasons = |text: &str| {
        skip_reasons(&sample.rust(&text.replace("OLD", "a"), &text.replace("OLD", "b")))
    };
    let field = "struct S {\n    OLD: u8,\n}\nfn f(s: S) -> u8 {\n    s.OLD\n}\n";
    for text in [
        RUST,
        &format!("pub(crate) {RUST}"),
        &format!("#[derive(Clone, Debug)]\n{field}"),
    ] {
        assert_eq!(reasons(text), "rename rename", "{text}");
    }
    for text in [
        format!("pub {RUST}"),
        format!("#[no_mangle]\n{RUST}"),
        format!("impl T for S {{\n{RUST}}}\n"),
        format!("#[derive(Serialize)]\n{field}"),
    ] {
        assert_eq!(reasons(&text), "row row", "{text}");
    }
}

#[test]
fn a_literal_may_be_given_a_name_but_no_other_value() {
    let sample = Sample::new();
    let reasons = |constant: &str, old: &str, new: &str| {
        let function = |value: &str| format!("def f(n):\n    return {value}\n");
        skip_reasons(&sample.python(&function(old), &format!("{constant}\n{}", function(new))))
    };
    assert_eq!(reasons("N = 6", "n // 6", "n // N"), "rename rename");
    assert_eq!(
        reasons("N: str = 'a'", "n + \"a\"", "n + N"),
        "rename rename"
    );
    assert_eq!(reasons("N = -1", "n * -1", "n * N"), "rename rename");
    for (constant, old, new) in [
        ("N = 7", "n // 6", "n // N"),
        ("N = 6", "n // 6", "n / N"),
        ("N = []", "[]", "N"),
        ("N = -1", "-1 ** n", "N ** n"),
        ("N = 6\nN += 1", "6", "N"),
        ("N = 6\nif a: N = 7", "6", "N"),
        ("n = 6", "6", "n"),
    ] {
        assert_eq!(reasons(constant, old, new), "row row", "{constant}");
    }
    assert_eq!(reasons("N = 6\nM = N", "6", "N"), "row rename");

    let old = "fn f(n: u8) -> u8 {\n    n / 6\n}\n";
    let in_rust = |constant: &str| {
        skip_reasons(&sample.rust(old, &format!("{constant}\n{}", old.replace('6', "N"))))
    };
    assert_eq!(
        in_rust("/// So many fit.\nconst N: u8 = 6;"),
        "rename rename"
    );
    assert_eq!(in_rust("const N: u8 = 7;"), "row row");
}

#[test]
fn a_literal_may_be_named_in_another_file_that_is_surely_the_one_meant() {
    let reasons = |imports: &str, name: &str| {
        let user = |imports, value| format!("{imports}\ndef f(n):\n    return n // {value}\n");
        let old = [
            ("a.py", user("import b, c", "6")),
            ("b.py", "M = 1\n".into()),
        ];
        let new = [
            ("a.py", user(imports, name)),
            ("b.py", "M = 1\nN = 6\n".into()),
        ];
        skip_reasons(&Sample::new().change(&old, &new))
    };
    assert_eq!(reasons("import b, c", "b.N"), "rename rename");
    assert_eq!(reasons("from b import N", "N"), "row rename rename");
    assert_eq!(reasons("import b, c", "c.N"), "row row");
    assert_eq!(reasons("from c import N", "N"), "row row row");
    assert_eq!(reasons("from b import M as N", "N"), "row row row");
}

#[test]
fn a_literal_may_become_a_member_that_nothing_can_override() {
    let reasons = |head: &str, name: &str, other: &str| {
        let class = |member, value| {
            format!("{head}:\n{member}    def f(self, n):\n        return n // {value}\n")
        };
        let tree = |text| [("a.py", text), ("b.py", other.to_owned())];
        let (old, new) = (tree(class("", "6")), tree(class("    N = 6\n", name)));
        skip_reasons(&Sample::new().change(&old, &new))
    };
    assert_eq!(reasons("class A", "self.N", ""), "rename rename");
    assert_eq!(reasons("class A", "A.N", ""), "rename rename");
    for (head, name, other) in [
        ("class A", "n.N", ""),
        ("class A", "N", ""),
        ("class A(Enum)", "self.N", ""),
        ("class A", "self.N", "class B(A):\n    N = 7\n"),
    ] {
        assert_eq!(reasons(head, name, other), "row row", "{head} {name}");
    }

    let old = "impl S {\n    fn f(n: u8) -> u8 {\n        n / 6\n    }\n}\n";
    let in_rust = |name: &str| {
        let new = old.replace('6', name);
        let new = new.replace("S {", "S {\n    const MAX: u8 = 6;");
        skip_reasons(&Sample::new().rust(old, &new))
    };
    assert_eq!(in_rust("Self::MAX"), "rename rename");
    assert_eq!(in_rust("u8::MAX"), "row row");
}
