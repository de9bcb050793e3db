//! Writes a Swift function that holds several bodies, and picks one at run time.
//!
//! Each other body is the `else` of a `guard`. So one that lacks a `return` is refused in its own lines.
//! The first `guard` holds the commit's own body. So where the compiler minds a `guard` itself, there is
//! an error that is no mutant's, and none of them is taken for broken.

use std::ops::Range;

use bstr::{ByteSlice, ByteVec};

use crate::error::Result;
use crate::lang::braces::statement::block_of;
use crate::lang::swift::MANIFEST;
use crate::lang::swift::syntax::{C_LIBRARY, DIALECT, import_of_c_library};
use crate::project::Project;
use crate::runner::{MutantSwitch, NumberedBody, SwitchFiles, SwitchedBody, TestPlan};
use crate::syntax::{Node, NodeRole, Source, Splice};

/// Any other attribute may rewrite a body, or keep it from using a private name.
const HARMLESS_ATTRIBUTES: [&str; 3] = ["@available", "@discardableResult", "@MainActor"];
/// The switch brings warnings of code that is never run.
const WARNINGS_AS_ERRORS: &str = "warnings-as-errors|treat(All)?Warning";

pub struct SwiftSwitch;

impl MutantSwitch for SwiftSwitch {
    fn other_bodies(&self, source: &Source, edited: &Source) -> Option<Vec<Splice>> {
        // The switch's own ending serves probes too.
        let mut text = edited.text();
        while text.len() > source.text().len()
            && let Some(rest) = text.strip_suffix(import_of_c_library().as_bytes())
        {
            text = rest;
        }
        let edited = source.version(text.to_vec());
        let pairs = DIALECT.changed_functions(source, &edited)?;
        let splice = |(old, new): (Node, Node)| {
            let body = Splice::new(old.child("body")?.range(), with_return(new.child("body")?));
            (can_switch(old) && can_switch(new)).then_some(body)
        };
        pairs.into_iter().map(splice).collect()
    }

    fn can_switch_at(&self, source: &Source, line: usize) -> bool {
        let outermost = source.node_on(line).outermost_function_around();
        outermost.is_some_and(can_switch)
    }

    /// Writes `{ guard NUMBER != 0 else { do ORIGINAL }; guard NUMBER != 1 else { do BODY }; do ORIGINAL }`.
    fn switched_body(
        &self,
        source: &Source,
        original: Range<usize>,
        others: &[NumberedBody],
        _files: &SwitchFiles,
    ) -> SwitchedBody {
        let start = source.node_at(original.start);
        let function = start.function().unwrap_or(start);
        let leaving = if DIALECT.must_return(function) {
            ""
        } else {
            "; return"
        };
        let guard = |number: u64, body: &[u8]| {
            let opening = format!("guard WitnessSwitch.number != {number} else {{ do ");
            [opening.as_bytes(), body, leaving.as_bytes(), b" }\n"].concat()
        };
        let own_body = with_return(function.child("body").unwrap_or(start));
        let mut text = b"{\n".to_vec();
        text.extend(guard(0, &own_body));
        let mut places = Vec::new();
        for body in others {
            let start = text.len();
            text.extend(guard(body.number, body.text));
            places.push(start..text.len());
        }
        text.extend(b"do ");
        text.extend(own_body);
        text.extend(b" }");
        SwitchedBody { text, places }
    }

    /// A call that never returns may be all of a function, but not once it has a `return` before it.
    fn may_cause(&self, error: &str) -> bool {
        error.contains("return expression of type") && error.contains("'Never'")
    }

    /// The file is missing only during a build, which then fails, as it should where a macro runs this.
    fn file_ending(&self, files: &SwitchFiles) -> Vec<u8> {
        let path = files.number.to_string_lossy();
        let declaration = format!(
            "private enum WitnessSwitch {{
    static let number: Swift.UInt = {{
        let file = {C_LIBRARY}.open({path:?}, {C_LIBRARY}.O_RDONLY)
        defer {{ _ = {C_LIBRARY}.close(file) }}
        return Swift.UInt({C_LIBRARY}.lseek(file, 0, {C_LIBRARY}.SEEK_END))
    }}()
}}
"
        );
        (import_of_c_library() + &declaration).into_bytes()
    }
}

/// Whether the switch might be seen by these tests, or be refused by their package.
pub fn may_be_noticed(project: &Project, plan: &TestPlan) -> Result<bool> {
    if project.may_read_source(&plan.modules)? {
        return Ok(true);
    }
    let paths = project.tree.iter().map(|(path, _)| path.clone());
    let mut files = Vec::from_iter(paths.filter(|path| path.extension() == "swift"));
    for path in project.mentioning(&files, "protocol")? {
        // A file that is too large to parse is written by a tool.
        if project
            .source(&path)
            .is_ok_and(|source| passes_on_a_builder(&source))
        {
            return Ok(true);
        }
    }
    files.retain(|path| path.name().starts_with(MANIFEST.trim_end_matches(".swift")));
    Ok(!project.mentioning(&files, WARNINGS_AS_ERRORS)?.is_empty())
}

