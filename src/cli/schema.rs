//! The JSON Schemas, derived from the types that are printed.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::args::SchemaName;
use super::{Envelope, Listing};
use crate::receipt::{Plan, Receipt};
use crate::settings::Options;

pub fn schema(name: SchemaName) -> Value {
    match name {
        SchemaName::Commit => receipt("witness.commit.v1"),
        SchemaName::Plan => tagged::<Plan>("witness.plan.v1"),
        SchemaName::List => printed::<Listing>(),
        SchemaName::Error => printed::<Envelope>(),
        SchemaName::Settings => schemars::schema_for!(Options).to_value(),
    }
}

fn printed<T: JsonSchema>() -> Value {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>().to_value()
}

fn tagged<T: JsonSchema>(name: &str) -> Value {
    let mut schema = printed::<T>();
    (schema["title"], schema["properties"]["schema"]) = (name.into(), json!({ "const": name }));
    schema
}

/// The schema of all receipts, narrowed to one kind.
fn receipt(name: &str) -> Value {
    let mut schema = tagged::<Receipt>(name);
    if let Some(kinds) = schema["oneOf"].as_array_mut() {
        kinds.retain(|kind| kind["properties"]["schema"]["const"] == name);
    }
    schema
}
