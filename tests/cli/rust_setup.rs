//! Checks that a Rust project is built and run as its own settings say: features, flags, lints,
//! workspaces and test targets.

use crate::support::*;

const EXTRA_FEATURE: &str = "[features]\nextra = []\n";

#[test]
fn a_target_without_a_harness_is_one_test() {
    let manifest = manifest_with("[[test]]\nname = 't'\nharness = false\n");
    let repo = Repo::new()
        .commit(&[("Cargo.toml", &*manifest), ("src/lib.rs", RUST_GIVES_ONE)])
        .commit(&[
            ("src/lib.rs", RUST_GIVES_TWO),
            ("tests/t.rs", "fn main() { assert_eq!(a::f(), 2); }\n"),
        ]);
    let receipt = repo.json("witness");
    assert_eq!(receipt["baseline"]["tests"], 1);
    assert_eq!(
        each(&receipt["rows"], &["evidence", "killed_by"]),
        [r#"assertion ["tests/t.rs::t"]"#]
    );
}

/// The code builds only with the project's `--cfg`, and the mutant only if its lint is capped.
#[test]
fn rustflags_are_kept_and_their_lints_are_capped() {
    let code = "\
const _: () = assert!(cfg!(from_rustflags));
pub fn f() -> u8 {
    VALUE
}
";
    let config = "\
[target.'cfg(all())']
rustflags = ['--cfg', 'from_rustflags', '-Dwarnings']
";
    let repo = Repo::rust(
        &code.replace("VALUE", "let unused = 0; 1"),
        &code.replace("VALUE", "2"),
        RUST_WANTS_TWO,
    );
    let driven = "driven: 3 hunk killed assertion";
    let unset = "unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS";

    let in_environment = format!("{unset}; RUSTFLAGS='--cfg from_rustflags -Dwarnings' witness");
    assert_eq!(repo.graded(&in_environment), driven);

    let repo = repo.write(&[(".cargo/config.toml", config)]);
    let in_config = format!("{unset}; git add .cargo; git commit -q --amend --no-edit; witness");
    assert_eq!(repo.graded(&in_config), driven);
}

#[test]
fn a_feature_that_is_asked_for_is_switched_on() {
    let checks_only_with_the_feature = r#"#[test]
fn two() {
    let value = a::f();
    assert!(value == 2 || !cfg!(feature = "extra"));
}
"#;
    let repo = Repo::new()
        .commit(&[
            ("Cargo.toml", &*manifest_with(EXTRA_FEATURE)),
            ("src/lib.rs", RUST_GIVES_ONE),
        ])
        .commit(&[
            ("src/lib.rs", RUST_GIVES_TWO),
            ("tests/t.rs", checks_only_with_the_feature),
        ]);
    assert_eq!(repo.graded("witness"), "undriven: 2 hunk survived reached");
    assert_eq!(repo.graded("witness --features extra"), DRIVEN);
}

#[test]
fn features_are_switched_on_where_the_tests_are_red_without_them() {
    let needs_the_feature = r#"#[test]
fn needs() { assert!(cfg!(feature = "extra")); }
"#;
    let repo = Repo::new()
        .commit(&[
            ("Cargo.toml", &*manifest_with(EXTRA_FEATURE)),
            ("src/lib.rs", RUST_GIVES_ONE),
        ])
        .commit(&[
            ("src/lib.rs", RUST_GIVES_TWO),
            (
                "tests/t.rs",
                &format!("{RUST_WANTS_TWO}{needs_the_feature}"),
            ),
        ]);
    let report = repo.ok("witness");
    assert!(report.contains("verdict=driven"), "{report}");
    assert!(report.contains("only with the features extra"), "{report}");
}

#[test]
fn features_denied_warnings_and_a_shared_target_folder_hide_no_mutant() {
    let code = r#"#![deny(warnings)] #[cfg(feature = "extra")] pub fn f() -> u8 {
    VALUE
}
"#;
    let repo = Repo::new()
        .commit(&[
            ("Cargo.toml", manifest_with(EXTRA_FEATURE)),
            ("src/lib.rs", code.replace("VALUE", "let unused = 0; 1")),
        ])
        .commit(&[
            ("src/lib.rs", &*code.replace("VALUE", "2")),
            ("tests/t.rs", RUST_WANTS_TWO),
        ]);
    for engine in ["auto", "plain"] {
        let script = format!("CARGO_TARGET_DIR=$OUTSIDE/target witness --engine {engine}");
        assert_eq!(repo.graded(&script), DRIVEN, "{engine}");
    }
}

