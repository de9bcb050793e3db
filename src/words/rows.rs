//! The words that depend on all of a receipt's rows: the name of each, and the group that it is in.

use super::phrases::{count, place};
use crate::grade::Outcome;
use crate::receipt::Row;

/// Up to this many survivors are read easily without groups.
const FEW_SURVIVORS: usize = 3;

/// Returns a name for each row: its place, and a number where other survivors have that place too.
pub fn names(rows: &[Row]) -> Vec<String> {
    let mut names = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let is_namesake = |other: &&Row| other.span == row.span && other.outcome == row.outcome;
        let total = rows.iter().filter(is_namesake).count();
        if total > 1 && row.outcome != Outcome::Killed {
            let number = rows[..=index].iter().filter(is_namesake).count();
            names.push(format!("{} ({number} of {total})", place(&row.span)));
        } else {
            names.push(place(&row.span));
        }
    }
    names
}

/// The survivors of one function, or of a file's code outside functions.
pub struct SurvivorGroup {
    pub title: String,
    /// These are indices into the receipt's rows.
    pub rows: Vec<usize>,
}

/// Says how early a row is reported: a difference first, then code that no test reaches.
pub fn rank(row: &Row) -> usize {
    match row.difference {
        Some(_) => 0,
        None if row.is_shown() => 1,
        None => 2,
    }
}

/// Returns the indices of the survivors, in the order in which they are reported.
pub fn survivors_in_order(rows: &[Row]) -> Vec<usize> {
    let mut survivors =
        Vec::from_iter((0..rows.len()).filter(|&index| rows[index].outcome == Outcome::Survived));
    survivors.sort_by_key(|&index| rank(&rows[index]));
    survivors
}

/// Returns those indices for each function. Its shown survivors are apart from its others.
pub fn survivors_by_function(rows: &[Row]) -> Vec<Vec<usize>> {
    let home = |index: usize| {
        (
            rows[index].is_shown(),
            &rows[index].span.path,
            &rows[index].function,
        )
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in survivors_in_order(rows) {
        match groups
            .iter_mut()
            .find(|group| home(group[0]) == home(index))
        {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

/// Returns those groups with titles. There are none where survivors are few.
pub fn survivor_groups(rows: &[Row]) -> Vec<SurvivorGroup> {
    let groups = survivors_by_function(rows);
    if groups.iter().map(Vec::len).sum::<usize>() <= FEW_SURVIVORS {
        return Vec::new();
    }
    let with_title = |members: Vec<usize>| {
        let first = &rows[members[0]];
        let how_many = count(
            members.len(),
            if first.is_shown() {
                "shown survivor"
            } else {
                "survivor"
            },
        );
        let title = match (&first.span.path, &first.function) {
            (path, Some(function)) => format!("{how_many} in {function} ({path})"),
            (path, None) => format!("{how_many} outside functions ({path})"),
        };
        SurvivorGroup {
            title,
            rows: members,
        }
    };
    groups.into_iter().map(with_title).collect()
}
