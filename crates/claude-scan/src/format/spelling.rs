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
