//! Secrets in a server's entry, judged one value at a time.

use claude_model::{FindingPlace, KeyName, Place, recognisable_secrets, say};

use super::name::{self, Meaning};
use super::text::{Words, has_login_after_program};
use super::{reference, url, value};
use crate::format::Node;
use crate::format::outline::{self, Step};

/// The places of a parsed entry, for its row in a listing.
pub(crate) fn places(entry: &Node) -> Vec<FindingPlace> {
    let (mut places, mut arguments) = (Vec::new(), Words::default());
    outline::values(entry, &mut Vec::new(), &mut |path, text| {
        places.extend(places_of_value(path, text, &mut arguments));
    });
    places.sort_by_key(|place| place.part);
    places.dedup();
    places
}

/// `{"hunter2": "API_KEY"}`: the value is plainly a name, and the key is not.
pub(crate) fn is_swapped(key: &str, value: &Node) -> bool {
    value.text().is_some_and(|text| is_name_of(text, key))
}

fn is_name_of(value: &str, key: &str) -> bool {
    (value::is_variable_name(value) || name::is_header(value))
        && name::meaning(value) == Meaning::Secret
        && key.bytes().any(|byte| byte.is_ascii_lowercase())
        && !key.starts_with(['X', 'x'])
        && name::meaning(key) == Meaning::Neutral
}

/// The secrets in the value at `path` in an entry. `arguments` has read the values before it.
pub(super) fn places_of_value(
    path: &[Step<'_>],
    text: &str,
    arguments: &mut Words,
) -> Vec<FindingPlace> {
    let unnamed = |part| FindingPlace { part, name: None };
    let Some((Step::Key(field), below)) = path.split_first() else {
        return Vec::from_iter(holds_secret(path, text).then(|| unnamed(Place::Command)));
    };
    let named =
        |part, holds: bool| holds.then(|| FindingPlace::named(part, KeyName::header(field)));
    let found = match (&**field, below) {
        ("command" | "transport" | "requestInit", [Step::Key(_), ..]) => {
            return places_of_value(below, text, arguments);
        }
        ("env" | "environment" | "envs", _) => pair(Place::Env, below, text),
        ("headers" | "http_headers", _) => pair(Place::Header, below, text),
        ("oauth" | "auth", [Step::Key(_), ..]) => pair(Place::Oauth, below, text),
        ("settings", [Step::Key(_), ..]) => pair(Place::Other, below, text),
        ("command", [] | [Step::Index(0), ..]) => {
            *arguments = Words::default();
            let holds = holds_secret(below, text) || has_login_after_program(text);
            holds.then(|| unnamed(Place::Command))
        }
        ("command", [Step::Index(number), rest @ ..]) => argument(*number, rest, text, arguments),
        ("args", [Step::Index(index), rest @ ..]) => argument(index + 1, rest, text, arguments),
        ("args", _) => argument(1, below, text, arguments),
        ("url" | "serverUrl" | "httpUrl" | "uri", []) => {
            let mut parts = url::secret_parts(&reference::literal_part(text));
            if parts.is_empty() && !recognisable_secrets(text).is_empty() {
                return vec![unnamed(Place::Url)];
            }
            let place = |part| FindingPlace { part: Place::Url, name: Some(say!("{}", part)) };
            return parts.drain(..).map(place).collect();
        }
        ("url", _) => named(Place::Url, holds_secret(below, text)),
        ("headersHelper" | "http_headers_helper", _) => {
            named(Place::Command, holds_secret(below, text))
        }
        // These are meant to hold the names of variables, and get the secret by mistake.
        ("bearer_token_env_var" | "env_vars", _) => named(Place::Env, is_no_variable_name(text)),
        ("env_http_headers", _) => named(Place::Header, is_no_variable_name(text)),
        (
            "description" | "tools" | "autoApprove" | "alwaysAllow" | "enabled_tools"
            | "disabled_tools" | "gallery" | "icon" | "_comment",
            _,
        ) => named(Place::Other, Words::in_prose().value(Meaning::Neutral, text)),
        _ => named(Place::Other, holds_secret(path, text)),
    };
    Vec::from_iter(found)
}

/// A value in a map of variables, headers or the like. `path` starts below that map.
pub(super) fn pair(part: Place, path: &[Step<'_>], text: &str) -> Option<FindingPlace> {
    let key = path.first().and_then(Step::key);
    if key.is_some_and(|key| is_name_of(text, key)) {
        return Some(FindingPlace { part, name: None });
    }
    let reduce = if part == Place::Env { KeyName::variable } else { KeyName::header };
    holds_secret(path, text).then(|| FindingPlace::named(part, key.and_then(reduce)))
}

fn argument(
    number: usize,
    below: &[Step<'_>],
    text: &str,
    words: &mut Words,
) -> Option<FindingPlace> {
    if number == 1 {
        *words = Words::default();
    }
    let holds = if below.is_empty() { words.argument(text) } else { holds_secret(below, text) };
    holds.then(|| FindingPlace { part: Place::Argument, name: Some(say!("{}", number)) })
}

pub(super) fn is_no_variable_name(text: &str) -> bool {
    // `GitHub_Token` and `S3BUCKET` are withheld to be safe, and are still likelier to be names.
    let most_digits = usize::from(!text.contains(char::is_lowercase));
    let is_name = text.matches(|it: char| !it.is_alphabetic() && it != '_').count() <= most_digits;
    KeyName::referenced(text).is_none()
        && (!is_name || value::is_credential(text))
        && Words::default().value(Meaning::Secret, text)
}

/// Whether the value, or the key above it, holds a secret.
fn holds_secret(path: &[Step<'_>], text: &str) -> bool {
    let Some(key) = path.iter().rev().filter_map(Step::key).find(|key| *key != "value") else {
        return Words::default().value(Meaning::Neutral, text);
    };
    (Words::default().value(name::meaning(key), text) && !name::is_restated(key, text))
        || (KeyName::header(key).is_none() && Words::default().argument(key))
}
