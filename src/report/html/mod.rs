//! One offline page with no script. Each result has a sign and a word, so colour is never needed.

mod audit;
mod commit;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::diff::{self, Line, Mark};
use super::outline::{Item, Level, Outline};
use super::words::plain;
use crate::receipt::{Body, Receipt};

/// Earlier lines of a traceback are the test runner's own.
const LAST_LINES: usize = 16;
const STYLE: &str = include_str!("style.css");

pub fn render(receipt: &Receipt) -> String {
    let Outline { whole, items } = Outline::of(receipt);
    let tools: Vec<String> = receipt
        .tool
        .iter()
        .map(|(tool, version)| format!("{tool} {version}"))
        .collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (plain(&format!("witness: {} {}", whole.result, whole.name))) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    (badge(whole.level, &whole.result))
                    h1 { (plain(&whole.name)) }
                    p { (plain(&whole.headline)) }
                    (notes(&whole))
                }
                main {
                    @match &receipt.body {
                        Body::Commit(own) => (commit::sections(own, &items)),
                        Body::Audit(own) => (audit::sections(own, &items)),
                        Body::Proof(_) => { h2 { "Proofs" } @for item in &items { (card(item)) } },
                        Body::Red(own) => {
                            h2 { "The end of the deciding run" }
                            pre { @for line in own.output_tail.lines().skip(own.output_tail.lines().count().saturating_sub(LAST_LINES)) { (plain(line)) "\n" } }
                        },
                    }
                }
                footer {
                    p { "Receipt " code { (receipt.run_id) } }
                    p { (plain(&format!("Made {} with {}", receipt.timestamp_utc, tools.join(", ")))) }
                }
            }
        }
    };
    page.into_string() + "\n"
}

impl Level {
    fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Unsure => "unsure",
            Self::Aside => "aside",
        }
    }
}

fn badge(level: Level, result: &str) -> Markup {
    html! { span.badge.(level.class()) { (result) } }
}

fn notes(item: &Item) -> Markup {
    html! { @if !item.notes.is_empty() { ul.notes { @for note in &item.notes { li { (plain(note)) } } } } }
}

fn card(item: &Item) -> Markup {
    html! {
        article.(item.level.class()) {
            p { (badge(item.level, &item.result)) " " code { (plain(&item.name)) } " " (plain(&item.headline)) }
            @let files = diff::parse(&item.diff);
            @for file in &files {
                @if files.len() > 1 { p { code { (plain(&file.path)) } } }
                .code { table { @for line in &file.lines { (code_line(line, line.old, Mark::Added)) } } }
            }
            (notes(item))
        }
    }
}

/// Numbers are those of the commit's text, which lines marked `absent` are not in.
fn code_line(line: &Line, number: usize, absent: Mark) -> Markup {
    let (class, sign) = match line.mark {
        Mark::Same => ("same", ""),
        Mark::Removed => ("removed", "-"),
        Mark::Added => ("added", "+"),
        Mark::Gap => ("gap", "⋮"),
    };
    html! {
        tr.(class) {
            td.number { @if line.mark != absent && line.mark != Mark::Gap { (number) } }
            td.sign { (sign) }
            td { (plain(line.text)) }
        }
    }
}
