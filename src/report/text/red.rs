//! The receipt of `--req` or `--test` as text.

use super::style::{BOLD, style_of};
use crate::grade::FailureClass;
use crate::receipt::{RedReceipt, word};
use crate::report::page::Page;
use crate::words::{self, brief, printable};

const LONGEST_DETAIL: usize = 400;

pub fn render(receipt: &RedReceipt, run_id: &str) -> String {
    let mut page = Page::default();
    if let Some(requirement) = &receipt.req_id {
        page.entry(BOLD, "requirement", requirement);
    }
    for test in &receipt.tests {
        page.entry(BOLD, "test", test);
    }
    page.entry(BOLD, "base", &words::receipt::red_base(receipt));

    page.gap();
    page.heading(
        style_of(receipt.failure_class),
        &words::receipt::red_result(receipt),
        &brief(&receipt.detail, LONGEST_DETAIL),
    );
    if receipt.failure_class == FailureClass::None {
        page.help("add a check that the code of the base gets wrong");
    }
    page.line(format!(
        "witness req={} failure_class={} receipt={run_id}",
        printable(receipt.req_id.as_deref().unwrap_or("test")),
        word(receipt.failure_class)
    ));
    page.into_text()
}
