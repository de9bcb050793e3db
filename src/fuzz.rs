//! The way in for `fuzz/`, to the parsers that read what users and their tests write.

use crate::change::Trailers;
use crate::lang::{self, python, rust};
use crate::path::RepoPath;
use crate::process::Ending;
use crate::syntax::Source;

fn sources(input: &[u8]) -> Vec<Source> {
    lang::built_in()
        .iter()
        .map(|language| Source::parse(language.dialect(), input.to_vec()))
        .collect()
}

pub fn libtest(input: &[u8]) {
    let mut reader = rust::runner::libtest::LibtestReader::default();
    String::from_utf8_lossy(input)
        .lines()
        .for_each(|line| reader.read_line(line));
    reader.into_results();
}

pub fn events(input: &[u8]) {
    python::runner::events::observation(input, Ending::Exited(0), "");
}

pub fn waivers(input: &[u8]) {
    Trailers::read([&*String::from_utf8_lossy(input)]).why(&RepoPath::new("src/a.py"));
    for source in sources(input) {
        source.waivers();
    }
}

pub fn markers(input: &[u8]) {
    for source in sources(input) {
        for test in source.marked_tests() {
            source.holds_a_check(&test.function);
        }
    }
}
