//! Secrets inside running text: a command line, a header line, a connection string, JSON.

use claude_model::recognisable_secrets;

use super::name::{self, Meaning};
use super::{reference, url, value};

const AUTH_SCHEMES: [&str; 4] = ["bearer", "basic", "token", "apikey"];

/// Reads words in order, and remembers what the last one said of the next: `--token`, `"apiKey":`.
#[derive(Default)]
pub(super) struct Words {
    next: Meaning,
    is_prose: bool,
}

impl Words {
    /// For sentences, rules and scripts. There a word that only looks generated is an identifier,
    /// and `token: required` is no secret.
    pub(super) fn in_prose() -> Self {
        Self { is_prose: true, ..Self::default() }
    }

    /// One argument of a command. A flag at its end bears on the next argument.
    pub(super) fn argument(&mut self, text: &str) -> bool {
        let meaning = std::mem::take(&mut self.next);
        self.value(if text.starts_with('-') { Meaning::Neutral } else { meaning }, text)
    }

    /// The whole value of something whose name has that meaning.
    pub(super) fn value(&mut self, meaning: Meaning, text: &str) -> bool {
        if !recognisable_secrets(text).is_empty() {
            self.next = Meaning::Neutral;
            return true;
        }
        let text = reference::literal_part(text);
        let text = without_scheme(text.trim());
        let is_structured = text.starts_with(['{', '[']);
        if matches!(meaning, Meaning::Secret | Meaning::Likely | Meaning::ShortFlag)
            && !is_structured
            && self.is_secret(meaning, text)
        {
            return true;
        }
        self.next = if matches!(meaning, Meaning::Public | Meaning::Login) {
            meaning
        } else {
            Meaning::Neutral
        };
        let words = text.split(|it: char| it.is_whitespace() || "\"',;{}[]".contains(it));
        let mut previous = "";
        let mut found = text.split([' ', '"']).any(url::has_unescaped_password);
        for word in words.filter(|word| !word.is_empty()) {
            // In JSON the quotes part a key from its colon.
            let joined = word.starts_with(':').then(|| format!("{previous}{word}"));
            found |= self.word(joined.as_deref().unwrap_or(word));
            previous = word;
        }
        found
    }

    fn word(&mut self, word: &str) -> bool {
        let meaning = std::mem::take(&mut self.next);
        if word == "Bearer" || (meaning == Meaning::Secret && is_scheme(word)) {
            self.next = Meaning::Secret;
            return false;
        }
        if word.contains("://") {
            let parts = url::secret_parts(word);
            // Links are full of identifiers. A webhook's address is its own key.
            return if self.is_prose && !word.contains("hook") {
                parts.contains(&"user") || url::has_named_secret(word)
            } else {
                !parts.is_empty()
            };
        }
        if is_pinned(word) {
            return false;
        }
        if has_login(word)
            && !(self.is_prose && word.rsplit_once('@').is_some_and(|it| !value::is_no_word(it.0)))
        {
            return true;
        }
        if !word.starts_with('-') && meaning != Meaning::Neutral {
            return self.is_secret(meaning, word);
        }
        // MySQL's `-pPASSWORD`. A permission rule may have `:*` after it.
        if word
            .strip_prefix("-p")
            .and_then(|it| it.split(':').next())
            .is_some_and(value::looks_like_password)
        {
            return true;
        }
        match word.split_once(['=', ':']) {
            Some((key, rest)) => self.assignment(key, rest, word.contains('=')),
            None => {
                if word.starts_with('-') || (name::is_header(word) && !self.is_prose) {
                    self.next = name::meaning(word);
                }
                self.is_secret(Meaning::Neutral, word)
            }
        }
    }

    /// `KEY=value`, `Header: value`, and `--env=KEY=value`.
    fn assignment(&mut self, key: &str, rest: &str, has_equals: bool) -> bool {
        let (key, rest) = match rest.split_once(['=', ':']) {
            Some(inner) if key.starts_with('-') && name::meaning(key) == Meaning::Neutral => inner,
            _ => (key, rest),
        };
        if self.is_secret(Meaning::Neutral, key) {
            return true;
        }
        let meaning = name::meaning(key);
        if rest.is_empty() || is_scheme(rest) {
            self.next = meaning;
            return false;
        }
        if has_equals && meaning == Meaning::Secret {
            return value::is_secret(meaning, rest.trim_end_matches([')', '`']));
        }
        self.is_secret(meaning, rest)
    }

    fn is_secret(&self, meaning: Meaning, word: &str) -> bool {
        let may_be = !self.is_prose || (meaning != Meaning::Neutral && value::is_no_word(word));
        may_be && value::is_secret(meaning, word)
    }
}

/// `user:password@host`, or as Oracle writes it, `user/password@host:port`.
fn has_login(word: &str) -> bool {
    let Some((login, host)) = word.rsplit_once('@') else { return false };
    // JDBC puts `jdbc:oracle:thin:` before it.
    match login.rsplit(':').next().and_then(|last| last.split_once('/')) {
        Some((_, password)) if host.contains(':') => value::is_secret(Meaning::Likely, password),
        Some((user, password)) => {
            !user.contains(['@', '.']) && value::looks_like_password(password)
        }
        // `npm:package@latest` has the same form.
        None => {
            login.split_once(':').is_some_and(|(user, _)| !["npm", "jsr"].contains(&user))
                && !login.contains('/')
                && url::user_has_secret(login)
        }
    }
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

/// Keeps `Bearer`, which says that a secret follows whatever the name around it.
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
