//! Gives `format!("{}", x)`, `format!("{x}")` and `format!("{y}", y = x)` one spelling.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::lang::rust::lists::EXCUSES;
use crate::lang::rust::syntax::calls::calls_macro;
use crate::lang::rust::syntax::one_line::without_continuations;
use crate::lang::rust::syntax::tokens::{comma_separated, spelling};
use crate::syntax::Node;

/// This matches a placeholder, and doubled braces so that they are taken for none.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{|\}\}|\{(?<argument>[^:{}]*)(?<style>:[^{}]*)?\}").expect("a fixed pattern")
});

/// One argument after a format string.
struct FormatArgument<'a> {
    name: Option<&'a [u8]>,
    value: &'a [Node<'a>],
    is_used: bool,
}

/// Returns the text of a formatting macro with each bare name moved into its placeholders. Naming a
/// variable evaluates nothing, so the other arguments run as they did.
pub fn with_names_inlined(call: Node) -> Option<Vec<u8>> {
    let before_template = if calls_macro(call, &EXCUSES.formatting_macros) {
        0
    } else if calls_macro(call, &EXCUSES.writing_macros) {
        1
    } else {
        return None;
    };
    let runs = comma_separated(call.children().last()?);
    let (leading, rest) = runs.split_at_checked(before_template)?;
    let (template, arguments) = rest.split_first()?;
    let mut arguments: Vec<_> = arguments.iter().map(|run| argument(run)).collect();
    let template = inline_names(&template_text(template)?, &mut arguments)?;

    // The compiler allows no unused argument, so this is a comma inside one, as in `f::<A, B>()`.
    if arguments.iter().any(|argument| !argument.is_used) {
        return None;
    }
    let mut parts = vec![spelling(&[call.child("macro")?]), template];
    parts.extend(leading.iter().map(|run| spelling(run)));
    for argument in &arguments {
        if argument.bare_name().is_none() {
            parts.push(spelling(argument.value));
        }
    }
    Some(parts.join(&b','))
}

fn argument<'a>(run: &'a [Node<'a>]) -> FormatArgument<'a> {
    let (name, value) = match run {
        [name, sign, value @ ..] if sign.kind() == "=" => (Some(name.bytes()), value),
        _ => (None, run),
    };
    FormatArgument {
        name,
        value,
        is_used: false,
    }
}

impl<'a> FormatArgument<'a> {
    fn bare_name(&self) -> Option<&'a [u8]> {
        match self.value {
            [only] if matches!(only.kind(), "identifier" | "self") => Some(only.bytes()),
            _ => None,
        }
    }
}

/// Returns the format string, unless an escape in it may hold a brace or stand for one.
fn template_text(run: &[Node]) -> Option<Vec<u8>> {
    let [literal] = run else {
        return None;
    };
    let text = literal.bytes();
    match literal.kind() {
        "raw_string_literal" => Some(text.to_vec()),
        "string_literal" if !text.contains_str("\\u") && !text.contains_str("\\x7") => {
            Some(without_continuations(text))
        }
        _ => None,
    }
}

/// Has each placeholder name its variable or, for any other value, its place among such values.
fn inline_names(template: &[u8], arguments: &mut [FormatArgument]) -> Option<Vec<u8>> {
    let mut inlined = Vec::new();
    let mut copied_up_to = 0;
    let mut positions = 0..;
    for placeholder in PLACEHOLDER.captures_iter(template) {
        let Some(written) = placeholder.name("argument") else {
            continue;
        };
        // A width or precision may take an argument too. The compiler is asked about those.
        let style = placeholder.name("style");
        if style.is_some_and(|style| style.as_bytes().find_byteset("$*").is_some()) {
            return None;
        }
        let name = written.as_bytes();
        let index = match name.first() {
            None => positions.next(),
            Some(b'0'..=b'9') => Some(name.to_str().ok()?.parse().ok()?),
            Some(_) => arguments.iter().position(|given| given.name == Some(name)),
        };
        // A name that no argument has is that of a variable already.
        let Some(index) = index else {
            continue;
        };
        arguments.get_mut(index)?.is_used = true;
        inlined.extend(&template[copied_up_to..written.start()]);
        inlined.extend(reference_to(arguments, index));
        copied_up_to = written.end();
    }
    inlined.extend(&template[copied_up_to..]);
    Some(inlined)
}

fn reference_to(arguments: &[FormatArgument], index: usize) -> Vec<u8> {
    if let Some(name) = arguments[index].bare_name() {
        return name.to_vec();
    }
    let earlier = arguments[..index].iter();
    let place = earlier.filter(|other| other.bare_name().is_none()).count();
    place.to_string().into_bytes()
}
