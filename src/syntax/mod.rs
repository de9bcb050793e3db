//! Says what a piece of source is, in words that all languages share.
//!
//! The files build on each other in this order:
//!
//! 1. A [`Grammar`] is a language's parser, the query that gives its nodes a [`NodeRole`], and its
//!    conventions.
//! 2. A [`SyntaxTree`] is a file that a grammar has read, and a [`Node`] is a place in it.
//! 3. A [`Dialect`] answers, for one language, what a query or a list cannot say about a node.
//! 4. A [`Source`] is a tree with its dialect. The rest of witness asks it for functions, guards,
//!    names, tests and waivers, each of which has a file here.

mod check;
mod code;
mod condition;
mod conventions;
mod definition;
mod dialect;
mod flow;
mod function;
mod grammar;
mod guard;
mod guard_description;
mod lines;
mod lookup;
mod marker;
mod mention;
mod name_list;
mod named_literal;
mod names;
mod node;
pub mod notation;
mod piece_dialect;
mod project_rules;
mod renaming;
mod role;
mod shape;
mod source;
mod source_reading;
mod splice;
mod test_code;
mod tree;
mod trim;
mod visit;
mod waiver;

pub use condition::ConditionChange;
pub use definition::Definition;
pub use dialect::{Dialect, NoGrammar};
pub use flow::StateNames;
pub use function::Function;
pub use grammar::Grammar;
pub use guard::Guard;
pub use guard_description::{GuardDescription, GuardForm};
pub use lines::{LineRange, overlap};
pub use marker::MarkedTest;
pub use mention::{Import, Mention};
pub use name_list::{NameList, load_lists};
pub use named_literal::{ConstantHome, NamedLiteral};
pub use names::NameScope;
pub use node::Node;
pub use piece_dialect::{PieceDialect, Probe, TRAP_MESSAGE, numbers_beside};
pub use project_rules::ProjectRules;
pub use role::NodeRole;
pub use source::Source;
pub use splice::Splice;
pub use test_code::TestFunction;
pub use tree::SyntaxTree;
pub use trim::{AbsentNames, TestLines};
pub use visit::{Normalization, Visit, is_spare_comma};
pub use waiver::Waiver;
