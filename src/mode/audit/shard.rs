//! Divides an audit's commits among several machines, for `--shard`.

use std::fmt;
use std::str::FromStr;

use crate::git::Commit;

/// This many bytes of a commit's id decide its share.
const DECIDING_BYTES: usize = 7;

/// One of `count` shares. `index` counts from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// This goes by the commit's id alone, so its share is the same in any range and on any machine.
    pub(super) fn holds(self, commit: &Commit) -> bool {
        let mut number = 0;
        for &byte in commit.id.as_bytes().iter().take(DECIDING_BYTES) {
            number = number * 256 + u64::from(byte);
        }
        number % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((index, count)) = text.split_once('/')
            && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
            && (1..=count).contains(&index)
        {
            return Ok(Self { index, count });
        }
        Err("expected K/N with K from 1 to N, such as 2/4".to_owned())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
