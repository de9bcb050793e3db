//! How cargo packages are laid out.

use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::manifest::{Package, TargetKind};
use super::{FileRole, LanguageId, Project, is_side_folder};
use crate::error::Result;
use crate::path::RepoPath;
use crate::syntax::{self, Language, LineRange};

/// A package below one of these is a sample that tests work on.
const SAMPLE_FOLDERS: &[&str] = &["fixtures", "testdata", "test_data", "test-data"];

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
        match project.packages.get(&folder, || {
            Ok(Package::read(project, &folder)?.map(Arc::new))
        })? {
            Some(package) if package.files.contains_key(path) => return Ok(Some(package)),
            package => nearest = nearest.or(package),
        }
    }
    Ok(nearest)
}

/// `None` for a file that cargo has nothing to do with.
pub(super) fn role(project: &Project, path: &RepoPath) -> Result<Option<FileRole>> {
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
    if Language::of(path) != Language::Rust || places.is_empty() {
        let tests_here = top != "tests"
            || package
                .targets
                .iter()
                .any(|target| target.kind == TargetKind::Test);
        return Ok(match () {
            () if is_data && tests_here => Some(FileRole::TestSupport(LanguageId::Rust)),
            () if Language::of(path) != Language::Rust => None,
            // A macro or `include!` may bring it in.
            () if top == "src" => Some(FileRole::Production(LanguageId::Rust)),
            () => Some(FileRole::Other),
        });
    }
    let is_test_crate = above.iter().any(|name| name == "tests");
    let text = project.text(path)?;
    let is_test_code = is_test_crate
        || places.iter().all(|place| place.is_test)
        || text.contains_str("#![cfg(") && syntax::rust::is_all_test_code(&*project.source(path)?);
    let is_root = package
        .targets
        .iter()
        .any(|target| target.kind == TargetKind::Test && target.root == *path);
    Ok(Some(match () {
        () if !is_test_code => FileRole::Production(LanguageId::Rust),
        () if is_root || may_define_tests(&text) => FileRole::TestModule(LanguageId::Rust),
        () => FileRole::TestSupport(LanguageId::Rust),
    }))
}

/// A test attribute, or a macro called where items stand.
pub fn may_define_tests(test_code: &[u8]) -> bool {
    static TEST: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)(?-u)#\[[\w:]*(test|quickcheck)\w*[(\]]|^[\w:]+!\s*[({]|^\s*\w*test\w*!")
            .expect("a fixed pattern")
    });
    TEST.is_match(test_code)
}

pub fn holds_tests(project: &Project, path: &RepoPath) -> Result<bool> {
    Ok(match project.role(path)? {
        FileRole::TestModule(LanguageId::Rust) => true,
        FileRole::Production(LanguageId::Rust) => {
            project.text(path)?.contains_str("test")
                && may_define_tests(&project.source(path)?.test_text())
        }
        _ => false,
    })
}

/// The folder of this file's package, and the test modules there that are known to use the file.
pub(super) fn users_of(project: &Project, support: &RepoPath) -> Result<(RepoPath, Vec<RepoPath>)> {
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
            .test_modules(LanguageId::Rust, &package.folder)?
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
        let beside = project.test_modules(LanguageId::Rust, &support.parent().parent())?;
        let is_named = |module: &RepoPath| name.split("__").any(|part| part == module.stem());
        users.extend(beside.into_iter().filter(is_named));
    }
    Ok((package.folder.clone(), users))
}

/// Whether a build may leave these lines out.
pub(super) fn is_conditional(
    project: &Project,
    path: &RepoPath,
    lines: &LineRange,
) -> Result<bool> {
    let package = package_of(project, path)?;
    let is_always_built = package.is_some_and(|package| {
        package
            .placements(path)
            .iter()
            .any(|place| !place.is_conditional)
    });
    Ok(!is_always_built || syntax::rust::is_gated(&*project.source(path)?, lines))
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
    let own = syntax::rust::features_around(&*project.source(path)?, lines);
    Ok(outer
        .into_iter()
        .flatten()
        .chain(own)
        .filter(|feature| package.features.contains(feature))
        .collect())
}

/// How many folders above the repository's root its manifests reach with a relative path.
pub fn reach_outside(project: &Project) -> Result<usize> {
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
