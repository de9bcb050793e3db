//! Tests of the pieces that small changes are cut into.

use super::PieceKind;
use crate::change::Change;
use crate::receipt::word;
use crate::syntax::Splice;
use crate::testing::Sample;

/// Returns a line for each piece: its kind, its new text, and the lines that its first undo adds.
fn listing(change: &Change) -> Vec<String> {
    let mut lines = Vec::new();
    for piece in &change.pieces {
        let source = &change.files[piece.file].new;
        let text = String::from_utf8_lossy(&source.text()[piece.bytes.clone()]);
        let first_line = text.lines().next().unwrap_or_default();
        let mut line = format!("{:?} `{first_line}`", piece.kind);
        let brings_old_code = !matches!(piece.kind, PieceKind::Added | PieceKind::Result);
        if let Some(undo) = piece.undos.first() {
            let undone = source.edited(undo);
            assert!(
                undone.parsed_cleanly,
                "{}",
                String::from_utf8_lossy(undone.text())
            );
            if brings_old_code {
                line += &format!(" -> `{}`", new_lines(source.text(), undo));
            }
        }
        lines.push(line);
    }
    lines
}

fn new_lines(text: &[u8], splices: &[Splice]) -> String {
    let before = String::from_utf8_lossy(text);
    let after = String::from_utf8(Splice::apply(text, splices)).unwrap();
    let is_new = |line: &&str| !before.lines().any(|old| old == *line);
    Vec::from_iter(after.lines().filter(is_new).map(str::trim)).join(" / ")
}

fn python(old: &str, new: &str) -> Vec<String> {
    listing(&Sample::new().python(old, new))
}

fn rust(old: &str, new: &str) -> Vec<String> {
    listing(&Sample::new().rust(old, new))
}

#[test]
fn neighbouring_lines_are_pieces_of_their_own() {
    assert_eq!(
        python("MAX = 3\n", "MAX = 300\nMIN = 8\n"),
        ["Edited `300` -> `MAX = 3`", "Added `MIN = 8`"]
    );
    assert_eq!(
        rust(
            "fn f() -> C {\n    C {\n        a: true,\n    }\n}\n",
            "fn f() -> C {\n    C {\n        a: false,\n        b: 3,\n    }\n}\n"
        ),
        ["Edited `false` -> `a: true,`", "Added `b: 3`"]
    );
}

#[test]
fn an_edited_default_is_apart_from_a_new_parameter() {
    assert_eq!(
        python(
            "def f(a, verify=True):\n    g()\n",
            "def f(a, verify=False, tries=0):\n    g()\n"
        ),
        [
            "Edited `False` -> `def f(a, verify=True, tries=0):`",
            "Edited `, tries=0` -> `def f(a, verify=False):`",
            "Parameter `tries=0`"
        ]
    );
}

#[test]
fn a_new_function_is_its_branches_and_statements() {
    let new =
        "def f(a):\n    'Doc.'\n    if a:\n        g(a)\n    else:\n        a += 1\n    return a\n";
    assert_eq!(
        python("", new),
        [
            "Branch `def f(a):`",
            "Branch `if a:`",
            "Added `g(a)`",
            "Branch `else:`",
            "Added `a += 1`",
            "Result `return a`"
        ]
    );
    let new = "fn f(s: &str) -> Option<u8> {\n    let n = g(s)?;\n    match n {\n        0 => None,\n        _ => Some(n),\n    }\n}\n";
    assert_eq!(
        rust("", new),
        [
            "Branch `fn f(s: &str) -> Option<u8> {`",
            "Added `let n = g(s)?;`",
            "ErrorExit `?`",
            "Result `0 => None,`",
            "Result `_ => Some(n),`"
        ]
    );
}

#[test]
fn a_local_that_only_names_an_old_expression_is_told_from_one_that_does_more() {
    let only_names = |before_use: &str| {
        let new = format!("def f(a):\n    {before_use}\n    send(b, 1)\n");
        let change = Sample::new().python("def f(a):\n    send(a.size, 1)\n", &new);
        change.pieces.iter().any(|piece| piece.only_names_a_value)
    };
    assert!(only_names("b = a.size"));
    assert!(!only_names("b = a.size + 1"));
    assert!(!only_names("b = a.size; b += 1"));
}

#[test]
fn a_value_that_only_gets_another_name_is_not_new() {
    assert_eq!(
        python("OLD = 5\n", "NEW = 5\n"),
        ["Edited `NEW` -> `OLD = 5`"]
    );
    assert_eq!(python("OLD = 5\n", "NEW = 6\n"), ["Added `NEW = 6`"]);
}

#[test]
fn a_statement_that_is_edited_as_it_is_wrapped_makes_two_pieces() {
    assert_eq!(
        python(
            "def f(x):\n    out.append(x)\n",
            "def f(x):\n    if x != 13:\n        out.append(x * 2)\n"
        ),
        [
            "Branch `if x != 13:`",
            "Edited `if x != 13:` -> `out.append(x * 2)`",
            "Edited `* 2` -> `out.append(x)`"
        ]
    );
}