/// Whether a protocol may give a result builder to the members that meet it. Nothing on such a member
/// shows that, and the switch's `return` would turn the builder off.
fn passes_on_a_builder(source: &Source) -> bool {
    let nodes = source.root().descendants();
    let requirements = nodes.filter(|node| node.parent_kind() == "protocol_body");
    let names_a_type = |one: Node| one.bytes().get(1).is_some_and(u8::is_ascii_uppercase);
    requirements
        .flat_map(attributes_of)
        .any(|attribute| names_a_type(attribute) && !is_harmless(attribute))
}

fn attributes_of(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let modifiers = declaration
        .children()
        .filter(|one| one.kind() == "modifiers");
    modifiers
        .flat_map(Node::children)
        .filter(|one| one.kind() == "attribute")
}

fn is_harmless(attribute: Node) -> bool {
    HARMLESS_ATTRIBUTES
        .iter()
        .any(|name| attribute.bytes().starts_with_str(name))
}

/// Initialisers, and properties with accessors, have no signature here.
fn can_switch(function: Node) -> bool {
    let Some(signature) = DIALECT.0.signature(function) else {
        return false;
    };
    // Two bodies may give two types for `some`, and these others need no `return`.
    let is_special =
        |name: &String| name.contains("some ") || matches!(&**name, "Never" | "()" | "Swift.Void");
    let mut attributes = function.upwards().flat_map(attributes_of);
    let body = function.child("body");
    // Which statement is the only one may depend on an `#if`.
    let has_directive =
        body.is_some_and(|body| body.descendants().any(|one| one.kind() == "directive"));
    !signature.results.iter().any(is_special) && attributes.all(is_harmless) && !has_directive
}

/// Returns a body's text, with a `return` before its only statement if that is the result.
fn with_return(body: Node) -> Vec<u8> {
    let mut text = body.bytes().to_vec();
    let only = block_of(body).and_then(Node::only_child);
    let has_result = body
        .parent()
        .is_some_and(|function| DIALECT.must_return(function));
    if let Some(only) = only.filter(|only| has_result && may_be_result(*only)) {
        text.insert_str(only.range().start - body.range().start, "return ");
    }
    text
}

/// Says so of the only statement of a function that must give a result.
fn may_be_result(statement: Node) -> bool {
    match statement.kind() {
        "if_statement" | "switch_statement" => {
            let is_own_return = |one: Node| {
                let mut holders = one.ancestors().take_while(|holder| *holder != statement);
                one.kind() == "return" && holders.all(|holder| holder.kind() != "lambda_literal")
            };
            !statement.descendants().any(is_own_return)
        }
        _ => !statement.is(NodeRole::Guard),
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// The mutant has `2` in the place of `N`, and the commit `1`.
    fn switched(code: &str) -> Option<String> {
        let [source, edited] = ["1", "2"]
            .map(|number| Source::parse(&DIALECT, code.replace('N', number).into_bytes()));
        let body = SwiftSwitch.other_bodies(&source, &edited)?.remove(0);
        let other = NumberedBody {
            number: 7,
            text: &body.text,
        };
        let files = SwitchFiles::in_folder(Path::new("/s"));
        let text = SwiftSwitch.switched_body(&source, body.range, &[other], &files);
        Some(String::from_utf8(text.text).unwrap())
    }

    #[test]
    fn each_body_leaves_the_function_as_it_did() {
        for (code, body, leaving) in [
            ("struct A { var a: Int { N } }", "{ return N }", ""),
            ("func f() -> Int { return N }", "{ return N }", ""),
            ("func f() { g(N) }", "{ g(N) }", "; return"),
        ] {
            let [own, other] = ["1", "2"].map(|number| body.replace('N', number));
            assert_eq!(
                switched(code).unwrap(),
                format!(
                    "{{\nguard WitnessSwitch.number != 0 else {{ do {own}{leaving} }}\n\
                     guard WitnessSwitch.number != 7 else {{ do {other}{leaving} }}\ndo {own} }}"
                )
            );
        }
    }

    #[test]
    fn a_protocol_that_passes_on_a_result_builder_may_notice_the_switch() {
        let is_noticed = |requirement: &str| {
            let code = format!("protocol P {{\n{requirement}\n}}\n");
            let files = [(MANIFEST, ""), ("Sources/A/a.swift", &code)];
            let project = crate::testing::Sample::new().project(&files);
            may_be_noticed(&project, &TestPlan::default()).unwrap()
        };
        assert!(is_noticed("@Builder var text: String { get }"));
        assert!(is_noticed("@Builder func text() -> String"));
        assert!(!is_noticed("@MainActor @objc func text() -> String"));
        assert!(!is_noticed("init(@Builder content: () -> String)"));
    }

    #[test]
    fn what_a_switch_would_change_is_not_switched() {
        for code in [
            "let a = N",
            "struct A { init() { g(N) } }",
            "struct A { var a: Int { get { N } set {} } }",
            "func f() -> some P { N }",
            "@inlinable func f() { g(N) }",
            "func f() { fatalError(\"N\") }",
        ] {
            assert_eq!(switched(code), None, "{code}");
        }
    }
}
