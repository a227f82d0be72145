//! The package that a launcher such as `npx` fetches and runs. It is the only argument of a command
//! that may be shown as written.

use alloc::string::String;

use super::detect::may_be_secret;
use crate::word::words;

/// npm's limit, which the other registries' names stay within.
const LONGEST: usize = 214;

/// A launcher takes a word with one of these endings for a file.
const FILE_ENDINGS: [&str; 6] = [".tgz", ".tar", ".gz", ".zip", ".whl", ".py"];

words! {
    /// The kind of registry that a package is named for.
    Registry {
        /// npm, or a registry like it.
        Npm = "npm",
        /// PyPI, or an index like it.
        Pypi = "pypi",
        /// A registry of container images.
        Oci = "oci",
    }
}

/// A package in a registry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Package {
    /// The kind of registry.
    pub registry: Registry,
    /// Its name, with its scope or its registry's host.
    pub name: PackageName,
    /// `None` if none is given, or it is neither numeric nor `latest`.
    pub version: Option<PackageVersion>,
    /// Whether one exact version or digest is asked for.
    pub pinned: bool,
}

/// A name that fits its registry's grammar, in lower case, and does not look generated.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PackageName(String);

/// `latest`, or up to four short numbers with dots between them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PackageVersion(String);

/// The parts of a package argument. `version` is empty if none is given.
struct Parts<'a> {
    name: &'a str,
    version: &'a str,
    pinned: bool,
}

impl Package {
    /// Reduces `word`, such as `@scope/name@1.2.3`. `None` unless all of it fits the grammar.
    pub fn new(registry: Registry, word: &str) -> Option<Self> {
        if word.len() > LONGEST {
            return None;
        }
        let Parts { name, version, pinned } = match registry {
            Registry::Npm => npm(word)?,
            Registry::Pypi => pypi(word)?,
            Registry::Oci => oci(word)?,
        };
        let is_file = FILE_ENDINGS.iter().any(|ending| name.ends_with(ending));
        if is_file || name.split(['@', '/', '.', ':']).any(may_be_secret) {
            return None;
        }
        let is_shown = version == "latest" || numbers_in(version).is_some();
        let version = is_shown.then(|| PackageVersion(version.into()));
        Some(Self { registry, name: PackageName(name.into()), version, pinned })
    }
}

/// `[@scope/]name[@version]`, where the version may also be a range or a tag.
fn npm(word: &str) -> Option<Parts<'_>> {
    let (name, version) = match word.rsplit_once('@') {
        Some((name, version)) if !name.is_empty() => (name, version),
        _ => (word, ""),
    };
    let fits = match name.strip_prefix('@') {
        Some(scoped) => scoped.split_once('/').is_some_and(|(a, b)| is_name(a) && is_name(b)),
        None => is_name(name),
    };
    // With a dot, a tag could be the host of `password@host`.
    let is_tag = is_name(version) && !version.contains('.');
    let fits_version = version.is_empty() || is_tag || is_range(version);
    (fits && fits_version).then(|| Parts { name, version, pinned: is_full_version(version) })
}

/// `name[extras]`, then `==version`, `@version` or a range.
fn pypi(word: &str) -> Option<Parts<'_>> {
    let (name, mut rest) =
        word.split_at(word.find(|it| "[@=<>~!".contains(it)).unwrap_or(word.len()));
    if let Some(extras) = rest.strip_prefix('[') {
        let (extras, after) = extras.split_once(']')?;
        if !extras.split(',').all(is_name) {
            return None;
        }
        rest = after;
    }
    let version = rest.strip_prefix("==").or(rest.strip_prefix('@')).unwrap_or(rest);
    let fits_version = version.is_empty() || version == "latest" || is_range(version);
    let pinned = version.starts_with(|first: char| first.is_ascii_digit()) && is_name(version);
    (is_name(name) && fits_version).then_some(Parts { name, version, pinned })
}

/// `[host[:port]/]path[:tag][@sha256:digest]`.
fn oci(word: &str) -> Option<Parts<'_>> {
    let (tagged, digest) = match word.split_once("@sha256:") {
        Some((tagged, digest)) => (tagged, Some(digest)),
        None => (word, None),
    };
    let (name, version) = match tagged.rsplit_once(':') {
        Some((name, tag)) if is_name(tag) => (name, tag),
        _ => (tagged, ""),
    };
    let path = match name.split_once(':') {
        Some((host, rest)) => {
            let (port, path) = rest.split_once('/')?;
            (is_name(host) && port.parse::<u16>().is_ok()).then_some(path)?
        }
        None => name,
    };
    let is_digest = |it: &str| it.len() == 64 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
    let pinned = digest.is_some() || is_full_version(version);
    (path.split('/').all(is_name) && digest.is_none_or(is_digest)).then_some(Parts {
        name,
        version,
        pinned,
    })
}

