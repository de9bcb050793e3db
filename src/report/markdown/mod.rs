//! A comment for a pull request, or a checklist for a ticket.

mod commit;
mod list;
mod markup;

use super::outline::Outline;
use super::page::Page;
use crate::receipt::{Body, Receipt};
use list::{ListEntry, write_list};
use markup::{code, prose};

// GitHub refuses a comment of more than 65,536 characters. These are in bytes.
const ROOM_FOR_NOTES: usize = 5_000;
const ROOM_FOR_ITEMS: usize = 50_000;

pub fn render(receipt: &Receipt) -> String {
    let Outline { whole, items, .. } = Outline::of(receipt);
    let mut page = Page::default();
    page.line(format!("### witness: {}\n", whole.result));
    if let Body::Commit(body) = &receipt.body {
        commit::write(&mut page, body, &items, &receipt.run_id);
        return page.into_text();
    }

    page.line(format!("{}: {}", code(&whole.name), prose(&whole.headline)));
    let notes = Vec::from_iter(whole.notes.iter().map(|note| ListEntry::of_sentence(note)));
    write_list(&mut page, &notes, ROOM_FOR_NOTES);
    let entries = Vec::from_iter(items.iter().map(ListEntry::of_item));
    write_list(&mut page, &entries, ROOM_FOR_ITEMS);
    page.gap();
    page.line(format!("Receipt: {}", code(&receipt.run_id)));
    page.into_text()
}
