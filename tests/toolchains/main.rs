//! Runs the `witness` binary on real repositories, with real Go, Node and Swift.

mod go;
mod javascript;
#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../cli/support.rs"]
mod support;
mod swift;
mod warm_scripts;
