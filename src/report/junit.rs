//! JUnit XML: a test case for each item, and one for the result as a whole.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::outline::{Item, Level, Outline};
use super::words::plain;
use crate::receipt::Receipt;

pub fn render(receipt: &Receipt) -> io::Result<String> {
    let outline = Outline::of(receipt);
    let cases: Vec<&Item> = outline.items.iter().chain([&outline.whole]).collect();
    // With --strict, what could not be graded fails the run, so it must not pass for skipped.
    let is_strict = receipt.exit_status != 0 && outline.whole.level == Level::Unsure;
    let tag = |item: &Item| match item.level {
        Level::Good => None,
        Level::Bad => Some("failure"),
        Level::Unsure if is_strict => Some("failure"),
        Level::Unsure | Level::Aside => Some("skipped"),
    };
    let number = |wanted| {
        cases
            .iter()
            .filter(|item| tag(item) == Some(wanted))
            .count()
            .to_string()
    };
    let (tests, failures, skipped) = (
        cases.len().to_string(),
        number("failure"),
        number("skipped"),
    );
    let time = format!("{:.3}", receipt.duration_ms as f64 / 1000.0);
    let totals = [
        ("tests", &*tests),
        ("failures", &failures),
        ("errors", "0"),
        ("time", &time),
    ];

    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites")
        .with_attributes(totals)
        .write_inner_content(|xml| {
            let suite = xml
                .create_element("testsuite")
                .with_attribute(("name", &*receipt.run_id))
                .with_attributes(totals);
            let write_cases =
                |xml: &mut Writer<_>| cases.iter().try_for_each(|item| case(xml, item, tag(item)));
            suite
                .with_attribute(("skipped", &*skipped))
                .write_inner_content(write_cases)
                .map(drop)
        })?;
    Ok(String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n")
}

fn case(xml: &mut Writer<Vec<u8>>, item: &Item, tag: Option<&str>) -> io::Result<()> {
    let class = plain(item.span.as_ref().map_or("witness", |span| &span.path));
    let case = xml
        .create_element("testcase")
        .with_attributes([("name", &*plain(&item.name)), ("classname", &class)]);
    let Some(tag) = tag else {
        return case.write_empty().map(drop);
    };
    let parts = item.parts.iter().filter(|part| part.needs_attention());
    let parts = parts.map(|part| plain(&format!("{} {}", part.result, part.name)));
    let lines: Vec<String> = [item.story()]
        .into_iter()
        .chain(parts)
        .chain(item.diff.lines().map(plain))
        .collect();
    let message = plain(&format!("{}: {}", item.result, item.headline));
    case.write_inner_content(|xml| {
        let problem = xml
            .create_element(tag)
            .with_attribute(("message", &*message));
        problem
            .write_text_content(BytesText::new(&lines.join("\n")))
            .map(drop)
    })
    .map(drop)
}
