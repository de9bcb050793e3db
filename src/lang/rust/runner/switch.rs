//! Writes a Rust function that holds several bodies, and picks one at run time.

use std::ops::Range;

use crate::lang::rust::syntax;
use crate::runner::{MutantSwitch, NumberedBody, SwitchFiles, SwitchedBody};
use crate::syntax::{Source, Splice};

pub struct RustSwitch;

impl MutantSwitch for RustSwitch {
    fn other_bodies(&self, source: &Source, edited: &Source) -> Option<Vec<Splice>> {
        syntax::other_bodies(source, edited)
    }

    fn can_switch_at(&self, source: &Source, line: usize) -> bool {
        syntax::is_switchable(source, line)
    }

    /// Writes `{ match NUMBER { 1 => return BODY, _ => {} }; ORIGINAL }`.
    fn switched_body(
        &self,
        source: &Source,
        original: Range<usize>,
        others: &[NumberedBody],
        files: &SwitchFiles,
    ) -> SwitchedBody {
        let mut text = format!("{{ match {} {{ ", number_reader(files)).into_bytes();
        let mut places = Vec::new();
        for body in others {
            let start = text.len();
            text.extend(format!("{} => return ", body.number).as_bytes());
            text.extend(body.text);
            text.extend(b", ");
            places.push(start..text.len());
        }
        text.extend(b"_ => {} }; ");
        text.extend(&source.text()[original]);
        text.extend(b" }");
        SwitchedBody { text, places }
    }
}

/// Returns an expression for the number of the mutant in force, on one line so that no code moves.
///
/// It reads the number once, and keeps it in a static where `!0` means "not read yet". It takes
/// no lock, and allocates nothing for a path of ordinary length. Every path is written in full,
/// since the crate may be `no_std` or may have names of its own.
fn number_reader(files: &SwitchFiles) -> String {
    let SwitchFiles { number, read_early } = files;
    let atomic = "witness_std::sync::atomic::AtomicUsize";
    let relaxed = "witness_std::sync::atomic::Ordering::Relaxed";
    let read_number = format!(
        "match witness_std::fs::metadata({number:?}) {{ \
         witness_std::result::Result::Ok(witness_file) => witness_file.len() as usize, \
         _ => {{ let _ = witness_std::fs::File::create({read_early:?}); 0 }} }}"
    );
    format!(
        "{{ extern crate std as witness_std; \
         static WITNESS: {atomic} = {atomic}::new(!0); \
         if WITNESS.load({relaxed}) == !0 {{ WITNESS.store({read_number}, {relaxed}) }} \
         WITNESS.load({relaxed}) }}"
    )
}
