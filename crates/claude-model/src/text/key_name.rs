use alloc::string::String;

use super::detect::may_be_secret;

const LONGEST: usize = 80;
/// The longest word of a name in a server's message. `modelcontextprotocol` just fits.
const LONGEST_WORD: usize = 20;

/// The variables that Windows itself spells in both cases.
const OF_WINDOWS: [&str; 7] =
    ["ComSpec", "Path", "ProgramData", "ProgramFiles", "SystemDrive", "SystemRoot", "windir"];

/// The name of a variable, a header or a field. People paste `KEY=value` and tokens in its place,
/// so a word that does not fit the grammar, or that looks like a token, gives `None`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyName(String);

impl KeyName {
    /// The name of an environment variable. Dots are for Java and .NET settings.
    pub fn variable(name: &str) -> Option<Self> {
        Self::of(name, if is_for_npm_registry(name) { b"_.-/:" } else { b"_." })
    }

    /// The name of a variable that is given as a value, as in Codex's `env_vars`. People sometimes
    /// type the password itself there, so the name must also follow the usual conventions for
    /// variable names.
    pub fn referenced(name: &str) -> Option<Self> {
        let has_digit = name.bytes().any(|byte| byte.is_ascii_digit());
        let has_lower = name.bytes().any(|byte| byte.is_ascii_lowercase());
        let has_upper = name.bytes().any(|byte| byte.is_ascii_uppercase());
        let has_year = name.as_bytes().windows(4).any(|it| it.iter().all(u8::is_ascii_digit));
        let is_customary = if name.contains('_') {
            !(has_year || (has_lower && (has_upper || name.ends_with(char::is_numeric))))
        } else {
            !(has_lower || has_digit) || OF_WINDOWS.contains(&name)
        };
        if is_customary { Self::of(name, b"_") } else { None }
    }

    /// The name of an HTTP header, or of a field in a file.
    pub fn header(name: &str) -> Option<Self> {
        Self::of(name, b"_.-")
    }

    /// A variable's name in a server's message, such as `API_KEY`. A message has many words in
    /// capitals, so this grammar is narrower than that of an entry.
    pub fn in_capitals(word: &str) -> Option<Self> {
        /// How a name without an underscore ends, such as `PGPASSWORD`.
        const ENDINGS: [&str; 6] = ["TOKEN", "APIKEY", "PASSWORD", "PGHOST", "PGUSER", "CONFIG"];
        let fits = (word.contains('_') || ENDINGS.iter().any(|ending| word.ends_with(ending)))
            && word.split('_').all(|part| is_word(part, u8::is_ascii_uppercase));
        Self::referenced(word).filter(|_| fits)
    }

    /// A long option in a server's message, such as `--auth-token`.
    pub fn option(word: &str) -> Option<Self> {
        Self::of_words(word.strip_prefix("--")?, &['-', '_']).map(|_| Self(word.into()))
    }

    /// A module or a program in a server's message, such as `mcp.server` or `@scope/sdk`.
    pub fn module(word: &str) -> Option<Self> {
        let name = match word.strip_prefix('@') {
            Some(scoped) => scoped.replacen('/', ".", 1),
            None => word.into(),
        };
        Self::of_words(&name, &['-', '_', '.']).map(|_| Self(word.into()))
    }

    /// An exception's class in a server's message, such as `TypeError`.
    pub fn exception(word: &str) -> Option<Self> {
        let kind = word.strip_suffix("Error").or_else(|| word.strip_suffix("Exception"))?;
        let fits = kind.starts_with(|first: char| first.is_ascii_uppercase())
            && kind.len() <= LONGEST_WORD * 2
            && kind.bytes().all(|byte| byte.is_ascii_alphabetic());
        Self::of(word, b"").filter(|_| fits && !may_be_secret(kind))
    }

    /// Accepts a name of up to five lower-case words, separated by `marks`.
    fn of_words(name: &str, marks: &[char]) -> Option<Self> {
        let fits = name.split(marks).count() <= 5
            && name.split(marks).all(|part| is_word(part, u8::is_ascii_lowercase));
        Self::of(name, b"_.-").filter(|_| fits)
    }

    fn of(name: &str, marks: &[u8]) -> Option<Self> {
        let fits = name.len() <= LONGEST
            && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte));
        (fits && !name.split(['/', ':']).any(may_be_secret)).then(|| Self(name.into()))
    }
}

/// Letters of one case, with at most one short number among them, as in `boto3` or `N8N`.
fn is_word(part: &str, is_letter: fn(&u8) -> bool) -> bool {
    let number = part.trim_matches(|it: char| u8::try_from(it).is_ok_and(|it| is_letter(&it)));
    (1..=LONGEST_WORD).contains(&part.len())
        && number.len() <= 3
        && number.bytes().all(|byte| byte.is_ascii_digit())
}

/// npm takes a registry's sign-in from `NPM_CONFIG_//host/:_authToken`. A path after the host may
/// hold a token, so a name with one does not count.
fn is_for_npm_registry(name: &str) -> bool {
    let Some((prefix, rest)) = name.split_once("//") else { return false };
    let Some((host, setting)) = rest.split_once("/:") else { return false };
    prefix.eq_ignore_ascii_case("npm_config_")
        && !host.contains(['/', ':'])
        && ["_authToken", "_auth", "_password", "username"].contains(&setting)
}

readable!(KeyName);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn password_in_place_of_a_variables_name_is_withheld() {
        for name in ["TOKEN", "GITHUB_TOKEN", "MS365_KEY_2", "https_proxy", "SystemRoot"] {
            assert_eq!(KeyName::referenced(name).unwrap().as_str(), name);
        }
        for name in
            "Summer2024 hunter2 swordfish WINTER24 WINTER_2024 My_Dog my_dog7 a.b".split(' ')
        {
            assert_eq!(KeyName::referenced(name), None, "{name}");
        }
    }

    #[test]
    fn pasted_values_are_withheld() {
        assert_eq!(KeyName::variable("API_KEY").unwrap().as_str(), "API_KEY");
        assert_eq!(KeyName::header("X-Api-Key").unwrap().as_str(), "X-Api-Key");
        for name in ["KEY=value", "Authorization: Bearer x", "Bearer x", "zq7Lm02Kx9", "", "1st"] {
            assert_eq!((KeyName::variable(name), KeyName::header(name)), (None, None), "{name}");
        }
    }
}
