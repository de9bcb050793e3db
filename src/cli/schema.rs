//! The JSON Schemas, derived from the types that are printed.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::args::SchemaName;
use super::output::{Envelope, Listing};
use crate::receipt::{Diagnosis, Lint, Plan, Receipt, Verification};
use crate::settings::Options;

pub fn schema(name: SchemaName) -> Value {
    match name {
        SchemaName::Commit => receipt("witness.commit.v1"),
        SchemaName::Audit => receipt("witness.audit.v1"),
        SchemaName::Req => receipt("witness.req.v1"),
        SchemaName::Proof => receipt("witness.proof.v1"),
        SchemaName::Plan => tagged::<Plan>("witness.plan.v1"),
        SchemaName::Verify => tagged::<Verification>("witness.verify.v1"),
        SchemaName::Lint => tagged::<Lint>("witness.lint.v1"),
        SchemaName::Doctor => tagged::<Diagnosis>("witness.doctor.v1"),
        SchemaName::Proofs => schemars::schema_for!(crate::mode::proof::ProofsDocument).to_value(),
        SchemaName::List => printed::<Listing>(),
        SchemaName::Error => printed::<Envelope>(),
        SchemaName::Settings => schemars::schema_for!(Options).to_value(),
    }
}

/// Returns the schema of a type that witness writes, in which even a field that may be null is
/// always there.
fn printed<T: JsonSchema>() -> Value {
    SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

/// Returns the schema of a type whose `schema` field holds this name.
fn tagged<T: JsonSchema>(name: &str) -> Value {
    let mut schema = printed::<T>();
    schema["title"] = name.into();
    schema["properties"]["schema"] = json!({ "const": name });
    schema
}

/// Returns the schema of all receipts, narrowed to one kind.
fn receipt(name: &str) -> Value {
    let mut schema = tagged::<Receipt>(name);
    if let Some(kinds) = schema["oneOf"].as_array_mut() {
        kinds.retain(|kind| kind["properties"]["schema"]["const"] == name);
    }
    schema
}
