//! Makes texts that match a regular expression of the code. Chance would seldom hit on one.

use std::sync::LazyLock;

use fastrand::Rng;
use itertools::Itertools;
use regex::Regex;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

const TEXTS_OF_A_PATTERN: usize = 16;
const MOST_REPEATS: u32 = 40;
/// A class is sampled from these where it can be, so that the text stays readable.
const PLAIN_LETTERS: &str = "abzAZ019 _-+.,:;/\\\"'()[]{}<>=*#%&|!?@$~^`\n\té";

/// These look around or refer back, which the parser does not know. The text can do without them.
static UNKNOWN_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    let inside = r"\\.|\[[^\]]*\]|\([^()]*\)|[^()\\]";
    Regex::new(&format!(r"\(\?(?:<?[=!]|P=)(?:{inside})*\)|\\[1-9Z]")).expect("a fixed pattern")
});

/// Returns nothing for text that is no pattern, or that matches only itself.
pub fn texts_matching(pattern: &str) -> Vec<String> {
    if !pattern.contains(['\\', '[', '|']) {
        return Vec::new();
    }
    // Only a pattern that ignores its layout is written over several lines.
    let mut parser = ParserBuilder::new()
        .ignore_whitespace(pattern.trim().contains('\n'))
        .build();
    let Ok(parsed) = parser.parse(&UNKNOWN_SYNTAX.replace_all(pattern, "")) else {
        return Vec::new();
    };
    let mut random = Rng::with_seed(0);
    let texts = (0..TEXTS_OF_A_PATTERN).map(|_| sample(&parsed, &mut random));
    texts.filter(|text| text != pattern).unique().collect()
}

fn sample(pattern: &Hir, random: &mut Rng) -> String {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => String::new(),
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => {
            let is_inside = |letter: &char| {
                let mut ranges = class.iter();
                ranges.any(|range| (range.start()..=range.end()).contains(letter))
            };
            let mut letters = PLAIN_LETTERS.chars().filter(is_inside).collect_vec();
            if letters.is_empty() {
                letters.extend(class.iter().flat_map(|range| [range.start(), range.end()]));
            }
            String::from_iter(random.choice(letters))
        }
        HirKind::Repetition(repeated) => {
            let least = repeated.min.min(MOST_REPEATS);
            let most = repeated.max.unwrap_or(u32::MAX).min(least + 3);
            let count = random.u32(least..=most);
            (0..count).map(|_| sample(&repeated.sub, random)).collect()
        }
        HirKind::Capture(group) => sample(&group.sub, random),
        HirKind::Concat(parts) => parts.iter().map(|part| sample(part, random)).collect(),
        HirKind::Alternation(choices) => sample(&choices[random.usize(..choices.len())], random),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_text_matches_and_each_choice_is_taken() {
        let pattern = r"(\d{1,2})(ms|µs)[^a-z]?";
        let whole = Regex::new(&format!("^{pattern}$")).unwrap();
        let texts = texts_matching(pattern);
        assert!(texts.iter().all(|text| whole.is_match(text)), "{texts:?}");
        for unit in ["ms", "µs"] {
            assert!(texts.iter().any(|text| text.contains(unit)), "{texts:?}");
        }
    }

    #[test]
    fn what_looks_around_or_refers_back_is_left_out() {
        assert_eq!(texts_matching(r"(?<![\w(])(\$)\1(?!(a|b))x\Z"), ["$x"]);
    }

    #[test]
    fn a_pattern_of_several_lines_ignores_its_layout() {
        assert_eq!(texts_matching("\n a  # first\n \\. b\n"), ["a.b"]);
    }

    #[test]
    fn other_text_gives_nothing() {
        for text in ["a.b*", "[unclosed", r"C:\path"] {
            assert_eq!(texts_matching(text), [""; 0]);
        }
    }
}
