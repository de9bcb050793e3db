//! Checks that examples in documentation are tests exactly where the project's command runs them.

use crate::support::*;

#[test]
fn an_example_in_a_readme_that_a_crate_includes_is_a_test() {
    for edition in ["2021", "2024"] {
        let library = |code: &str| format!("#![doc = include_str!(\"../README.md\")] {code}");
        let repo = Repo::new()
            .commit(&[
                ("Cargo.toml", MANIFEST.1.replace("2021", edition)),
                ("README.md", "Counts.\n".to_owned()),
                ("src/lib.rs", library(RUST_GIVES_ONE)),
            ])
            .commit(&[
                ("README.md", "```\nassert_eq!(a::f(), 2);\n```\n".to_owned()),
                ("src/lib.rs", library(RUST_GIVES_TWO)),
            ]);
        assert_eq!(repo.graded("witness"), DRIVEN, "{edition}");
    }
}

#[test]
fn an_example_is_no_test_where_cargo_runs_none() {
    let documented = format!("/// ```\n/// not code\n/// ```\n{RUST_GIVES_TWO}");
    let repo = Repo::new()
        .commit(&[
            ("Cargo.toml", &*manifest_with("[lib]\ndoctest = false\n")),
            ("src/lib.rs", RUST_GIVES_ONE),
        ])
        .commit(&[("src/lib.rs", documented)]);
    assert_eq!(repo.json("witness")["verdict"], "no-tests");
}
