//! Writes a Go function that holds several bodies, and picks one at run time.
//!
//! Each body becomes a function literal with the function's own parameters and results, so its names,
//! labels and `defer`s mean what they did. That adds a frame to the stack and stops inlining, so there is
//! no switch in a project that may notice. The commit's body is wrapped too, so that a library which
//! notices is likely to fail the baseline.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;

use crate::error::Result;
use crate::lang::go::syntax::DIALECT;
use crate::path::RepoPath;
use crate::project::{FileRole, Project};
use crate::runner::{MutantSwitch, NumberedBody, SwitchFiles, SwitchedBody};
use crate::syntax::{Node, NodeRole, Source, Splice};

/// Switched code calls this function, which the build adds to its package.
pub const SWITCH_FUNCTION: &str = "witnessSwitch";

/// In a file with these words, a comment may be C or may move the compiler's errors.
const UNSWITCHABLE_WORDS: [&str; 2] = ["import \"C\"", "//line "];
const STACK_READERS: &str = r"runtime\.Call|(runtime|debug)\.(Print)?Stack\(";
const ALLOCATION_COUNTERS: &str = r"AllocsPerRun|testing\.Benchmark\(|ReadMemStats";

pub struct GoSwitch;

impl MutantSwitch for GoSwitch {
    fn other_bodies(&self, source: &Source, edited: &Source) -> Option<Vec<Splice>> {
        if !is_switchable(source) || !is_switchable(edited) {
            return None;
        }
        let mut splices = Vec::new();
        for (old, new) in DIALECT.changed_functions(source, edited)? {
            if !can_switch(old) || !can_switch(new) {
                return None;
            }
            let body = new.child("body")?.bytes();
            splices.push(Splice::new(old.child("body")?.range(), body));
        }
        Some(splices)
    }

    fn can_switch_at(&self, source: &Source, line: usize) -> bool {
        is_switchable(source) && source.node_on(line).upwards().any(can_switch)
    }

    /// Writes `{ switch NUMBER { case 1: return func(…) BODY(…); default: return func(…) ORIGINAL(…) } }`.
    /// Each case has lines of its own, since that is how the compiler's errors are placed.
    fn switched_body(
        &self,
        source: &Source,
        original: Range<usize>,
        others: &[NumberedBody],
        files: &SwitchFiles,
    ) -> SwitchedBody {
        let start = source.node_at(original.start);
        let (opening, closing) = call_around_body(start.function().unwrap_or(start));
        let case =
            |label: &str, body: &[u8]| [label.as_bytes(), &opening, body, &closing, b"\n"].concat();
        let number = serde_json::Value::from(files.number.to_string_lossy());
        let mut text = format!("{{ switch {SWITCH_FUNCTION}({number}) {{\n").into_bytes();
        let mut places = Vec::new();
        for body in others {
            let start = text.len();
            text.extend(case(&format!("case {}: ", body.number), body.text));
            places.push(start..text.len());
        }
        text.extend(case("default: ", &source.text()[original]));
        text.extend(b"} }");
        SwitchedBody { text, places }
    }
}

/// Whether the switch might be seen by these test modules, or by the code under them.
pub fn may_be_noticed(project: &Project, modules: &BTreeSet<RepoPath>) -> Result<bool> {
    if project.may_read_source(modules)? {
        return Ok(true);
    }
    let (mut production, mut tests) = (Vec::new(), Vec::from_iter(modules.iter().cloned()));
    for (path, _) in project
        .tree
        .iter()
        .filter(|(path, _)| path.extension() == "go")
    {
        match project.role(path)? {
            FileRole::Production(_) => production.push(path.clone()),
            FileRole::TestSupport(_) => tests.push(path.clone()),
            _ => {}
        }
    }
    Ok(!project.mentioning(&production, STACK_READERS)?.is_empty()
        || !project.mentioning(&tests, ALLOCATION_COUNTERS)?.is_empty())
}

fn is_switchable(source: &Source) -> bool {
    let mut words = UNSWITCHABLE_WORDS.iter();
    source.parsed_cleanly && !words.any(|word| source.text().contains_str(word))
}

fn can_switch(function: Node) -> bool {
    function.is(NodeRole::Function) && !recovers(function) && !hides_a_type(function)
}

/// `recover` works only in the very function that was deferred.
fn recovers(function: Node) -> bool {
    let is_nested = |node: Node| node.ancestors().any(|one| one.kind() == "func_literal");
    let mut nodes = function.descendants();
    nodes.any(|node| node.bytes() == b"recover" && !is_nested(node))
}

