//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::outline::{Level, Outline, OutlineItem};
use crate::receipt::{Receipt, Span};

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn log(receipt: &Receipt) -> Value {
    let outline = Outline::of(receipt);
    let items = outline.needing_attention();
    let rule_ids: BTreeSet<String> = items.iter().map(rule_id).collect();
    let rules: Vec<Value> = rule_ids.iter().map(|id| rule(id)).collect();
    let results: Vec<Value> = items.iter().map(result).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {
                "driver": {
                    "name": "witness",
                    "version": receipt.tool.get("witness").map_or("unknown", String::as_str),
                    "rules": rules,
                },
            },
            "results": results,
            "properties": { "receipt": receipt.run_id, "result": outline.whole.result },
        }],
    })
}

/// Turns a result such as `not applicable (<cause>)` into `not-applicable`.
fn rule_id(item: &OutlineItem) -> String {
    let without_cause = item.result.split(" (").next().unwrap_or_default();
    without_cause.replace(' ', "-")
}

fn rule(id: &str) -> Value {
    json!({ "id": id, "shortDescription": { "text": format!("witness: {id}") } })
}

fn result(item: &OutlineItem) -> Value {
    let message = match item.span {
        Some(_) => item.description(),
        None => format!("{}: {}", item.name, item.description()),
    };
    let locations: Vec<Value> = item.span.iter().map(location).collect();
    json!({
        "ruleId": rule_id(item),
        "level": if item.level == Level::Bad { "error" } else { "warning" },
        "message": { "text": escaped(&message) },
        "locations": locations,
    })
}

fn location(span: &Span) -> Value {
    let uri = utf8_percent_encode(&span.path, ESCAPED_IN_URI).to_string();
    json!({
        "physicalLocation": {
            "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" },
            "region": { "startLine": span.start, "endLine": span.end },
        },
    })
}

/// In a message, brackets would make a link and braces a placeholder.
fn escaped(message: &str) -> String {
    message
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}
