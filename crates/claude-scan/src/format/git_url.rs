//! The address of a git repository: a URL, or `user@host:path`.

/// The host, and the path without `.git` and the slashes around it.
pub(crate) fn host_and_path(address: &str) -> (&str, &str) {
    let (authority, path) = match address.split_once("://") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        None => address.split_once(':').unwrap_or((address, "")),
    };
    let host = authority.rsplit('@').next().and_then(|host| host.split(':').next());
    (host.unwrap_or_default(), path.trim_matches('/').trim_end_matches(".git"))
}
