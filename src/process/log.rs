//! The output of a phase, capped.

use std::collections::VecDeque;
use std::process::Command;

const HEAD: usize = 256 << 10;
const TAIL: usize = 768 << 10;

/// Keeps the first and the last lines, and counts what fell between. It cuts only between lines, so that a secret
/// is kept whole, where masking finds it, or not at all.
#[derive(Clone, Debug, Default)]
pub struct Log {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: usize,
}

impl Log {
    pub fn line(&mut self, line: &[u8]) {
        if self.tail.is_empty() && self.dropped == 0 && self.head.len() + line.len() < HEAD {
            self.head.extend_from_slice(line);
            self.head.push(b'\n');
            return;
        }
        self.tail.extend(line);
        self.tail.push_back(b'\n');
        if self.tail.len() > 2 * TAIL {
            let from = self.tail.len() - TAIL;
            let cut = self
                .tail
                .range(from..)
                .position(|&byte| byte == b'\n')
                .map_or(from, |more| from + more + 1);
            self.tail.drain(..cut);
            self.dropped += cut;
        }
    }

    /// A line of our own, set apart from the child's.
    pub fn note(&mut self, note: &str) {
        self.line(format!("[witness] {note}").as_bytes());
    }

    pub fn command(&mut self, command: &Command) {
        let words = std::iter::once(command.get_program())
            .chain(command.get_args())
            .take(40);
        self.note(&format!(
            "$ {}",
            words
                .map(|word| word.to_string_lossy())
                .collect::<Vec<_>>()
                .join(" ")
        ));
    }

    pub fn bytes(&self) -> Vec<u8> {
        let gap =
            (self.dropped > 0).then(|| format!("[witness] {} bytes left out\n", self.dropped));
        let (older, newer) = self.tail.as_slices();
        [&self.head, gap.unwrap_or_default().as_bytes(), older, newer].concat()
    }

    /// The first line of the latest command that tells of an error, or else its last words.
    pub fn first_error(&self) -> String {
        let bytes = self.bytes();
        let text = String::from_utf8_lossy(&bytes);
        let mut latest = text
            .rsplit("[witness] ")
            .next()
            .unwrap_or_default()
            .lines()
            .skip(1);
        // Go's compiler says only `file:line:column: what`.
        let has_place = |line: &str| {
            line.split(':')
                .skip(1)
                .take_while(|part| part.parse::<u32>().is_ok())
                .count()
                == 2
        };
        let told = latest.find(|line| {
            line.to_lowercase().contains("error") && !line.contains("usage:") || has_place(line)
        });
        told.map_or_else(|| self.last_words(), |line| line.trim().to_owned())
    }

    /// The last line that says anything, for a message.
    pub fn last_words(&self) -> String {
        let bytes = self.bytes();
        let text = String::from_utf8_lossy(&bytes);
        let line = text
            .lines()
            .rfind(|line| !line.trim().is_empty() && !line.starts_with("[witness]"));
        line.unwrap_or("no output").trim().to_owned()
    }
}
