//! Taking the secrets that the detector finds out of a text that is to be shown.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::name::Meaning;
use super::value::{GAP, is_credential};
use super::words::{SEPARATORS, Words};
use super::{recognise, token};

/// What is shown in place of a secret.
pub const WITHHELD: &str = "[withheld]";

/// A text with more secrets is withheld whole, since each secret costs a search of the text.
const MOST_SECRETS: usize = 32;

/// Whether `word` must not be shown where a program, a host, a package or a key's name belongs.
pub fn may_be_secret(word: &str) -> bool {
    token::looks_like_token(word) || is_credential(word) || !recognise::find_all(word).is_empty()
}

/// `text` with each secret replaced by [`WITHHELD`]. The text is searched with the rules for a
/// hook's command. Those are the strictest rules that `heads secrets` applies to any text that is
/// shown.
pub fn withhold(text: &str) -> Cow<'_, str> {
    let text = replace(text.into(), recognise::find_all(text));
    let secrets = secrets_in(&text);
    replace_everywhere(text, &secrets)
}

/// Like [`withhold`], and also withholds a long random word that was pasted as the name.
pub fn withhold_in_name(name: &str) -> Cow<'_, str> {
    let name = withhold(name);
    // A path is left whole, since the names of folders are often generated.
    let words = name.split(|it: char| !it.is_alphanumeric() && !"/\\".contains(it));
    let secrets: Vec<_> = words.filter(|it| token::is_surely_random(it)).map(Into::into).collect();
    replace_everywhere(name, &secrets)
}

/// Like [`withhold`], but searches each component of the path separately, so that the other
/// components stay readable.
pub(in crate::text) fn withhold_in_path(path: &str) -> Cow<'_, str> {
    let path = replace(path.into(), recognise::find_all(path));
    if !path.contains(['=', ':', '@', ' ']) {
        return path;
    }
    let mut secrets: Vec<_> = path.split(['/', '\\']).flat_map(secrets_in).collect();
    // A link may point to a URL, whose `//` is folded to `/` when the path is resolved.
    if let Some((_, address)) = path.split_once(":/") {
        let url = ["https://", address].concat();
        let recognised = recognise::find_all(&url).into_iter().filter_map(|range| url.get(range));
        secrets.extend(recognised.map(String::from).chain(secrets_in(&url)));
    }
    let path = replace_everywhere(path, &secrets);
    // What is left may still be a secret as a whole, such as a password with a slash in it.
    let secrets = secrets_in(&path);
    replace_everywhere(path, &secrets)
}

fn secrets_in(text: &str) -> Vec<String> {
    Words::in_script().secrets(Meaning::Neutral, text)
}

/// Withholds each of `secrets` wherever it occurs in `text`. The detector removes references and
/// quotes before it searches, so a secret may not occur literally in `text`. In that case the whole
/// text is withheld.
fn replace_everywhere<'t>(text: Cow<'t, str>, secrets: &[String]) -> Cow<'t, str> {
    if secrets.len() > MOST_SECRETS {
        return WITHHELD.into();
    }
    let mut ranges = Vec::new();
    for secret in secrets {
        let before = ranges.len();
        for piece in secret.split(GAP).filter(|piece| piece.contains(char::is_alphanumeric)) {
            let piece = piece.trim_end_matches(['.', ')', '`']);
            let places = text.match_indices(piece).take(MOST_SECRETS + 1);
            ranges.extend(places.filter_map(|(at, _)| whole_value(&text, at..at + piece.len())));
            if text.matches(piece).nth(MOST_SECRETS).is_some() {
                return WITHHELD.into();
            }
        }
        if ranges.len() == before {
            return WITHHELD.into();
        }
    }
    ranges.sort_by_key(|range| range.start);
    replace(text, ranges)
}

