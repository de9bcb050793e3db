//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::outline::{Item, Level, Outline};
use crate::receipt::Receipt;

const IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn log(receipt: &Receipt) -> Value {
    let outline = Outline::of(receipt);
    let findings = outline.findings();
    let rules = findings
        .iter()
        .map(rule_id)
        .collect::<BTreeSet<_>>()
        .into_iter();
    let rules = rules
        .map(|id| json!({ "id": id, "shortDescription": { "text": format!("witness: {id}") } }));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "witness",
                "version": receipt.tool.get("witness").map_or("unknown", String::as_str),
                "rules": rules.collect::<Vec<_>>(),
            } },
            "results": findings.iter().map(result).collect::<Vec<_>>(),
            "properties": { "receipt": receipt.run_id, "result": outline.whole.result },
        }],
    })
}

fn rule_id(item: &Item) -> String {
    item.result
        .split(" (")
        .next()
        .unwrap_or_default()
        .replace(' ', "-")
}

fn result(item: &Item) -> Value {
    let locations = item.span.iter().map(|span| {
        json!({ "physicalLocation": {
            "artifactLocation": { "uri": utf8_percent_encode(&span.path, IN_URI).to_string(), "uriBaseId": "%SRCROOT%" },
            "region": { "startLine": span.start, "endLine": span.end },
        } })
    });
    let story = if item.span.is_some() {
        item.story()
    } else {
        format!("{}: {}", item.name, item.story())
    };
    // In a message, brackets would make a link and braces a placeholder.
    let text = story
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    json!({
        "ruleId": rule_id(item),
        "level": if item.level == Level::Bad { "error" } else { "warning" },
        "message": { "text": text },
        "locations": locations.collect::<Vec<_>>(),
    })
}
