//! Phrases that the terminal and the web page have in common. The program and the library each
//! compile this file, which keeps it out of the public surface.

use heads::view::Server;
use heads::{Client, Code, Registry, Transport};

/// `1 server`, `2 servers`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `Claude Code`, or `Claude Code (work)` for another account than the usual one.
pub(crate) fn client_title(client: Client, account: Option<&str>) -> String {
    match account.filter(|name| !matches!(*name, "claude" | "codex")) {
        Some(account) => format!("{} ({account})", client.title()),
        None => client.title().into(),
    }
}

/// `npx demo-mcp@1.2.0`, `node +2 args`, or a remote server's host.
pub(crate) fn runs(server: &Server) -> String {
    let is_withheld = server.warnings.iter().any(|warning| warning.code == Code::Withheld);
    let target = server.command.as_deref().or(server.host.as_deref());
    let target = target.unwrap_or(if is_withheld { "(withheld)" } else { "-" });
    if let Some(package) = &server.package {
        let mark = if package.registry == Registry::Oci { ':' } else { '@' };
        let version = package.version.as_ref().map(|it| format!("{mark}{it}")).unwrap_or_default();
        let host = server.launcher_host.as_ref().map(|it| format!(" to {it}")).unwrap_or_default();
        return format!("{target} {}{version}{host}", package.name);
    }
    if let Some(host) = &server.launcher_host {
        return format!("{target} from {host}");
    }
    match (server.arguments, server.transport) {
        (0, Transport::Sse) => format!("{target} (sse)"),
        (0, _) => target.into(),
        (arguments, _) => format!("{target} +{}", counted(arguments, "arg")),
    }
}

/// `npm package, not pinned`.
pub(crate) fn pinning(server: &Server) -> Option<String> {
    let package = server.package.as_ref()?;
    let pinned = if package.pinned { "pinned" } else { "not pinned" };
    Some(format!("{} package, {pinned}", package.registry))
}
