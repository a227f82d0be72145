//! Reduces a URL to its scheme, host and port. A URL parser is not used, because it would take `to`
//! for the host of `https://to/ken@host` and so show a part of a secret. A host is kept only if the
//! text can be read in just one way.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::net::{Ipv4Addr, Ipv6Addr};

use super::KeyName;
use super::detect::may_be_secret;

const SCHEMES: [&str; 4] = ["http", "https", "ws", "wss"];
const LONGEST_HOST: usize = 253;

/// A URL's scheme, host and port. User, path and query may hold tokens and are not kept.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin(
    String,
    /// Whether the host starts with a `*` that stands for a reference, not for a token.
    bool,
);

impl Origin {
    /// Reduces `url` to its origin. A label of the host becomes `*` if it looks like a token, or if
    /// it is the first label and has a reference such as `${input:site}`. `None` means that the
    /// whole URL is withheld.
    pub fn new(url: &str) -> Option<Self> {
        let Some((scheme, rest)) = without_leading_reference(url) else {
            return Self::of_plain(url);
        };
        let Self(origin, _) = Self::of_plain(&format!("{scheme}://x.{rest}"))?;
        Some(Self(origin.replacen("://x.", "://*.", 1), true))
    }

    fn of_plain(url: &str) -> Option<Self> {
        let (scheme, rest) = url.trim().split_once("://")?;
        let scheme = SCHEMES.iter().find(|known| known.eq_ignore_ascii_case(scheme))?;
        let (authority, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let (host, port) = split_port(authority.rsplit('@').next()?)?;
        if tail.contains('@') && may_be_a_user(authority, host, port.is_some(), tail) {
            return None;
        }
        let host = shown_host(host)?;
        Some(Self(
            match port {
                Some(port) => format!("{scheme}://{host}:{port}"),
                None => format!("{scheme}://{host}"),
            },
            false,
        ))
    }

    /// Whether a label of the host was withheld.
    pub fn is_masked(&self) -> bool {
        self.0.matches('*').count() > usize::from(self.1)
    }
}

/// If the host's first label has a reference, and a domain of at least two labels follows: the
/// scheme, and the text after that first label.
fn without_leading_reference(url: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = url.split_once("://")?;
    let (before, reference) = rest.split_once('{')?;
    let (after, rest) = reference.split_once('}')?.1.split_once('.')?;
    let is_in_label =
        |text: &str| text.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_$".contains(&it));
    let has_domain = rest.split(['/', '?', '#', ':']).next()?.contains('.');
    let is_host = has_domain && !url.contains('@');
    (is_in_label(before) && is_in_label(after) && is_host).then_some((scheme, rest))
}

fn split_port(address: &str) -> Option<(&str, Option<String>)> {
    if let Some((host, reference)) = address.split_once(":$") {
        return Some((host, Some(format!("${{{}}}", variable(reference)?))));
    }
    match address.rsplit_once(':') {
        Some((host, port)) if !address.ends_with(']') => {
            Some((host, Some(port.parse::<u16>().ok()?.to_string())))
        }
        _ => Some((address, None)),
    }
}

/// The variable of `PORT`, `{PORT}`, `{env:PORT}` or `{PORT:-80}`. A default is not kept.
fn variable(reference: &str) -> Option<KeyName> {
    let inside =
        reference.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(reference);
    KeyName::referenced(inside.strip_prefix("env:").unwrap_or(inside).split(":-").next()?)
}

/// With an `@` further on, what looks like the host may be the start of a user or a password.
fn may_be_a_user(authority: &str, host: &str, has_port: bool, tail: &str) -> bool {
    let local = host == "localhost" || host.starts_with('[') || host.parse::<Ipv4Addr>().is_ok();
    let only_scopes = tail.matches('@').count() == tail.matches("/@").count();
    authority.contains('@') || !(local || (host.contains('.') && (!has_port || only_scopes)))
}

fn shown_host(host: &str) -> Option<String> {
    if let Some(address) = host.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        return address.parse::<Ipv6Addr>().ok().map(|address| format!("[{address}]"));
    }
    let host = host.strip_suffix('.').unwrap_or(host);
    let fits = |label: &str| {
        !label.is_empty()
            && label.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it))
    };
    if host.len() > LONGEST_HOST || !host.split('.').all(fits) {
        return None;
    }
    let labels: Vec<_> =
        host.split('.').map(|label| if may_be_secret(label) { "*" } else { label }).collect();
    (labels.last() != Some(&"*")).then(|| labels.join(".").to_ascii_lowercase())
}

readable!(Origin);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origin_is_scheme_host_and_port() {
        for (url, shown) in [
            ("HTTPS://Mcp.Example.com:443/a?b#c", "https://mcp.example.com:443"),
            ("https://u:p@ss@host.example/", "https://host.example"),
            ("https://host.example/@owner/x", "https://host.example"),
            ("http://localhost:3000/a@b", "http://localhost:3000"),
            ("http://localhost:${PORT}/mcp", "http://localhost:${PORT}"),
            ("http://127.0.0.1:${MCP_PORT:-80}", "http://127.0.0.1:${MCP_PORT}"),
            ("https://${input:site}-a.notes.example/x", "https://*.notes.example"),
            ("https://${USER}.pass.word@host.example", "https://host.example"),
            ("ws://[::1]:9/x", "ws://[::1]:9"),
            ("http://my_service/x", "http://my_service"),
            ("https://zq7Lm02Kx9.tunnel.example", "https://*.tunnel.example"),
        ] {
            assert_eq!(Origin::new(url).map(|it| it.0).as_deref(), Some(shown), "{url}");
        }
    }

    #[test]
    fn doubtful_urls_are_withheld() {
        for url in [
            "https://to/ken@host.example",
            "https://jo.doe:1234/5@host.example",
            "https://u:p@ss.word#x@host.example",
            "https://host.example;token=x",
            "https://${HOST}/x",
            "${URL:-https://host.example}",
            "https://jo:$ecret",
            "https://jo:${PASSWORD}/x@host.example",
            "secret://host.example",
            "https://zq7Lm02Kx9",
            "host.example/x",
        ] {
            assert_eq!(Origin::new(url), None, "{url}");
        }
    }
}
