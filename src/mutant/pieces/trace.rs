//! The probes of the traced run, which shows the pieces that tests reach and the types of their
//! values.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::near_misses::values_to_probe;
use super::{PieceCatalogue, PieceInFile};
use crate::change::PieceKind;
use crate::ids::{FileId, FileLine, PieceId};
use crate::overlay::Overlay;
use crate::syntax::{Node, NodeRole, Probe, Splice};

/// A node of the commit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct FileNode {
    file: FileId,
    index: usize,
}

/// The commit's files, with probes that make a file, their mark, when they run.
#[derive(Default)]
pub struct TraceProbes {
    pub overlay: Overlay,
    /// This holds the line of the commit that the probe of each mark stands on.
    pub lines_of_marks: BTreeMap<String, FileLine>,
    pub lines_of_types: Vec<FileLine>,
    /// This holds the name of each piece's mark. A piece that cannot take a probe has none.
    marks: HashMap<PieceId, String>,
    /// The name of a mark for one of these values is this, and then a type.
    type_marks: HashMap<FileNode, String>,
}

/// What one or more runs with the probes showed.
#[derive(Clone, Default)]
pub struct Trace {
    is_reached: HashMap<PieceId, bool>,
    types: HashMap<FileNode, Vec<String>>,
}

/// Returns the node that must have started for this piece to matter, where one can be probed.
///
/// An edit can matter by keeping a branch or an arm from being taken. So it goes by its statement.
pub(super) fn site(placed: PieceInFile<'_>) -> Option<Node<'_>> {
    let node = placed.node();
    let is_statement = |node: &Node| {
        let is_in_block = node.parent().is_some_and(|list| list.is(NodeRole::Block));
        node.is(NodeRole::BareBranch) || (is_in_block && !node.is(NodeRole::Arm))
    };
    match placed.piece.kind {
        PieceKind::Branch | PieceKind::ErrorExit => Some(node),
        PieceKind::Added | PieceKind::Result if node.is(NodeRole::Arm) => Some(node),
        PieceKind::Removed | PieceKind::Moved => None,
        _ => {
            let mut holders = node.upwards().take_while(|one| !one.is(NodeRole::Function));
            let statement = holders.find(is_statement)?;
            let mut around = statement.upwards();
            let runs_only_sometimes = around.any(|one| one.is(NodeRole::Branch));
            runs_only_sometimes.then_some(statement)
        }
    }
}

impl PieceCatalogue<'_> {
    /// The marks will be made in `folder`.
    pub fn trace_probes(&self, folder: &Path) -> TraceProbes {
        let mut probes = TraceProbes::default();
        let mut splices: BTreeMap<FileId, Vec<Splice>> = BTreeMap::new();
        let mut endings = Vec::new();
        let mut values = BTreeSet::new();
        for (&id, facts) in &self.facts {
            let (Some(placed), None) = (PieceInFile::of(self.change, id), facts.skip) else {
                continue;
            };
            let file = placed.piece.file;
            let in_file = |node: Node| FileNode {
                file,
                index: node.index,
            };
            values.extend(values_to_probe(placed).into_iter().map(in_file));

            let Some(site) = site(placed).map(in_file) else {
                continue;
            };
            let mark = site.name(match placed.piece.kind {
                PieceKind::ErrorExit => "failed",
                _ => "reached",
            });
            if let Some(probe) = placed.probe(Probe::Mark(&folder.join(&mark).to_string_lossy())) {
                let line = self.line_of(file, &probe);
                if probes.lines_of_marks.insert(mark.clone(), line).is_none() {
                    let mut parts = probe.into_iter();
                    splices.entry(file).or_default().extend(parts.next());
                    endings.extend(parts.map(|splice| (file, splice)));
                }
                probes.marks.insert(id, mark);
            }
        }

        // Splices at one place keep their order. So these come outer ones first, and inside the others.
        for value in values {
            let source = &self.change.files[value.file].new;
            let mark = value.name("type") + "-";
            let path = folder.join(&mark);
            let dialect = source.dialect.pieces();
            let node = source.node(value.index);
            if let Some(probe) =
                dialect.and_then(|one| one.type_probe(node, &path.to_string_lossy()))
            {
                probes.lines_of_types.push(self.line_of(value.file, &probe));
                splices.entry(value.file).or_default().extend(probe);
                probes.type_marks.insert(value, mark);
            }
        }

        for (file, ending) in endings {
            splices.entry(file).or_default().push(ending);
        }

        for (file, splices) in splices {
            let file = &self.change.files[file];
            let text = Splice::apply(file.new.text(), &splices);
            probes.overlay.insert(file.path.clone(), Some(text));
        }
        probes
    }

    fn line_of(&self, file: FileId, probe: &[Splice]) -> FileLine {
        let start = probe.first().map_or(0, |splice| splice.range.start);
        let line = self.change.files[file].new.lines.line_at(start);
        FileLine { file, line }
    }
}

impl FileNode {
    fn name(self, prefix: &str) -> String {
        format!("{prefix}-{}-{}", usize::from(self.file), self.index)
    }
}

impl TraceProbes {
    /// Whether a run could show anything about these pieces.
    pub fn can_tell_of(&self, pieces: &[PieceId]) -> bool {
        let has_mark = |piece: &PieceId| self.marks.contains_key(piece);
        pieces.iter().any(has_mark) || (!pieces.is_empty() && !self.type_marks.is_empty())
    }

    /// Whether these marks show that each of those pieces is reached, as far as it has a probe.
    pub fn show_all_reached(&self, pieces: &[PieceId], made: &HashSet<String>) -> bool {
        let mut marks = pieces.iter().filter_map(|piece| self.marks.get(piece));
        marks.all(|mark| made.contains(mark))
    }

    /// A missing mark means something only if the runs were complete: every test ran and passed.
    pub fn read(&self, made: &HashSet<String>, is_complete: bool) -> Trace {
        let mut trace = Trace::default();
        for (&piece, mark) in &self.marks {
            if made.contains(mark) || is_complete {
                trace.is_reached.insert(piece, made.contains(mark));
            }
        }
        for (&value, mark) in &self.type_marks {
            let types = made.iter().filter_map(|name| name.strip_prefix(mark));
            let sorted: BTreeSet<String> = types.map(str::to_owned).collect();
            trace.types.insert(value, Vec::from_iter(sorted));
        }
        trace
    }
}

impl Trace {
    #[cfg(test)]
    pub fn of(is_reached: impl Iterator<Item = (PieceId, bool)>) -> Self {
        Self {
            is_reached: is_reached.collect(),
            types: HashMap::new(),
        }
    }

    /// Takes in a later trace. Types that are known stay, since near misses are numbered by them.
    pub fn update(&mut self, later: Self) {
        self.is_reached.extend(later.is_reached);
        if self.types.is_empty() {
            self.types = later.types;
        }
    }

    pub fn is_reached(&self, piece: PieceId) -> Option<bool> {
        self.is_reached.get(&piece).copied()
    }

    pub(super) fn types_of(&self, file: FileId, value: Node) -> &[String] {
        let index = value.index;
        let types = self.types.get(&FileNode { file, index });
        types.map_or(&[], Vec::as_slice)
    }
}
