//! The values that a server was given, to be compared with the names that it sends back.

use std::borrow::Cow;

use claude_model::detect::{Meaning, is_word_of_name, meaning, recognisable_secrets};
use percent_encoding::percent_decode_str;

use crate::decide::Server;
use crate::format::Node;
use crate::machine::Machine;

/// Shorter values, such as `true` or `main`, match names by accident, so they are ignored.
const SHORTEST_WORD: usize = 5;
/// The minimum length for a value with a digit. It is lower because ordinary names rarely have
/// digits.
const SHORTEST_WITH_DIGIT: usize = 4;
/// The minimum length for the value of an inherited variable whose name suggests no secret. It is
/// higher because there are many of those.
const SHORTEST_INHERITED: usize = 8;
/// A shorter name, such as `mcp`, is a word of many paths by accident.
const SHORTEST_WORD_OF_VALUE: usize = 4;
/// A shorter name occurs inside many words by accident.
const SHORTEST_PART: usize = 8;

/// The values of a server's entries and of the variables that it inherits. They hold secrets, so
/// there is no `Debug`.
#[derive(Default)]
pub(super) struct GivenValues {
    /// What no name may contain, each [`comparable`].
    values: Vec<String>,
    /// The single words of the entry's other variables. Tools are often named after them, as with
    /// `TOOLSETS=issues,users`, so only a name from a message must not contain one.
    words: Vec<String>,
    /// Every text of any origin, and its [`parts`], each [`spaced`].
    texts: Vec<String>,
}

impl GivenValues {
    pub(super) fn new(entries: &[&Server], machine: &Machine) -> Self {
        let mut given = Self::default();
        for (name, value) in &machine.variables {
            given.add_inherited(&name.to_string_lossy(), &value.to_string_lossy());
        }
        for server in entries {
            given.add_entry(server, machine);
        }
        given
    }

    /// Whether a tool's name contains a value.
    pub(super) fn are_in_tool(&self, name: &str) -> bool {
        let name = comparable(name);
        self.values.iter().any(|value| name.contains(value))
    }

    /// Whether a name from a message contains a value or one of its words, or is a part of a value.
    pub(super) fn overlap(&self, name: &str) -> bool {
        let (plain, words) = (comparable(name), spaced(name));
        let is_in = |text: &String| {
            let joined = comparable(text);
            joined == plain
                || (plain.len() >= SHORTEST_WORD_OF_VALUE && text.contains(&words))
                || (plain.len() >= SHORTEST_PART && joined.contains(&plain))
        };
        self.values.iter().chain(&self.words).any(|value| plain.contains(value))
            || self.texts.iter().any(is_in)
    }

    fn add_entry(&mut self, server: &Server, machine: &Machine) {
        let (entry, dialect) = (&server.entry.node, server.dialect);
        let inherited = || server.inherited_envs.iter().flat_map(variables_of);
        inherited().for_each(|(name, value)| self.add_inherited(name, &value));
        values_of(entry).iter().for_each(|text| self.add_text(text));
        server.variables.iter().for_each(|(_, value)| self.add_text(value));

        let written = written_values(server);
        written.iter().for_each(|(option, text)| self.add_own(option, text));
        let maps = dialect.variables.iter().chain(dialect.headers).filter_map(|key| entry.get(key));
        // Codex's `env_http_headers` has the names of variables in the place of values.
        let mut own: Vec<_> =
            maps.flat_map(variables_of).filter(|(_, it)| machine.variable(it).is_none()).collect();
        // Every word that names a variable counts, however the client spells a reference to it.
        for name in written.iter().flat_map(|(_, text)| text.split(|it| !is_in_variable_name(it))) {
            own.extend(machine.variable(name).map(|value| (name, value)));
            own.extend(inherited().filter(|(key, _)| *key == name));
            let of_plugin = server.variables.iter().filter(|(key, _)| key == name);
            own.extend(of_plugin.map(|(_, value)| (name, Cow::from(value))));
        }
        for (name, value) in own {
            self.add_own(name, &value);
            self.words.extend(words(name, &value));
        }
    }

    /// `PWD` and `SSH_AUTH_SOCK` have names like secrets, so a path never counts as one.
    fn add_inherited(&mut self, name: &str, value: &str) {
        if means_secret(name) && !is_location(value) {
            return self.add_own(name, value);
        }
        self.add_text(value);
        let whole = Some(comparable(value));
        self.values.extend(whole.filter(|it| it.len() >= SHORTEST_INHERITED && has_digit(it)));
    }

    fn add_own(&mut self, name: &str, value: &str) {
        self.add_text(value);
        for part in parts(value).into_iter().flat_map(spellings) {
            self.values.extend(long_enough(&part));
        }
        if means_secret(name) {
            self.values.extend(words(name, value));
        }
    }

    /// Notes a text of any origin. A password inside it counts as a secret of its own.
    fn add_text(&mut self, text: &str) {
        let pieces = parts(text).into_iter().chain(text.split_whitespace());
        self.texts.extend(pieces.flat_map(spellings).map(|piece| spaced(&piece)));
        for word in text.split([' ', '&', ';', '?']) {
            let assigned = word.split_once('=').filter(|(name, _)| means_secret(name));
            for (name, secret) in assigned.into_iter().chain(password(word).map(|it| ("", it))) {
                self.values.extend(spellings(secret).iter().filter_map(|it| long_enough(it)));
                self.values.extend(words(name, secret));
            }
        }
    }
}

