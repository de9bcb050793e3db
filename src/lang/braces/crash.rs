//! Says in which function a test crashed, from a file and a line of its stack.

use std::path::Path;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;

use super::Braces;
use crate::observation::CrashSite;
use crate::path::RepoPath;
use crate::syntax::{NodeRole, Source};

static STUB_MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(not (yet )?implemented|unimplemented|todo)\b").expect("a fixed pattern")
});

/// A line of the checkout, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    pub file: RepoPath,
    pub line: usize,
}

impl StackFrame {
    /// Returns `None` for a file outside the checkout at `root`.
    pub fn within(root: &Path, file: &str, line: &str) -> Option<Self> {
        Some(Self {
            file: RepoPath::within(root, Path::new(file))?,
            line: line.parse().ok()?,
        })
    }

    /// Returns the file, and the byte at which the line starts as that is now in the checkout at `root`.
    pub fn start_of_line(self, root: &Path) -> Option<(RepoPath, usize)> {
        let text = std::fs::read(root.join(self.file.as_path())).ok()?;
        let earlier = text.lines_with_terminator().take(self.line.checked_sub(1)?);
        Some((self.file, earlier.map(<[u8]>::len).sum()))
    }
}

/// What a runner printed of a crash.
#[derive(Clone, Debug, Default)]
pub struct Crash {
    /// Two crashes are alike only if this is the same.
    pub kind: String,
    pub message: String,
    /// This is the innermost one in the checkout.
    pub frame: Option<StackFrame>,
}

impl Crash {
    /// Reads the file as it is now in the checkout at `root`, since a mutant may have moved its lines.
    pub fn site(&self, root: &Path, dialect: &'static Braces) -> CrashSite {
        let mut site = CrashSite {
            kind: self.kind.clone(),
            function: String::new(),
            is_stub: STUB_MESSAGE.is_match(&self.message),
        };
        let Some(StackFrame { file, line }) = &self.frame else {
            return site;
        };
        let text = std::fs::read(root.join(file.as_path())).unwrap_or_default();
        let source = Source::parse(dialect, text);
        site.function = file.to_string();
        if !(1..=source.lines.count()).contains(line) {
            return site;
        }
        // A function may start on this very line, after other words.
        let on_line = source.tokens_on(&(line - 1..*line)).last();
        let around = [source.node_on(line - 1)]
            .into_iter()
            .chain(on_line.and_then(|last| last.previous()));
        if let Some(function) = around
            .flat_map(|node| node.upwards())
            .find(|node| node.is(NodeRole::Function))
        {
            site.function = source.qualified_name(function);
            site.is_stub |= dialect.is_stub(function);
        }
        site
    }
}
