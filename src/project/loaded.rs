//! Finds the loaded files: those that the product loads or is built from, and that are not its
//! production code. They are data, templates, migrations, build scripts and the like.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{FileRole, FileUse, LanguageId, Project, is_side_folder};
use crate::error::Result;
use crate::path::RepoPath;
use crate::syntax::{NameList, load_lists};

/// A larger file is not read to see whether it is a script.
const LARGEST_SCRIPT: u64 = 1 << 20;

static NAMES: LazyLock<CommonFileNames> =
    LazyLock::new(|| load_lists(include_str!("file_names.toml")));

/// The lists of `file_names.toml`, which explains each of them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CommonFileNames {
    documents: NameList,
    prose_extensions: NameList,
    translation_extensions: NameList,
    translation_folders: NameList,
    manifests: NameList,
    loaded_folders: NameList,
    loaded_extensions: NameList,
    test_data_words: NameList,
    chore_folders: NameList,
    chore_words: NameList,
    release_tooling_words: NameList,
    script_extensions: NameList,
}

/// Whose code loads a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loader {
    Language(LanguageId),
    /// Only the file's kind or place shows that it is loaded.
    Any,
}

impl Project {
    /// Returns whose code loads the file at this path, if it is a loaded file. The tree need not
    /// hold it. The cheap questions come first, since the last ones read all the production code.
    pub fn loader_of(&self, path: &RepoPath) -> Result<Option<Loader>> {
        if self.is_excluded(path) || self.is_never_loaded(path) {
            return Ok(None);
        }
        let role = self.role(path)?;
        if matches!(role, FileRole::Production(_) | FileRole::TestModule(_)) {
            return Ok(None);
        }

        let mut shipper = None;
        for language in self.languages.iter() {
            let loader = Some(Loader::Language(language.id()));
            match language.use_of(self, path)? {
                FileUse::BuiltFrom => return Ok(loader),
                FileUse::OnlyBesideProduct => return Ok(None),
                FileUse::Shipped => shipper = shipper.or(loader),
                FileUse::Unknown => {}
            }
        }
        // Source that no runner knows is reported as that, and an example is not data.
        let is_code = self.languages.of_source(path).is_some()
            || (role == FileRole::Unknown && !may_be_script(path) && !has_loaded_extension(path));
        if is_code || role.is_test_code() || is_translation(path) {
            return Ok(None);
        }
        // A template may have any name, such as that of the manifest which is made from it.
        if self.is_for_tools(path) && !lies_in(path, &NAMES.loaded_folders) {
            return Ok(None);
        }
        match shipper {
            Some(loader) => self.loader_of_shipped(path, loader),
            None => self.loader_outside_packages(path),
        }
    }

    /// The product may read its own README or manifest, and these are still only about it.
    fn is_never_loaded(&self, path: &RepoPath) -> bool {
        let is_hidden = path.upwards().any(|part| part.name().starts_with('.'));
        let mut languages = self.languages.iter();
        if is_hidden || languages.any(|language| language.is_litter(path)) {
            return true;
        }
        if path.stem().eq_ignore_ascii_case("readme") {
            return true;
        }
        (is_document(path) || self.is_for_tools(path)) && self.is_top_of_project(&path.parent())
    }

    fn is_top_of_project(&self, folder: &RepoPath) -> bool {
        let mut languages = self.languages.iter();
        folder.is_root() || languages.any(|language| language.is_project_root(self, folder))
    }

    fn is_for_tools(&self, path: &RepoPath) -> bool {
        let mut languages = self.languages.iter();
        NAMES.manifests.contains(&path.name().to_lowercase())
            || path.extension() == "lock"
            || languages.any(|language| language.is_for_tools(path))
    }

    /// All that a package ships is loaded, but for its documentation, examples and test data.
    fn loader_of_shipped(&self, path: &RepoPath, loader: Loader) -> Result<Option<Loader>> {
        let is_set_apart = |folder: RepoPath| {
            let name = folder.name();
            (is_side_folder(&name) || has_word(&name, &NAMES.test_data_words))
                && !self.is_package(&folder)
                && !self.is_top_of_project(&folder)
        };
        let seems_unloaded = is_prose(path)
            || is_document(path)
            || has_word(&path.name(), &NAMES.test_data_words)
            || path.folders().any(is_set_apart);
        if seems_unloaded && !lies_in(path, &NAMES.loaded_folders) {
            return Ok(self.language_naming(path)?.map(Loader::Language));
        }
        Ok(Some(loader))
    }

    fn loader_outside_packages(&self, path: &RepoPath) -> Result<Option<Loader>> {
        if self.is_aside(path) || (is_document(path) && !lies_in(path, &NAMES.loaded_folders)) {
            return Ok(None);
        }
        if let Some(language) = self.language_naming(path)? {
            return Ok(Some(Loader::Language(language)));
        }
        if lies_in(path, &NAMES.chore_folders) {
            return Ok(None);
        }
        let is_loaded_by_custom =
            has_loaded_extension(path) || lies_in(path, &NAMES.loaded_folders);
        if is_loaded_by_custom || self.is_product_script(path)? {
            return Ok(Some(Loader::Any));
        }
        Ok(None)
    }

    /// Such code names the project's own settings and documents, which the product does not load.
    pub(super) fn is_release_tooling(&self, source: &RepoPath) -> bool {
        source.folders().any(|folder| {
            has_word(&folder.name(), &NAMES.release_tooling_words)
                && !self.is_package(&folder)
                && (self.is_top_of_project(&folder) || self.is_top_of_project(&folder.parent()))
        })
    }

    fn is_product_script(&self, path: &RepoPath) -> Result<bool> {
        let does_a_chore = has_word(&path.stem(), &NAMES.chore_words);
        let Some(entry) = self.tree.get(path) else {
            return Ok(false);
        };
        if does_a_chore || !may_be_script(path) || !entry.is_file() {
            return Ok(false);
        }
        Ok(self.repo.blob_size(entry.id)? <= LARGEST_SCRIPT && self.text(path)?.starts_with(b"#!"))
    }
}

fn lies_in(path: &RepoPath, folder_names: &NameList) -> bool {
    path.folders()
        .any(|folder| folder_names.contains(&folder.name().to_lowercase()))
}

fn has_word(name: &str, words: &NameList) -> bool {
    let name = name.to_lowercase();
    name.split(['-', '_', '.']).any(|word| words.contains(word))
}

fn is_translation(path: &RepoPath) -> bool {
    NAMES.translation_extensions.contains(path.extension())
        || lies_in(path, &NAMES.translation_folders)
}

fn is_prose(path: &RepoPath) -> bool {
    NAMES.prose_extensions.contains(path.extension())
}

/// `HISTORY.txt` and `LICENSE-MIT` are named as documents. `history.html` is not.
fn is_document(path: &RepoPath) -> bool {
    let is_text = is_prose(path) || matches!(path.extension(), "" | "txt");
    let stem = path.stem().to_lowercase();
    let first_word = stem.split(['-', '.']).next().unwrap_or_default();
    is_text && (NAMES.documents.contains(&stem) || NAMES.documents.contains(first_word))
}

fn has_loaded_extension(path: &RepoPath) -> bool {
    NAMES.loaded_extensions.contains(path.extension())
}

fn may_be_script(path: &RepoPath) -> bool {
    path.extension().is_empty() || NAMES.script_extensions.contains(path.extension())
}
