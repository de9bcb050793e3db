//! Puts a child's output, which arrives in chunks, together into lines.

/// A longer line keeps this many bytes of its start, and then only its end, which says more than
/// its middle does.
const LONGEST_LINE: usize = 4 << 20;

/// What a reader of output wants next.
pub enum Flow {
    Continue,
    /// Stop watching, and report this exit status. The child goes on until it is dropped.
    Done(i32),
}

/// Holds the part of a line that has arrived so far.
#[derive(Default)]
pub struct LineBuffer {
    unfinished: Vec<u8>,
}

impl LineBuffer {
    /// Gives the reader each line that this chunk ends. Once the reader is done, the rest of the
    /// chunk is dropped.
    pub fn feed(&mut self, chunk: &[u8], on_line: &mut dyn FnMut(&[u8]) -> Flow) -> Flow {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished.truncate(LONGEST_LINE);
            let Some(end_of_line) = piece.strip_suffix(b"\n") else {
                self.unfinished.extend_from_slice(piece);
                break;
            };
            self.unfinished.extend_from_slice(end_of_line);
            let flow = on_line(&self.unfinished);
            self.unfinished.clear();
            if let Flow::Done(_) = flow {
                return flow;
            }
        }
        Flow::Continue
    }

    /// Gives the reader a last line that no line break ended.
    pub fn flush(&mut self, on_line: &mut dyn FnMut(&[u8]) -> Flow) {
        if !self.unfinished.is_empty() {
            on_line(&std::mem::take(&mut self.unfinished));
        }
    }
}
