//! Checks that cargo's configuration holds under witness, and that witness's own stays its own.

use crate::support::*;

/// Makes the usual commit, with this configuration and with one more test.
fn repo_with(config: &str, test_body: &str) -> Repo {
    let tests = format!("{RUST_WANTS_TWO}#[test]\nfn other() {{ {test_body} }}\n");
    Repo::new()
        .commit(&[
            MANIFEST,
            (".cargo/config.toml", config),
            ("src/lib.rs", RUST_GIVES_ONE),
        ])
        .commit(&[("src/lib.rs", RUST_GIVES_TWO), ("tests/t.rs", &tests)])
}

#[test]
fn the_runner_and_env_hold_and_what_changes_the_output_changes_no_outcome() {
    let host = Repo::new().ok("rustc --print host-tuple");
    let rest = "[term]\nquiet = true\n[env]\nRUST_TEST_NOCAPTURE = '1'\nFROM_ENV = '1'\n";
    let wants_both =
        r#"std::env::var("FROM_RUNNER").unwrap(); std::env::var("FROM_ENV").unwrap();"#;
    for runner in [
        format!("[target.{}]\nrunner = 'env FROM_RUNNER=1'", host.trim()),
        format!(
            "[target.{}]\nrunner = ['env', 'FROM_RUNNER=1']",
            host.trim()
        ),
        "[target.'cfg(unix)']\nrunner = 'env FROM_RUNNER=1'".to_owned(),
    ] {
        let repo = repo_with(&format!("{runner}\n{rest}"), wants_both);
        assert_eq!(repo.graded("witness"), DRIVEN, "{runner}");
    }
}

/// sccache, too, refuses to wrap anything but the compiler.
#[test]
fn the_projects_wrapper_is_called_with_the_compiler() {
    let wrapper = "#!/bin/sh\n[ \"${1##*/}\" = rustc ] && exec \"$@\" --cfg wrapped\n";
    let repo = repo_with("", "assert!(cfg!(wrapped));").write(&[("../wrapper", wrapper)]);
    let script = "chmod +x ../wrapper; RUSTC_WRAPPER=$OUTSIDE/wrapper witness";
    assert_eq!(repo.graded(script), DRIVEN);
}

#[test]
fn lints_are_not_capped_for_a_cargo_that_a_test_starts() {
    let is_refused = r##"
        let user = std::env::temp_dir().join("user");
        std::fs::create_dir_all(user.join("src")).unwrap();
        std::fs::write(user.join("Cargo.toml"), "[package]\nname = 'u'\n[workspace]").unwrap();
        std::fs::write(user.join("src/lib.rs"), "#![deny(dead_code)] fn f() {}").unwrap();
        let mut cargo = std::process::Command::new(env!("CARGO"));
        let said = cargo.arg("check").current_dir(user).output().unwrap().stderr;
        assert!(String::from_utf8_lossy(&said).contains("never used"));"##;
    assert_eq!(repo_with("", is_refused).graded("witness"), DRIVEN);
}

#[test]
fn a_configuration_that_git_ignores_holds() {
    let tests = format!("{RUST_WANTS_TWO}const _: &str = env!(\"FROM_ENV\");");
    let repo = Repo::rust(RUST_GIVES_ONE, RUST_GIVES_TWO, &tests).write(&[
        (".git/info/exclude", ".cargo\n"),
        (".cargo/config.toml", "[env]\nFROM_ENV = '1'\n"),
    ]);
    assert_eq!(repo.graded("witness"), DRIVEN);
}

/// This stands in for rustup, so that no second toolchain is needed.
const CARGO_THAT_READS_PINS: &str = r#"#!/bin/sh
[ "$1" = -vV ] && [ -f rust-toolchain ] && echo "release: 1.99.0-$(cat rust-toolchain)"
exec "$CARGO" "$@"
"#;

#[test]
fn the_receipt_names_the_toolchain_that_the_commit_pins_for_the_member() {
    let (_, manifest) = MANIFEST;
    let repo = Repo::new()
        .write(&[("../bin/cargo", CARGO_THAT_READS_PINS)])
        .commit(&[
            ("a/Cargo.toml", manifest),
            ("a/rust-toolchain", "pinned"),
            ("a/src/lib.rs", RUST_GIVES_ONE),
        ])
        .commit(&[
            ("a/src/lib.rs", RUST_GIVES_TWO),
            ("a/tests/t.rs", RUST_WANTS_TWO),
        ])
        .write(&[("a/rust-toolchain", "later")]);
    let receipt = repo.json("chmod +x ../bin/cargo; PATH=$OUTSIDE/bin:$PATH witness");
    assert_eq!(receipt["verdict"], "driven");
    assert_eq!(receipt["tool"]["cargo"], "1.99.0-pinned");
}

#[test]
fn a_test_that_is_ignored_for_want_of_nightly_says_so() {
    let tests = format!("#[cfg_attr(not(nightly), ignore)]\n{RUST_WANTS_TWO}");
    let report = Repo::rust(RUST_GIVES_ONE, RUST_GIVES_TWO, &tests).ok("witness");
    assert!(report.contains("it needs a nightly toolchain"), "{report}");
}

#[test]
fn a_binary_with_a_hyphen_in_its_name_is_known_to_its_test() {
    let program = |number: u8| format!("fn main() {{\n    print!(\"{number}\");\n}}\n");
    let tests = r#"#[test]
fn two() {
    let said = std::process::Command::new(env!("CARGO_BIN_EXE_my-tool")).output().unwrap();
    assert_eq!(said.stdout, b"2");
}
"#;
    let repo = Repo::new()
        .commit(&[MANIFEST, ("src/bin/my-tool.rs", &program(1))])
        .commit(&[("src/bin/my-tool.rs", &*program(2)), ("tests/t.rs", tests)]);
    assert_eq!(repo.graded("witness"), DRIVEN);
}
