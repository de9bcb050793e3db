//! Tests of sealing, masking and storing receipts.

use std::fs;
use std::path::Path;

use super::*;
use crate::error::ErrorKind;
use crate::process::Log;

const STORED: &str = include_str!("../../fixtures/stored/v1/commit.json");

fn stored() -> Sealed {
    Sealed::open(STORED.as_bytes(), "").unwrap()
}

fn secrets() -> Secrets {
    let variables = [
        ("API_TOKEN", "hunter2hunter2"),
        ("SORT_KEY", "name"),
        ("REGION", "north-harbour"),
    ];
    Secrets::of(variables.map(|(name, value)| (name.into(), value.into())))
}

fn store_in(folder: &Path) -> Store {
    Store {
        folder: folder.into(),
        secrets: secrets(),
    }
}

#[test]
fn a_receipt_opens_however_it_was_saved_but_not_once_it_is_edited() {
    let resaved = format!("\u{feff}{}", STORED.replace('\n', "\r\n"));
    assert!(Sealed::open(resaved.as_bytes(), "file").is_ok());

    let forged = STORED.replace("\"undriven\"", "\"driven\"");
    let error = Sealed::open(forged.as_bytes(), "file").unwrap_err();
    assert_eq!(error.kind, ErrorKind::BadReceipt);
}

#[test]
fn an_id_that_is_a_path_is_refused_whatever_its_digest() {
    let receipt = Receipt {
        run_id: "witness-/../../x".into(),
        ..stored().receipt
    };
    let sealed = Sealed::seal(&receipt, &Secrets::default()).unwrap();
    let error = Sealed::open(sealed.json.to_string().as_bytes(), "file").unwrap_err();
    assert!(error.message.contains("run_id"));
}

#[test]
fn only_long_values_of_secret_names_are_masked() {
    assert_eq!(
        secrets().mask_text("hunter2hunter2 by name in north-harbour"),
        "[masked] by name in north-harbour"
    );
}

#[test]
fn a_secret_that_spells_a_skip_reason_is_masked_only_in_free_text() {
    let secrets = Secrets::of([("SORT_KEY".into(), "annotation".into())]);
    let with_reason = serde_json::json!([{ "reason": "annotation" }]);
    let mut json = serde_json::json!({ "rows": with_reason, "skipped": with_reason });
    secrets.mask_json(&mut json);
    assert_eq!(json["rows"][0]["reason"], "[masked]");
    assert_eq!(json["skipped"][0]["reason"], "annotation");
}

#[test]
fn a_run_leaves_its_receipt_masked_log_and_ledger_line_or_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let store = store_in(folder.path());
    let read = |path: &str| fs::read_to_string(folder.path().join(path)).unwrap();
    fs::write(folder.path().join("ledger.jsonl"), "{\"torn").unwrap();
    let mut log = Log::default();
    log.line(b"sent hunter2hunter2");

    let abandoned = store.begin("witness-abandoned".into()).unwrap();
    abandoned.append("1", &log).unwrap();
    drop(abandoned);

    let sealed = stored();
    let logs = store.begin(sealed.receipt.run_id.clone()).unwrap();
    logs.append("1", &log).unwrap();
    let log_path = logs.path("1");
    assert!(store.run_ids().unwrap().is_empty());
    store.save(&sealed, logs).unwrap();

    assert_eq!(store.run_ids().unwrap(), [sealed.receipt.run_id.as_str()]);
    let pending = fs::read_dir(folder.path().join("pending")).unwrap();
    assert_eq!(pending.count(), 0);
    assert_eq!(read(&log_path), "sent [masked]\n");
    assert_eq!(
        read("ledger.jsonl"),
        format!("{{\"torn\n{}\n", ledger::event(&sealed))
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_no_receipt() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path().join("ledger.jsonl")).unwrap();
    let store = store_in(folder.path());
    let sealed = stored();

    let logs = store.begin(sealed.receipt.run_id.clone()).unwrap();
    let error = store.save(&sealed, logs).unwrap_err();

    assert_eq!(error.hint, "free some space on that disk");
    assert!(store.run_ids().unwrap().is_empty());
}
