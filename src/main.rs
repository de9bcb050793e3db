//! The `witness` command.

fn main() -> std::process::ExitCode {
    commit_witness::run(std::env::args_os()).into()
}
