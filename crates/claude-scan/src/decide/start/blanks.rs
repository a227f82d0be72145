//! Finds a blank such as `<value>` that the user has not filled in. Setup guides contain such
//! blanks, and so do the commands that heads prints for copying a server.

use claude_model::{Code, KeyName, Note, Sentence, say};

use crate::decide::server::Server;
use crate::format::Node;

/// The warning for the first value of the entry that is or has a blank.
pub(crate) fn blank_left_in(server: &Server) -> Option<Note> {
    let place = server.entry.node.fields().find_map(|(key, value)| place_of_blank(key, value))?;
    let message = say!("{} still has a blank in `<…>`. Put the real value in its place.", place);
    Some(Note::new(Code::Placeholder, message))
}

fn place_of_blank(key: &str, value: &Node) -> Option<Sentence> {
    let has = |value: &Node| value.text().is_some_and(has_blank);
    let key = KeyName::header(key)?;
    if let Some(index) = value.items().iter().position(has).filter(|_| key.as_str() == "args") {
        return Some(say!("Argument {}", index + 1));
    }
    match value.fields().find(|(_, value)| has(value)).map(|(name, _)| KeyName::header(name)) {
        Some(Some(name)) => Some(say!("{} in `{}`", name, key)),
        Some(None) => Some(say!("A value in `{}`", key)),
        None => value.one_or_many().iter().any(has).then(|| say!("`{}`", key)),
    }
}

/// Whether `text` has a blank. A blank must end the value or be in quotes, which tells it apart
/// from markup, from an address such as `Jo <jo@example.com>`, and from shell redirections.
fn has_blank(text: &str) -> bool {
    text.match_indices('>').any(|(end, _)| {
        let (start, after) = text.split_at(end);
        let start = start.get(start.len().saturating_sub(LONGEST_BLANK)..).unwrap_or_default();
        start.rsplit_once('<').is_some_and(|(before, inside)| {
            let is_last = after == ">"
                && (before.is_empty()
                    || before.ends_with(['/', '='])
                    || before.ends_with("Bearer "));
            let is_quoted =
                before.ends_with(['"', '\'']) && matches!(after.get(..2), Some(">\"" | ">'"));
            (is_last || is_quoted)
                && inside.starts_with(char::is_alphabetic)
                && !inside.contains('=')
        })
    })
}

/// In bytes. The limit keeps the search linear.
const LONGEST_BLANK: usize = 200;
