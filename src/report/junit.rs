//! JUnit XML: a test case for each item, and one for the result as a whole.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::outline::{Level, Outline, OutlineItem};
use crate::receipt::Receipt;
use crate::words::printable;

const FAILURE: &str = "failure";
const SKIPPED: &str = "skipped";

struct JunitCase<'a> {
    item: &'a OutlineItem,
    /// This names the element that says why the case did not pass. A case that passed has none.
    problem: Option<&'static str>,
}

pub fn render(receipt: &Receipt) -> io::Result<String> {
    let outline = Outline::of(receipt);
    let cases = cases(receipt, &outline);
    let count_of = |problem| {
        let with_problem = cases.iter().filter(|case| case.problem == Some(problem));
        with_problem.count().to_string()
    };
    let tests = cases.len().to_string();
    let failures = count_of(FAILURE);
    let skipped = count_of(SKIPPED);
    let seconds = format!("{:.3}", receipt.duration_ms as f64 / 1000.0);
    let totals = [
        ("tests", tests.as_str()),
        ("failures", failures.as_str()),
        ("errors", "0"),
        ("time", seconds.as_str()),
    ];

    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites")
        .with_attributes(totals)
        .write_inner_content(|xml| {
            xml.create_element("testsuite")
                .with_attribute(("name", receipt.run_id.as_str()))
                .with_attributes(totals)
                .with_attribute(("skipped", skipped.as_str()))
                .write_inner_content(|xml| {
                    cases.iter().try_for_each(|case| case.write(xml))?;
                    write_left_out(xml, &outline.left_out)
                })?;
            Ok(())
        })?;
    Ok(String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n")
}

fn write_left_out(xml: &mut Writer<Vec<u8>>, sentences: &[String]) -> io::Result<()> {
    if !sentences.is_empty() {
        let lines = Vec::from_iter(sentences.iter().map(|sentence| printable(sentence)));
        xml.create_element("system-out")
            .write_text_content(BytesText::new(&lines.join("\n")))?;
    }
    Ok(())
}

/// The report has a failure exactly where the run fails.
fn cases<'a>(receipt: &Receipt, outline: &'a Outline) -> Vec<JunitCase<'a>> {
    let run_fails = receipt.exit_status != 0;
    let fails_as_unsure = run_fails && outline.whole.level == Level::Unsure;
    let case = |item: &'a OutlineItem| {
        let problem = match item.level {
            Level::Good => None,
            Level::Bad if run_fails => Some(FAILURE),
            Level::Unsure if fails_as_unsure => Some(FAILURE),
            Level::Bad | Level::Unsure | Level::Neutral => Some(SKIPPED),
        };
        JunitCase { item, problem }
    };
    let mut whole = case(&outline.whole);
    if run_fails {
        whole.problem = Some(FAILURE);
    }
    super::outline::shown_first(&outline.items)
        .into_iter()
        .map(case)
        .chain([whole])
        .collect()
}

impl JunitCase<'_> {
    fn write(&self, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let item = self.item;
        let class = match &item.span {
            Some(span) => printable(&span.path),
            None => "witness".to_owned(),
        };
        let element = xml
            .create_element("testcase")
            .with_attribute(("name", printable(&item.name).as_str()))
            .with_attribute(("classname", class.as_str()));
        let Some(problem) = self.problem else {
            element.write_empty()?;
            return Ok(());
        };

        let message = printable(&format!("{}: {}", item.result, item.headline));
        element.write_inner_content(|xml| {
            xml.create_element(problem)
                .with_attribute(("message", message.as_str()))
                .write_text_content(BytesText::new(&details(item)))?;
            Ok(())
        })?;
        Ok(())
    }
}

fn details(item: &OutlineItem) -> String {
    let mut lines = vec![item.description()];
    for part in item.parts_needing_attention() {
        lines.push(printable(&format!("{} {}", part.result, part.name)));
    }
    lines.extend(item.diff.lines().map(printable));
    lines.join("\n")
}
