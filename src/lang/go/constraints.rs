//! Reads the build constraints of a file.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::path::RepoPath;

/// The toolchain sets these tags by itself. A file whose name ends in one is built only where it holds.
const PLATFORMS: &str = "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 \
                         solaris wasip1 windows zos 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 \
                         ppc64le riscv64 s390x wasm";
/// Nor are these for a user to set.
const OTHER_OWN_TAGS: &str = "asan cgo gc gccgo ignore msan race tools unix";

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn constraint(text: &[u8]) -> Option<&str> {
    let mut header = text
        .lines()
        .take_while(|line| !line.starts_with(b"package "));
    let written = header.find_map(|line| {
        line.strip_prefix(b"//go:build ")
            .or(line.strip_prefix(b"// +build "))
    });
    written?.to_str().ok()
}

/// Whether some builds leave this file out.
pub fn is_constrained(path: &RepoPath, text: &[u8]) -> bool {
    let stem = path.stem();
    let ending = stem
        .trim_end_matches("_test")
        .rsplit_once('_')
        .map(|(_, ending)| ending);
    constraint(text).is_some() || ending.is_some_and(|ending| is_listed(PLATFORMS, ending))
}

/// Whether this is a program that is only ever run by its name, as a generator is.
pub fn is_never_built(text: &[u8]) -> bool {
    constraint(text).is_some_and(|written| matches!(written.trim(), "ignore" | "tools"))
}

/// Returns the project's own tags that this file asks for.
pub fn own_tags(text: &[u8]) -> BTreeSet<String> {
    let words = constraint(text)
        .unwrap_or_default()
        .split([' ', '(', ')', '&', '|', ',', '\r']);
    let is_own = |word: &&str| {
        !word.is_empty()
            && !word.contains(['!', '.'])
            && !is_listed(PLATFORMS, word)
            && !is_listed(OTHER_OWN_TAGS, word)
    };
    words.filter(is_own).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tags_of_the_projects_own_are_switched_on() {
        let text = b"//go:build (slow || linux) && !short && go1.21 && cgo\r\n\npackage a\n";
        assert_eq!(Vec::from_iter(own_tags(text)), ["slow"]);
    }

    #[test]
    fn a_name_or_a_line_before_the_package_constrains_a_file() {
        let is = |name: &str, text: &str| is_constrained(&RepoPath::new(name), text.as_bytes());
        assert!(
            is("a_windows.go", "") && is("a_arm64_test.go", "") && is("a.go", "//go:build x\n")
        );
        assert!(!is("linux.go", "") && !is("a.go", "package a\n//go:build x\n"));
    }
}