#[test]
fn a_statement_that_goes_into_a_new_branch_further_down_has_moved() {
    let pieces = python(
        "def f(x):\n    log.append(x)\n    g()\n",
        "def f(x):\n    g()\n    if x < 0:\n        log.append(x)\n",
    );
    assert_eq!(
        pieces,
        [
            "Branch `if x < 0:`",
            "Moved `log.append(x)` -> `log.append(x) / pass`"
        ]
    );
}

#[test]
fn a_rewrite_loses_a_statement_unless_it_sets_the_same_names_afresh() {
    let old = "def f(x):\n    if x > 100:\n        x = 100\n    return x\n";
    let loses_it = |line: &str| {
        let pieces = python(old, &format!("def f(x):\n    {line}\n    return x\n"));
        pieces.iter().any(|piece| piece.starts_with("Removed"))
    };
    assert!(loses_it("x = abs(x)"));
    assert!(!loses_it("x = read()"));

    let with_closure =
        "fn f() -> u8 {\n    let x = skip(|c| {\n        c.is_space()\n    });\n    x\n}\n";
    let pieces = rust(
        with_closure,
        "fn f() -> u8 {\n    let x = read();\n    x\n}\n",
    );
    assert_eq!(pieces, ["Added `let x = read();`"]);
}

#[test]
fn a_decorator_that_a_stub_loses_as_it_is_filled_in_is_a_piece() {
    let pieces = python("@admin_only\ndef f():\n    pass\n", "def f():\n    g()\n");
    assert_eq!(pieces[0], "Removed `` -> `@admin_only`");
}

#[test]
fn a_stub_has_no_pieces_and_is_new_once_it_is_filled_in() {
    let stub = "def f(a):\n    raise NotImplementedError\n";
    assert!(python("", stub).is_empty());
    assert_eq!(
        python(stub, "def f(a):\n    return a\n"),
        ["Result `return a`"]
    );
}

#[test]
fn each_clause_of_a_statement_is_compared_by_itself() {
    let old = "def f():\n    if a > 1:\n        g()\n    elif b > 1:\n        h()\n";
    assert_eq!(
        python(old, &(old.replace('1', "2") + "    else:\n        k()\n")),
        [
            "Edited `2` -> `if a > 1:`",
            "Edited `2` -> `elif b > 1:`",
            "Branch `else:`",
            "Added `k()`"
        ]
    );
}

#[test]
fn old_code_that_is_wrapped_or_unwrapped_is_no_piece_itself() {
    let bare = "def f():\n    save(a)\n    send(b)\n";
    let wrapped = "def f():\n    with lock:\n        save(a)\n        send(b)\n";
    assert_eq!(
        python(bare, wrapped),
        ["Edited `with lock:` -> `save(a) / send(b)`"]
    );
    assert_eq!(
        python(wrapped, bare),
        ["Edited `` -> `with lock: / save(a) / send(b)`"]
    );
}

#[test]
fn a_statement_that_changes_its_place_is_one_piece() {
    assert_eq!(
        python(
            "def f():\n    check(a)\n    save(a)\n    send(a)\n",
            "def f():\n    save(a)\n    send(a)\n    check(a)\n"
        ),
        ["Moved `check(a)` -> `pass`"]
    );
    assert_eq!(
        python(
            "def f():\n    for a in b:\n        save(a)\n        flush()\n",
            "def f():\n    for a in b:\n        save(a)\n    flush()\n"
        ),
        ["Moved `flush()` -> `flush() / pass`"]
    );
}

#[test]
fn a_definition_that_moves_is_compared_with_its_old_self() {
    let fee = "def fee(a):\n    if a > 1000:\n        return 0\n    return a // 10\n";
    let other =
        "def other():\n    return work(1) + work(2) + work(3) + work(4) + work(5)\n\n".repeat(4);
    let change = Sample::new().change(
        &[("a.py", format!("{other}{fee}"))],
        &[("a.py", other), ("b.py", fee.replace("1000", "5000"))],
    );
    assert_eq!(listing(&change), ["Edited `5000` -> `if a > 1000:`"]);
}

#[test]
fn statements_that_go_into_a_helper_are_not_new() {
    assert_eq!(
        python(
            "def f(a):\n    store.save(a, now)\n    store.flush(a, all)\n    return 1\n",
            "def f(a):\n    keep(a)\n    return 1\ndef keep(a):\n    store.save(a, now)\n    store.flush(a, all)\n"
        ),
        ["Added `keep(a)`", "Branch `def keep(a):`"]
    );
}

