//! What a project's settings change about the way that its files are read.

use globset::GlobSet;

/// The default suits a project with no settings.
#[derive(Clone, Debug, Default)]
pub struct ProjectRules {
    /// Whether annotations go unevaluated even in a file that does not ask for that.
    pub defers_annotations: bool,
    /// Whether the examples in the file's docstrings are run as tests.
    pub runs_docstrings: bool,
    /// A function whose name matches is a test, as are those that the language takes for one.
    pub test_names: GlobSet,
}
