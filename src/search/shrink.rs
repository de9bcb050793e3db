//! Takes an input back towards that of the test which it comes from.

use itertools::Itertools;

use super::seeds::Seed;
use super::vocabulary::tokens;
use crate::variation::Value;

/// Text or a list up to this size is short enough. Cutting it down would only make nonsense of it.
const SHORT_ENOUGH: usize = 40;
const MOST_OF_A_SLOT: usize = 40;

/// Says how far an input is from being a short one of the project's own. The least is the best.
pub fn oddness(seed: &Seed) -> usize {
    let of_slot = |(value, origin): (&Value, &Value)| {
        let excess = value.size().saturating_sub(SHORT_ENOUGH);
        match (value, origin) {
            (Value::Line(_), _) => value.size(),
            _ if value == origin => excess,
            (Value::Text(text), Value::Text(origin)) => {
                let is_odd =
                    |letter: &char| !letter.is_ascii_graphic() && !origin.contains(*letter);
                4 + excess
                    + 2 * added(text, origin).len()
                    + 3 * text.chars().filter(is_odd).count()
                    + usize::from(text.is_empty())
            }
            (Value::Integer(-1..=1), Value::Absent) => 8,
            (_, Value::Absent) => 8 + value.size(),
            (Value::Integer(-1..=1), _) => 4,
            _ => 4 + excess + value.size().min(SHORT_ENOUGH),
        }
    };
    seed.input
        .values
        .iter()
        .zip(&seed.origin)
        .map(of_slot)
        .sum()
}

/// Returns what is left of `text` without the start and the end that it shares with `origin`.
pub fn added<'t>(text: &'t str, origin: &str) -> &'t str {
    if origin.contains(text) {
        return "";
    }
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs
            .take_while(|(one, other)| one == other)
            .map(|(one, _)| one.len_utf8())
            .sum()
    };
    let start = shared(&mut text.chars().zip(origin.chars()));
    let (rest, origin) = (&text[start..], &origin[start..]);
    &rest[..rest.len() - shared(&mut rest.chars().rev().zip(origin.chars().rev()))]
}

/// Returns inputs that are one step less odd than this one.
pub fn simpler(seed: &Seed) -> Vec<Seed> {
    let mut found = Vec::new();
    let mut without_lines = seed.clone();
    for (slot, (value, origin)) in seed.input.values.iter().zip(&seed.origin).enumerate() {
        for simpler in simpler_values(value, origin)
            .into_iter()
            .unique()
            .take(MOST_OF_A_SLOT)
        {
            let mut changed = seed.clone();
            changed.input.values[slot] = simpler;
            found.push(changed);
        }
        if let Value::Line(_) = value {
            without_lines.input.values[slot] = Value::Line(false);
        }
    }
    found.push(without_lines);
    found.retain(|other| oddness(other) < oddness(seed));
    found
}

fn simpler_values(value: &Value, origin: &Value) -> Vec<Value> {
    let mut found = vec![origin.clone()];
    match value {
        Value::Line(_) => found.push(Value::Line(false)),
        Value::Integer(number) => {
            found.extend([0, 1, -1, number / 1000, number / 10].map(Value::Integer));
        }
        Value::Float(bits) => found.extend(Value::float(f64::from_bits(*bits).round())),
        Value::Text(text) => {
            let lines = text.split_inclusive('\n').collect_vec();
            let with_cuts = without_runs(&lines)
                .into_iter()
                .chain(without_runs(&tokens(text)));
            found.extend(with_cuts.map(|parts| Value::Text(parts.concat())));
        }
        Value::Bytes(bytes) => found.extend(without_runs(bytes).into_iter().map(Value::Bytes)),
        Value::List(items) => found.extend(without_runs(items).into_iter().map(Value::List)),
        Value::Absent | Value::Null | Value::Bool(_) | Value::Character(_) => {}
    }
    found
}

/// Returns the items less each half, then less each quarter, and so on. Some are always left.
fn without_runs<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let mut found = Vec::new();
    let mut length = items.len() / 2;
    while length > 0 && found.len() < MOST_OF_A_SLOT {
        for start in (0..items.len()).step_by(length) {
            found.push([&items[..start], &items[items.len().min(start + length)..]].concat());
        }
        length /= 2;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::scenarios::Input;

    #[test]
    fn what_does_not_matter_goes_back_to_the_tests_own() {
        let text = |text: &str| Value::Text(text.to_owned());
        let values = vec![text("%1,20k"), Value::Integer(987), Value::Line(true)];
        let origin = vec![text("1,20"), Value::Integer(3), Value::Line(true)];
        let mut seed = Seed {
            input: Input {
                scenario: 0,
                values,
            },
            origin,
        };
        let still_differs = |seed: &Seed| matches!(&seed.input.values[0], Value::Text(text) if text.contains("20k"));
        while let Some(best) = simpler(&seed)
            .into_iter()
            .filter(still_differs)
            .min_by_key(oddness)
        {
            seed = best;
        }
        assert_eq!(
            seed.input.values,
            [text("1,20k"), Value::Integer(3), Value::Line(false)]
        );
    }
}