fn is_name(text: &str) -> bool {
    let is_plain = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit();
    text.starts_with(is_plain) && text.chars().all(|it| is_plain(it) || "._-".contains(it))
}

/// `1.2.3-beta.1`, `^1.2`, `>=1,<2` or `*`.
fn is_range(text: &str) -> bool {
    let first = text.trim_start_matches(['^', '~', '<', '>', '=', '!', 'v']);
    let fits =
        |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || ".-+*,^~<>=!".contains(it);
    first.starts_with(|it: char| it.is_ascii_digit() || it == '*') && text.chars().all(fits)
}

/// Whether `version` has at least three numbers, with an optional suffix. `1` and `1.2` are not
/// exact: they mean the newest version that starts with those numbers.
fn is_full_version(version: &str) -> bool {
    version.split(['-', '+']).next().and_then(numbers_in).is_some_and(|count| count >= 3)
}

/// How many numbers a version such as `v1.2.3` has. `None` if there are more than four, or if a
/// number is so long that it may be a PIN or an id.
fn numbers_in(version: &str) -> Option<usize> {
    let mut numbers = version.strip_prefix('v').unwrap_or(version).split('.');
    let count = numbers.clone().count();
    let is_short = |it: &str| (1..=5).contains(&it.len()) && it.bytes().all(|b| b.is_ascii_digit());
    (count <= 4 && numbers.all(is_short)).then_some(count)
}

readable!(PackageName);
readable!(PackageVersion);

#[cfg(test)]
mod tests {
    use super::Registry::{Npm, Oci, Pypi};
    use super::*;

    #[test]
    fn word_is_split_by_its_registrys_grammar() {
        let digest = alloc::format!("mcp/git@sha256:{}", "0a".repeat(32));
        for (registry, word, name, version, pinned) in [
            (Npm, "demo-mcp", "demo-mcp", None, false),
            (Npm, "@scope/demo", "@scope/demo", None, false),
            (Npm, "@scope/demo@latest", "@scope/demo", Some("latest"), false),
            (Npm, "demo.dev@4.3.2", "demo.dev", Some("4.3.2"), true),
            (Npm, "demo@4", "demo", Some("4"), false),
            (Npm, "demo@^4.3.2", "demo", None, false),
            (Npm, "demo@4.3.2-beta.1", "demo", None, true),
            (Npm, "demo@next", "demo", None, false),
            (Npm, "demo@4815162342", "demo", None, false),
            (Pypi, "demo_mcp[cli,web]==2025.1", "demo_mcp", Some("2025.1"), true),
            (Pypi, "labs.demo@latest", "labs.demo", Some("latest"), false),
            (Pypi, "demo>=1,<2", "demo", None, false),
            (Pypi, "demo==1.*", "demo", None, false),
            (Oci, "ghcr.io/owner/demo:v0.4.0", "ghcr.io/owner/demo", Some("v0.4.0"), true),
            (Oci, "localhost:5000/demo", "localhost:5000/demo", None, false),
            (Oci, "demo:edge", "demo", None, false),
            (Oci, &digest, "mcp/git", None, true),
        ] {
            let package = Package::new(registry, word).expect(word);
            let shown = package.version.as_ref().map(PackageVersion::as_str);
            assert_eq!((package.name.as_str(), shown, package.pinned), (name, version, pinned));
        }
    }

    #[test]
    fn doubtful_words_are_withheld() {
        let words = "Hunter 3f2a9c0b7d1e4f5a ${PACKAGE} demo@${VERSION} hunter@db.example.com \
            app:hunter@host demo@npm:other ./demo /opt/demo demo.tgz https://host/demo KEY=hunter -y";
        for word in words.split_whitespace().chain(["", "demo hunter"]) {
            for registry in [Npm, Pypi, Oci] {
                assert_eq!(Package::new(registry, word), None, "{word} for {registry}");
            }
        }
        assert_eq!(Package::new(Npm, "owner/repository"), None);
    }
}
