//! Lets tests be read through their macros: the standard ones, and simple ones of their own.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use super::LISTS;
use crate::lang::rust::syntax::comma_separated;
use crate::syntax::{Node, NodeRole, Source, TestFunction};

/// This is a list of single parameters, of which the last may be repeated.
static PLAIN_PARAMETERS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^.\s*(?:\$\w+\s*:\s*\w+\s*,?\s*)*(\$\([\s,]*\$\w+\s*:\s*\w+[\s,]*\),?[*+])?[\s$(,)?*]*.$",
    )
    .expect("a fixed pattern")
});
static PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$(\w+)").expect("a fixed pattern"));

/// The grammar reads the arguments of a macro only as tokens. So this has a copy of the text, of the
/// same length, in which `assert_eq!(` is the call `assert_eq_(`, and `vec![` is `!!!![`.
pub struct ReadableText {
    pub source: Source,
    pub written: Vec<u8>,
}

impl ReadableText {
    pub fn new(original: &Source) -> Self {
        let mut text = original.text().to_vec();
        for bang in original
            .root()
            .descendants()
            .filter(|node| node.kind() == "!")
        {
            let (Some(name), Some(arguments)) = (bang.previous(), bang.next()) else {
                continue;
            };
            let is_in_a_definition = bang
                .ancestors()
                .any(|node| node.kind() == "macro_definition");
            let opening = arguments.bytes().first().copied().unwrap_or_default();
            let takes_a_pattern = LISTS.takes_a_pattern.contains(&name.text());
            let is_standard = (name.text().starts_with("assert") || name.bytes() == b"format")
                && rules_of(original, &name.text()).is_empty();
            if is_in_a_definition || name.kind() != "identifier" {
                continue;
            }
            if name.bytes() == b"vec" && opening == b'[' {
                text[name.range()].fill(b'!');
            } else if (is_standard || takes_a_pattern) && opening == b'(' {
                text[bang.range()].fill(b'_');
                if takes_a_pattern
                    && let Some(comma) = arguments.children().find(|token| token.kind() == ",")
                {
                    let pattern = &mut text[comma.range().start..arguments.range().end - 1];
                    pattern
                        .iter_mut()
                        .filter(|byte| **byte != b'\n')
                        .for_each(|byte| *byte = b' ');
                }
            }
        }
        Self {
            source: original.version(text),
            written: original.text().to_vec(),
        }
    }

    pub fn written(&self, node: Node) -> String {
        String::from_utf8_lossy(&self.written[node.range()]).into_owned()
    }
}

fn rules_of<'a>(module: &'a Source, name: &str) -> Vec<Node<'a>> {
    struct MacroDefinitions(Vec<usize>);
    let definitions = module.remember(|| {
        let found = module
            .root()
            .descendants()
            .filter(|node| node.kind() == "macro_definition");
        MacroDefinitions(found.map(|node| node.index).collect())
    });
    let named = definitions
        .0
        .iter()
        .map(|&index| module.node(index))
        .filter(|node| node.child_text("name") == name);
    named
        .flat_map(Node::children)
        .filter(|part| part.kind() == "macro_rule")
        .collect()
}

/// Returns what a call of one of the module's macros stands for, if that only takes a list of
/// arguments. `written` has the text of the call.
pub fn expansion(module: &Source, call: Node, written: &[u8]) -> Option<String> {
    let arguments = comma_separated(call.children().find(|part| part.kind() == "token_tree")?);
    let texts = arguments
        .iter()
        .map(|run| &written[run[0].range().start..run[run.len() - 1].range().end]);
    let texts = texts.map(String::from_utf8_lossy).collect_vec();

    let rules = rules_of(module, &call.child_text("macro"));
    rules.into_iter().find_map(|rule| {
        let pattern = rule.child_text("left");
        let has_repetition = PLAIN_PARAMETERS.captures(&pattern)?.get(1).is_some();
        let names = PARAMETER
            .captures_iter(&pattern)
            .map(|found| found[1].to_owned())
            .collect_vec();
        let single = names.len() - usize::from(has_repetition);
        if texts.len() < single || (texts.len() > single && !has_repetition) {
            return None;
        }
        let filled_in = |text: &str, repeated: &str| {
            let argument = |found: &Captures| match names.iter().position(|name| *name == found[1])
            {
                Some(place) if place < single => texts[place].to_string(),
                Some(_) => repeated.to_owned(),
                None => found[1].to_owned(),
            };
            PARAMETER.replace_all(text, argument).into_owned()
        };

        let body = rule.child("right")?;
        let text = |range| module.text().get(range).map(String::from_utf8_lossy);
        let (mut expanded, mut done) = (String::new(), body.range().start + 1);
        for repetition in body
            .descendants()
            .filter(|node| node.kind() == "token_repetition")
        {
            let (inside, separator) = repetition
                .text()
                .get(2..)?
                .rsplit_once(')')
                .map(|(inside, end)| (inside.to_owned(), end.replace(['*', '+', '?'], " ")))?;
            expanded += &filled_in(&text(done..repetition.range().start)?, "");
            expanded += &texts[single..]
                .iter()
                .map(|one| filled_in(&inside, one))
                .join(&separator);
            done = repetition.range().end;
        }
        Some(expanded + &filled_in(&text(done..body.range().end - 1)?, ""))
    })
}

/// Returns the tests that calls of the module's macros make. Each has the lines of its call.
pub fn generated_tests(module: &Source) -> Vec<TestFunction> {
    let mut tests = Vec::new();
    for call in module
        .root()
        .descendants()
        .filter(|node| node.kind() == "macro_invocation" && node.function().is_none())
    {
        let Some(text) = expansion(module, call, module.text()) else {
            continue;
        };
        let holders = call.ancestors().filter(|node| node.is(NodeRole::Container));
        let mut path = holders
            .map(|holder| holder.child_text("name").into_owned())
            .collect_vec();
        path.reverse();
        let made = module.version(text.into_bytes()).test_functions();
        if let [test] = &made[..]
            && let [name] = &test.path[..]
        {
            path.push(name.clone());
            let statement = call
                .upwards()
                .find(|node| node.is_statement())
                .unwrap_or(call);
            tests.push(TestFunction {
                path,
                lines: module.lines.lines_of(&statement.attributed_range()),
            });
        }
    }
    tests
}