#[test]
fn a_workspace_member_may_depend_on_a_path_outside_the_repository() {
    let member = manifest_with("[dependencies]\nb = { path = '../../b' }\n");
    let repo = Repo::new()
        .write(&[
            ("../b/Cargo.toml", MANIFEST_OF_B),
            ("../b/src/lib.rs", RUST_GIVES_TWO),
        ])
        .commit(&[
            ("Cargo.toml", "[workspace]\nmembers = ['a']\n"),
            ("a/Cargo.toml", &member),
            ("a/src/lib.rs", RUST_GIVES_ONE),
        ])
        .commit(&[
            ("a/src/lib.rs", &*RUST_GIVES_ONE.replace('1', "b::f()")),
            ("a/tests/t.rs", RUST_WANTS_TWO),
        ]);
    assert_eq!(repo.graded("witness"), DRIVEN);
}

/// Returns a test that starts the program at this path below `target/debug`, and wants it to print 2.
fn wants_two_from(program: &str) -> String {
    format!(
        r#"#[test]
fn two() {{
    let own = std::env::current_exe().unwrap();
    let program = own.ancestors().nth(2).unwrap().join({program});
    assert_eq!(std::process::Command::new(program).output().unwrap().stdout, b"2");
}}
"#
    )
}

#[test]
fn a_test_may_start_an_example() {
    let example = r#"fn main() { print!("{}", a::f()); }"#;
    let from_the_top = r#"std::fs::canonicalize("target/debug/examples/show").unwrap()"#;
    let by_computed_name = r#"concat!("exam", "ples/show")"#;
    for program in [from_the_top, by_computed_name] {
        let repo = Repo::new()
            .commit(&[
                MANIFEST,
                ("src/lib.rs", RUST_GIVES_ONE),
                ("examples/show.rs", example),
            ])
            .commit(&[
                ("src/lib.rs", RUST_GIVES_TWO),
                ("tests/t.rs", &wants_two_from(program)),
            ]);
        assert_eq!(repo.graded("witness"), DRIVEN, "{program}");
    }
}

/// The first run leaves the commit's binary in the cache, where the second run's test finds it.
#[test]
fn a_siblings_binary_is_built_for_each_mutant() {
    let main = r#"fn main() { print!("{}", f()); }"#;
    let starts = r#"#[test] fn starts() { assert_ne!(env!("CARGO_BIN_EXE_b"), ""); }"#;
    let repo = Repo::new()
        .commit(&[
            (
                "Cargo.toml",
                &*manifest_with("[workspace]\nmembers = ['b']\n"),
            ),
            ("src/lib.rs", ""),
            ("b/Cargo.toml", MANIFEST_OF_B),
            ("b/src/main.rs", &format!("{RUST_GIVES_ONE}{main}")),
            ("b/tests/t.rs", starts),
        ])
        .commit(&[
            ("b/src/main.rs", format!("{RUST_GIVES_TWO}{main}")),
            ("tests/t.rs", wants_two_from("'b'.to_string()")),
        ]);
    repo.run("witness --jobs 1 --test b/tests/t.rs::starts");
    assert_eq!(repo.graded("witness --jobs 1 --engine plain"), DRIVEN);
}

