//! The id of a run: `witness-<subject>-<32 hex digits>`. It names files, so it must be safe as a
//! file name.

use uuid::Uuid;

const PREFIX: &str = "witness-";
const LONGEST_SUBJECT: usize = 180;
const LONGEST_ID: usize = 240;

pub fn new_run_id(subject: &str) -> String {
    format!("{}{}", run_id_start(subject), Uuid::new_v4().simple())
}

/// Returns all of an id but its 32 digits.
pub fn run_id_start(subject: &str) -> String {
    let safe_subject: String = subject
        .chars()
        .map(|letter| if is_safe(letter) { letter } else { '_' })
        .take(LONGEST_SUBJECT)
        .collect();
    format!("{PREFIX}{safe_subject}-")
}

pub fn is_well_formed(run_id: &str) -> bool {
    run_id.starts_with(PREFIX) && run_id.chars().all(is_safe) && run_id.len() <= LONGEST_ID
}

fn is_safe(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_.".contains(letter)
}
