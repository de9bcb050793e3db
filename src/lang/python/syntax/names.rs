//! What Python does with a name: binding, importing and renaming.

use super::scope::{Bindings, Usage, is_evaluated, parameter_of, scopes, usage};
use crate::syntax::Mention;
use crate::syntax::{Import, Splice};
use crate::syntax::{Node, NodeRole};

/// Modules that hand out one and the same thing under a name.
const TYPING_HOMES: &[&str] = &["typing", "typing_extensions", "collections.abc"];

pub fn mention(token: Node) -> Option<Mention> {
    if token.kind() != "identifier" {
        return None;
    }
    let in_import = token
        .ancestors()
        .take(3)
        .any(|node| node.is(NodeRole::Import));
    Some(match usage(token) {
        Usage::Binds if in_import => Mention::Imports,
        Usage::Binds
            if scopes(token)
                .next()
                .is_none_or(|scope| scope.is(NodeRole::Container)) =>
        {
            Mention::Declares
        }
        Usage::Binds => Mention::Local,
        Usage::SetsMember => Mention::Sets,
        Usage::Reads if is_evaluated(token) => Mention::Reads,
        Usage::Reads | Usage::NamesMember => Mention::Refers,
    })
}

pub fn imports(statement: Node) -> Vec<Import> {
    let module = statement.child_text("module_name");
    let module = if TYPING_HOMES.contains(&&*module) {
        "typing"
    } else {
        &module
    };
    let dots = module.starts_with('.').then(|| ".".to_owned());
    let from: Vec<String> = dots
        .into_iter()
        .chain(
            module
                .split('.')
                .filter(|part| !part.is_empty())
                .map(str::to_owned),
        )
        .collect();
    let bound = statement
        .named_children()
        .filter(|part| part.field() == "name" || part.kind() == "wildcard_import");
    bound
        .map(|part| {
            let mut path: Vec<String> = part
                .child("name")
                .unwrap_or(part)
                .text()
                .split('.')
                .map(str::to_owned)
                .collect();
            // `import a.b` binds `a`.
            let name = part
                .child("alias")
                .map(|alias| alias.text().into_owned())
                .unwrap_or_else(|| {
                    path.truncate(1);
                    path.concat()
                });
            Import {
                name,
                origin: [from.clone(), path].concat(),
            }
        })
        .collect()
}

pub fn rename(function: Node, names: &[(String, String)]) -> Option<Vec<Splice>> {
    let bindings = Bindings::of(function.tree);
    let mut edits = Vec::new();
    for token in function
        .descendants()
        .filter(|token| token.kind() == "identifier")
    {
        if matches!(token.bytes(), b"locals" | b"eval" | b"exec") {
            return None;
        }
        let Some((_, new)) = names
            .iter()
            .find(|(old, _)| old.as_bytes() == token.bytes())
        else {
            continue;
        };
        if matches!(usage(token), Usage::Binds | Usage::Reads) {
            // Callers may pass a parameter by name, an import names its origin, and `f"{x=}"` prints its own text.
            let is_known_outside = parameter_of(token)
                .is_some_and(|owner| owner.kind() != "lambda" && !is_positional(token))
                || token.parent_kind() == "dotted_name"
                || token
                    .parent()
                    .is_some_and(|field| field.kind() == "interpolation" && field.has_child("="));
            let is_local = bindings
                .home(token)
                .is_some_and(|scope| function.holds(scope) && !scope.is(NodeRole::Container));
            if is_known_outside || !is_local {
                return None;
            }
            edits.push(Splice::new(token.range(), new.as_str()));
        }
    }
    Some(edits)
}

fn is_positional(parameter: Node) -> bool {
    let whole = parameter
        .upwards()
        .find(|node| node.parent_kind() == "parameters");
    parameter.parent_kind().ends_with("_splat_pattern")
        || whole.is_some_and(|whole| {
            whole
                .later()
                .any(|next| next.kind() == "positional_separator")
        })
}
