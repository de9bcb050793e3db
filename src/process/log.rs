//! Keeps the output of one phase of a run, up to a bound on its size.

use std::collections::VecDeque;
use std::process::Command;

const HEAD_SIZE: usize = 256 << 10;

/// The tail grows to twice this before it is cut back, so that it is seldom cut.
const TAIL_SIZE: usize = 768 << 10;

/// No more words of a command line than this are logged.
const MOST_WORDS: usize = 40;

/// This opens each line that is ours and not the child's.
const OWN_MARK: &str = "[witness]";

/// Keeps the first and the last lines, and counts the bytes between them. It cuts only between
/// lines, so that a secret is either kept whole, where masking finds it, or not at all.
#[derive(Clone, Debug, Default)]
pub struct Log {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    bytes_left_out: usize,
    purpose: String,
}

impl Log {
    pub fn line(&mut self, line: &[u8]) {
        let is_head_closed = !self.tail.is_empty() || self.bytes_left_out > 0;
        if !is_head_closed && self.head.len() + line.len() < HEAD_SIZE {
            self.head.extend_from_slice(line);
            self.head.push(b'\n');
            return;
        }
        self.tail.extend(line);
        self.tail.push_back(b'\n');
        if self.tail.len() > 2 * TAIL_SIZE {
            self.cut_tail();
        }
    }

    /// Adds a line of our own, set apart from the child's.
    pub fn note(&mut self, note: &str) {
        self.line(format!("{OWN_MARK} {note}").as_bytes());
    }

    /// Notes what the builds and runs that follow are for.
    pub fn begin(&mut self, purpose: &str) {
        self.note(purpose);
        self.purpose = purpose.to_owned();
    }

    pub fn purpose(&self) -> &str {
        &self.purpose
    }

    /// Notes the command whose output follows.
    pub fn command(&mut self, command: &Command) {
        let words: Vec<_> = std::iter::once(command.get_program())
            .chain(command.get_args())
            .take(MOST_WORDS)
            .map(|word| word.to_string_lossy())
            .collect();
        self.note(&format!("$ {}", words.join(" ")));
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.head.clone();
        if self.bytes_left_out > 0 {
            let gap = format!("{OWN_MARK} {} bytes left out\n", self.bytes_left_out);
            bytes.extend_from_slice(gap.as_bytes());
        }
        bytes.extend(&self.tail);
        bytes
    }

    /// Returns the first line of the latest command that tells of an error, or else the log's
    /// [last words](Self::last_words).
    pub fn first_error(&self) -> String {
        let text = self.text();
        let from_latest_note = match text.rsplit_once(&format!("{OWN_MARK} ")) {
            Some((_, rest)) => rest,
            None => &text,
        };
        let mut output = from_latest_note.lines().skip(1);
        match output.find(|line| tells_of_an_error(line)) {
            Some(line) => line.trim().to_owned(),
            None => self.last_words(),
        }
    }

    /// Returns the child's last line that is not blank, for use in a message.
    pub fn last_words(&self) -> String {
        let text = self.text();
        let line = text
            .lines()
            .rfind(|line| !line.trim().is_empty() && !line.starts_with(OWN_MARK));
        line.unwrap_or("no output").trim().to_owned()
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    /// Drops whole lines from the start of the tail, until it is no larger than its size.
    fn cut_tail(&mut self) {
        let mut cut = self.tail.len() - TAIL_SIZE;
        if let Some(rest_of_line) = self.tail.range(cut..).position(|&byte| byte == b'\n') {
            cut += rest_of_line + 1;
        }
        self.tail.drain(..cut);
        self.bytes_left_out += cut;
    }
}

fn tells_of_an_error(line: &str) -> bool {
    let says_error = line.to_lowercase().contains("error") && !line.contains("usage:");
    says_error || starts_with_a_position(line)
}

/// Whether this line has the form `file:line:column: what`, which is all that some compilers say.
fn starts_with_a_position(line: &str) -> bool {
    let after_file = line.split(':').skip(1);
    let numbers = after_file.take_while(|part| part.parse::<u32>().is_ok());
    numbers.count() == 2
}
