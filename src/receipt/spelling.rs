//! How receipts and reports write values, ids and times.

use serde::Serialize;
use serde_json::Value;

const SHORT_ID_DIGITS: usize = 12;

/// Returns the name that an enum's value has in JSON, such as `no-tests`.
pub fn word(value: impl Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(Value::String(name)) => name,
        _ => String::new(),
    }
}

/// Returns the start of a commit's or tree's id.
pub fn short(id: impl ToString) -> String {
    id.to_string().chars().take(SHORT_ID_DIGITS).collect()
}

/// Returns the present time. Its width is fixed, so that such texts sort by time.
pub fn timestamp() -> String {
    let now = jiff::Timestamp::now();
    now.strftime("%Y-%m-%dT%H:%M:%S%.6fZ").to_string()
}
