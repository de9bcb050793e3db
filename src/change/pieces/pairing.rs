//! Says how alike two runs of words are, and pairs the old with the new so that order is kept.

use std::collections::HashMap;

/// Past this many candidate pairs, none is looked for.
const MOST_CANDIDATES: usize = 10_000;

/// Returns the share of their words that two runs have in common, from 0 to 1.
pub fn likeness(one: &[u64], other: &[u64]) -> f64 {
    if one.is_empty() && other.is_empty() {
        return 1.0;
    }
    let mut unused: HashMap<u64, usize> = HashMap::new();
    for &word in one {
        *unused.entry(word).or_default() += 1;
    }
    let mut shared = 0;
    for word in other {
        if let Some(count @ 1..) = unused.get_mut(word) {
            *count -= 1;
            shared += 1;
        }
    }
    f64::from(2 * shared) / (one.len() + other.len()) as f64
}

/// Returns the pairs of an old and a new index, both rising, whose scores add up to the most. Two
/// that `score` gives nothing are never paired.
pub fn best_pairs(
    old_count: usize,
    new_count: usize,
    score: impl Fn(usize, usize) -> Option<f64>,
) -> Vec<(usize, usize)> {
    if old_count.saturating_mul(new_count) > MOST_CANDIDATES {
        return Vec::new();
    }
    // This holds the best total for the old items from one index on and the new from another.
    let mut best = vec![vec![0.0_f64; new_count + 1]; old_count + 1];
    for old in (0..old_count).rev() {
        for new in (0..new_count).rev() {
            let paired = score(old, new).map_or(0.0, |score| score + best[old + 1][new + 1]);
            best[old][new] = paired.max(best[old + 1][new]).max(best[old][new + 1]);
        }
    }

    let mut pairs = Vec::new();
    let (mut old, mut new) = (0, 0);
    while old < old_count && new < new_count {
        if best[old][new] <= best[old + 1][new] {
            old += 1;
        } else if best[old][new] <= best[old][new + 1] {
            new += 1;
        } else {
            pairs.push((old, new));
            old += 1;
            new += 1;
        }
    }
    pairs
}
