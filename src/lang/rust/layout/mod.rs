//! How cargo packages are laid out.

mod manifest;

use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use regex::bytes::Regex;

pub use manifest::{Package, Target, TargetKind};

use super::syntax::{self, may_define_tests};
use super::{ID, Rust};
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{
    CheckoutNeeds, FileRole, Layout, Presence, Project, SupportUsers, is_side_folder,
};
use crate::syntax::LineRange;

/// A package below one of these is a sample that tests work on.
const SAMPLE_FOLDERS: &[&str] = &["fixtures", "testdata", "test_data", "test-data"];

impl Layout for Rust {
    fn is_source(&self, path: &RepoPath) -> bool {
        path.extension() == "rs"
    }

    fn role(&self, project: &Project, path: &RepoPath) -> Result<Option<FileRole>> {
        role(project, path)
    }

    fn checkout_needs(&self, project: &Project, files: &[RepoPath]) -> Result<CheckoutNeeds> {
        let folders = files.iter().flat_map(RepoPath::folders);
        let mut locks: Vec<RepoPath> = folders.map(|folder| folder.join("Cargo.lock")).collect();
        locks.sort();
        locks.dedup();
        Ok(CheckoutNeeds {
            slot_name: "rs",
            carried: project.repo.ignored_files(&locks)?,
            caveat: None,
            levels_outside: reach_outside(project)?,
        })
    }

    fn holds_inline_tests(&self, project: &Project, path: &RepoPath) -> Result<bool> {
        Ok(project.text(path)?.contains_str("test")
            && may_define_tests(&project.source(path)?.test_text()))
    }

    fn holds_doctests(&self, project: &Project, path: &RepoPath) -> Result<bool> {
        Ok(project.text(path)?.contains_str("```")
            && !project.source(path)?.doctest_texts().is_empty())
    }

    fn module_path(&self, project: &Project, file: &RepoPath) -> Result<Vec<String>> {
        let package = package_of(project, file)?;
        let module =
            package.and_then(|package| Some(package.placements(file).first()?.module.clone()));
        Ok(module.unwrap_or_default())
    }

    fn package_name(&self, project: &Project, path: &RepoPath) -> Result<Option<String>> {
        Ok(package_of(project, path)?.map(|package| package.name.clone()))
    }

    fn users_of(&self, project: &Project, support: &RepoPath) -> Result<SupportUsers> {
        users_of(project, support)
    }

    fn presence(&self, project: &Project, path: &RepoPath, lines: &LineRange) -> Result<Presence> {
        if !is_conditional(project, path, lines)? {
            return Ok(Presence::Certain);
        }
        Ok(Presence::IfBuildBreaks(syntax::build_probes(
            &*project.source(path)?,
            lines,
        )))
    }
}

/// The nearest package above this path, or an outer one whose targets reach into it.
pub fn package_of(project: &Project, path: &RepoPath) -> Result<Option<Arc<Package>>> {
    let mut nearest = None;
    for folder in path
        .folders()
        .filter(|folder| project.tree.has(&folder.join("Cargo.toml")))
    {
        if folder
            .upwards()
            .any(|outer| SAMPLE_FOLDERS.contains(&&*outer.name()))
        {
            continue;
        }
        match project.remember(&folder, || {
            Ok(Package::read(project, &folder)?.map(Arc::new))
        })? {
            Some(package) if package.files.contains_key(path) => return Ok(Some(package)),
            package => nearest = nearest.or(package),
        }
    }
    Ok(nearest)
}

