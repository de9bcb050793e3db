//! Makes a value from another, not far from it. It changes its type only for one that the code asks about.

use fastrand::Rng;
use itertools::Itertools;

use super::vocabulary::{Vocabulary, tokens};
use crate::variation::Value;

/// A varied value may be this much longer than the one that it comes from.
const MOST_GROWTH: usize = 300;
const MOST_ITEMS_ADDED: usize = 40;
/// A count stays below this. So do all of a scenario's numbers, once it has run out of time or memory.
const TAME_LIMIT: i128 = 2000;
/// These are the widths in bits at which numbers overflow.
const WIDTHS: &[u32] = &[7, 8, 15, 16, 31, 32, 53, 63, 64];
/// One of these alone would mostly make the text invalid.
const PAIRS: &[(char, char)] = &[
    ('\'', '\''),
    ('"', '"'),
    ('(', ')'),
    ('[', ']'),
    ('{', '}'),
    ('<', '>'),
];

pub struct Variator<'a> {
    pub random: &'a mut Rng,
    pub vocabulary: &'a Vocabulary,
    /// The tests give these to the same slot.
    pub others: &'a [&'a Value],
    /// Whether numbers are kept small.
    pub is_tame: bool,
}

impl Variator<'_> {
    pub fn vary(&mut self, value: &Value) -> Value {
        let varied = match value {
            Value::Line(is_kept) => Value::Line(!is_kept),
            _ if *value != Value::Absent
                && let Some(other) = self.vocabulary.tested_type(self.random)
                && self.one_in(8) =>
            {
                value.in_kind_of(other)
            }
            Value::Absent | Value::Null => match self.other() {
                Some(other) if other != *value && self.random.bool() => self.vary(&other),
                other => other.unwrap_or(value.clone()),
            },
            Value::Bool(truth) => Value::Bool(!truth),
            _ if self.one_in(12) => self.other().unwrap_or(value.clone()),
            Value::Integer(number) => Value::Integer(self.integer(*number)),
            Value::Float(bits) => {
                Value::float(self.float(f64::from_bits(*bits))).unwrap_or(value.clone())
            }
            Value::Character(letter) => {
                Value::Character(self.fragment().chars().next().unwrap_or(*letter))
            }
            Value::Text(text) => Value::Text(self.text(text)),
            Value::Bytes(bytes) => Value::bytes_of_text(&self.text(&Value::text_of_bytes(bytes))),
            Value::List(items) => Value::List(self.list(items)),
        };
        if varied.size() > value.size() + MOST_GROWTH {
            value.clone()
        } else {
            varied
        }
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.random.usize(..chances) == 0
    }

    fn other(&mut self) -> Option<Value> {
        self.random.choice(self.others).map(|&value| value.clone())
    }

    fn fragment(&mut self) -> String {
        self.vocabulary.fragment(self.random).to_owned()
    }

    fn known_float(&mut self) -> f64 {
        match *self.vocabulary.number(self.random) {
            Value::Float(bits) => f64::from_bits(bits),
            Value::Integer(number) => number as f64,
            _ => 0.0,
        }
    }

    fn known_integer(&mut self) -> i128 {
        match *self.vocabulary.number(self.random) {
            Value::Integer(number) => number,
            _ => self.known_float() as i128,
        }
    }

    /// Returns a length at or beside a limit that the code names, or else a small one.
    fn count(&mut self, most: usize) -> usize {
        let count = match self.vocabulary.limit(self.random) {
            Some(Value::Integer(limit)) if self.random.bool() => {
                limit.saturating_add(self.random.i128(-1..=1))
            }
            _ => self.random.i128(2..=20),
        };
        usize::try_from(count).unwrap_or(2).min(most)
    }

    fn integer(&mut self, number: i128) -> i128 {
        let beside = self.random.i128(-1..=1);
        let varied = match self.random.u8(..14) {
            0..=2 => self.known_integer(),
            3 | 4 => self.known_integer().saturating_add(beside),
            5 | 6 => number.saturating_add(self.random.i128(-3..=3)),
            7 => number.saturating_neg(),
            8 => number
                .saturating_mul(self.known_integer())
                .saturating_add(beside),
            9 => number.saturating_add(self.known_integer()),
            10 => number / self.random.i128(2..=10),
            11 => self
                .random
                .i128(0..=number.saturating_abs().saturating_mul(2).max(20)),
            12 => 10_i128.pow(self.random.u32(1..=20)) + beside,
            _ => (1 << WIDTHS[self.random.usize(..WIDTHS.len())]) + beside,
        };
        if self.is_tame && varied.saturating_abs() > TAME_LIMIT {
            number
        } else {
            varied
        }
    }

    fn float(&mut self, number: f64) -> f64 {
        let step = [0.5, 0.1, 0.05, 0.01, 0.001][self.random.usize(..5)];
        let step = if self.random.bool() { step } else { -step };
        let varied = match self.random.u8(..8) {
            0 | 1 => self.known_float(),
            2 => self.known_float() + step,
            3 => number + step,
            4 => -number,
            5 => number * self.known_float(),
            6 => number * 10_f64.powi(self.random.i32(-9..=9)),
            _ => self.integer(number as i128) as f64,
        };
        // The noise in the last digits would only make the test ugly.
        format!("{varied:.9e}").parse().unwrap_or(number)
    }

    fn text(&mut self, text: &str) -> String {
        if text.trim().contains('\n') && self.one_in(3) {
            return self.lines(text);
        }
        if self.one_in(25) {
            return self.vocabulary.text(self.random).to_owned();
        }
        let mut parts = if self.one_in(5) {
            text.chars().map(String::from).collect_vec()
        } else {
            tokens(text).into_iter().map(str::to_owned).collect_vec()
        };
        if parts.is_empty() {
            return self.fragment();
        }
        let at = self.random.usize(..parts.len());
        let end = self.random.usize(at + 1..=parts.len().min(at + 4));
        match self.random.u8(..26) {
            0..=3 => parts.insert(at, self.fragment()),
            4 | 5 => parts.push(self.fragment()),
            6 => parts.insert(0, self.fragment()),
            7..=9 => parts[at] = self.fragment(),
            10 => return self.fragment(),
            11 => parts.insert(at, format!(" {} ", self.fragment())),
            12 => drop(parts.remove(at)),
            13 => drop(parts.drain(at..end)),
            14 => parts.truncate(at),
            15 => parts.insert(at, parts[at..end].concat()),
            16 => parts[at] = parts[at].repeat(self.count(MOST_GROWTH)),
            17 if self.random.bool() => parts[at] = parts[at].to_uppercase(),
            17 => parts[at] = parts[at].to_lowercase(),
            18 => parts.swap(at, end - 1),
            19 | 20 => {
                let borrowed = self.part_of_another();
                let replaced = at..self.random.usize(at..=parts.len());
                parts.splice(replaced, [borrowed]);
            }
            21 | 22 => {
                let (opening, closing) = PAIRS[self.random.usize(..PAIRS.len())];
                parts[end - 1].push(closing);
                parts[at].insert(0, opening);
            }
            _ => self.vary_a_number(&mut parts, at),
        }
        parts.concat()
    }

    /// A document mostly stays valid where whole lines come and go.
    fn lines(&mut self, text: &str) -> String {
        let mut lines = text.split_inclusive('\n').collect_vec();
        let (at, other_at) = (
            self.random.usize(..lines.len()),
            self.random.usize(..lines.len()),
        );
        let borrowed = self
            .vocabulary
            .text(self.random)
            .split_inclusive('\n')
            .collect_vec();
        let start = self.random.usize(..=borrowed.len());
        let borrowed = borrowed
            .into_iter()
            .skip(start)
            .take(self.random.usize(1..=3));
        match self.random.u8(..6) {
            0 => drop(lines.remove(at)),
            1 => lines.swap(at, other_at),
            2 => lines.insert(at, lines[other_at]),
            3 => drop(lines.splice(at..=at, borrowed)),
            _ => drop(lines.splice(at..at, borrowed)),
        }
        lines.concat()
    }

    fn part_of_another(&mut self) -> String {
        let text = match self.other() {
            _ if self.random.bool() => self.vocabulary.text(self.random).to_owned(),
            Some(Value::Text(text)) => text,
            Some(Value::Bytes(bytes)) => Value::text_of_bytes(&bytes),
            _ => self.fragment(),
        };
        let parts = tokens(&text);
        let start = self.random.usize(..=parts.len());
        let end = if self.random.bool() {
            parts.len()
        } else {
            self.random.usize(start..=parts.len())
        };
        parts[start..end].concat()
    }

    /// Where the text holds no number, one takes the place of the part at `otherwise`.
    fn vary_a_number(&mut self, parts: &mut [String], otherwise: usize) {
        let numbers = parts
            .iter()
            .positions(|part| part.parse::<i128>().is_ok())
            .collect_vec();
        let at = self.random.choice(numbers).unwrap_or(otherwise);
        let number = parts[at].parse().unwrap_or(1);
        parts[at] = if self.one_in(5) {
            format!("{:?}", self.float(number as f64))
        } else {
            self.integer(number).to_string()
        };
    }

    fn of_any_kind(&mut self) -> Value {
        match self.random.u8(..4) {
            0 => Value::Null,
            1 => Value::Bool(self.random.bool()),
            2 => self.vocabulary.number(self.random).clone(),
            _ => Value::Text(self.fragment()),
        }
    }

    fn list(&mut self, items: &[Value]) -> Vec<Value> {
        let mut items = items.to_vec();
        if items.is_empty() {
            return match self.other() {
                Some(Value::List(other)) => other,
                _ => items,
            };
        }
        let (at, other_at) = (
            self.random.usize(..items.len()),
            self.random.usize(..items.len()),
        );
        let siblings = items
            .iter()
            .filter(|item| item.kind() == items[at].kind())
            .collect_vec();
        let varied = Variator {
            random: self.random,
            others: &siblings,
            ..*self
        }
        .vary(&items[at]);
        let is_mixed = !items.iter().map(Value::kind).all_equal();
        match self.random.u8(..11) {
            6 if is_mixed => items[at] = self.of_any_kind(),
            0 => drop(items.remove(at)),
            1 => items.truncate(at),
            2 => items.insert(other_at, items[at].clone()),
            3 => items.swap(at, other_at),
            4 => items.push(varied),
            5 => items.resize(self.count(items.len() + MOST_ITEMS_ADDED), varied),
            _ => items[at] = varied,
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variations(value: &Value, terms: &[Value]) -> Vec<Value> {
        let vocabulary = Vocabulary::of(terms);
        let mut variator = Variator {
            random: &mut Rng::with_seed(1),
            vocabulary: &vocabulary,
            others: &[value],
            is_tame: false,
        };
        (0..400).map(|_| variator.vary(value)).collect()
    }

    #[test]
    fn the_terms_of_the_code_are_tried() {
        let terms = [Value::Integer(5000), Value::Text("k".to_owned())];
        let numbers = variations(&Value::Integer(7), &terms);
        assert!((4999..=5001).all(|number| numbers.contains(&Value::Integer(number))));
        let texts = variations(&Value::Text("1,20".to_owned()), &terms);
        assert!(texts.contains(&Value::Text("1,20k".to_owned())));
        assert!(texts.contains(&Value::Text("5000,20".to_owned())));
    }

    #[test]
    fn a_part_of_a_text_is_put_between_quotes() {
        let texts = variations(
            &Value::Text("a b".to_owned()),
            &[Value::Integer(1), Value::Text("k".to_owned())],
        );
        assert!(
            texts.contains(&Value::Text("a 'b'".to_owned()))
                || texts.contains(&Value::Text("'a' b".to_owned()))
        );
    }

    #[test]
    fn a_value_keeps_its_kind_even_at_the_extremes() {
        let terms = [
            Value::Integer(i128::MAX),
            Value::Integer(i128::MIN),
            Value::Text("日".to_owned()),
        ];
        let text = Value::Text("é 170141183460469231731687303715884105727".to_owned());
        let list = Value::List(vec![Value::Integer(i128::MIN)]);
        for value in [
            text,
            list,
            Value::float(f64::MAX).unwrap(),
            Value::Bytes(vec![255]),
            terms[0].clone(),
        ] {
            assert!(
                variations(&value, &terms)
                    .iter()
                    .all(|varied| varied.kind() == value.kind())
            );
        }
    }
}