/// Whether the name of a variable, a header or an option suggests that its value is a secret.
pub(super) fn means_secret(name: &str) -> bool {
    matches!(meaning(name), Meaning::Secret | Meaning::Likely)
}

/// Every text and number in `node`, at any depth.
pub(super) fn values_of(node: &Node) -> Vec<Cow<'_, str>> {
    let inner = node.items().iter().chain(node.fields().map(|(_, value)| value));
    node.printed().into_iter().chain(inner.flat_map(values_of)).collect()
}

fn variables_of(map: &Node) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
    map.fields().filter_map(|(name, value)| Some((name, value.printed()?)))
}

/// The values of the entry's variables and headers, the variables that it names, its arguments
/// and its address. Each comes with the option before it, or with an empty text.
fn written_values(server: &Server) -> Vec<(&str, Cow<'_, str>)> {
    let (entry, dialect) = (&server.entry.node, server.dialect);
    let keys = [dialect.variables, dialect.headers, dialect.variable_names, dialect.addresses];
    let fields = keys.into_iter().flatten().filter_map(|key| entry.get(key));
    let mut texts: Vec<_> = fields.flat_map(values_of).map(|text| ("", text)).collect();
    // A plain word such as `playwright` is a package or a subcommand, and tools are often named
    // after it. After an option such as `--password` or `-p` it is a value.
    let mut previous = None;
    for argument in entry.items_of("args") {
        let option = argument.text().filter(|text| text.starts_with('-') && *text != "-y");
        let Some(text) = argument.printed() else { continue };
        let is_plain = text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        if !is_plain || (previous.is_some() && option.is_none()) {
            texts.push((previous.filter(|it: &&str| !it.contains('=')).unwrap_or_default(), text));
        }
        previous = option;
    }
    texts
}

/// A value, and the parts of it that a server may take out: the token of `Bearer TOKEN`, the value
/// of `key=value`, the password of `user:password@host`, and any piece with a digit.
fn parts(value: &str) -> Vec<&str> {
    let mut parts = vec![value];
    parts.extend(value.rsplit_once(' ').map(|(_, last)| last));
    for word in value.split([' ', '&', ';']) {
        parts.extend(word.split_once('=').map(|(_, assigned)| assigned));
        parts.extend(password(word));
    }
    let pieces = value.split(|it: char| it.is_whitespace() || "/:=@?&,;\"'{}".contains(it));
    let pieces = pieces.chain(value.split(|it: char| !it.is_alphanumeric()));
    parts.extend(pieces.filter(|piece| has_digit(piece)));
    parts
}

fn password(word: &str) -> Option<&str> {
    let password = word.rsplit_once('@')?.0.rsplit_once(':')?.1;
    Some(password).filter(|it| !it.starts_with("//"))
}

/// The runs of letters and digits in the value of `name`, each [`comparable`].
///
/// Left out are the words that only say which service the value is for, and that its variables and
/// tools are named after: those of `name` itself, of a `${REFERENCE}`, of a path or a URL, and an
/// issuer's prefix such as `github_pat_`.
fn words(name: &str, value: &str) -> Vec<String> {
    let mut texts = value.split("${");
    let first = texts.next();
    let texts = first.into_iter().chain(texts.map(|it| it.trim_start_matches(is_in_variable_name)));
    let is_issued = |piece: &str| {
        recognisable_secrets(piece).into_iter().any(|found| found.len() == piece.len())
    };
    let pieces = texts.flat_map(|text| text.split([' ', '"']));
    let mut words = Vec::new();
    for piece in pieces.filter(|it| !is_location(it) && !is_issued(it)).flat_map(spellings) {
        let runs = piece.split(|it: char| !it.is_alphanumeric());
        words.extend(runs.filter(|run| !is_word_of_name(name, run)).filter_map(long_enough));
    }
    words
}

fn is_location(text: &str) -> bool {
    ["/", "~/", "./", "../"].iter().any(|start| text.starts_with(start))
        || text.contains("://")
        || text.get(1..3) == Some(":\\")
}

/// A text as it is written, and as a server reads it out of a URL.
fn spellings(text: &str) -> Vec<Cow<'_, str>> {
    let mut spellings = vec![text.into(), percent_decode_str(text).decode_utf8_lossy()];
    spellings.dedup();
    spellings
}

/// `value` as [`comparable`], unless it is too short to look for.
fn long_enough(value: &str) -> Option<String> {
    let shortest = if has_digit(value) { SHORTEST_WITH_DIGIT } else { SHORTEST_WORD };
    Some(comparable(value)).filter(|value| value.len() >= shortest)
}

/// The letters and digits of `text`, in lower case. Other characters are ignored because servers
/// and clients replace them to make a valid name.
fn comparable(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}

/// The runs of letters and digits in `text`, in lower case, with one space around each.
fn spaced(text: &str) -> String {
    let runs = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|run| !run.is_empty());
    format!(" {} ", Vec::from_iter(runs).join(" ").to_ascii_lowercase())
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// The dot is for a plugin's `user_config.key`.
fn is_in_variable_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.')
}
