//! Runs the `witness` binary on real repositories, with real cargo and pytest.

mod architecture;
mod audit;
mod bounds;
mod engines;
mod environments;
mod gate;
mod grading;
mod kills;
mod loaded_files;
mod manual;
mod pieces;
mod proofs;
mod python;
mod python_discovery;
mod python_failures;
mod python_results;
mod python_setup;
mod red;
mod repositories;
mod rust;
mod rust_config;
mod rust_setup;
mod snapshots;
mod stored;
mod suites;
mod support;