#[test]
fn an_import_is_a_piece_if_its_origin_changes_or_nothing_uses_it() {
    let code = "\ndef f():\n    g(h)\n";
    let change = |old: &str, new: &str| python(&format!("{old}{code}"), &format!("{new}{code}"));
    assert_eq!(
        change("from a import g", "from b import g"),
        ["Edited `from b import g` -> `from a import g`"]
    );
    assert_eq!(change("", "import plugin"), ["Added `import plugin`"]);
    assert!(change("", "import h").is_empty());
}

fn first_skip(change: &Change) -> String {
    let reason = change.hunks.raw[0].skip_reason();
    reason.map_or("row".to_owned(), word)
}

#[test]
fn a_deletion_is_restored_only_if_what_remains_can_feel_it() {
    let sample = Sample::new();
    let base = "class Base:\n    def save(self):\n        g()\n\n";
    let child = format!("{base}class A(Base):\n    x = 1\n");
    for (kept, deleted, expected) in [
        ("def f(a):\n    g(a)\n", "    h(a)\n", "row"),
        ("def f(a):\n    g(a)\n", "    a = 1\n", "row"),
        ("def f(a):\n    g(a)\n", "    unused = 1\n", "deletion"),
        ("def f(a):\n    g(a)\n", "    a.active = False\n", "row"),
        (
            "class A:\n    def __init__(s):\n        g()\n",
            "        s.unused = 1\n",
            "deletion",
        ),
        (
            "class A(JSONEncoder):\n    x = 1\n",
            "    def default(s):\n        g()\n",
            "row",
        ),
        ("x = 1\n", "import os\n", "deletion"),
        ("x = 1\n", "UNUSED = 2\n", "deletion"),
        ("x = 1\n", "register(x)\n", "row"),
        ("x = 1\n", "def unused():\n    g()\n", "deletion"),
        ("x = 1\n", "@route('/')\ndef page():\n    g()\n", "row"),
        (&child, "    def save(self):\n        h()\n", "row"),
        (&child, "    def unused(self):\n        h()\n", "deletion"),
        (
            &child,
            "    def __bool__(self):\n        return True\n",
            "row",
        ),
        (&child, "    strict = True\n", "row"),
    ] {
        let change = sample.python(&format!("{kept}{deleted}"), kept);
        assert_eq!(first_skip(&change), expected, "{deleted}");
    }
    let function = "def f():\n    g()\n";
    assert_eq!(
        first_skip(&sample.python(&format!("@admin_only\n{function}"), function)),
        "row"
    );

    let drop = "impl Drop for A {\n    fn drop(&mut self) { g() }\n}\n";
    for (old, new, expected) in [
        (format!("struct A;\n{drop}"), "struct A;\n", "row"),
        (
            format!("struct B;\nstruct A;\n{drop}"),
            "struct B;\n",
            "deletion",
        ),
        (
            "struct A;\nfn unused() {}\n".to_owned(),
            "struct A;\n",
            "deletion",
        ),
    ] {
        assert_eq!(first_skip(&sample.rust(&old, new)), expected, "{old}");
    }
}

#[test]
fn a_guard_that_a_rewrite_drops_is_a_piece() {
    assert_eq!(
        python(
            "def f(a):\n    if a < 0:\n        raise ValueError\n    b = a * 2\n    return g(a)\n",
            "def f(a):\n    log_in(user, a)\n    return g(a)\n"
        ),
        [
            "Added `log_in(user, a)`",
            "Removed `` -> `if a < 0: / raise ValueError`"
        ]
    );
}

#[test]
fn deep_goes_below_the_statement() {
    let mut sample = Sample::new();
    sample.settings.grading.deep = true;
    let parts = |change: Change| {
        let mut lines = listing(&change);
        lines.retain(|line| line.starts_with("Part"));
        lines
    };
    assert_eq!(
        parts(sample.python(
            "",
            "x = a or b\ny = [c for c in d if c]\nz = 1 if x else 2\n"
        )),
        [
            "Part `a` -> `x = b`",
            "Part `b` -> `x = a`",
            "Part `if c` -> `y = [c for c in d ]`",
            "Part `1` -> `z = 2`",
            "Part `2` -> `z = 1`"
        ]
    );
    assert_eq!(
        parts(sample.rust(
            "",
            "const T: &[u8] = &[1, 2];\nfn f() -> P {\n    P { x: 1, y }\n}\n"
        )),
        [
            "Part `1` -> `const T: &[u8] = &[ 2];`",
            "Part `2` -> `const T: &[u8] = &[1, ];`",
            "Part `x: 1`",
            "Part `y`"
        ]
    );
}

#[test]
fn code_that_nests_very_deeply_does_not_overflow_the_stack() {
    let nested =
        |middle: &str| format!("fn f() {}{middle}{}\n", "{".repeat(3000), "}".repeat(3000));
    assert_eq!(
        Sample::new()
            .rust(&nested("g()"), &nested("h()"))
            .hunks
            .len(),
        1
    );
}
