//! One offline page with no script. Each result has a sign and a word, so colour is never needed.

mod audit;
mod card;
mod chart;
mod commit;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::outline::{Outline, OutlineItem};
use crate::receipt::{Body, Receipt, RedReceipt};
use crate::words::printable;
use card::{badge, card, notes};

/// Only this much of a run's output is shown, since the earlier lines of a stack trace are the test
/// runner's own.
const LAST_LINES: usize = 16;
const STYLE: &str = include_str!("style.css");

pub fn render(receipt: &Receipt) -> String {
    let Outline { whole, items, .. } = Outline::of(receipt);
    let sections = match &receipt.body {
        Body::Commit(body) => commit::sections(body, &items),
        Body::Audit(body) => audit::sections(body, &items),
        Body::Proof(_) => proofs_section(&items),
        Body::Red(body) => red_section(body),
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            (head(&whole))
            body {
                header {
                    (badge(whole.level, &whole.result))
                    h1 { (printable(&whole.name)) }
                    p { (printable(&whole.headline)) }
                    (notes(&whole))
                }
                main { (sections) }
                (footer(receipt))
            }
        }
    };
    page.into_string() + "\n"
}

fn head(whole: &OutlineItem) -> Markup {
    let title = format!("witness: {} {}", whole.result, whole.name);
    let policy = "default-src 'none'; style-src 'unsafe-inline'";
    html! {
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content=(policy);
            title { (printable(&title)) }
            style { (PreEscaped(STYLE)) }
        }
    }
}

fn proofs_section(proofs: &[OutlineItem]) -> Markup {
    html! {
        h2 { "Proofs" }
        @for proof in proofs { (card(proof)) }
    }
}

fn red_section(receipt: &RedReceipt) -> Markup {
    let lines: Vec<&str> = receipt.output_tail.lines().collect();
    let first_shown = lines.len().saturating_sub(LAST_LINES);
    html! {
        h2 { "The end of the deciding run" }
        pre {
            @for line in &lines[first_shown..] { (printable(line)) "\n" }
        }
    }
}

fn footer(receipt: &Receipt) -> Markup {
    let tools: Vec<String> = receipt
        .tool
        .iter()
        .map(|(tool, version)| format!("{tool} {version}"))
        .collect();
    let made = format!("Made {} with {}", receipt.timestamp_utc, tools.join(", "));
    html! {
        footer {
            p { "Receipt " code { (receipt.run_id) } }
            p { (printable(&made)) }
        }
    }
}
