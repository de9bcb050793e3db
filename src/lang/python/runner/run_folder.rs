//! Chooses the folder that each test module is run from.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::lang::python::layout;
use crate::path::RepoPath;
use crate::project::{Project, is_test_folder_name};

/// Test modules, by the folder that they are run from.
pub type ModulesByFolder = BTreeMap<RepoPath, Vec<RepoPath>>;

/// The folder in which a user may stand to run a module's tests.
#[derive(Clone, Copy, Debug)]
pub enum RunFolder {
    /// This is the one with pytest's settings, which a workspace keeps above its members.
    OfSettings,
    OfProject,
    Top,
}

impl RunFolder {
    pub fn group<'a>(
        self,
        project: &Project,
        modules: impl IntoIterator<Item = &'a RepoPath>,
    ) -> Result<ModulesByFolder> {
        let mut by_folder = ModulesByFolder::new();
        for module in modules {
            let folder = self.of(project, module)?;
            by_folder.entry(folder).or_default().push(module.clone());
        }
        Ok(by_folder)
    }

    fn of(self, project: &Project, module: &RepoPath) -> Result<RepoPath> {
        Ok(match self {
            Self::OfSettings => match &layout::pytest_settings(project, module)?.folder {
                // Settings that lie among the tests are found from the project above them too.
                Some(folder) if is_test_folder_name(&folder.name()) => {
                    layout::root_of(project, folder)
                }
                Some(folder) => folder.clone(),
                None => layout::root_of(project, module),
            },
            Self::OfProject => layout::root_of(project, module),
            Self::Top => RepoPath::default(),
        })
    }

    /// Completes the sentence "the tests pass only".
    pub fn described(self) -> &'static str {
        match self {
            Self::OfSettings => "from the folder of pytest's settings, so they were run there",
            Self::OfProject => "from the folder of their own project, so they were run there",
            Self::Top => "from the top of the repository, so they were run there",
        }
    }
}
