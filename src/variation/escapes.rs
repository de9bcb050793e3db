//! Reads the escapes in a string literal, which languages spell nearly alike.

use std::sync::LazyLock;

use regex::Regex;

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)\\(x[[:xdigit:]]{2}|u\{[[:xdigit:]]+\}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|[0-7]{1,3}|\n[ \t\n]*|.)")
        .expect("a fixed pattern")
});

/// With `drops_indent`, a backslash at the end of a line takes the next line's indent too. Returns
/// `None` for a character that is given by its name, or that UTF-8 cannot hold.
pub fn unescape(written: &str, drops_indent: bool) -> Option<String> {
    let (mut text, mut done) = (String::new(), 0);
    for found in ESCAPE.find_iter(written) {
        text += &written[done..found.start()];
        done = found.end();
        let escape = &found.as_str()[1..];
        let letter = escape.chars().next()?;
        let rest = &escape[letter.len_utf8()..];
        let numbered = |digits: &str, base| char::from_u32(u32::from_str_radix(digits, base).ok()?);
        match letter {
            '\n' if drops_indent => {}
            '\n' => text += rest,
            'x' | 'u' | 'U' => text.push(numbered(rest.trim_matches(['{', '}']), 16)?),
            '0'..='7' => text.push(numbered(escape, 8)?),
            'N' => return None,
            '\\' | '\'' | '"' => text.push(letter),
            _ => match "abtnvfr".find(letter) {
                // These stand for the characters from 7 on, in this order.
                Some(place) => text.push(char::from(7 + place as u8)),
                None => text += found.as_str(),
            },
        }
    }
    Some(text + &written[done..])
}
