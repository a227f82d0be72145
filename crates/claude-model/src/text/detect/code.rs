//! Finds secrets in a line of a script, source code or data. In such a line, what follows a name
//! such as `token` is usually an expression, a type or an example, so the rules are stricter.

use alloc::string::String;
use alloc::vec::Vec;

use super::example::is_example;
use super::name::{self, Meaning};
use super::value::{has_letter_and_digit_or_symbol, is_credential};
use super::words::Words;

/// Longer lines are assumed to be generated and are not searched, because each candidate secret
/// needs another pass over its line.
const LONGEST_LINE: usize = 2000;

/// A shorter word with a digit is usually a name or a type, such as `Int32`.
const SHORTEST_PASSWORD: usize = 7;

/// Whether `line` has a literal password or key in an assignment, after a flag or in a login.
/// Secrets that can be recognised by their format alone are searched for separately.
pub fn holds_secret_in_code(line: &str) -> bool {
    !secrets_in_code(line).is_empty()
}

/// Those passwords and keys.
pub(super) fn secrets_in_code(line: &str) -> Vec<String> {
    if line.len() > LONGEST_LINE || !has_cue(line) || line.contains(char::REPLACEMENT_CHARACTER) {
        return Vec::new();
    }
    let candidates = Words::in_code().secrets(Meaning::Neutral, line);
    let values = candidates.iter().map(|it| it.trim_end_matches([')', '`', '.', '\\']));
    let is_secret = |value: &&str| {
        line.split_once(*value).is_some_and(|(before, after)| {
            is_literal(before, value, after) && is_password(before, value) && !is_example(value)
        })
    };
    values.filter(is_secret).map(String::from).collect()
}

/// A quick first check: whether `line` has a login, or a part of a name or flag that may introduce
/// a secret. Most lines of code have neither, and this is much cheaper than splitting them into
/// words.
fn has_cue(line: &str) -> bool {
    let lower = line.to_ascii_lowercase();
    let (mut rest, mut previous) = (lower.as_bytes(), b' ');
    while let [first, after @ ..] = rest {
        let is_cue = match first {
            b'@' => previous != b' ',
            b':' => after.starts_with(b"//"),
            b'-' => {
                !previous.is_ascii_alphanumeric()
                    && matches!(after, [b'a' | b'k' | b'p' | b'u', ..])
            }
            _ => name::starts_with_stem(rest),
        };
        if is_cue {
            return true;
        }
        (rest, previous) = (after, *first);
    }
    false
}

/// Whether `value` is a literal, rather than a variable, a call, a type or a pattern.
fn is_literal(before: &str, value: &str, after: &str) -> bool {
    let is_interpolated = before.ends_with('{') && after.starts_with('}');
    if is_interpolated
        || value.starts_with(['$', '&', '*', '%', '@', '^', '~', '!', '#', '{'])
        || value.contains(['(', ')', '<', '>', '\\', '|'])
    {
        return false;
    }
    if before.ends_with(['"', '\'']) {
        return true;
    }
    let is_in_expression = after.starts_with([',', ')', '[']) || value.contains(['.', '_']);
    let follows_sign = before.ends_with(": ") || before.ends_with("= ");
    let may_be_name = follows_sign && value.ends_with(char::is_alphabetic) && !is_credential(value);
    !is_in_expression && !may_be_name
}

/// Whether `value` looks like a password or a key. A plain word counts only if it follows
/// `PASSWORD=` and does not appear earlier in the line, which rules out
/// `POSTGRES_PASSWORD=postgres`.
fn is_password(before: &str, value: &str) -> bool {
    let is_version = value
        .as_bytes()
        .array_windows()
        .any(|bytes| matches!(bytes, [b'0'..=b'9', b'.', b'0'..=b'9']));
    let is_mixed = value.len() >= SHORTEST_PASSWORD && has_letter_and_digit_or_symbol(value);
    let is_in_variable = before.trim_end_matches(['"', '\'']).ends_with("PASSWORD=")
        && !before.to_lowercase().contains(value);
    // People do choose such passwords, but no issuer makes such a token.
    let is_name = is_dotted_name(value) && !before.to_lowercase().contains("pass");
    is_credential(value) || (!is_version && !is_name && (is_mixed || is_in_variable))
}

/// `color.primary.500`: words and numbers, with dots between them.
fn is_dotted_name(value: &str) -> bool {
    let is_plain =
        |part: &str| part.chars().all(char::is_alphabetic) || part.chars().all(char::is_numeric);
    value.contains('.') && value.split(['.', '-', '_']).all(is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literal_is_a_secret() {
        for line in [
            "PGPASSWORD=mapleriver psql",
            "export API_TOKEN='Maple7river'",
            "DB_PASSWORD=${DB_PASSWORD:-Maple7river}",
            "mysql -u app -pMaple7river shop",
            "deploy --password Maple7river",
            "curl -u jo:Maple7river https://host.test",
            "curl -H \"Authorization: Bearer maple7river\"",
            "const password = \"Maple7river!\";",
            "connect(user=\"app\", password=\"Maple7river\")",
            "  \"apiKey\": \"5c1e7a92-4b1d-4e7a-9c3f-2a8d6e0b5f17\",",
            "password: Summer17",
            "password = \"maple.river.77\"",
            "token = \"maple7.river\"",
            "SHOP_KEY=r8Tq2Zc27Lm9Xv4Kd7Wz",
        ] {
            assert!(holds_secret_in_code(line), "{line}");
        }
    }

    #[test]
    fn expression_type_and_example_are_not() {
        for line in [
            "client = Client(api_key=self.key2, token=token_v2)",
            "login(token=base64Text)",
            "token = rows.get(13)",
            "token = \"color.primary.500\"",
            "const TOKEN = 'font-size.heading.200';",
            "fn sign(secret: Uint8Array, password: &Text2)",
            "echo \"Token: $result5\"",
            "print(f\"Secret: {value27}\")",
            "apiKey = \"pk-def456\"",
            "TOKEN=$(fetch-token --client 0oa1bp)",
            "SESSION_ID='5c1e7a92-4b1d-4e7a-9c3f-2a8d6e0b5f17'",
            "POSTGRES_PASSWORD=postgres",
            "password = \"TestPassword123!\"",
            "authSecret: \"shop2-api-secret\"",
            "cookie: \"npm:^0.7.2\"",
            "sig: \"r8Tq2Zc27Lm9Xv4Kd7Wz\"",
            "unzip -p \"$archive\"",
        ] {
            assert!(!holds_secret_in_code(line), "{line}");
        }
    }
}
