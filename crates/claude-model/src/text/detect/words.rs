//! Secrets inside running text: a command line, a header line, a connection string, JSON.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::name::{self, Meaning};
use super::recognise::recognisable_secrets;
use super::{reference, url, value};

const AUTH_SCHEMES: [&str; 4] = ["bearer", "basic", "token", "apikey"];

/// Besides a space, these end a word.
pub(super) const SEPARATORS: [char; 8] = ['"', '\'', ',', ';', '{', '}', '[', ']'];

/// Finds secrets by reading words in order. It remembers when a word, such as `--token` or
/// `"apiKey":`, says that the next word may be a secret.
#[derive(Debug, Default)]
pub struct Words {
    next: Meaning,
    is_prose: bool,
    is_script: bool,
    is_code: bool,
}

impl Words {
    /// A reader for sentences and settings. It takes a word that merely looks generated for an
    /// identifier, and does not take `token: required` for a secret.
    pub fn in_prose() -> Self {
        Self { is_prose: true, ..Self::default() }
    }

    /// A reader for hooks, permission rules and comments. It uses the rules for prose, but also
    /// counts a long token that has no name before it.
    pub fn in_script() -> Self {
        Self { is_script: true, ..Self::in_prose() }
    }

    /// A reader for a line of source code or data. It uses the rules for prose, but takes `name =
    /// value` for an assignment, and rarely counts a `key` or a `signature` as a secret.
    pub(super) fn in_code() -> Self {
        Self { is_code: true, ..Self::in_prose() }
    }

    /// Whether one argument of a command holds a secret. If the argument ends with a flag, the next
    /// call treats its argument as that flag's value.
    pub fn argument(&mut self, text: &str) -> bool {
        let meaning = core::mem::take(&mut self.next);
        let is_flag = text.starts_with('-') && !value::is_password_between_marks(text);
        self.value(if is_flag { Meaning::Neutral } else { meaning }, text)
    }

    /// Whether `text` holds a secret, given the `meaning` of the name that it is the value of.
    pub fn value(&mut self, meaning: Meaning, text: &str) -> bool {
        if !recognisable_secrets(text).is_empty() {
            self.next = Meaning::Neutral;
            return true;
        }
        !self.secrets(meaning, text).is_empty()
    }

    /// The secrets in `text` that a name or the surrounding syntax gives away. References are
    /// removed from the returned strings. Secrets that only their format gives away are found
    /// separately.
    pub fn secrets(&mut self, meaning: Meaning, text: &str) -> Vec<String> {
        let text = reference::literal_part(text);
        let text = without_scheme(text.trim());
        let is_structured = text.starts_with(['{', '[']) && !value::is_password_between_marks(text);
        if matches!(meaning, Meaning::Secret | Meaning::Likely | Meaning::Possible)
            && !is_structured
            && self.is_secret(meaning, text)
        {
            return [text.into()].into();
        }
        self.next = if matches!(meaning, Meaning::Public | Meaning::Login) {
            meaning
        } else {
            Meaning::Neutral
        };
        let text = self.with_plain_assignments(text);
        let words = text.split(|it: char| it.is_whitespace() || SEPARATORS.contains(&it));
        let mut previous = "";
        let urls = text.contains("://").then(|| text.split([' ', '"'])).into_iter().flatten();
        let mut found: Vec<_> = urls.filter_map(url::unescaped_password).map(Into::into).collect();
        for word in words.filter(|word| !word.is_empty()) {
            // In JSON, the closing quote separates a key from its colon, so join them again.
            let joined = word.starts_with(':').then(|| format!("{previous}{word}"));
            if !(previous.ends_with("mkdir") && word == "-p") {
                let word = joined.as_deref().unwrap_or(word);
                if word.contains("://") {
                    found.extend(self.url(word).into_iter().map(Into::into));
                } else {
                    found.extend(self.word(word).map(Into::into));
                }
            }
            previous = word;
        }
        found
    }

