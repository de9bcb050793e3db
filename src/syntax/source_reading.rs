//! What it takes to catch a test that reads a function's source and does not run it.

use std::collections::HashSet;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::function::Function;
use super::lines::LineRange;
use super::notation::NAME_SEPARATOR;
use super::role::NodeRole;
use super::source::Source;

impl Source {
    /// Whether this test code has words for reading source code.
    pub fn may_read_source(&self) -> bool {
        let mut readers = self.conventions().source_readers.iter();
        readers.any(|reader| self.text().contains_str(reader))
    }

    /// Whether this test code may turn a function on these lines of `code`, or its class, into text.
    pub fn may_read_function(&self, code: &Self, lines: &LineRange) -> bool {
        let Some(pattern) = &self.conventions().function_reader else {
            return false;
        };
        let is_read = |name: &str| {
            let reader = Regex::new(&pattern.replace("NAME", &regex::escape(name)));
            reader.is_ok_and(|reader| reader.is_match(self.text()))
        };
        code.outermost_functions()
            .iter()
            .filter(|function| function.is_touched_by(lines))
            .flat_map(|function| function.name.split(NAME_SEPARATOR))
            .any(is_read)
    }

    /// Whether a literal outside the imports holds this text.
    pub fn quotes(&self, text: &str) -> bool {
        self.root().descendants().any(|node| {
            node.is(NodeRole::Literal)
                && node.bytes().contains_str(text)
                && !node.ancestors().any(|one| one.is(NodeRole::Import))
        })
    }

    /// Returns the outermost functions whose bodies `other`, a version of this file, changes or
    /// lacks. Returns `None` if it differs in any other code, or has a function of its own.
    pub fn bodies_changed_in(&self, other: &Self) -> Option<Vec<Function>> {
        let is_comparable = self.parsed_cleanly && other.parsed_cleanly;
        if !is_comparable || self.words_outside_functions() != other.words_outside_functions() {
            return None;
        }
        let mut functions = self.outermost_functions();
        let heads: HashSet<_> = functions.iter().map(|one| self.head_of(one)).collect();
        let mut other_texts = HashSet::new();
        for function in other.outermost_functions() {
            if !heads.contains(&other.head_of(&function)) {
                return None;
            }
            other_texts.insert((function.name.clone(), other.code_of(&function)));
        }
        functions.retain(|one| !other_texts.contains(&(one.name.clone(), self.code_of(one))));
        Some(functions)
    }

    pub fn outermost_functions(&self) -> Vec<Function> {
        let mut functions = self.functions();
        functions.retain(|function| self.node_of(function).function().is_none());
        functions
    }

    fn code_of(&self, function: &Function) -> &[u8] {
        &self.text()[self.node_of(function).code_range()]
    }

    /// Returns its full name, and the parts of its signature.
    fn head_of(&self, function: &Function) -> (String, Vec<&[u8]>) {
        let parts = self.node_of(function).children();
        let signature = parts.filter(|part| part.field() != "body");
        let signature = signature.map(|part| part.bytes()).collect();
        (function.name.clone(), signature)
    }

    fn words_outside_functions(&self) -> Vec<&[u8]> {
        let mut words = Vec::new();
        for token in self.tokens_on(&(0..self.lines.count())) {
            if !token.ancestors().any(|node| node.is(NodeRole::Function)) {
                words.push(token.bytes());
            }
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Sample;

    #[test]
    fn only_a_change_to_nothing_but_bodies_needs_a_test_that_runs_them() {
        let text = "N = 1\ndef f(a=2):\n    return 3\ndef g():\n    return 4\n";
        let changed = |from: &str, to: &str| {
            let change = Sample::new().python(&text.replace(from, to), text);
            let file = change.files.first().unwrap();
            let functions = file.new.bodies_changed_in(&file.old)?;
            Some(
                functions
                    .into_iter()
                    .map(|one| one.name)
                    .collect::<String>(),
            )
        };
        assert_eq!(changed("3", "0").as_deref(), Some("f"));
        assert_eq!(changed("return", "yield").as_deref(), Some("fg"));
        assert_eq!(
            changed("def g():\n    return 4\n", "").as_deref(),
            Some("g")
        );
        for (from, to) in [("1", "0"), ("2", "0"), ("4", "0\ndef h(): pass")] {
            assert_eq!(changed(from, to), None, "{from}");
        }
    }
}
