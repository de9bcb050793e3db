//! Checks what a checkout and the cache leave on the disk.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;

use super::cache::{CacheSlot, trim};
use super::checkout::{Checkout, Maker};
use crate::git::Blueprint;
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::runner::Capabilities;
use crate::testing::{Sample, seeded};

const TREE: [(&str, &str); 3] = [("a.src", "one"), ("b/c.src", "two"), ("b/d/e.txt", "six")];
const PATHS: &[&str] = &["a.src", "b/c.src", "b/d/e.txt", "new.src", "b/f/g.src"];

/// These are as long as the texts of the tree, so that a file's size tells nothing.
const TEXTS: &[&str] = &["one", "ten"];

const MEBIBYTE: u64 = 1 << 20;

/// A place for a checkout of `TREE`, which can be opened again and again, as by one run after
/// another.
struct CheckoutSite {
    blueprint: Arc<Blueprint>,
    cache: tempfile::TempDir,
    _sample: Sample,
}

impl CheckoutSite {
    fn new() -> Self {
        let sample = Sample::new();
        let blueprint = Blueprint::new(&sample.repo, &sample.project(&TREE).tree, None).unwrap();
        Self {
            blueprint: Arc::new(blueprint),
            cache: tempfile::tempdir().unwrap(),
            _sample: sample,
        }
    }

    fn root(&self) -> PathBuf {
        self.cache.path().join("checkout")
    }

    fn open(&self) -> Checkout {
        let capabilities = Capabilities {
            dated_by_content: Some("src"),
            ..Capabilities::default()
        };
        let record = self.cache.path().join("record");
        Checkout::open(self.root(), record, self.blueprint.clone(), capabilities).unwrap()
    }
}

fn any_overlay() -> impl Strategy<Value = Overlay> {
    let path = select(PATHS).prop_map(RepoPath::new);
    let text = select(TEXTS).prop_map(Vec::from);
    prop::collection::btree_map(path, prop::option::of(text), 0..4)
}

fn files_on_disk(root: &Path) -> BTreeMap<RepoPath, Vec<u8>> {
    let mut files = BTreeMap::new();
    let walk = walkdir::WalkDir::new(root).into_iter();
    for entry in walk.filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry.unwrap();
        if !entry.file_type().is_dir() {
            let path = RepoPath::within(root, entry.path()).unwrap();
            files.insert(path, fs::read(entry.path()).unwrap());
        }
    }
    files
}

fn tree_under(overlay: &Overlay) -> BTreeMap<RepoPath, Vec<u8>> {
    let mut files = BTreeMap::from(TREE.map(|(path, text)| (RepoPath::new(path), text.into())));
    for (path, text) in overlay {
        match text {
            Some(text) => files.insert(path.clone(), text.clone()),
            None => files.remove(path),
        };
    }
    files
}

/// Writes and removes files without the checkout's knowledge.
fn write_as_a_test_would(root: &Path, edits: &Overlay) {
    for (path, text) in edits {
        let place = root.join(path.as_path());
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        match text {
            Some(text) => fs::write(place, text).unwrap(),
            None if place.exists() => fs::remove_file(place).unwrap(),
            None => {}
        }
    }
}

#[test]
fn a_checkout_holds_the_mutant_and_then_the_commit_whatever_a_test_wrote() {
    let site = CheckoutSite::new();
    proptest!(seeded(60), |(mutant in any_overlay(), litter in any_overlay())| {
        let mut checkout = site.open();
        for overlay in [mutant, Overlay::new()] {
            checkout.sync(&overlay, false).unwrap();
            prop_assert_eq!(files_on_disk(&site.root()), tree_under(&overlay));
            write_as_a_test_would(&site.root(), &litter);
        }
    });
}

#[test]
fn a_file_that_is_dated_by_its_content_gets_its_old_time_back() {
    let site = CheckoutSite::new();
    let mut checkout = site.open();
    let mut time_under = |overlay: Overlay| {
        checkout.sync(&overlay, false).unwrap();
        site.root().join("a.src").metadata().unwrap().mtime()
    };
    let original = time_under(Overlay::new());
    let mutant = Overlay::from([(RepoPath::new("a.src"), Some(b"ten".to_vec()))]);
    assert_ne!(time_under(mutant), original);
    assert_eq!(time_under(Overlay::new()), original);
}

#[test]
fn the_output_of_a_build_lasts_from_run_to_run_while_it_is_asked_for() {
    let site = CheckoutSite::new();
    let output = site.root().join("built file");
    let mut checkout = site.open();
    checkout.sync(&Overlay::new(), true).unwrap();
    fs::write(&output, "made").unwrap();
    checkout.adopt(Maker::Build).unwrap();
    drop(checkout);

    let mut checkout = site.open();
    checkout.sync(&Overlay::new(), true).unwrap();
    assert!(output.exists());
    checkout.sync(&Overlay::new(), false).unwrap();
    assert!(!output.exists());
}

#[test]
fn a_sync_tells_when_a_test_has_spoilt_what_the_setup_made() {
    let site = CheckoutSite::new();
    let output = site.root().join("generated");
    let mut checkout = site.open();
    checkout.sync(&Overlay::new(), false).unwrap();
    fs::write(&output, "made").unwrap();
    checkout.adopt(Maker::Setup).unwrap();
    assert!(checkout.sync(&Overlay::new(), false).unwrap());
    assert!(output.exists());

    fs::write(&output, "written over").unwrap();
    assert!(!checkout.sync(&Overlay::new(), false).unwrap());
    assert!(!output.exists());
}

/// A child that another test has forked holds a dropped slot's lock until it starts its program.
/// So this tries for some seconds.
fn trim_until_something_is_freed(cache: &Path, bound: u64) -> u64 {
    for _ in 0..500 {
        let freed = trim(cache, bound, &[]).unwrap();
        if freed > 0 {
            return freed;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    0
}

#[test]
fn the_cache_is_trimmed_to_its_bound_but_a_slot_in_use_stays() {
    let sample = Sample::new();
    let cache = tempfile::tempdir().unwrap();
    let busy = CacheSlot::take(cache.path(), &sample.repo, "kind").unwrap();
    let idle = CacheSlot::take(cache.path(), &sample.repo, "kind").unwrap();
    let kept = busy.folder.join("file");
    let removed = idle.folder.join("file");
    for file in [&kept, &removed] {
        fs::write(file, vec![0; MEBIBYTE as usize]).unwrap();
    }
    drop(idle);

    assert_eq!(trim(cache.path(), 2 * MEBIBYTE, &[]).unwrap(), 0);
    assert!(trim_until_something_is_freed(cache.path(), 1024) >= MEBIBYTE);
    assert!(kept.exists());
    assert!(!removed.exists());
}