    /// Rewrites the various forms of assignment as `NAME=value`. In that form, even a plain word
    /// counts as a secret if the name means one.
    fn with_plain_assignments<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let in_code = [(" = ", "=")].into_iter().filter(|_| !self.is_prose || self.is_code);
        let in_script = [("--password ", "--password=")].into_iter().filter(|_| self.is_script);
        let quoted = [("\\\"", "\""), ("=\"", "="), ("='", "="), ("\":\"", "="), ("\": \"", "=")];
        let mut text = Cow::from(text);
        if text.contains(['"', '=', ' ']) {
            for (written, plain) in in_code.chain(in_script).chain(quoted) {
                if text.contains(written) {
                    text = text.replace(written, plain).into();
                }
            }
        }
        text
    }

    fn url<'w>(&mut self, word: &'w str) -> Vec<&'w str> {
        self.next = Meaning::Neutral;
        // Links in prose are full of harmless identifiers, but a webhook's URL is itself a secret.
        let may_be_key = word.contains("webhook")
            || word.contains("://hook")
            || (self.is_script && word.split('/').any(value::is_long_token));
        let secrets = url::secrets(word).into_iter();
        if self.is_prose && !may_be_key {
            let in_user = secrets.filter(|(part, _)| *part == "user").map(|(_, secret)| secret);
            return in_user.chain(url::named_secrets(word)).collect();
        }
        secrets.map(|(_, secret)| secret).collect()
    }

    /// The secret in `word`, if it has one.
    fn word<'w>(&mut self, word: &'w str) -> Option<&'w str> {
        let meaning = core::mem::take(&mut self.next);
        if word == "Bearer" || (meaning == Meaning::Secret && is_scheme(word)) {
            self.next = Meaning::Secret;
            return None;
        }
        // "The password is …".
        if meaning == Meaning::Possible && matches!(word, "is" | "was") {
            self.next = meaning;
            return None;
        }
        if is_pinned(word) {
            return None;
        }
        if let Some((login, host)) = word.rsplit_once('@')
            && (!self.is_prose || value::has_letter_and_digit_or_symbol(login))
            && let Some(password) = password_of_login(login, host)
        {
            return Some(password);
        }
        if !word.starts_with('-') && meaning != Meaning::Neutral {
            return self.is_secret(meaning, word).then_some(word);
        }
        // MySQL's `-pPASSWORD`. A permission rule may have `:*` after it.
        let after_p = word.strip_prefix("-p").and_then(|it| it.split(':').next());
        if after_p.is_some_and(value::looks_like_password) {
            return after_p;
        }
        if let Some((key, rest)) = word.split_once(['=', ':']) {
            return self.assignment(word, key, rest);
        }
        if word.starts_with('-') || (name::is_header(word) && !self.is_prose) {
            self.next = name::meaning(word);
        } else if word.eq_ignore_ascii_case("password") {
            self.next = Meaning::Possible;
        }
        self.is_secret(Meaning::Neutral, word).then_some(word)
    }

    /// `KEY=value`, `Header: value`, `--env=KEY=value` and `$env:KEY=value`.
    fn assignment<'w>(&mut self, word: &'w str, key: &'w str, rest: &'w str) -> Option<&'w str> {
        let (key, rest) = match rest.split_once(['=', ':']) {
            Some(inner)
                if key.starts_with(['-', '$']) && name::meaning(key) == Meaning::Neutral =>
            {
                inner
            }
            _ => (key, rest),
        };
        if self.is_secret(Meaning::Neutral, key) {
            return Some(if rest.is_empty() { key } else { word });
        }
        let meaning = match name::meaning(key) {
            Meaning::Likely if self.is_code && !value::is_variable_name(key) => Meaning::Neutral,
            meaning => meaning,
        };
        if rest.is_empty() || is_scheme(rest) {
            self.next = meaning;
            return None;
        }
        if word.contains('=') && meaning == Meaning::Secret {
            let rest = rest.trim_end_matches([')', '`']).trim_end_matches(":*");
            return (!rest.starts_with("--") && value::is_secret(meaning, rest)).then_some(rest);
        }
        self.is_secret(meaning, rest).then_some(rest)
    }

    fn is_secret(&self, meaning: Meaning, word: &str) -> bool {
        if self.is_code && meaning == Meaning::Likely {
            return value::is_credential(word);
        }
        let may_be = !self.is_prose
            || (meaning != Meaning::Neutral && value::has_letter_and_digit_or_symbol(word));
        let is_token = self.is_script && meaning == Meaning::Neutral && value::is_long_token(word);
        is_token || (may_be && value::is_secret(meaning, word))
    }
}

/// Whether the command line has `user/password` right after the program. This is checked only for a
/// whole line, because in a list of arguments it cannot be told from a relative path.
pub fn has_login_after_program(line: &str) -> bool {
    let Some((program, login)) = line.rsplit_once(' ') else { return false };
    let Some((user, password)) = login.split_once('/') else { return false };
    (program.ends_with(".exe") || !program.contains(['/', '\\', ' ']))
        && user.chars().all(char::is_lowercase)
        && password.ends_with(|last: char| !last.is_alphabetic())
        && value::looks_like_password(password)
}

/// The password in `user:password@host`, or as Oracle writes it, `user/password@host:port`.
fn password_of_login<'w>(login: &'w str, host: &str) -> Option<&'w str> {
    // JDBC puts `jdbc:oracle:thin:` before it.
    if let Some((user, password)) = login.rsplit(':').next()?.split_once('/') {
        let is_password = if host.contains(':') {
            value::is_secret(Meaning::Likely, password)
        } else {
            !user.contains(['@', '.']) && value::looks_like_password(password)
        };
        return is_password.then_some(password);
    }
    // `npm:package@latest` has the same form.
    let is_package = ["npm", "jsr", "pipx", "sip"].contains(&login.split_once(':')?.0);
    url::secret_in_login(login).filter(|_| !is_package && !login.contains('/'))
}

/// `image@sha256:…` or `owner/repo#…`: a package at a hash.
fn is_pinned(word: &str) -> bool {
    word.contains("@sha256:")
        || word.rsplit_once(['#', '@', ':']).is_some_and(|(package, pin)| {
            let is_hash = pin.bytes().all(|byte| byte.is_ascii_hexdigit());
            let is_go_version = pin.starts_with('v') && pin.matches('.').count() >= 2;
            package.contains('/') && !package.contains(['@', '=']) && (is_hash || is_go_version)
        })
}

fn is_scheme(word: &str) -> bool {
    AUTH_SCHEMES.iter().any(|scheme| scheme.eq_ignore_ascii_case(word))
}

/// Removes a leading scheme such as `Bearer`, unless a secret follows it. Then the scheme is kept,
/// because it marks the secret whatever the value's name is.
fn without_scheme(text: &str) -> &str {
    match text.split_once(' ') {
        Some((first, rest))
            if is_scheme(first) && !value::is_secret(Meaning::Secret, rest.trim()) =>
        {
            rest.trim()
        }
        _ => text,
    }
}
