//! Writes a Rust function that holds several bodies, and picks one at run time.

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

    fn switched_body(
        &self,
        original: &[u8],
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
        text.extend(original);
        text.extend(b" }");
        SwitchedBody { text, places }
    }
}

/// Returns an expression for the number of the mutant in force. It takes no lock, and allocates
/// nothing for a path of ordinary length.
fn number_reader(files: &SwitchFiles) -> String {
    format!(
        "{{ extern crate std as witness_std; \
             static WITNESS: witness_std::sync::atomic::AtomicUsize = witness_std::sync::atomic::AtomicUsize::new(!0); \
             if WITNESS.load(witness_std::sync::atomic::Ordering::Relaxed) == !0 {{ \
             WITNESS.store(match witness_std::fs::metadata({:?}) {{ \
             witness_std::result::Result::Ok(witness_file) => witness_file.len() as usize, \
             _ => {{ let _ = witness_std::fs::File::create({:?}); 0 }} \
             }}, witness_std::sync::atomic::Ordering::Relaxed) }} \
             WITNESS.load(witness_std::sync::atomic::Ordering::Relaxed) }}",
        files.number, files.read_early,
    )
}
