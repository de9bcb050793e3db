//! Finds what a merge adds of its own: the lines in which it differs from both its parents.

use bstr::ByteSlice;

use super::line_diff::{ChangedRun, changed_runs};
use crate::error::Result;
use crate::git::{Id, Repo};
use crate::syntax::LineRange;

/// Returns the tree to compare a merge with. It is the `merged` tree with all that neither parent
/// had taken back.
pub fn base_of_merge(repo: &Repo, ours: Id, theirs: Id, merged: Id) -> Result<Id> {
    let their_tree = repo.tree(theirs)?;
    let mut taken = Vec::new();
    for change in repo.changes(ours, merged)? {
        let path = change.path();
        let their_entry = their_tree.get(&path).filter(|entry| entry.is_file());
        let merged_entry = change.new.as_ref().map(|(_, entry)| *entry);
        let entry = match (&change.old, their_entry, merged_entry) {
            _ if their_entry == merged_entry => merged_entry,
            (None, Some(_), Some(_)) => their_entry,
            (Some((_, ours)), Some(theirs), Some(merged)) => {
                let [ours, theirs, merged] =
                    [ours.id, theirs.id, merged.id].map(|id| repo.blob(id));
                Some(repo.file_of(&without_own_lines(&ours?, &theirs?, &merged?))?)
            }
            _ => continue,
        };
        if let Some((old_path, _)) = change.old {
            taken.push((old_path, None));
        }
        taken.push((path, entry));
    }
    repo.amend(ours, taken)
}

fn without_own_lines(ours: &[u8], theirs: &[u8], merged: &[u8]) -> Vec<u8> {
    let [ours, theirs, mut lines] =
        [ours, theirs, merged].map(|text| Vec::from_iter(text.lines_with_terminator()));
    let from_theirs = changed_runs(&theirs, &lines);
    let mut edits = Vec::new();
    for one in &changed_runs(&ours, &lines) {
        for other in &from_theirs {
            edits.extend(undoing((one, &ours), (other, &theirs)));
        }
    }
    for (place, old_lines) in edits.into_iter().rev() {
        lines.splice(place, old_lines);
    }
    lines.concat()
}

/// Takes a run that differs from each parent, with that parent's lines. Returns the place where both
/// differ, and the lines to put there, if they meet.
fn undoing<'a>(
    (one, ours): (&ChangedRun, &[&'a [u8]]),
    (other, theirs): (&ChangedRun, &[&'a [u8]]),
) -> Option<(LineRange, Vec<&'a [u8]>)> {
    let shared = one.new.start.max(other.new.start)..one.new.end.min(other.new.end);
    if shared.start > shared.end {
        return None;
    }
    let (our_lines, their_lines) = (&ours[one.old.clone()], &theirs[other.old.clone()]);
    let old_lines = if !shared.is_empty() && shared == one.new {
        our_lines.to_vec()
    } else if !shared.is_empty() && shared == other.new {
        their_lines.to_vec()
    } else {
        // Only a line that both parents had was removed by the merge itself.
        let in_both = our_lines.iter().filter(|line| their_lines.contains(line));
        in_both.copied().collect()
    };
    Some((shared, old_lines))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter stands for a line.
    fn base(ours: &str, theirs: &str, merged: &str) -> String {
        let text =
            |letters: &str| Vec::from_iter(letters.bytes().flat_map(|letter| [letter, b'\n']));
        let base = without_own_lines(&text(ours), &text(theirs), &text(merged));
        String::from_utf8(base).unwrap().replace('\n', "")
    }

    #[test]
    fn lines_that_either_parent_brings_are_no_change() {
        assert_eq!(base("Obcd", "abcT", "ObcT"), "ObcT");
        assert_eq!(base("aOb", "aTb", "aOTb"), "aOTb");
        assert_eq!(base("aOb", "aTb", "aTb"), "aTb");
        assert_eq!(base("abc", "ac", "ac"), "ac");
    }

    #[test]
    fn lines_that_neither_parent_has_are_taken_back() {
        assert_eq!(base("aOb", "aTb", "aNb"), "aOb");
        assert_eq!(base("ab", "aTUb", "aTNUb"), "aTUb");
        assert_eq!(base("ab", "aTUb", "aTNb"), "aTUb");
        assert_eq!(base("aOb", "aTb", "aONTb"), "aOTb");
    }

    #[test]
    fn a_line_that_both_parents_have_is_restored() {
        assert_eq!(base("Oabc", "abcT", "OacT"), "OabcT");
    }
}
