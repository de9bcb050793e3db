//! Keeps what tests print within a bounded size, and picks the line to quote from it.

/// This many bytes are kept of the start of a long output, and as many of its end.
const KEPT: usize = 64 << 10;

/// Adds a line, and drops the middle of an output that grows too long.
pub fn push_line(output: &mut String, line: &str) {
    output.push_str(line);
    output.push('\n');
    if output.len() > 3 * KEPT {
        let start = output.ceil_char_boundary(KEPT);
        let end = output.ceil_char_boundary(output.len() - KEPT);
        output.replace_range(start..end, "\n");
    }
}

/// Returns the last line that is not blank.
pub fn last_line(output: &str) -> Option<&str> {
    output.lines().rfind(|line| !line.trim().is_empty())
}
