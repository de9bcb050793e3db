//! Gives a function wrong but plausible bodies.

use super::Braces;
use crate::syntax::{Node, NodeRole, Splice};

/// No more of a function's arguments than this are tried as its result.
const MOST_ARGUMENTS: usize = 2;

/// A type is as it is written, and is empty where it is not.
#[derive(Default)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    /// These are the types of the results. There are none if the function gives nothing.
    pub results: Vec<String>,
}

pub struct Parameter {
    pub name: String,
    pub type_name: String,
}

impl Braces {
    pub(super) fn other_bodies(self, function: Node) -> Option<Vec<Splice>> {
        if !function.is(NodeRole::Function) {
            return None;
        }
        let (body, signature) = (function.child("body")?, self.0.signature(function)?);
        if signature.results.is_empty() {
            return Some(vec![Splice::new(body.range(), "{}")]);
        }
        let mut later = String::new();
        for result in &signature.results[1..] {
            later += &format!(", {}", self.empty_values(result).first()?);
        }
        let firsts = self.plausible_results(&signature, 0).into_iter();
        let returning = |first| Splice::new(body.range(), format!("{{ return {first}{later} }}"));
        Some(firsts.map(returning).collect())
    }

    /// Returns the arguments that could be this one of the results, and that result's empty values.
    pub(super) fn plausible_results(self, signature: &Signature, place: usize) -> Vec<String> {
        let Some(result) = signature.results.get(place) else {
            return Vec::new();
        };
        let fitting = signature
            .parameters
            .iter()
            .filter(|one| one.type_name == *result && one.name != "_");
        let arguments = fitting.take(MOST_ARGUMENTS).map(|one| one.name.clone());
        arguments.chain(self.empty_values(result)).collect()
    }

    fn empty_values(self, type_name: &str) -> Vec<String> {
        let rules = self.rules();
        match rules.kind_of_type(type_name) {
            Some(kind) => kind.empty_values.clone(),
            None => rules
                .empty_value
                .iter()
                .map(|one| one.replace("{}", type_name))
                .collect(),
        }
    }
}
