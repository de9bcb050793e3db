//! The numbers and pieces of text that inputs are made of, from a survivor's code outwards.

use std::collections::HashSet;
use std::sync::LazyLock;

use bstr::ByteSlice;
use fastrand::Rng;
use itertools::Itertools;
use regex::Regex;

use super::patterns::texts_matching;
use crate::mutant::Mutant;
use crate::syntax::{LineRange, Source};
use crate::variation::words;
use crate::variation::{TestVariation, Value};

/// A longer text is more likely a message than something that the code looks for.
const LONGEST_FRAGMENT: usize = 24;
const LONGEST_PATTERN: usize = 1000;
/// Of a table that a function names, this many lines are read.
const MOST_LINES_OF_A_CONSTANT: usize = 60;

const COMMON_NUMBERS: &[i128] = &[
    0, 1, -1, 2, 3, 7, 9, 10, 12, 16, 24, 31, 60, 99, 100, 127, 255, 365, 1000, 1024,
];
const COMMON_FRAGMENTS: &[&str] = &[
    "", " ", "  ", "\n", "\r\n", "\t", "0", "1", "9", "00", "a", "A", "z", "e", "-", "+", ".", ",",
    ":", ";", "_", "/", "\\", "\"", "'", "(", ")", "[", "]", "{", "}", "<", ">", "=", "*", "#",
    "%", "&", "|", "!", "?", "@", "$", "~", "é", "日", "\0", "\u{7f}", "\u{a0}", "😀", "nan",
    "inf",
];

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"`+([^`\n]+)`|"([^"\n]+)"|'([^'\n]+)'"#).expect("a fixed pattern")
});
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)[0-9]+|\p{L}+| +|.").expect("a fixed pattern"));

/// Cuts text into runs of digits, of letters and of spaces, and single other characters.
pub fn tokens(text: &str) -> Vec<&str> {
    TOKEN.find_iter(text).map(|token| token.as_str()).collect()
}

#[derive(Default)]
struct Terms {
    numbers: Vec<Value>,
    fragments: Vec<String>,
    /// These match the regular expressions there.
    matches: Vec<String>,
}

