//! SARIF 2.1.0, for code scanning.

use crate::settings::SETTINGS_FILE_NAME;
use crate::words::printable;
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
    let fails = receipt.exit_status != 0;
    let results: Vec<Value> = items.iter().map(|item| result(item, fails)).collect();
    let notifications: Vec<Value> = outline.left_out.iter().map(|text| note(text)).collect();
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
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notifications,
            }],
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

fn note(text: &str) -> Value {
    json!({ "level": "note", "message": { "text": escaped(&printable(text)) } })
}

fn result(item: &OutlineItem, run_fails: bool) -> Value {
    let message = match item.span {
        Some(_) => item.description(),
        None => format!("{}: {}", item.name, item.description()),
    };
    // GitHub refuses a whole file that holds a result with no location.
    let last_resort = Span::top_of(SETTINGS_FILE_NAME);
    let span = item
        .span
        .as_ref()
        .or(item.near.as_ref())
        .unwrap_or(&last_resort);
    json!({
        "ruleId": rule_id(item),
        "level": if run_fails && item.level == Level::Bad { "error" } else { "warning" },
        "message": { "text": escaped(&message) },
        "locations": [location(span)],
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
