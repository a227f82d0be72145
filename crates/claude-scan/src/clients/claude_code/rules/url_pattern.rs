//! `serverUrl` patterns. A `*` stays within its part of the URL, and no path means any path.

use crate::decide::glob;

pub(super) fn matches(pattern: &str, url: &str) -> bool {
    let (Some(pattern), Some(url)) = (Parts::of(pattern), Parts::of(url)) else {
        return pattern == "*";
    };
    let default_port = if matches!(url.scheme.as_str(), "https" | "wss") { "443" } else { "80" };
    let port_fits = match pattern.port {
        Some(port) => glob(port, url.port.unwrap_or(default_port)),
        None => pattern.host.ends_with('*') || url.port.is_none_or(|port| port == default_port),
    };
    glob(&pattern.scheme, &url.scheme)
        && glob(&pattern.host, &url.host)
        && port_fits
        && (pattern.rest.is_empty()
            || glob(pattern.rest, if url.rest.is_empty() { "/" } else { url.rest }))
}

struct Parts<'a> {
    scheme: String,
    host: String,
    port: Option<&'a str>,
    /// The path and the query.
    rest: &'a str,
}

impl<'a> Parts<'a> {
    fn of(url: &'a str) -> Option<Self> {
        let (scheme, rest) = url.split('#').next()?.split_once("://")?;
        let (authority, rest) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let address = authority.rsplit('@').next()?;
        let (host, port) = match address.rsplit_once(':').filter(|_| !address.ends_with(']')) {
            Some((host, port)) => (host, Some(port)),
            None => (address, None),
        };
        Some(Self {
            scheme: scheme.to_lowercase(),
            host: host.trim_end_matches('.').to_lowercase(),
            port,
            rest,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn star_stays_within_its_part() {
        assert!(matches("https://*.corp.test/*/mcp", "https://u:p@A.corp.test:443/a/b/mcp"));
        assert!(matches("http://localhost:*", "http://localhost/any"));
        assert!(!matches("https://*.corp.test/*", "https://other.test/.corp.test/x"));
        assert!(!matches("https://corp.test/*", "https://corp.test@other.test/x"));
        assert!(!matches("https://corp.test/a*a", "https://corp.test/a"));
    }
}
