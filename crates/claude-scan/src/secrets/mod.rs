//! Where an entry seems to hold a plain-text secret. Only the place leaves this module.
//!
//! The walk knows every client's field names and minds no schema: an entry that its client refuses
//! has the token on disk all the same.

mod fix;
mod name;
mod reference;
mod text;
mod url;
mod value;

use claude_model::{FindingPlace, KeyName, Place, say};

use crate::format::Node;
use name::Meaning;
use text::Words;

pub(crate) use fix::fix;

pub(crate) fn places(entry: &Node) -> Vec<FindingPlace> {
    let mut places = Vec::new();
    walk(entry, &mut places);
    places.sort_by_key(|place| place.part);
    places.dedup();
    places
}

/// Whether a URL has a user, a query or a token, by value or by reference.
pub(crate) fn url_may_sign_in(address: &str) -> bool {
    let authority = address.split_once("://").map_or(address, |it| it.1).split('/').next();
    address.contains('?')
        || authority.is_some_and(|authority| authority.contains('@'))
        || !url::secret_parts(&reference::literal_part(address)).is_empty()
}

/// `{"hunter2": "API_KEY"}`: the value is plainly a name, and the key is not.
pub(crate) fn is_swapped(key: &str, value: &Node) -> bool {
    let is_name = |text: &str| {
        (value::is_variable_name(text) || text == "Authorization" || text.starts_with("X-"))
            && name::meaning(text) == Meaning::Secret
    };
    let key_is_odd = || {
        key.bytes().any(|byte| byte.is_ascii_lowercase())
            && !key.starts_with(['X', 'x'])
            && name::meaning(key) == Meaning::Neutral
    };
    value.text().is_some_and(is_name) && key_is_odd()
}

fn walk(entry: &Node, places: &mut Vec<FindingPlace>) {
    if !entry.is_map() && holds_secret(Meaning::Neutral, entry) {
        places.push(FindingPlace { part: Place::Command, name: None });
    }
    for (key, value) in entry.fields() {
        match (key, value) {
            ("env" | "environment", _) => pairs(value, Place::Env, KeyName::variable, places),
            ("headers" | "http_headers", _) => pairs(value, Place::Header, KeyName::header, places),
            ("oauth" | "auth", Node::Map(_)) => pairs(value, Place::Oauth, KeyName::header, places),
            ("settings", Node::Map(_)) => pairs(value, Place::Other, KeyName::header, places),
            ("args", _) => arguments(value.one_or_many(), places),
            ("command", Node::List(words)) => {
                words.iter().take(1).for_each(|program| walk(program, places));
                arguments(words.get(1..).unwrap_or_default(), places);
            }
            ("command", _) | ("transport" | "requestInit", Node::Map(_)) => walk(value, places),
            ("url" | "serverUrl" | "httpUrl" | "uri", Node::Text(address)) => {
                let parts = url::secret_parts(&reference::literal_part(address));
                places.extend(
                    parts
                        .iter()
                        .map(|it| FindingPlace { part: Place::Url, name: Some(say!("{}", it)) }),
                );
            }
            _ => other(key, value, places),
        }
    }
}

fn other(key: &str, value: &Node, places: &mut Vec<FindingPlace>) {
    let (place, holds) = match key {
        "headersHelper" | "http_headers_helper" => {
            (Place::Command, holds_secret(Meaning::Neutral, value))
        }
        "url" => (Place::Url, holds_secret(Meaning::Neutral, value)),
        // These are meant to hold the names of variables, and get the token by mistake.
        "bearer_token_env_var" | "env_vars" => (Place::Env, is_no_variable_name(value)),
        "env_http_headers" => (Place::Header, value.fields().any(|it| is_no_variable_name(it.1))),
        // Prose and lists of tools, where only an unmistakable token counts.
        "description" | "tools" | "autoApprove" | "alwaysAllow" | "enabled_tools"
        | "disabled_tools" => {
            let texts = value.one_or_many().iter().filter_map(Node::text);
            (
                Place::Other,
                texts.flat_map(str::split_whitespace).any(claude_model::has_issuer_prefix),
            )
        }
        _ => (Place::Other, pair_holds_secret(key, value)),
    };
    if holds {
        places.push(FindingPlace::named(place, KeyName::header(key)));
    }
}

fn is_no_variable_name(value: &Node) -> bool {
    let mut texts = value.one_or_many().iter().filter_map(Node::text);
    texts.any(|it| KeyName::variable(it).is_none() && Words::default().value(Meaning::Secret, it))
}

fn pairs(
    node: &Node,
    place: Place,
    reduce: fn(&str) -> Option<KeyName>,
    places: &mut Vec<FindingPlace>,
) {
    if !node.is_map() && holds_secret(Meaning::Neutral, node) {
        places.push(FindingPlace { part: place, name: None });
    }
    for (key, value) in node.fields() {
        if is_swapped(key, value) {
            places.push(FindingPlace { part: place, name: None });
        } else if pair_holds_secret(key, value) {
            places.push(FindingPlace::named(place, reduce(key)));
        }
    }
}

fn arguments(arguments: &[Node], places: &mut Vec<FindingPlace>) {
    let mut words = Words::default();
    for (index, argument) in arguments.iter().enumerate() {
        let holds = match argument.text() {
            Some(text) => words.argument(text),
            None => holds_secret(Meaning::Neutral, argument),
        };
        if holds {
            places.push(FindingPlace { part: Place::Argument, name: Some(say!("{}", index + 1)) });
        }
    }
}

fn pair_holds_secret(key: &str, value: &Node) -> bool {
    let is_restated = value.text().is_some_and(|text| name::is_restated(key, text));
    (holds_secret(name::meaning(key), value) && !is_restated)
        || (KeyName::header(key).is_none() && Words::default().argument(key))
}

fn holds_secret(meaning: Meaning, node: &Node) -> bool {
    match node {
        Node::Text(text) => Words::default().value(meaning, text),
        Node::Number(number) => meaning == Meaning::Secret && *number >= 100_000.0,
        Node::List(items) => items.iter().any(|item| holds_secret(meaning, item)),
        Node::Map(_) => node.fields().any(|(key, value)| {
            pair_holds_secret(key, value) || (key == "value" && holds_secret(meaning, value))
        }),
        Node::Null | Node::Bool(_) | Node::Unread => false,
    }
}

#[cfg(test)]
mod tests;