/// Inside `func f(url *url.URL)`, the signature cannot be written again.
fn hides_a_type(function: Node) -> bool {
    let parts = function.children().filter(|part| part.field() != "body");
    let parts = parts.filter(|part| part.field() != "name");
    let words = parts
        .flat_map(Node::descendants)
        .filter(|one| one.is_leaf());
    let is_declared = |word: &Node| word.field() == "name" && word.kind() == "identifier";
    let (names, others): (Vec<_>, Vec<_>) = words.partition(is_declared);
    let names: HashSet<_> = names.into_iter().map(Node::bytes).collect();
    others.into_iter().any(|word| names.contains(word.bytes()))
}

/// Returns what goes before a body and after it, to make of it a literal that is called at once.
fn call_around_body(function: Node) -> (Vec<u8>, Vec<u8>) {
    let lists = ["receiver", "parameters"].map(|field| function.child(field));
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for declaration in lists.into_iter().flatten().flat_map(Node::named_children) {
        let dots = if declaration.has_child("...") {
            "..."
        } else {
            ""
        };
        let names = declaration.children().filter(|one| one.field() == "name");
        for name in names.map(Node::text).filter(|name| name != "_") {
            parameters.push(format!("{name} {dots}{}", declaration.child_text("type")));
            arguments.push(format!("{name}{dots}"));
        }
    }
    let result = function.child_text("result");
    let word = if matches!(&*result, "" | "()") {
        ""
    } else {
        "return "
    };
    let opening = format!("{word}func({}) {result} ", parameters.iter().join(", "));
    let closing = format!("({})", arguments.join(", "));
    (opening.into_bytes(), closing.into_bytes())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// The mutant has `2` in the place of `N`, and the commit `1`.
    fn switched(code: &str) -> Option<String> {
        let [source, edited] = ["1", "2"].map(|number| {
            let text = format!("package a\n{}\n", code.replace('N', number));
            Source::parse(&DIALECT, text.into_bytes())
        });
        let body = GoSwitch.other_bodies(&source, &edited)?.remove(0);
        let other = NumberedBody {
            number: 7,
            text: &body.text,
        };
        let files = SwitchFiles::in_folder(Path::new("/s"));
        let text = GoSwitch.switched_body(&source, body.range, &[other], &files);
        Some(String::from_utf8(text.text).unwrap())
    }

    #[test]
    fn each_body_gets_the_receiver_the_named_parameters_and_the_results() {
        let code = "func (t *T) F(a, _ int, b ...string) (n int) { return N }";
        let call = "return func(t *T, a int, b ...string) (n int) { return N }(t, a, b...)";
        assert_eq!(
            switched(code).unwrap(),
            format!(
                "{{ switch witnessSwitch(\"/s/switch\") {{\ncase 7: {}\ndefault: {}\n}} }}",
                call.replace('N', "2"),
                call.replace('N', "1")
            )
        );
        let without_result = switched("func f(int) { g(N) }").unwrap();
        assert!(without_result.contains("case 7: func()  { g(2) }()"));
    }

    #[test]
    fn a_look_at_the_stack_or_a_count_of_allocations_may_notice_the_switch() {
        let is_noticed = |code: &str, test: &str| {
            let files = [
                ("go.mod", "module a"),
                ("b/b.go", code),
                ("a_test.go", test),
            ];
            let modules = BTreeSet::from([RepoPath::new("a_test.go")]);
            may_be_noticed(&crate::testing::Sample::new().project(&files), &modules).unwrap()
        };
        let with = |call: &str| format!("package a\nfunc TestA() {{ {call} }}\n");
        assert!(!is_noticed(&with(""), &with("runtime.Caller(0)")));
        assert!(is_noticed(&with("runtime.Caller(1)"), &with("")));
        assert!(is_noticed(&with(""), &with("testing.AllocsPerRun(1, f)")));
    }

    #[test]
    fn what_a_literal_would_change_is_not_switched() {
        for code in [
            "const A = N",
            "func f() { panic(\"N\") }",
            "func f(a [N]int) {}",
            "func f() { recover(); g(N) }",
            "func f(url *url.URL) { g(N) }",
        ] {
            assert_eq!(switched(code), None, "{code}");
        }
        assert!(switched("func f() { defer func() { recover() }(); g(N) }").is_some());
    }
}
