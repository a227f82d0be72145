//! `requirements.toml`: what an administrator allows. [requirements-*]

use std::path::Path;

use claude_model::{Code, Label, Sentence, Within, say};
use regex_lite::Regex;

use super::settings::Settings;
use crate::decide::{Check, verdicts};
use crate::facts::Entry;
use crate::format::{Node, git_url};

/// Servers are allowed by name and identity. Of the top-level list, only an empty one touches
/// plugins' servers; once any plugin has a list, each of those must be on its plugin's.
pub(super) fn check_server(settings: &Settings<'_>, entry: &Entry) -> Check {
    let requirements = &settings.account.requirements;
    let mut list = requirements.at(&["mcp_servers"])?;
    if let Some(Within::Plugin(id)) = &entry.provenance.within
        && list.is_none_or(|list| list.fields().next().is_some())
    {
        if requirements.fields_at(&["plugins"]).all(|(_, it)| it.get("mcp_servers").is_none()) {
            return Ok(());
        }
        list = requirements.at(&["plugins", id.as_str(), "mcp_servers"])?.or(Some(&Node::Null));
    }
    let Some(list) = list else { return Ok(()) };
    if list.at(&[&entry.name, "identity"]).is_some_and(|it| identifies(it, &entry.node)) {
        return Ok(());
    }
    rule_out(settings, say!("a server of this name with this command or URL"))
}

/// Whether the administrator has plugins on or off, whatever `config.toml` says.
pub(super) fn plugins_feature(settings: &Settings<'_>) -> Option<bool> {
    settings.account.requirements.valid()?.root.at(&["features", "plugins"])?.flag()
}

pub(super) fn check_plugin(settings: &Settings<'_>, marketplace: &str) -> Check {
    if plugins_feature(settings) == Some(false) {
        return rule_out(settings, say!("plugins"));
    }
    let Some(rules) = settings.account.requirements.at(&["marketplaces"])? else { return Ok(()) };
    if rules.flag_of("restrict_to_allowed_sources") != Some(true) {
        return Ok(());
    }
    if let Some((table, _)) = settings.layers.strongest(&["marketplaces", marketplace])?
        && rules.fields_of("allowed_sources").any(|(_, rule)| allows(rule, table))
    {
        return Ok(());
    }
    rule_out(settings, say!("plugins from the marketplace {}", Label::new(marketplace)))
}

fn rule_out(settings: &Settings<'_>, what: Sentence) -> Check {
    let Some(document) = settings.account.requirements.valid() else { return Ok(()) };
    let reason = say!("{} does not allow {}.", document.file.location, what);
    Err(verdicts::blocked(Code::NotAllowedByPolicy, reason, &document.file.location))
}

/// A `command` that is a string allows any arguments; a table has a matcher for each.
fn identifies(identity: &Node, server: &Node) -> bool {
    let Some(command) = identity.get("command") else {
        return matches(identity.get("url"), server.get("url"));
    };
    if command.is_text() {
        return Some(command) == server.get("command");
    }
    let (matchers, arguments) = (command.items_of("args"), server.items_of("args"));
    matches(command.get("executable"), server.get("command"))
        && matchers.len() == arguments.len()
        && matchers.iter().zip(arguments).all(|(matcher, it)| matches(Some(matcher), Some(it)))
}

fn matches(matcher: Option<&Node>, value: Option<&Node>) -> bool {
    let (Some(matcher), Some(text)) = (matcher, value.and_then(Node::text)) else { return false };
    match (matcher.text_of("match"), matcher.text_of("value"), matcher.text_of("expression")) {
        (Some("exact"), Some(whole), _) => text == whole,
        (Some("prefix"), Some(start), _) => text.starts_with(start),
        (Some("regex"), _, Some(expression)) => finds(&format!(r"\A(?:{expression})\z"), text),
        _ => matcher.text() == Some(text),
    }
}

fn finds(pattern: &str, text: &str) -> bool {
    Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text))
}

/// Whether one of `allowed_sources` covers a marketplace's table. A rule without `ref` covers all.
fn allows(rule: &Node, marketplace: &Node) -> bool {
    let Some(source) = marketplace.text_of("source") else { return false };
    match (rule.text_of("source"), marketplace.text_of("source_type")) {
        (Some("local"), Some("local")) => {
            rule.text_of("path").is_some_and(|path| Path::new(path) == Path::new(source))
        }
        (Some("git"), Some("git")) => {
            rule.text_of("url").is_some_and(|url| repository(url) == repository(source))
                && rule.get("ref").is_none_or(|name| Some(name) == marketplace.get("ref"))
        }
        (Some("host_pattern"), Some("git")) => rule
            .text_of("host_pattern")
            .is_some_and(|pattern| finds(pattern, git_url::host_and_path(&repository(source)).0)),
        _ => false,
    }
}

/// `owner/name` is short for a repository on GitHub, where `.git` is optional.
fn repository(url: &str) -> String {
    let path = url.strip_prefix("https://github.com/").unwrap_or(url);
    if path.contains(':') || path.starts_with('/') {
        return url.into();
    }
    format!("https://github.com/{}", path.trim_end_matches('/').trim_end_matches(".git"))
}
