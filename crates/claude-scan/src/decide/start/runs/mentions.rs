//! The URLs and variables that a text mentions.

use claude_model::Origin;

use crate::format::shell::leading_name;

const SCHEMES: [&str; 4] = ["https", "http", "wss", "ws"];

/// The origin of the first URL in each whitespace-separated piece of `text`. A later URL in the
/// same piece is taken to be part of the first one's query.
pub(super) fn hosts(text: &str) -> impl Iterator<Item = Origin> {
    // A password with a space in it would pass for a host.
    let may_have_login = text.contains('@');
    text.split_whitespace().filter_map(move |piece| {
        let (before, _) = piece.split_once("://")?;
        let scheme = SCHEMES.iter().find(|it| before.to_ascii_lowercase().ends_with(**it))?;
        let url = piece.get(before.len() - scheme.len()..)?;
        let url = if url.contains('@') { url } else { url.split(['"', '\'', ')']).next()? };
        let origin = Origin::new(url)?;
        let has_path = url.matches('/').count() > 2;
        // A single name may be the start of a password that the shell cut off at a `;` or an `&`.
        let is_host = origin.as_str().contains(['.', '[']) || origin.as_str().contains("localhost");
        (has_path || url.contains('@') || (is_host && (!may_have_login || text.ends_with(piece))))
            .then_some(origin)
    })
}

/// The names in `${NAME}`, `${env:NAME}` and `{env:NAME}`, which are the clients' own spellings.
pub(super) fn variables_in_braces(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('{').filter_map(|(at, _)| {
        let (before, inside) = (text.get(..at)?, text.get(at + 1..)?);
        let inside = inside.strip_prefix("env:").or(before.ends_with('$').then_some(inside))?;
        let name = leading_name(inside);
        let after = inside.get(name.len()..)?;
        (after.starts_with('}') || after.starts_with(":-")).then_some(name)
    })
}

/// The names in words of the form `$NAME`. Anywhere else a `$` may be a character of a password.
pub(super) fn variables_without_braces(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split_whitespace().filter_map(|word| word.strip_prefix('$'));
    names.filter(|name| leading_name(name) == *name && !name.contains(char::is_lowercase))
}