/// `None` for a file that cargo has nothing to do with.
fn role(project: &Project, path: &RepoPath) -> Result<Option<FileRole>> {
    let Some(package) = package_of(project, path)? else {
        return Ok(None);
    };
    let above: Vec<String> = package.folder.parts_below(&RepoPath::default());
    if above
        .iter()
        .any(|name| is_side_folder(name) || name == "xtask")
    {
        return Ok(Some(FileRole::Other));
    }
    let parts = path.parent().parts_below(&package.folder);
    let top = parts.first().map_or("", String::as_str);
    let is_data = top == "tests"
        || parts
            .iter()
            .any(|name| name == "snapshots" || SAMPLE_FOLDERS.contains(&&**name));
    let places = package.placements(path);
    if !Rust.is_source(path) || places.is_empty() {
        let tests_here = top != "tests"
            || package
                .targets
                .iter()
                .any(|target| target.kind == TargetKind::Test);
        return Ok(match () {
            () if is_data && tests_here => Some(FileRole::TestSupport(ID)),
            () if !Rust.is_source(path) => None,
            // A macro or `include!` may bring it in.
            () if top == "src" => Some(FileRole::Production(ID)),
            () => Some(FileRole::Other),
        });
    }
    let is_test_crate = above.iter().any(|name| name == "tests");
    let text = project.text(path)?;
    let is_test_code = is_test_crate
        || places.iter().all(|place| place.is_test)
        || text.contains_str("#![cfg(") && syntax::is_all_test_code(&*project.source(path)?);
    let is_root = package
        .targets
        .iter()
        .any(|target| target.kind == TargetKind::Test && target.root == *path);
    Ok(Some(match () {
        () if !is_test_code => FileRole::Production(ID),
        () if is_root || may_define_tests(&text) => FileRole::TestModule(ID),
        () => FileRole::TestSupport(ID),
    }))
}

/// The folder of this file's package, and the test modules there that are known to use the file.
fn users_of(project: &Project, support: &RepoPath) -> Result<SupportUsers> {
    let Some(package) = package_of(project, support)? else {
        return Ok(Default::default());
    };
    let mut users = Vec::new();
    for place in package.placements(support) {
        let in_target = |path: &RepoPath| {
            package
                .placements(path)
                .iter()
                .any(|other| other.target == place.target)
        };
        let modules: Vec<_> = project
            .test_modules(ID, &package.folder)?
            .into_iter()
            .filter(in_target)
            .collect();
        let name = regex::escape(place.module.last().map_or("crate", String::as_str));
        let named = project.mentioning(&modules, &format!(r"\b{name}::|mod {name};"))?;
        users.extend(if named.is_empty() { modules } else { named });
    }
    // insta names a snapshot `<crate>__<modules>__<test>.snap`.
    if support.extension() == "snap" {
        let name = support.stem();
        let beside = project.test_modules(ID, &support.parent().parent())?;
        let is_named = |module: &RepoPath| name.split("__").any(|part| part == module.stem());
        users.extend(beside.into_iter().filter(is_named));
    }
    Ok(SupportUsers {
        home: package.folder.clone(),
        known: users,
    })
}

/// Whether a build may leave these lines out.
fn is_conditional(project: &Project, path: &RepoPath, lines: &LineRange) -> Result<bool> {
    let package = package_of(project, path)?;
    let is_always_built = package.is_some_and(|package| {
        package
            .placements(path)
            .iter()
            .any(|place| !place.is_conditional)
    });
    Ok(!is_always_built || syntax::is_gated(&*project.source(path)?, lines))
}

/// The features of its package that these lines sit behind.
pub fn features_for(project: &Project, path: &RepoPath, lines: &LineRange) -> Result<Vec<String>> {
    let Some(package) = package_of(project, path)? else {
        return Ok(Vec::new());
    };
    let outer = package
        .placements(path)
        .iter()
        .map(|place| place.features.clone())
        .min_by_key(Vec::len);
    let own = syntax::features_around(&*project.source(path)?, lines);
    Ok(outer
        .into_iter()
        .flatten()
        .chain(own)
        .filter(|feature| package.features.contains(feature))
        .collect())
}

/// How many folders above the repository's root its manifests reach with a relative path.
fn reach_outside(project: &Project) -> Result<usize> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"["']((?:\./)?(?:\.\./)+)"#).expect("a fixed pattern"));
    let mut reach = 0;
    for (path, _) in project
        .tree
        .iter()
        .filter(|(path, _)| path.bytes().ends_with(b".toml"))
    {
        let base = match &*path.name() {
            "Cargo.toml" => path.parent(),
            "config.toml" if path.parent().name() == ".cargo" => path.parent().parent(),
            _ => continue,
        };
        let depth = base.parts_below(&RepoPath::default()).len();
        let climbs = PATH
            .captures_iter(&project.text(path)?)
            .map(|found| found[1].find_iter("..").count())
            .max();
        reach = reach.max(climbs.unwrap_or(0).saturating_sub(depth));
    }
    Ok(reach)
}
