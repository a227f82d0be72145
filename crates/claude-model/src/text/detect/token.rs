//! Telling a generated token from a word that a person chose.

use super::placeholder::is_placeholder;

/// How the tokens of well-known issuers begin, sorted, each with its issuer. Lists of accepted
/// findings name the issuers, so their spelling must not change.
const PREFIXES: &[(&str, &str)] = &[
    ("AGE-SECRET-KEY-", "age"),
    ("AIza", "Google"),
    ("AKIA", "AWS"),
    ("ASIA", "AWS"),
    ("ATATT", "Atlassian"),
    ("GOCSPX-", "Google"),
    ("NRAK-", "New Relic"),
    ("PMAK-", "Postman"),
    ("SG.", "SendGrid"),
    ("ctx7sk-", "Context7"),
    ("dckr_pat_", "Docker"),
    ("dop_v1_", "DigitalOcean"),
    ("dp.st.", "Doppler"),
    ("eyJ", "JSON"),
    ("figd_", "Figma"),
    ("gho_", "GitHub"),
    ("ghp_", "GitHub"),
    ("ghr_", "GitHub"),
    ("ghs_", "GitHub"),
    ("ghu_", "GitHub"),
    ("github_pat_", "GitHub"),
    ("glpat-", "GitLab"),
    ("glrt-", "GitLab"),
    ("glsa_", "Grafana"),
    ("gsk_", "Groq"),
    ("hf_", "Hugging Face"),
    ("hvs.", "Vault"),
    ("lin_api_", "Linear"),
    ("lsv2_", "LangSmith"),
    ("npm_", "npm"),
    ("ntn_", "Notion"),
    ("nvapi-", "NVIDIA"),
    ("pat-eu1-", "HubSpot"),
    ("pat-na1-", "HubSpot"),
    ("pcsk_", "Pinecone"),
    ("pplx-", "Perplexity"),
    ("pypi-AgE", "PyPI"),
    ("r8_", "Replicate"),
    ("rk_live_", "Stripe"),
    ("rk_test_", "Stripe test"),
    ("sb_secret_", "Supabase"),
    ("sbp_", "Supabase"),
    ("shpat_", "Shopify"),
    ("sk-", "model provider"),
    ("sk_live_", "Stripe"),
    ("sk_test_", "Stripe test"),
    ("sntrys_", "Sentry"),
    ("sntryu_", "Sentry"),
    ("tskey-", "Tailscale"),
    ("tvly-", "Tavily"),
    ("whsec_", "webhook"),
    ("xapp-", "Slack"),
    ("xoxa-", "Slack"),
    ("xoxb-", "Slack"),
    ("xoxc-", "Slack"),
    ("xoxd-", "Slack"),
    ("xoxp-", "Slack"),
    ("xoxs-", "Slack"),
    ("ya29.", "Google"),
];

/// Below this length a run of letters and digits is too short to judge, or to be worth stealing.
const SHORTEST: usize = 8;

/// Whether `word` looks generated rather than chosen. It errs towards yes.
///
/// Pass the word in its original case, because changes of case are the best sign of a token.
pub fn looks_like_token(word: &str) -> bool {
    if word.len() < SHORTEST {
        return false;
    }
    has_issuer_prefix(word)
        || is_hexadecimal(word)
        || word.split(|it: char| !it.is_ascii_alphanumeric()).any(is_random)
        || is_random_in_groups(word)
        || is_unlike_words(word)
}

/// Whether `run` is so clearly random that it is withheld even as the name of a server or a skill.
/// Commit hashes do not count, because plugins use them as versions.
pub(super) fn is_surely_random(run: &str) -> bool {
    const SHORTEST: usize = 16;
    const SURELY_TOKEN: i32 = 20;
    if run.len() < SHORTEST || !run.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return false;
    }
    let is_random = if is_hexadecimal(run) {
        !matches!(run.len(), 40 | 64) && run.contains(char::is_alphabetic)
    } else {
        randomness(run) >= SURELY_TOKEN
    };
    is_random && !is_placeholder(run)
}

/// Whether `word` begins like the tokens of a well-known issuer.
pub(super) fn has_issuer_prefix(word: &str) -> bool {
    // `sk-learn-server` and `ASIA_REGION_URL` are ordinary names: short words and no digit.
    after_issuer_prefix(word).is_some_and(|rest| {
        let has_number = rest.len() >= SHORTEST && rest.bytes().any(|byte| byte.is_ascii_digit());
        has_number || rest.split(['-', '_']).any(|run| run.len() >= 12)
    })
}

pub(super) fn after_issuer_prefix(word: &str) -> Option<&str> {
    split_issuer(word).map(|(_, rest)| rest)
}

