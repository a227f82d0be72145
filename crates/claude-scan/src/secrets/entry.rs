//! Secrets in a server's entry, judged one value at a time.

use claude_model::detect::{self, Meaning, Words, has_login_after_program, recognisable_secrets};
use claude_model::{FindingPlace, KeyName, Place, say};

use crate::format::Node;
use crate::format::outline::{self, Step};

/// The limit on secrets that are followed up in one text, since each needs another pass over that
/// text.
const MOST_CONTINUED: usize = 64;

/// Short values match other text by accident.
const SHORTEST_REPEATED: usize = 6;

/// The secrets of a parsed entry, for its row in a listing.
#[derive(Default)]
pub(crate) struct Flagged {
    pub(crate) places: Vec<FindingPlace>,
    /// In lower case: each value that holds a secret, and the secrets inside it.
    values: Vec<String>,
    /// In lower case: the words that directly follow a secret after a shell character such as `;`.
    /// They may be the rest of that secret.
    continuations: Vec<String>,
}

impl Flagged {
    pub(crate) fn in_entry(entry: &Node) -> Self {
        let (mut flagged, mut arguments) = (Self::default(), Words::default());
        outline::values(entry, &mut Vec::new(), &mut |path, text| {
            let places = places_of_value(path, text, &mut arguments);
            if !places.is_empty() {
                let inside = Words::default().secrets(Meaning::Neutral, text);
                flagged.values.extend(inside.iter().map(|secret| secret.to_ascii_lowercase()));
                for secret in inside.iter().take(MOST_CONTINUED) {
                    flagged.continuations.extend(continuation(text, secret));
                }
                flagged.values.push(text.trim().to_ascii_lowercase());
            }
            flagged.places.extend(places);
        });
        flagged.places.sort_by_key(|place| place.part);
        flagged.places.dedup();
        flagged
    }

    /// Whether `shown`, a program, package or host of the entry, repeats one of the entry's
    /// secrets. A secret that is a plain word counts only if it equals all of `shown`, so that the
    /// password `postgres` does not hide `mcp/postgres`.
    pub(crate) fn is_repeated_in(&self, shown: &str) -> bool {
        self.values.iter().any(|value| {
            let shown = shown.to_ascii_lowercase();
            shown == *value
                || (detect::has_letter_and_digit_or_symbol(value) && shown.contains(value))
        })
    }

    /// `shown` with each secret that it repeats withheld. A secret that is a plain word is left,
    /// because it may be there by chance.
    pub(crate) fn withhold(&self, shown: &str) -> String {
        let mut shown = shown.to_owned();
        let is_one_word = |value: &&String| {
            value.len() >= SHORTEST_REPEATED && !value.contains(char::is_whitespace)
        };
        for value in self.values.iter().filter(is_one_word).take(MOST_CONTINUED) {
            let lower = shown.to_ascii_lowercase();
            let starts = lower.rmatch_indices(&**value).map(|(start, _)| start);
            for start in starts.filter(|_| detect::has_letter_and_digit_or_symbol(value)) {
                shown.replace_range(start..start + value.len(), detect::WITHHELD);
            }
        }
        shown
    }

    /// Like [`Self::is_repeated_in`], for the name of a program or variable that was parsed from a
    /// command line. The name may be a piece of a secret: a shell reads the unquoted password
    /// `maple;river` as ending in the program `river`.
    pub(crate) fn may_have_in_secret(&self, name: &str) -> bool {
        self.is_repeated_in(name)
            || self.continuations.iter().any(|it| it.eq_ignore_ascii_case(name))
    }
}

/// The words from the start of `secret` in `text` to the next space, without the first.
fn continuation(text: &str, secret: &str) -> Vec<String> {
    let from_secret = text.find(secret).and_then(|start| text.get(start..)).unwrap_or_default();
    let run = from_secret.split(char::is_whitespace).next().unwrap_or_default();
    run.split(|it| ";&|$(){}`<>\"'".contains(it)).skip(1).map(str::to_lowercase).collect()
}

/// Whether a key and its value were swapped by mistake, as in `{"hunter2": "API_KEY"}`. The key is
/// then the secret.
pub(crate) fn is_swapped(key: &str, value: &Node) -> bool {
    value.text().is_some_and(|text| is_name_of(text, key))
}

fn is_name_of(value: &str, key: &str) -> bool {
    (detect::is_variable_name(value) || detect::is_header(value))
        && detect::meaning(value) == Meaning::Secret
        && key.bytes().any(|byte| byte.is_ascii_lowercase())
        && !key.starts_with(['X', 'x'])
        && detect::meaning(key) == Meaning::Neutral
}

/// The places of the secrets in the value at `path` in an entry. `arguments` carries state from the
/// earlier values, such as a preceding `--token`.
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
            let mut parts = detect::secret_parts_of_url(text);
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
    // `GitHub_Token` and `S3BUCKET` are withheld from output to be safe, but are more likely names
    // than secrets, so they are not reported.
    let most_digits = usize::from(!text.contains(char::is_lowercase));
    let is_name = text.matches(|it: char| !it.is_alphabetic() && it != '_').count() <= most_digits;
    KeyName::referenced(text).is_none()
        && (!is_name || detect::is_credential(text))
        && Words::default().value(Meaning::Secret, text)
}

/// Whether the value, or the key above it, holds a secret.
fn holds_secret(path: &[Step<'_>], text: &str) -> bool {
    let Some(key) = path.iter().rev().filter_map(Step::key).find(|key| *key != "value") else {
        return Words::default().value(Meaning::Neutral, text);
    };
    (Words::default().value(detect::meaning(key), text) && !detect::is_restated(key, text))
        || (KeyName::header(key).is_none() && Words::default().argument(key))
}
