//! The few words that are kept from a server's message.

use claude_model::KeyName;

use super::messages::Message;

/// The words that a rule keeps from the line that it matches. Each must fit its [`KeyName`] grammar.
#[derive(Clone, Copy)]
pub(super) enum Keep {
    Nothing,
    /// Nothing. Unless the line has a runtime with a version, the rule does not apply.
    NothingIfVersion,
    /// Variables, from this line or its neighbours. Without one, the rule does not apply.
    Variables,
    /// The first option. Without one, the rule does not apply.
    Option,
    /// The first option or variable, if there is one.
    AnyName,
    /// The module or program that follows the phrase.
    NextWord,
    /// The class of the exception, if it has one.
    Exception,
}

/// How many lines above a validator's message are searched for the name of its field.
const LINES_ABOVE: usize = 3;

/// The names for a phrase that ends at `end` in the line at `place`. `None` if the rule does not
/// apply.
pub(super) fn kept_names(
    keep: Keep,
    lines: &[Message],
    place: usize,
    end: usize,
) -> Option<Vec<KeyName>> {
    let message = lines.get(place)?;
    let line = message.text.as_str();
    let option = || words(line).find_map(KeyName::option);
    Some(match keep {
        Keep::Nothing => Vec::new(),
        Keep::NothingIfVersion => has_runtime_version(&message.lower).then(Vec::new)?,
        Keep::Variables => {
            let mut names = key_of_environ(message).map_or_else(|| variables(line), |it| vec![it]);
            if names.is_empty() && option().is_none() {
                names = neighbouring_variables(lines, place);
            }
            Some(names).filter(|names| !names.is_empty())?
        }
        Keep::Option => vec![option()?],
        Keep::AnyName => Vec::from_iter(option().or_else(|| variables(line).into_iter().next())),
        Keep::NextWord => Vec::from_iter(words(line.get(end..)?).next().and_then(KeyName::module)),
        Keep::Exception => {
            // In a chain of exceptions, the last one ended the server.
            let mut starts = lines.iter().rev().filter_map(|line| words(&line.text).next());
            Vec::from_iter(starts.find_map(|word| KeyName::exception(word.rsplit('.').next()?)))
        }
    })
}

/// Whether the line has words such as `node.js >= 20` or `python version 3.11`.
fn has_runtime_version(line: &str) -> bool {
    let words = line.split(|it: char| !it.is_alphanumeric());
    let fillers = ["", "js", "version", "must", "be", "at", "least"];
    let words: Vec<_> = words.filter(|word| !fillers.contains(word)).collect();
    words.windows(2).any(|pair| {
        matches!(pair, ["node" | "nodejs" | "python" | "java", version]
            if version.trim_start_matches('v').starts_with(char::is_numeric))
    })
}

/// The key of a `KeyError` from Python's `environ`. That is a variable even without an underscore.
fn key_of_environ(message: &Message) -> Option<KeyName> {
    let key = message.text.split_once("KeyError: ").filter(|_| message.follows_environ)?.1;
    words(key).next().filter(|key| !key.contains(char::is_lowercase)).and_then(KeyName::referenced)
}

/// The field above a validator's indented message, or else the list below a heading. Any other
/// neighbour may be a dump of settings with their values.
fn neighbouring_variables(lines: &[Message], place: usize) -> Vec<KeyName> {
    let texts = lines.iter().map(|line| line.text.as_str());
    let is_indented = lines.get(place).is_some_and(|line| line.text.starts_with([' ', '\t']));
    let mut above = texts.clone().take(place).rev().take(LINES_ABOVE).filter(|_| is_indented);
    let below = texts.skip(place + 1).map_while(|line| bare_name(line).or_else(|| list_item(line)));
    above.find_map(bare_name).map_or_else(|| below.collect(), |name| vec![name])
}

fn bare_name(line: &str) -> Option<KeyName> {
    words(line)
        .next()
        .filter(|_| words(line).count() == 1 && !line.contains('='))
        .and_then(variable)
}

/// The variable with which an item such as `- DB_HOST: the host` starts.
fn list_item(line: &str) -> Option<KeyName> {
    let (mark, item) = line.trim_start().split_once(' ')?;
    let is_mark = !mark.contains(char::is_alphabetic) && mark.chars().count() <= 2;
    words(item).next().filter(|_| is_mark).and_then(variable)
}

/// The variables in `line`, up to the first "or": one of several alternatives is enough. A stack
/// frame has none, and a logger's `[TAG]` before the text is none.
fn variables(line: &str) -> Vec<KeyName> {
    let (mut names, mut has_text) = (Vec::new(), false);
    if line.trim().starts_with("at ") {
        return names;
    }
    let pieces = line.split_whitespace().filter(|piece| {
        let is_bracketed = piece.starts_with('[');
        has_text |= !is_bracketed && piece.contains(char::is_lowercase);
        !is_bracketed || has_text
    });
    for word in pieces.flat_map(words) {
        if word.eq_ignore_ascii_case("or") && !names.is_empty() {
            break;
        }
        names.extend(variable(word.trim_start_matches("process.env.")));
    }
    names
}

/// `word` as a variable, unless it is an error's code, a placeholder, or a runtime's own word.
fn variable(word: &str) -> Option<KeyName> {
    const STARTS: [&str; 5] = ["ERR_", "MISSING_", "INVALID_", "FAILED_", "YOUR_"];
    const ENDINGS: [&str; 8] = [
        "_ERROR",
        "_FOUND",
        "_FAILED",
        "_MISSING",
        "_DENIED",
        "_EXCEEDED",
        "_EXHAUSTED",
        "_EXISTS",
    ];
    let is_code = STARTS.iter().any(|start| word.starts_with(start))
        || ENDINGS.iter().any(|end| word.ends_with(end))
        || ["RUST_BACKTRACE", "NODE_MODULE_VERSION"].contains(&word);
    KeyName::in_capitals(word).filter(|_| !is_code)
}

/// The words of a line, without the quotes and marks around them. What follows `=` is a value, and
/// is left out. A word is never taken out of a longer one, which may be a password or a path.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let pieces = line.split(|it: char| it.is_whitespace() || it == ',');
    let names = pieces.map(|piece| piece.split('=').next().unwrap_or_default());
    let words = names.map(|name| name.trim_matches(|it| "'\"`‘’()[]{}<>$.:;\\".contains(it)));
    words.filter(|word| !word.is_empty())
}
