//! Secrets inside running text: a command line, a header line, a connection string, JSON.

use std::borrow::Cow;

use claude_model::recognisable_secrets;

use super::name::{self, Meaning};
use super::{reference, url, value};

const AUTH_SCHEMES: [&str; 4] = ["bearer", "basic", "token", "apikey"];

/// Reads words in order, and remembers what the last one said of the next: `--token`, `"apiKey":`.
#[derive(Default)]
pub(super) struct Words {
    next: Meaning,
    is_prose: bool,
    is_script: bool,
}

impl Words {
    /// For sentences and settings. There a word that only looks generated is an identifier,
    /// and `token: required` is no secret.
    pub(super) fn in_prose() -> Self {
        Self { is_prose: true, ..Self::default() }
    }

    /// For hooks, permission rules and comments. They are prose in which a long token counts too.
    pub(super) fn in_script() -> Self {
        Self { is_script: true, ..Self::in_prose() }
    }

    /// One argument of a command. A flag at its end bears on the next argument.
    pub(super) fn argument(&mut self, text: &str) -> bool {
        let meaning = std::mem::take(&mut self.next);
        let is_flag = text.starts_with('-') && !value::is_password_between_marks(text);
        self.value(if is_flag { Meaning::Neutral } else { meaning }, text)
    }

    /// The whole value of something whose name has that meaning.
    pub(super) fn value(&mut self, meaning: Meaning, text: &str) -> bool {
        if !recognisable_secrets(text).is_empty() {
            self.next = Meaning::Neutral;
            return true;
        }
        let text = reference::literal_part(text);
        let text = without_scheme(text.trim());
        let is_structured = text.starts_with(['{', '[']) && !value::is_password_between_marks(text);
        if matches!(meaning, Meaning::Secret | Meaning::Likely | Meaning::Possible)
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
        let text = self.with_plain_assignments(text);
        let words = text.split(|it: char| it.is_whitespace() || "\"',;{}[]".contains(it));
        let mut previous = "";
        let mut found = text.split([' ', '"']).any(url::has_unescaped_password);
        for word in words.filter(|word| !word.is_empty()) {
            // In JSON the quotes part a key from its colon.
            let joined = word.starts_with(':').then(|| format!("{previous}{word}"));
            if !(previous.ends_with("mkdir") && word == "-p") {
                found |= self.word(joined.as_deref().unwrap_or(word));
            }
            previous = word;
        }
        found
    }

    /// Writes each way to give a name its value as `NAME=value`, after which any word counts.
    fn with_plain_assignments<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let in_code = [(" = ", "=")].into_iter().filter(|_| !self.is_prose);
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

    fn word(&mut self, word: &str) -> bool {
        let meaning = std::mem::take(&mut self.next);
        if word == "Bearer" || (meaning == Meaning::Secret && is_scheme(word)) {
            self.next = Meaning::Secret;
            return false;
        }
        // "The password is …".
        if meaning == Meaning::Possible && matches!(word, "is" | "was") {
            self.next = meaning;
            return false;
        }
        if word.contains("://") {
            let parts = url::secret_parts(word);
            // Links are full of identifiers. A webhook's address is its own key.
            let may_be_key = word.contains("webhook")
                || word.contains("://hook")
                || (self.is_script && word.split('/').any(value::is_long_token));
            return if self.is_prose && !may_be_key {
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
                } else if word.eq_ignore_ascii_case("password") {
                    self.next = Meaning::Possible;
                }
                self.is_secret(Meaning::Neutral, word)
            }
        }
    }

    /// `KEY=value`, `Header: value`, `--env=KEY=value` and `$env:KEY=value`.
    fn assignment(&mut self, key: &str, rest: &str, has_equals: bool) -> bool {
        let (key, rest) = match rest.split_once(['=', ':']) {
            Some(inner)
                if key.starts_with(['-', '$']) && name::meaning(key) == Meaning::Neutral =>
            {
                inner
            }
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
            let rest = rest.trim_end_matches([')', '`']).trim_end_matches(":*");
            return !rest.starts_with("--") && value::is_secret(meaning, rest);
        }
        self.is_secret(meaning, rest)
    }

    fn is_secret(&self, meaning: Meaning, word: &str) -> bool {
        let may_be = !self.is_prose || (meaning != Meaning::Neutral && value::is_no_word(word));
        let is_token = self.is_script && meaning == Meaning::Neutral && value::is_long_token(word);
        is_token || (may_be && value::is_secret(meaning, word))
    }
}

/// A command line with `user/password` right after the program. Among a list of arguments, that
/// cannot be told from a relative path.
pub(super) fn has_login_after_program(line: &str) -> bool {
    let Some((program, login)) = line.rsplit_once(' ') else { return false };
    let Some((user, password)) = login.split_once('/') else { return false };
    (program.ends_with(".exe") || !program.contains(['/', '\\', ' ']))
        && user.chars().all(char::is_lowercase)
        && password.ends_with(|last: char| !last.is_alphabetic())
        && value::looks_like_password(password)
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
            login
                .split_once(':')
                .is_some_and(|(user, _)| !["npm", "jsr", "pipx", "sip"].contains(&user))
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
