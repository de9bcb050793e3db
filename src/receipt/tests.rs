use std::fs;

use super::*;
use crate::process::Log;

const STORED: &str = include_str!("../../fixtures/stored/v1/commit.json");

fn secrets() -> Secrets {
    let variables = [
        ("API_TOKEN", "hunter2hunter2"),
        ("SORT_KEY", "name"),
        ("REGION", "north-harbour"),
    ];
    Secrets::of(variables.map(|(name, value)| (name.into(), value.into())))
}

#[test]
fn a_receipt_opens_however_it_was_saved_but_not_once_it_is_edited() {
    let resaved = format!("\u{feff}{}", STORED.replace('\n', "\r\n"));
    assert!(Sealed::open(resaved.as_bytes(), "file").is_ok());
    let forged = STORED.replace("\"undriven\"", "\"driven\"");
    assert_eq!(
        Sealed::open(forged.as_bytes(), "file").unwrap_err().kind,
        ErrorKind::BadReceipt
    );
}

#[test]
fn an_id_that_is_a_path_is_refused_whatever_its_digest() {
    let receipt = Receipt {
        run_id: "witness-/../../x".into(),
        ..Sealed::open(STORED.as_bytes(), "").unwrap().receipt
    };
    let text = Sealed::seal(&receipt, &Secrets::default())
        .unwrap()
        .json
        .to_string();
    assert!(
        Sealed::open(text.as_bytes(), "file")
            .unwrap_err()
            .message
            .contains("run_id")
    );
}

#[test]
fn only_long_values_of_telling_names_are_masked() {
    assert_eq!(
        secrets().mask_text("hunter2hunter2 by name in north-harbour"),
        "[masked] by name in north-harbour"
    );
}

#[test]
fn a_run_leaves_its_receipt_masked_log_and_ledger_line_or_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (store, ledger) = (
        Store {
            folder: folder.path().into(),
            secrets: secrets(),
        },
        folder.path().join("ledger.jsonl"),
    );
    let (sealed, mut log) = (Sealed::open(STORED.as_bytes(), "").unwrap(), Log::default());
    log.line(b"sent hunter2hunter2");
    fs::write(&ledger, "{\"torn").unwrap();

    store
        .begin("witness-abandoned".into())
        .unwrap()
        .append("1", &log)
        .unwrap();
    let logs = store.begin(sealed.receipt.run_id.clone()).unwrap();
    let path = logs.append("1", &log).map(|()| logs.path("1")).unwrap();
    assert_eq!(store.run_ids().unwrap(), [""; 0]);
    store.save(&sealed, logs).unwrap();

    assert_eq!(store.run_ids().unwrap(), [&*sealed.receipt.run_id]);
    assert_eq!(
        fs::read_dir(folder.path().join("pending")).unwrap().count(),
        0
    );
    assert_eq!(
        fs::read_to_string(folder.path().join(path)).unwrap(),
        "sent [masked]\n"
    );
    assert_eq!(
        fs::read_to_string(ledger).unwrap(),
        format!("{{\"torn\n{}\n", sealed.ledger_line())
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_no_receipt() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path().join("ledger.jsonl")).unwrap();
    let (store, sealed) = (
        Store {
            folder: folder.path().into(),
            secrets: secrets(),
        },
        Sealed::open(STORED.as_bytes(), "").unwrap(),
    );
    let error = store
        .save(&sealed, store.begin(sealed.receipt.run_id.clone()).unwrap())
        .unwrap_err();
    assert_eq!(
        (&*error.hint, store.run_ids().unwrap().len()),
        ("free some space on that disk", 0)
    );
}
