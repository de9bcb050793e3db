mod error;
mod git;
mod path;
mod process;
mod settings;
mod syntax;
