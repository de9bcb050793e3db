//! Whole answers, compared with the files in `expected`, so that no change of output goes unseen.

mod answers;
mod commits;
mod history;
mod reports;
mod transcript;