/// Extends `range` to the end of the value. The detector ends a word at a space or a separator, but
/// a password may continue to its closing quote or, without quotes, to the next space. Returns
/// `None` if the range is only a part of a longer plain word.
fn whole_value(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let (before, after) = (text.get(..range.start)?, text.get(range.end..)?);
    let is_in_word =
        before.ends_with(char::is_alphabetic) || after.starts_with(char::is_alphabetic);
    if is_in_word && text.get(range.clone())?.chars().all(char::is_alphabetic) {
        return None;
    }
    let quote = before.chars().next_back().filter(|it| matches!(it, '"' | '\''));
    let more = match quote.and_then(|quote| after.find(quote)) {
        Some(length) => length,
        None if after.starts_with(SEPARATORS) => {
            let rest = after.split(char::is_whitespace).next()?;
            rest.trim_end_matches(|it| SEPARATORS.contains(&it) || ".)`".contains(it)).len()
        }
        None => 0,
    };
    Some(range.start..range.end + more)
}

/// `ranges` are sorted by their start, and may overlap.
fn replace(text: Cow<'_, str>, ranges: Vec<Range<usize>>) -> Cow<'_, str> {
    if ranges.is_empty() {
        return text;
    }
    let (mut kept, mut start) = (String::new(), 0);
    for range in ranges {
        if let Some(before) = text.get(start..range.start) {
            kept.push_str(before);
            kept.push_str(WITHHELD);
        }
        start = start.max(range.end);
    }
    kept.push_str(text.get(start..).unwrap_or_default());
    kept.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_value_is_withheld_and_the_rest_is_kept() {
        for (text, kept) in [
            ("Runs PGPASSWORD=tiger psql", "Runs PGPASSWORD=[withheld] psql"),
            ("Run ./deploy --password Maple78.", "Run ./deploy --password [withheld]."),
            (
                "The password is Maple7river, so use Maple7river",
                "The password is [withheld], so use [withheld]",
            ),
            ("Set `DB_PASSWORD='maple river'` first", "Set `DB_PASSWORD='[withheld]'` first"),
            ("PASSWORD=maple;ri,ver, then go", "PASSWORD=[withheld], then go"),
            ("PASSWORD=admin for administrators", "PASSWORD=[withheld] for administrators"),
            ("Bash(mysql -pMaple7river:*)", "Bash(mysql -p[withheld]:*)"),
            ("ssh jo:Maple7@host", "ssh jo:[withheld]@host"),
            ("a://jo:tiger@host/?a=1&token=lion7", "a://jo:[withheld]@host/?a=1&token=[withheld]"),
            (r#"Send {"apiKey": "maple7"}"#, r#"Send {"apiKey": "[withheld]"}"#),
            ("TOKEN=${TOKEN:-maple7} run", "TOKEN=${TOKEN:-[withheld]} run"),
            ("TOKEN=map${A:-le7} run", "[withheld]"),
            (
                "Pass the --password option, or set TOKEN=$TOKEN",
                "Pass the --password option, or set TOKEN=$TOKEN",
            ),
        ] {
            assert_eq!(withhold(text), kept);
            assert_eq!(withhold(kept), kept);
        }
    }

    #[test]
    fn path_keeps_its_other_names() {
        for (path, kept) in [
            ("~/a/https:/jo:tiger@git.test/b.md", "~/a/https:/jo:[withheld]@git.test/b.md"),
            ("~/https:/jo:ti/ger@git.test/b.md", "~/https:/jo:[withheld]@git.test/b.md"),
            ("~/https:/git.test/b.md?token=lion7", "~/https:/git.test/b.md?token=[withheld]"),
            ("~/PASSWORD=tiger/.mcp.json", "~/PASSWORD=[withheld]/.mcp.json"),
            ("C:/Users/Jo Doe/kit@shop/1.2/a.md", "C:/Users/Jo Doe/kit@shop/1.2/a.md"),
        ] {
            assert_eq!(withhold_in_path(path), kept);
            assert_eq!(withhold_in_path(kept), kept);
        }
    }
}
