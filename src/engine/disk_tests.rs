use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;

use super::cache;
use super::checkout::Checkout;
use crate::git::Blueprint;
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::runner::Capabilities;
use crate::testing::{Sample, seeded};
use std::sync::Arc;
use std::time::Duration;

const FILES: [(&str, &str); 3] = [("a.py", "one"), ("b/c.py", "two"), ("b/d/e.txt", "six")];
const PATHS: &[&str] = &["a.py", "b/c.py", "b/d/e.txt", "new.py", "b/f/g.py"];

fn content(root: &Path) -> BTreeMap<RepoPath, Vec<u8>> {
    let entries = walkdir::WalkDir::new(root)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".git");
    let files = entries
        .flatten()
        .filter(|entry| !entry.file_type().is_dir());
    files
        .map(|file| {
            (
                RepoPath::within(root, file.path()).unwrap(),
                fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

#[test]
fn a_checkout_holds_the_mutant_and_then_the_commit_whatever_a_test_wrote() {
    let (sample, cache) = (Sample::new(), tempfile::tempdir().unwrap());
    let blueprint =
        Arc::new(Blueprint::new(&sample.repo, &sample.project(&FILES).tree, None).unwrap());
    let (root, capabilities) = (
        cache.path().join("at"),
        Capabilities {
            dated_by_content: Some("py"),
            ..Capabilities::default()
        },
    );
    // All of one length, so that size tells nothing.
    let edits = || {
        prop::collection::btree_map(
            select(PATHS),
            prop::option::of(select(&["one", "ten"][..])),
            0..4,
        )
    };
    proptest!(seeded(60), |(mutant in edits(), litter in edits())| {
        let mut checkout = Checkout::open(root.clone(), cache.path().join("files"), blueprint.clone(), capabilities).unwrap();
        let overlay: Overlay = mutant.iter().map(|(path, text)| (RepoPath::new(path), text.map(Into::into))).collect();
        for overlay in [overlay, Overlay::new()] {
            checkout.sync(&overlay, false).unwrap();
            let tree = FILES.iter().map(|(path, text)| (RepoPath::new(path), Some(text.as_bytes().to_vec())));
            let expected = tree.chain(overlay).collect::<Overlay>().into_iter().filter_map(|(path, text)| Some((path, text?)));
            prop_assert_eq!(content(&root), expected.collect::<BTreeMap<_, _>>());
            for (path, text) in litter.iter().map(|(path, text)| (root.join(path), text)) {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                let _ = text.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text));
            }
        }
    });
}

#[test]
fn the_cache_is_trimmed_to_its_bound_but_a_slot_in_use_stays() {
    let (sample, folder) = (Sample::new(), tempfile::tempdir().unwrap());
    let [busy, idle] =
        [(); 2].map(|()| cache::Slot::take(folder.path(), &sample.repo, "py").unwrap());
    let (kept, removed) = (busy.folder.join("file"), idle.folder.join("file"));
    [&kept, &removed]
        .iter()
        .for_each(|file| fs::write(file, vec![0; 1 << 20]).unwrap());
    drop(idle);
    assert_eq!(cache::trim(folder.path(), 2 << 20, &[]).unwrap(), 0);
    // A child that another test has forked holds the lock until it starts its program.
    assert!((0..500).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        cache::trim(folder.path(), 1 << 10, &[]).unwrap() >= 1 << 20
    }));
    assert!(kept.exists() && !removed.exists());
}
