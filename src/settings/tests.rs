//! Checks how `witness.toml` is read, and how flags rank against it.

use std::path::Path;

use super::{FailOn, Format, Only, Options, Settings, SettingsFile};
use crate::error::{ErrorKind, Result};

fn load_with(flags: Options, file: impl AsRef<[u8]>) -> Result<Settings> {
    let root = tempfile::tempdir().unwrap();
    std::fs::write(root.path().join("witness.toml"), file).unwrap();
    Settings::load(flags, SettingsFile::find_in(root.path())?)
}

fn load(file: impl AsRef<[u8]>) -> Result<Settings> {
    load_with(Options::default(), file)
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let text = "\u{feff}exclude = [\r\n  \"café/**\",\r\n]\r\nmemory = \"512m\"";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let grading = load(bytes).unwrap().grading;
        assert_eq!(grading.exclude, ["café/**"]);
        assert_eq!(grading.memory, 512 << 20);
    }
}

#[test]
fn a_typo_is_named_with_its_line_and_the_nearest_key() {
    for (typo, key) in [
        ("timeuot", "timeout"),
        ("Timeout", "timeout"),
        ("lock-wait", "lock_wait"),
    ] {
        let error = load(format!("deep = true\n{typo} = 60")).unwrap_err();
        let problem = format!("line 2: unknown key `{typo}`");
        assert!(error.message.ends_with(&problem), "{error}");
        assert_eq!(error.kind, ErrorKind::BadConfig);
        assert_eq!(error.hint, format!("did you mean `{key}`?"));
    }
}

#[test]
fn values_that_make_no_sense_are_refused() {
    for line in [
        "timeout = 0",
        "timeout = nan",
        "jobs = 0",
        "memory = \"512\"",
        "runner = \"nose\"",
        "exclude = ['']",
        "exclude = ['./']",
        "store = ''",
        "python = ' '",
    ] {
        assert_eq!(load(line).unwrap_err().kind, ErrorKind::BadConfig, "{line}");
    }
}

#[test]
fn an_oversized_file_is_refused() {
    let error = load(vec![b'#'; (4 << 20) + 1]).unwrap_err();
    assert_eq!(error.kind, ErrorKind::LimitExceeded);
}

#[test]
fn a_flag_overrides_the_file_and_the_file_fills_in_the_rest() {
    let file = "json = true\nmax_hunks = 7\ndeep = true\nfeatures = \"a b,c\"";
    let flags = Options {
        format: Some(Format::Html),
        max_hunks: Some(9),
        ..Options::default()
    };
    let settings = load_with(flags, file).unwrap();
    assert_eq!(settings.format, Format::Html);
    assert_eq!(settings.max_hunks, 9);
    assert!(settings.grading.deep);
    assert_eq!(settings.grading.features, ["a", "b", "c"]);
    assert_eq!(load(file).unwrap().format, Format::Json);
}

#[test]
fn a_program_in_the_file_is_found_from_the_files_folder_unless_it_is_a_bare_name() {
    let nested = load("python = \"tools/run\"").unwrap();
    let beside_the_file = nested.file.unwrap().folder.join("tools/run");
    assert_eq!(nested.interpreter.unwrap(), beside_the_file);

    let bare = load("python = \"run\"").unwrap();
    assert_eq!(bare.interpreter.unwrap(), Path::new("run"));
}

#[test]
fn only_takes_a_path_with_or_without_lines() {
    for (written, read) in [("./a/b", "a/b"), ("a/b:3-7", "a/b:3"), ("a:b", "a:b")] {
        assert_eq!(Only::parse(written, None).unwrap().to_string(), read);
    }
    let error = Only::parse("../a:3", None).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Usage);
}

#[test]
fn fail_on_is_a_list_or_a_text_and_a_typo_in_it_is_named() {
    for line in [
        "fail_on = ['shown', 'not-run']",
        "fail_on = 'shown, not-run'",
    ] {
        let chosen = load(line).unwrap().fail_on;
        assert_eq!(chosen, Some(vec![FailOn::Shown, FailOn::NotRun]));
    }
    let error = load("fail_on = ['No_Tests']").unwrap_err();
    assert_eq!(error.hint, "did you mean `no-tests`?");
}