#[test]
fn a_test_is_found_in_a_file_that_cfg_attr_chooses_or_that_is_included() {
    let library = "\
#[cfg_attr(windows, path = \"other.rs\")]
#[cfg_attr(unix, path = \"this.rs\")]
mod system;
pub use system::f;
include!(\"part.rs\");
";
    let tested =
        |call: &str| format!("#[test]\nfn {call}_gives_two() {{ assert_eq!({call}(), 2); }}\n");
    let with_test = format!("{RUST_GIVES_TWO}{}", tested("f"));
    let repo = Repo::new()
        .commit(&[
            MANIFEST,
            ("src/lib.rs", library),
            ("src/other.rs", &with_test),
            ("src/this.rs", RUST_GIVES_ONE),
            ("src/part.rs", &RUST_GIVES_ONE.replace("f()", "g()")),
        ])
        .commit(&[
            ("src/this.rs", with_test.clone()),
            (
                "src/part.rs",
                RUST_GIVES_TWO.replace("f()", "g()") + &tested("g"),
            ),
        ]);
    assert_eq!(
        each(&repo.json("witness")["rows"], &["killed_by"]),
        [
            r#"["src/part.rs::g_gives_two"]"#,
            r#"["src/this.rs::system::f_gives_two"]"#
        ]
    );
}

/// Makes a project that depends, through git, on a crate whose build script notes each time it runs.
fn with_a_dependency() -> Repo {
    let script = r#"use std::io::Write;
fn main() {
    let notes = std::env::var("OUTSIDE").unwrap() + "/notes";
    let notes = std::fs::File::options().append(true).create(true).open(notes);
    writeln!(notes.unwrap(), "built").unwrap();
}"#;
    let repo = Repo::new().write(&[
        (
            "../one/Cargo.toml",
            "[package]\nname = 'one'\nversion = '1.0.0'\nedition = '2021'\n",
        ),
        ("../one/build.rs", script),
        ("../one/src/lib.rs", "pub fn one() -> u8 { 1 }"),
    ]);
    repo.ok("cd ../one && git init -q && git add . && git commit -qm One");
    let url = format!("file://{}", repo.outside("one").display());
    let manifest = manifest_with(&format!("[dependencies]\none = {{ git = '{url}' }}\n"));
    let code = "pub fn f() -> u8 {\n    one::one() MORE\n}\n";
    repo.commit(&[
        ("Cargo.toml", &*manifest),
        (".gitignore", "target\nCargo.lock\n"),
        ("src/lib.rs", &code.replace(" MORE", "")),
    ])
    .commit(&[
        ("src/lib.rs", &*code.replace("MORE", "+ 1")),
        ("tests/t.rs", RUST_WANTS_TWO),
    ])
}

const OWN_CARGO_HOME: &str = "export CARGO_HOME=$OUTSIDE/cargo CARGO_NET_OFFLINE=false";

#[test]
fn a_dependency_that_the_user_has_built_is_not_built_again() {
    let repo = with_a_dependency();
    repo.ok(&format!("{OWN_CARGO_HOME}; cargo test"));
    let listing = "find target -printf '%p %T@ %n\\n' | sort";
    let before = repo.ok(listing);
    assert_eq!(
        repo.graded(&format!(
            "{OWN_CARGO_HOME}; witness --engine plain --jobs 2"
        )),
        DRIVEN
    );
    assert_eq!(repo.ok("cat ../notes"), "built\n");
    assert_eq!(repo.ok(listing), before);
}

#[test]
fn a_cache_that_was_archived_and_restored_keeps_its_dependencies() {
    let repo = with_a_dependency();
    let witness = format!("{OWN_CARGO_HOME}; WITNESS_CACHE=$OUTSIDE/kept witness");
    assert_eq!(repo.graded(&witness), DRIVEN);
    repo.ok("cd .. && tar --posix -cf kept.tar kept && rm -rf kept && tar -xf kept.tar");
    assert_eq!(repo.graded(&witness), DRIVEN);
    assert_eq!(repo.ok("cat ../notes"), "built\n");
}
