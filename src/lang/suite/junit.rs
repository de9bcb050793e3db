//! Reads the test cases of a JUnit XML report, as it gives them.

use std::path::Path;

use roxmltree::{Document, Node};
use walkdir::WalkDir;

/// One `<testcase>`.
#[derive(Debug)]
pub struct ReportedCase {
    pub name: String,
    /// Any of these may end with the path of the case's file. Each tool puts that somewhere else.
    pub file_hints: Vec<String>,
    pub ending: CaseEnding,
}

#[derive(Debug, PartialEq, Eq)]
pub enum CaseEnding {
    Passed,
    Skipped,
    /// The case is marked as still to do, so it may fail.
    Todo,
    /// The case has a `<failure>`, which says this.
    Failure(String),
    /// The case has an `<error>`, which says this.
    Error(String),
}

impl ReportedCase {
    pub fn has_failed(&self) -> bool {
        matches!(self.ending, CaseEnding::Failure(_) | CaseEnding::Error(_))
    }
}

/// Returns the cases of every report below this folder, since a tool may write one for each class or
/// framework. Returns `None` if there is no report, or if one cannot be read.
pub fn read_all(folder: &Path) -> Option<Vec<ReportedCase>> {
    let mut reports = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.ok()?;
        if entry.file_type().is_file() && entry.path().extension() == Some("xml".as_ref()) {
            reports.push(read(&std::fs::read(entry.path()).ok()?)?);
        }
    }
    if reports.is_empty() {
        return None;
    }
    Some(reports.into_iter().flatten().collect())
}

/// Returns the cases in the report's order, or `None` if it is not XML.
pub fn read(report: &[u8]) -> Option<Vec<ReportedCase>> {
    // Decoding drops a byte order mark, and replaces bytes that are not UTF-8.
    let (xml, _, _) = encoding_rs::UTF_8.decode(report);
    let document = Document::parse(&xml).ok()?;
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"))
        .map(|case| ReportedCase {
            name: case.attribute("name").unwrap_or_default().to_owned(),
            file_hints: file_hints(case),
            ending: ending(case),
        });
    Some(cases.collect())
}

fn file_hints(case: Node) -> Vec<String> {
    let mut hints = Vec::new();
    // The ancestors begin with the case itself.
    for element in case.ancestors() {
        for key in ["file", "classname", "name"] {
            if let Some(hint) = element.attribute(key) {
                hints.push(hint.to_owned());
            }
        }
    }
    hints
}

fn ending(case: Node) -> CaseEnding {
    let mut ending = CaseEnding::Passed;
    for child in case.children() {
        match child.tag_name().name() {
            "skipped" if child.attribute("type") == Some("todo") => return CaseEnding::Todo,
            "failure" => return CaseEnding::Failure(message(child)),
            "error" => return CaseEnding::Error(message(child)),
            "skipped" => ending = CaseEnding::Skipped,
            _ => {}
        }
    }
    ending
}

fn message(problem: Node) -> String {
    let parts = [
        problem.attribute("type"),
        problem.attribute("message"),
        problem.text(),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ending_of(children: &str) -> CaseEnding {
        let report = format!("<testcase name='a'>{children}</testcase>");
        read(report.as_bytes()).unwrap().remove(0).ending
    }

    #[test]
    fn a_case_ends_as_its_first_problem_says() {
        assert_eq!(ending_of("<system-out>x</system-out>"), CaseEnding::Passed);
        assert_eq!(ending_of("<skipped/>"), CaseEnding::Skipped);
        assert_eq!(
            ending_of("<skipped/><failure type='T' message='m'>text</failure><error/>"),
            CaseEnding::Failure("T m text".to_owned())
        );
        assert_eq!(
            ending_of("<skipped type='todo'/><failure/>"),
            CaseEnding::Todo
        );
        assert_eq!(
            ending_of("<error message='m'/><failure/>"),
            CaseEnding::Error("m".to_owned())
        );
    }

    #[test]
    fn a_report_may_have_a_byte_order_mark_and_bytes_that_are_not_utf8() {
        let cases = read(b"\xef\xbb\xbf<testcase name='a\xff'/>").unwrap();
        assert_eq!(cases[0].name, "a\u{fffd}");
    }

    #[test]
    fn all_the_reports_of_a_run_are_read_or_none() {
        let folder = tempfile::tempdir().unwrap();
        let write =
            |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        assert!(read_all(folder.path()).is_none());

        std::fs::create_dir(folder.path().join("junit.xml")).unwrap();
        write("junit.xml/TEST-A.xml", "<testcase name='a'/>");
        write("junit.xml/A.txt", "1 test");
        write("junit-more.xml", "<testcase name='b'/>");
        assert_eq!(read_all(folder.path()).unwrap().len(), 2);

        write("junit-more.xml", "<testsuite>");
        assert!(read_all(folder.path()).is_none());
    }

    #[test]
    fn a_report_that_is_empty_or_cut_off_is_not_read() {
        assert!(read(b"").is_none());
        assert!(read(b"<testsuite><testcase name='a'/>").is_none());
    }
}