/// The issuer whose prefix `word` has, and the rest of the word.
pub(super) fn split_issuer(word: &str) -> Option<(&'static str, &str)> {
    let first = word.bytes().next();
    let start = PREFIXES.partition_point(|(prefix, _)| prefix.bytes().next() < first);
    let later = PREFIXES.iter().skip(start);
    let mut alike = later.take_while(|(prefix, _)| prefix.bytes().next() == first);
    alike.find_map(|(prefix, issuer)| Some((*issuer, word.strip_prefix(prefix)?)))
}

/// A hash or a UUID.
fn is_hexadecimal(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        && word.bytes().filter(u8::is_ascii_hexdigit).count() >= 16
}

fn is_random(run: &str) -> bool {
    if run.len() < SHORTEST {
        return false;
    }
    let shape = Pieces::of(run);
    // Chosen names have pieces of three characters or more on average; random ones of about two.
    let choppy = run.len() * 10 < shape.count * 27;
    // `log4j2mcp` and `i18n2json` are choppy too.
    let is_name_with_numbers = run.len() <= 16
        && shape.numbers <= 2
        && shape.longest_number <= 2
        && shape.longest >= 3
        && !run.bytes().any(|byte| byte.is_ascii_uppercase());
    (shape.count >= 4 && (shape.numbers >= 2 || choppy) && !is_name_with_numbers)
        || (shape.numbers >= 1 && run.len() >= 16 && shape.longest >= 12)
        || shape.longest_number >= SHORTEST
        || shape.longest >= 28
        || (run.len() >= 12 && shape.consonants >= 8)
}

/// `a8F3-k2Lq-9xZp`: each group is too short to judge, but together they are not.
fn is_random_in_groups(word: &str) -> bool {
    let groups = word.split(['-', '_']).filter(|it| it.bytes().all(|b| b.is_ascii_alphanumeric()));
    let jumbled = groups.filter(|group| group.len() >= 4 && Pieces::of(group).count >= 3);
    jumbled.count() >= 3
}

/// Whether the letters of `word` are more typical of a token than of a name. This catches random
/// tokens that happen to split into pieces as long as real words.
fn is_unlike_words(word: &str) -> bool {
    /// A shorter word has too few letters to go by.
    const SHORTEST: usize = 12;
    const TOKEN: i32 = 16;
    /// A lower threshold for one unbroken run with several digits inside, which few names are.
    const TOKEN_WITH_DIGITS: i32 = 4;
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    if word.len() < SHORTEST || !word.bytes().all(is_plain) {
        return false;
    }
    let digits_inside = word.trim_end_matches(char::is_numeric).matches(char::is_numeric).count();
    let is_run_with_digits = digits_inside >= 2 && !word.contains(['-', '_']);
    word.bytes().all(|byte| byte.is_ascii_hexdigit())
        || randomness(word) >= if is_run_with_digits { TOKEN_WITH_DIGITS } else { TOKEN }
}

