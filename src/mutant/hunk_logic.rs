//! Says which lines of a hunk are logic to grade, and whether they lie in new code or old.

use bstr::ByteSlice;

use super::added_functions::AddedFunctions;
use crate::change::{Change, ChangedFile, ChangedLines};
use crate::grade::OldLogic;
use crate::ids::{FileId, HunkId};
use crate::syntax::{Function, LineRange, overlap};

/// One hunk, with all that is needed to ask about its lines.
pub struct HunkLogic<'a> {
    pub id: HunkId,
    pub file: &'a ChangedFile,
    pub lines: &'a ChangedLines,
    change: &'a Change,
    file_id: FileId,
    added_functions: &'a AddedFunctions<'a>,
}

impl<'a> HunkLogic<'a> {
    pub fn new(change: &'a Change, id: HunkId, added_functions: &'a AddedFunctions<'a>) -> Self {
        let hunk = &change.hunks[id];
        Self {
            id,
            file: change.file_of(id),
            lines: &hunk.lines,
            change,
            file_id: hunk.file,
            added_functions,
        }
    }

    /// Returns the hunk's lines of logic that are neither waived nor in a function that only moved.
    pub fn lines_to_grade(&self) -> Vec<usize> {
        let is_waived = |line: usize| self.file.waiver(&(line..line + 1)).is_some();
        let mut lines = self.file.new.logic_lines(&self.lines.new);
        lines.retain(|&line| !is_waived(line) && !self.is_in_moved_function(line));
        lines
    }

    /// Returns the lines to grade that lie outside the new functions.
    pub fn old_lines_to_grade(&self) -> Vec<usize> {
        let mut lines = self.lines_to_grade();
        lines.retain(|&line| self.new_function_at(line).is_none());
        lines
    }

    /// Whether these lines of the commit do something, and do not only declare.
    pub fn has_logic_on(&self, lines: &LineRange) -> bool {
        !self.file.new.logic_lines(lines).is_empty()
    }

    pub fn is_in_moved_function(&self, line: usize) -> bool {
        self.added_functions.has_moved(self.file_id, line)
    }

    /// Returns the new functions that have a line in the hunk.
    pub fn new_functions(&self) -> impl Iterator<Item = &'a Function> {
        let in_file = self.added_functions.new_in(self.file_id).iter();
        in_file.filter(|function| overlap(&function.lines, &self.lines.new))
    }

    pub fn new_function_at(&self, line: usize) -> Option<&'a Function> {
        let mut in_file = self.added_functions.new_in(self.file_id).iter();
        in_file.find(|function| function.lines.contains(&line))
    }

    /// Returns the hunk of this file that holds the function's first line.
    pub fn first_hunk_of(&self, function: &Function) -> HunkId {
        let holds_start = |hunk: &HunkId| {
            let lines = &self.change.hunks[*hunk].lines.new;
            lines.contains(&function.lines.start)
        };
        let mut in_file = self.change.hunks_of(self.file_id);
        in_file.find(holds_start).unwrap_or(self.id)
    }

    /// Says where the hunk changes logic outside its new functions.
    pub fn old_logic(&self) -> OldLogic {
        let source = &self.file.new;
        // Without a tree to trust, any line may be in a function.
        if !source.parsed_cleanly {
            return OldLogic::InFunction;
        }
        let lines = self.old_lines_to_grade();
        if lines.iter().any(|&line| source.function_at(line).is_some()) {
            OldLogic::InFunction
        } else if !lines.is_empty() {
            OldLogic::OutsideFunctions
        } else if self.takes_logic_from_a_function_that_stays() {
            OldLogic::InFunction
        } else {
            OldLogic::None
        }
    }

    fn takes_logic_from_a_function_that_stays(&self) -> bool {
        let removed = self.file.old.logic_lines(&self.lines.old);
        let Some(&first) = removed.first() else {
            return false;
        };
        let Some(function) = self.file.old.outermost_function_at(first) else {
            return false;
        };
        let remaining = self.file.new.functions();
        remaining.iter().any(|other| other.name == function.name)
    }

    /// Whether the parent's version of the file names one of the hunk's new functions, or the
    /// language calls one by itself.
    pub fn parent_may_call_a_new_function(&self) -> bool {
        self.new_functions().map(Function::own_name).any(|name| {
            self.file.new.dialect.is_called_implicitly(name)
                || self.file.old.text().contains_str(name)
        })
    }
}
