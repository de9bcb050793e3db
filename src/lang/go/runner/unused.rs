//! Mends an import or a variable that an edit has left unused, which Go refuses to compile.
//!
//! No mend adds a line, or changes what the program does.

use std::sync::LazyLock;

use regex::Regex;

use crate::lang::braces::statement::runs_in_order;
use crate::lang::go::syntax::DIALECT;
use crate::syntax::{Node, NodeRole, Source, Splice};

static UNUSED: LazyLock<Regex> = LazyLock::new(|| {
    let message = r"(imported (as \w+ )?|declared )(and|but) not used";
    Regex::new(&format!(r"^(.+\.go):(\d+):(\d+): .*{message}")).expect("a fixed pattern")
});

/// Where the compiler says that something is unused. Both numbers count from 1.
#[derive(Debug, PartialEq, Eq)]
pub struct UnusedName {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl UnusedName {
    pub fn in_line(line: &str) -> Option<Self> {
        let found = UNUSED.captures(line)?;
        Some(Self {
            file: found[1].to_owned(),
            line: found[2].parse().ok()?,
            column: found[3].parse().ok()?,
        })
    }
}

/// Returns the text with each of these names in use, or `None` if that cannot be had.
pub fn mended(text: Vec<u8>, names: &[&UnusedName]) -> Option<Vec<u8>> {
    let source = Source::parse(&DIALECT, text);
    let mut splices = Vec::new();
    for name in names {
        let line = name
            .line
            .checked_sub(1)
            .filter(|&line| line < source.lines.count())?;
        let splice = mend(source.node_at(source.lines.start(line) + name.column.checked_sub(1)?))?;
        if !splices.contains(&splice) {
            splices.push(splice);
        }
    }
    Some(Splice::apply(source.text(), &splices))
}

fn mend(token: Node) -> Option<Splice> {
    if let Some(import) = token.upwards().find(|node| node.is(NodeRole::Import)) {
        return Some(Splice::new(
            import.range().start..import.child("path")?.range().start,
            "_ ",
        ));
    }
    let holder = token
        .ancestors()
        .find(|node| runs_in_order(*node) || node.is(NodeRole::Guard) || node.is(NodeRole::Arm))?;
    let alias = holder.child("alias").filter(|alias| alias.holds(token));
    if let Some(alias) = alias {
        return Some(Splice::new(
            alias.range().start..holder.child("value")?.range().start,
            "",
        ));
    }
    let name = token.text();
    if !holder.is(NodeRole::Guard) && !holder.is(NodeRole::Arm) {
        let end = holder.code_range().end;
        return Some(Splice::new(end..end, format!("; _ = {name}")));
    }
    // The head of a statement has bound it, so it is used where the first statements go.
    let inside = holder
        .children()
        .find(|one| matches!(one.field(), "body" | "consequence") || one.is(NodeRole::Arm));
    let opener = inside
        .unwrap_or(holder)
        .children()
        .find(|one| matches!(one.kind(), "{" | ":"))?;
    let end = opener.range().end;
    Some(Splice::new(end..end, format!(" _ = {name};")))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `@` stands before the unused name.
    fn mend_of(code: &str) -> String {
        let column = code.find('@').unwrap() + 1;
        let said = format!("./a.go:2:{column}: declared and not used: x");
        let text = format!("package a\n{}\n", code.replace('@', ""));
        let mended = mended(text.into(), &[&UnusedName::in_line(&said).unwrap()]).unwrap();
        String::from_utf8(mended)
            .unwrap()
            .lines()
            .nth(1)
            .unwrap()
            .to_owned()
    }

    #[test]
    fn each_way_to_bind_a_name_has_a_mend() {
        for (code, wanted) in [
            (r#"import @"os""#, r#"import _ "os""#),
            (r#"import @system "os""#, r#"import _ "os""#),
            (
                "func f() { a, @x := g() }",
                "func f() { a, x := g(); _ = x }",
            ),
            (
                "func f() { if @x := g(); false { h() } }",
                "func f() { if x := g(); false { _ = x; h() } }",
            ),
            (
                "func f() { for _, @x := range g() {} }",
                "func f() { for _, x := range g() { _ = x;} }",
            ),
            (
                "func f() { switch @x := g().(type) {} }",
                "func f() { switch g().(type) {} }",
            ),
        ] {
            assert_eq!(mend_of(code), wanted);
        }
    }

    #[test]
    fn no_other_error_is_taken_for_an_unused_name() {
        assert!(UnusedName::in_line(r#"./a.go:5:2: "math" imported and not used"#).is_some());
        assert_eq!(
            UnusedName::in_line("./a.go:5:2: x + 1 (value of type int) is not used"),
            None
        );
    }
}