/// A score for how random `word` looks. Each letter adds how much likelier it is in a token than in
/// a name, in half bits. Each change of case, and each step between letters and digits, adds to the
/// score too.
fn randomness(word: &str) -> i32 {
    const LETTERS: [i8; 26] =
        [-2, 2, -1, 0, -4, 2, 1, 1, -2, 8, 3, 0, 0, -2, -2, 0, 8, -2, -2, -2, 1, 3, 3, 6, 2, 8];
    let letters = word.bytes().filter_map(|byte| {
        LETTERS.get(usize::from(byte.to_ascii_lowercase().wrapping_sub(b'a'))).copied()
    });
    let steps = word.as_bytes().array_windows().map(|bytes| match bytes {
        [_, b'a'..=b'z', b'A'..=b'Z'] => 3,
        [b'A'..=b'Z', b'A'..=b'Z', b'a'..=b'z'] => 5,
        [_, b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z']
        | [_, b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9'] => 4,
        _ => 0,
    });
    letters.chain(steps).map(i32::from).sum()
}

/// Statistics about the pieces into which a reader would split a run of letters and digits. For
/// example, `Context7ApiKey` splits into `Context`, `7`, `Api` and `Key`.
#[derive(Default)]
struct Pieces {
    count: usize,
    numbers: usize,
    longest: usize,
    longest_number: usize,
    /// The most consonants in a row within one piece.
    consonants: usize,
}

impl Pieces {
    fn of(run: &str) -> Self {
        let mut pieces = Self::default();
        let (mut previous, mut length, mut consonants) = (None::<u8>, 0, 0);
        for byte in run.bytes() {
            let starts = previous.is_none_or(|previous| {
                previous.is_ascii_digit() != byte.is_ascii_digit()
                    || (previous.is_ascii_lowercase() && byte.is_ascii_uppercase())
            });
            if starts {
                pieces.count += 1;
                pieces.numbers += usize::from(byte.is_ascii_digit());
                (length, consonants) = (0, 0);
            }
            length += 1;
            let is_vowel =
                matches!(byte.to_ascii_lowercase(), b'a' | b'e' | b'i' | b'o' | b'u' | b'y');
            let is_consonant = byte.is_ascii_alphabetic() && !is_vowel;
            consonants = if is_consonant { consonants + 1 } else { 0 };
            pieces.longest = pieces.longest.max(length);
            pieces.consonants = pieces.consonants.max(consonants);
            if byte.is_ascii_digit() {
                pieces.longest_number = pieces.longest_number.max(length);
            }
            previous = Some(byte);
        }
        pieces
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::String;
    use alloc::vec::Vec;

    use super::*;
    use crate::{KeyName, Label, Origin, Package, Program, Registry};

    #[test]
    fn every_issuers_prefix_is_found() {
        assert!(PREFIXES.is_sorted());
        for (prefix, _) in PREFIXES {
            assert_eq!(after_issuer_prefix(&[prefix, "rest"].concat()), Some("rest"), "{prefix}");
        }
    }

    #[test]
    fn generated_words_are_tokens() {
        let tokens = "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 \
            zq7Lm02Kx9 3f2a9c0b7d1e4f5a 123e4567-e89b-12d3-a456-426614174000 ghp_madeupmadeupmadeup \
            AKIAMADEUPMADEUPMADE xQvTzRpLmWkYbN a8F3-k2Lq-9xZp 48151623420 qwrtpsdfghjklzx sk-made-up-1";
        for word in tokens.split_whitespace() {
            assert!(looks_like_token(word), "{word}");
        }
    }

    /// `docs/guarantees.md` quotes these bounds, which are for 12, 16, 24 and 32 characters.
    #[test]
    fn few_random_tokens_pass_for_names() {
        const MIXED: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz";
        const TOKENS: usize = 10_000;
        let (upper, lower, hex, letters) =
            (&MIXED[..36], &MIXED[26..], &MIXED[26..42], &MIXED[36..]);
        let places: [fn(&str) -> bool; 6] = [
            |word| KeyName::variable(word).is_some(),
            |word| KeyName::header(word).is_some(),
            |word| Program::new(word).is_some(),
            |word| Package::new(Registry::Npm, word).is_some(),
            |word| Origin::new(&["https://", word].concat()).is_some(),
            |word| Label::new(word).as_str() == word,
        ];
        let mut state = 1_u64;
        for (alphabet, as_key, as_label) in [
            (MIXED, [400, 100, 10, 5], [TOKENS, 500, 30, 5]),
            (lower, [700, 120, 10, 5], [TOKENS, 1300, 200, 30]),
            (upper, [600, 100, 10, 5], [TOKENS, 1300, 200, 30]),
            (hex, [0, 0, 0, 0], [TOKENS, 20, 5, 5]),
            (letters, [5000, 3600, 1600, 0], [TOKENS, 6000, 3500, 2100]),
        ] {
            let mut draw = |_| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                char::from(alphabet.as_bytes()[(state >> 33) as usize % alphabet.len()])
            };
            for (index, length) in [12, 16, 24, 32].into_iter().enumerate() {
                let tokens: Vec<String> =
                    (0..TOKENS).map(|_| (0..length).map(&mut draw).collect()).collect();
                for (place, is_shown) in places.iter().enumerate() {
                    let most = if place == places.len() - 1 { as_label } else { as_key }[index];
                    let shown = tokens.iter().filter(|token| is_shown(token)).count();
                    assert!(shown <= most, "{shown} of {length} of {alphabet} in place {place}");
                }
            }
        }
    }

    #[test]
    fn chosen_words_are_not() {
        let words = "npm_config_registry \
            context7 python3.11 mcp-server-k8s OAUTH2_CLIENT_ID NEO4J_URI E2B_API_KEY microsoft365 \
            Context7ApiKey ConnectionStrings__Default X-Api-Key x86_64-linux-gnu sk-learn-server \
            ASIA_REGION_URL modelcontextprotocol GITHUB_PERSONAL_ACCESS_TOKEN ec2-10-1-2-3 dynamics365crm \
            mcp-server-sqlite-npx AZURE_OPENAI_API_KEY XcodeBuildMCP JWT_EXPIRY_SECONDS quickbooks-proxy \
            json2markdown log4j2mcp i18n2json md2pdf2docx b2b2c-api K8S_S3_V4_URL I18N_L10N_DIR AUTH0_M2M_DOMAIN";
        for word in words.split_whitespace() {
            assert!(!looks_like_token(word), "{word}");
            assert_eq!(Label::new(word).as_str(), word);
        }
    }
}