impl Terms {
    fn add(&mut self, value: &Value) {
        match value {
            Value::Integer(_) | Value::Float(_) => self.numbers.push(value.clone()),
            Value::Character(letter) => self.fragments.push(letter.to_string()),
            Value::Text(text) => self.add_text(text),
            Value::Bytes(bytes) => self.add_text(&Value::text_of_bytes(bytes)),
            Value::List(items) => items.iter().for_each(|item| self.add(item)),
            Value::Absent | Value::Line(_) | Value::Null | Value::Bool(_) => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        let parts = std::iter::once(text).chain(tokens(text));
        let short = parts.filter(|part| part.len() <= LONGEST_FRAGMENT);
        self.fragments.extend(short.map(str::to_owned));
    }

    fn add_lines(&mut self, source: &Source, lines: &LineRange, variation: &dyn TestVariation) {
        let is_message = |token| {
            source
                .dialect
                .pieces()
                .is_some_and(|one| one.is_in_a_message(token))
        };
        for token in source.whole_tokens_in(source.lines.bytes_of(lines)) {
            let Some(value) = variation.literal(token) else {
                continue;
            };
            if is_message(token) {
                continue;
            }
            if value.size() <= LONGEST_PATTERN {
                self.matches.extend(match &value {
                    Value::Text(text) => texts_matching(text),
                    Value::Bytes(bytes) => texts_matching(&Value::text_of_bytes(bytes)),
                    _ => Vec::new(),
                });
            }
            if value.size() <= 4 * LONGEST_FRAGMENT {
                self.add(&value);
                // A number in hexadecimal often stands for a character.
                if let Value::Integer(number) = value
                    && token.bytes().starts_with(b"0x")
                {
                    let letter = u32::try_from(number).ok().and_then(char::from_u32);
                    self.fragments.extend(letter.map(String::from));
                }
            }
        }
    }

    /// Adds the values of the constants that these lines name.
    fn add_constants(&mut self, source: &Source, lines: &LineRange, variation: &dyn TestVariation) {
        let text = String::from_utf8_lossy(source.lines.slice(lines));
        let used: HashSet<&str> = words(&text).collect();
        for line in 0..source.lines.count() {
            let mut on_line = words(source.lines.line(line).to_str().unwrap_or_default());
            if !on_line.any(|word| used.contains(word)) || source.function_at(line).is_some() {
                continue;
            }
            let statement = source.statement_at(line);
            let bound = super::marks::names_bound_at(source, line);
            if statement.start == line
                && statement.len() <= MOST_LINES_OF_A_CONSTANT
                && bound.iter().any(|name| used.contains(&**name))
            {
                self.add_lines(source, &statement, variation);
            }
        }
    }

    /// A comment often quotes the very input that the code is for.
    fn add_quotes(&mut self, source: &Source, lines: &LineRange) {
        let text = String::from_utf8_lossy(source.lines.slice(lines));
        for found in QUOTED.captures_iter(&text) {
            let (_, [quoted]) = found.extract();
            if quoted.len() <= LONGEST_FRAGMENT {
                self.fragments.push(quoted.to_owned());
            }
        }
    }

    fn without_repeats(self) -> Self {
        Self {
            numbers: self.numbers.into_iter().unique().collect(),
            fragments: self.fragments.into_iter().unique().collect(),
            matches: self.matches.into_iter().unique().collect(),
        }
    }
}

/// This has the terms of the survivor's lines, of its function, of the tests, and of any program.
pub struct Vocabulary {
    terms: [Terms; 4],
    /// The tests give these to any slot.
    texts: Vec<String>,
    /// The survivor's own lines ask whether something has the type of one of these.
    tested_types: Vec<Value>,
}

impl Vocabulary {
    pub fn new<'v>(
        mutant: &Mutant,
        variation: &dyn TestVariation,
        examples: impl Iterator<Item = &'v Value>,
    ) -> Self {
        let [mut own, mut around, mut of_tests] = <[Terms; 3]>::default();
        let mut tested_types = Vec::new();
        for edit in &mutant.edits {
            let source = mutant.source(edit);
            for (lines, splice) in edit.lines.iter().zip(&edit.splices) {
                // The line above may hold the condition under which these run.
                let lines = lines.start.saturating_sub(1)..lines.end;
                own.add_lines(source, &lines, variation);
                let edited = source.edited([splice]);
                let put_in = splice.range.start..splice.range.start + splice.text.len();
                let put_in = edited.lines.lines_of(&put_in);
                own.add_lines(&edited, &put_in, variation);
                own.add_constants(source, &lines, variation);
                for (source, lines) in [(&**source, &lines), (&edited, &put_in)] {
                    let tokens = source.tokens_on(lines);
                    tested_types.extend(tokens.filter_map(|one| variation.tested_type(one)));
                }

                let function = source.outermost_function_at(lines.start + 1);
                let function =
                    function.map_or(source.statement_at(lines.start + 1), |one| one.lines);
                around.add_lines(source, &function, variation);
                around.add_constants(source, &function, variation);
                around.add_quotes(source, &function);
                for caller in super::marks::callers(source, lines.start + 1) {
                    around.add_lines(source, &caller, variation);
                }
            }
        }
        own.fragments
            .retain(|fragment| fragment != crate::syntax::TRAP_MESSAGE);
        let mut texts = Vec::new();
        for value in examples.unique() {
            of_tests.add(value);
            if let Value::Text(text) = value {
                texts.push(text.clone());
            }
        }
        let common = Terms {
            numbers: COMMON_NUMBERS.iter().copied().map(Value::Integer).collect(),
            fragments: COMMON_FRAGMENTS
                .iter()
                .map(|&text| text.to_owned())
                .collect(),
            matches: Vec::new(),
        };
        Self {
            terms: [own, around, of_tests, common].map(Terms::without_repeats),
            texts,
            tested_types,
        }
    }

    pub fn number(&self, random: &mut Rng) -> &Value {
        self.pick(random, |terms| &terms.numbers)
    }

    /// Returns a number that the survivor's function may compare a length with.
    pub fn limit(&self, random: &mut Rng) -> Option<&Value> {
        let of_code = self.terms[..2].iter().flat_map(|terms| &terms.numbers);
        random.choice(of_code.collect_vec())
    }

    pub fn fragment(&self, random: &mut Rng) -> &str {
        let has_patterns = self.terms.iter().any(|terms| !terms.matches.is_empty());
        if has_patterns && random.u8(..4) == 0 {
            self.pick(random, |terms| &terms.matches)
        } else {
            self.pick(random, |terms| &terms.fragments)
        }
    }

    pub fn tested_type(&self, random: &mut Rng) -> Option<&Value> {
        random.choice(&self.tested_types)
    }

    pub fn text(&self, random: &mut Rng) -> &str {
        random.choice(&self.texts).map_or("", String::as_str)
    }

    /// Each source of terms that has any is as likely as the others.
    fn pick<T>(&self, random: &mut Rng, list: impl Fn(&Terms) -> &Vec<T>) -> &T {
        let lists = self
            .terms
            .iter()
            .map(list)
            .filter(|list| !list.is_empty())
            .collect_vec();
        let list = lists[random.usize(..lists.len())];
        &list[random.usize(..list.len())]
    }
}

#[cfg(test)]
impl Vocabulary {
    pub fn of(values: &[Value]) -> Self {
        let mut terms = <[Terms; 4]>::default();
        values.iter().for_each(|value| terms[0].add(value));
        Self {
            terms,
            texts: Vec::new(),
            tested_types: Vec::new(),
        }
    }
}
