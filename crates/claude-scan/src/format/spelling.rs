//! Keys as people misspell them.

/// `key` in lower case, without spaces, punctuation or invisible characters.
pub(crate) fn letters(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}

/// Whether `key` is some spelling of a key under which a client keeps its servers.
pub(crate) fn is_key_for_servers(key: &str) -> bool {
    if !(7..=20).contains(&key.len()) || !key.contains(['v', 'V']) {
        return key == "mcp";
    }
    let key = letters(key);
    key == "servers" || key == "contextservers" || strsim::osa_distance(&key, "mcpservers") <= 1
}

/// The word among `known` that `written` is a misspelling of: the same letters in another case or
/// with other punctuation, or at most one slip in every four letters.
pub(crate) fn nearest(
    written: &str,
    known: impl Iterator<Item = &'static str>,
) -> Option<&'static str> {
    let written = letters(written);
    let near = known.filter_map(|word| {
        let (plain, most) = (letters(word), word.len() / 4);
        // This spares a very long text the comparison.
        let may_be_near = plain.len().abs_diff(written.len()) <= most;
        let slips = may_be_near.then(|| strsim::osa_distance(&written, &plain))?;
        (slips <= most).then_some((slips, word))
    });
    near.min().map(|(_, word)| word)
}
