//! A file as a run of tokens that keeps its nesting and forgets its layout.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::node::{Node, NodeRole};
use super::{LineRange, Source};

/// A way of looking at source. Each lens is blind to all that the ones before it are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Normalization {
    /// Blind to comments, layout, quoting, trailing commas and redundant parentheses.
    Format,
    /// Blind to what nothing reads at run time.
    Annotation,
    /// Blind to what only a type checker reads.
    Typing,
    /// Blind to log calls.
    Logging,
    /// Blind to imports and lists of exports.
    Import,
    /// Blind to a last `return None`, and to the semicolon after a `return`.
    LastReturn,
}

/// What a node adds to the shape.
pub enum Visit {
    /// Its kind and its children, or its text if it has no children.
    Whole,
    /// As `Whole`, under the name of another kind that means the same.
    As(&'static str),
    /// Its children, with no nesting of its own.
    Children,
    /// One token with this text.
    Text(Vec<u8>),
    Nothing,
    /// As `Whole`, but this lens and the later ones do not see it.
    Hidden(Normalization),
    /// As `Whole`, but this lens and the later ones see only its children.
    Wrapper(Normalization),
}

struct Token {
    hash: u64,
    /// For the end of a nesting, an empty range.
    bytes: Range<u32>,
    hidden_from: Option<Normalization>,
    /// A name, literal, keyword or operator: what no reformatting adds or takes away.
    is_word: bool,
}

impl Token {
    fn is_seen(&self, normalization: Normalization) -> bool {
        self.hidden_from.is_none_or(|hidden| normalization < hidden)
    }
}

pub struct Shape {
    /// In the order of their first bytes.
    tokens: Vec<Token>,
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Shape {
    pub fn of(top: Node) -> Self {
        enum Step<'a> {
            Enter(Node<'a>),
            Leave,
        }
        let dialect = top.source.dialect;
        let mut tokens: Vec<Token> = Vec::new();
        let mut steps = vec![(Step::Enter(top), None)];
        while let Some((step, mut hidden_from)) = steps.pop() {
            let Step::Enter(node) = step else {
                let end = tokens.last().map_or(0, |token| token.bytes.end);
                tokens.push(Token {
                    hash: 0,
                    bytes: end..end,
                    hidden_from,
                    is_word: false,
                });
                continue;
            };
            let bytes = node.range().start as u32..node.range().end as u32;
            let visit = dialect.visit(node);
            if let Visit::Hidden(normalization) = visit {
                hidden_from = Some(hidden_from.map_or(normalization, |outer: Normalization| {
                    outer.min(normalization)
                }));
            }
            let text = match &visit {
                Visit::Nothing => continue,
                Visit::Text(text) => Some(&text[..]),
                _ => (node.is_leaf() && node.index > 0).then(|| node.bytes()),
            };
            if let Some(text) = text {
                let is_word =
                    !matches!(text, [] | [b'(' | b')' | b'{' | b'}' | b',' | b';' | b':']);
                tokens.push(Token {
                    hash: hash(text),
                    bytes,
                    hidden_from,
                    is_word,
                });
                continue;
            }
            if !matches!(visit, Visit::Children) {
                let hidden_from = match visit {
                    Visit::Wrapper(normalization) => {
                        Some(hidden_from.map_or(normalization, |outer| outer.min(normalization)))
                    }
                    _ => hidden_from,
                };
                let kind = if let Visit::As(kind) = visit {
                    kind
                } else {
                    node.kind()
                };
                tokens.push(Token {
                    hash: hash((kind, 0)),
                    bytes: bytes.start..bytes.start,
                    hidden_from,
                    is_word: false,
                });
                steps.push((Step::Leave, hidden_from));
            }
            let first = steps.len();
            steps.extend(
                node.children_and_comments()
                    .map(|child| (Step::Enter(child), hidden_from)),
            );
            steps[first..].reverse();
        }
        Self { tokens }
    }

    /// Equal for two files that look the same through this lens.
    pub fn fingerprint(&self, normalization: Normalization) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.tokens
            .iter()
            .filter(|token| token.is_seen(normalization))
            .for_each(|token| token.hash.hash(&mut hasher));
        hasher.finish()
    }

    fn words(
        &self,
        bytes: Range<usize>,
        normalization: Normalization,
    ) -> impl Iterator<Item = &Token> {
        let first = self
            .tokens
            .partition_point(|token| token.bytes.end as usize <= bytes.start);
        let touching = self.tokens[first..]
            .iter()
            .take_while(move |token| (token.bytes.start as usize) < bytes.end);
        touching.filter(move |token| token.is_word && token.is_seen(normalization))
    }
}

impl Source {
    /// A hash of each word that touches these lines. Two versions of some lines cannot look the same unless these do.
    pub fn words(
        &self,
        lines: &LineRange,
        normalization: Normalization,
    ) -> impl Iterator<Item = u64> + use<'_> {
        self.shape()
            .words(self.lines.bytes_of(lines), normalization)
            .map(|token| token.hash)
    }

    /// The first lens through which this file and another version of it look the same.
    pub fn first_equal_under(&self, other: &Self) -> Option<Normalization> {
        let looks_same = |normalization: &Normalization| {
            self.shape().fingerprint(*normalization) == other.shape().fingerprint(*normalization)
        };
        let lenses = [
            Normalization::Annotation,
            Normalization::Typing,
            Normalization::Logging,
            Normalization::Import,
            Normalization::LastReturn,
        ];
        lenses
            .into_iter()
            .filter(|_| self.parsed_cleanly && other.parsed_cleanly)
            .find(looks_same)
    }

    pub fn words_in(&self, bytes: Range<usize>) -> Vec<u64> {
        self.shape()
            .words(bytes, Normalization::Annotation)
            .map(|token| token.hash)
            .collect()
    }

    /// The lines among these that hold code.
    pub fn code_lines(&self, lines: &LineRange) -> Vec<usize> {
        lines
            .clone()
            .filter(|&line| {
                self.words(&(line..line + 1), Normalization::Format)
                    .next()
                    .is_some()
            })
            .collect()
    }

    /// These lines without their comments, docstrings, blank lines and trailing space.
    pub fn uncommented(&self, lines: &LineRange) -> Vec<Vec<u8>> {
        let bytes = self.lines.bytes_of(lines);
        let mut text = self.text()[bytes.clone()].to_vec();
        let dialect = self.dialect;
        for node in self
            .node_at(bytes.start)
            .upwards()
            .chain(self.nodes_in(bytes.clone()))
        {
            if node.is(NodeRole::Comment)
                || node.is_statement() && matches!(dialect.visit(node), Visit::Nothing)
            {
                let blanked = node.range().start.max(bytes.start)..node.range().end.min(bytes.end);
                blanked
                    .filter(|&at| self.text()[at] != b'\n')
                    .for_each(|at| text[at - bytes.start] = b' ');
            }
        }
        let code = text
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end);
        code.filter(|line| !line.is_empty())
            .map(<[u8]>::to_vec)
            .collect()
    }
}

/// Whether this comma ends its list and leaves the list's meaning alone. The kinds in `needs_two` change their
/// meaning without it when it is their only one, as a tuple of one does.
pub fn is_spare_comma(comma: Node, needs_two: &[&str]) -> bool {
    let is_last = comma
        .next()
        .is_none_or(|next| matches!(next.kind(), ")" | "]" | "}" | ">" | "|" | ":" | "=" | "in"));
    is_last
        && (!needs_two.contains(&comma.parent_kind())
            || comma.earlier().any(|node| node.kind() == ","))
}
