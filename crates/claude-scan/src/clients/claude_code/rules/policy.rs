//! What an administrator, or a deny or allow list in any settings file, rules out.

use claude_model::{Code, Location, Scope, State, Verdict, say};

use super::url_pattern;
use super::variables::{Endpoint, Variables};
use crate::clients::claude_code::settings::{Layer, Settings, Tier, joined, strongest};
use crate::format::Node;
use crate::report::ServerRow;

/// Rules that drop whole scopes.
pub(crate) fn exclude(
    rows: &mut [ServerRow],
    managed_file: Option<&Location>,
    settings: &Settings<'_>,
) {
    let plugins_only = settings.plugins_only("mcp");
    for row in rows.iter_mut().filter(|row| row.scope() != Scope::Managed) {
        row.settle(managed_file.map(|file| {
            blocked(Code::ManagedOnly, say!("While {} exists, only managed servers load.", file))
        }));
        row.settle(plugins_only.filter(|_| row.scope() != Scope::Plugin).map(only_plugins));
    }
}

pub(crate) fn only_plugins(file: &Location) -> Verdict {
    blocked(
        Code::PluginsOnly,
        say!("`strictPluginOnlyCustomization` in {} allows only what plugins bring.", file),
    )
}

pub(crate) fn blocked(code: Code, reason: claude_model::Sentence) -> Verdict {
    Verdict::new(State::Blocked, code, reason).fix(say!("Ask whoever keeps that file to allow it."))
}

/// The deny list and the allow list.
pub(crate) fn apply(rows: &mut [ServerRow], settings: &Settings<'_>, variables: &Variables<'_>) {
    let denied: Vec<_> = joined(settings.all(), "deniedMcpServers").collect();
    let managed_only = strongest(settings.managed(), &["allowManagedMcpServersOnly"])
        .is_some_and(|it| it.0.flag() == Some(true));
    // An administrator's malformed list admits nothing; anybody else's is ignored.
    let has_list = |layer: &&Layer| match (layer.tier, layer.root.get("allowedMcpServers")) {
        (Tier::Managed, list) => list.is_some(),
        (_, list) => !managed_only && list.is_some_and(Node::is_list),
    };
    let allow_file = settings.all().rfind(has_list).map(|layer| &layer.location);
    let allowed: Vec<_> =
        joined(settings.all().filter(has_list), "allowedMcpServers").map(|it| it.0).collect();
    if denied.is_empty() && allow_file.is_none() {
        return;
    }
    // Approving a server that policy forbids would not help, so this verdict replaces that one.
    for row in
        rows.iter_mut().filter(|row| matches!(row.verdict.state, State::Active | State::Pending))
    {
        let (name, endpoint) = (&*row.listed_as, variables.endpoint(row));
        let denial = denied
            .iter()
            .find(|(rule, _)| names(rule, name) || locates(rule, &endpoint, variables));
        if let Some((_, layer)) = denial {
            row.verdict = blocked(
                Code::DeniedByPolicy,
                say!("`deniedMcpServers` in {} forbids it.", layer.location),
            );
        } else if let Some(file) = allow_file
            && row.scope() != Scope::Managed
            && !admits(&allowed, name, &endpoint, variables)
        {
            row.verdict = blocked(
                Code::NotAllowedByPolicy,
                say!("It is not on `allowedMcpServers` in {}.", file),
            );
        }
    }
}

/// Once the list has an entry for a server's kind of endpoint, its name no longer admits it.
fn admits(rules: &[&Node], name: &str, endpoint: &Endpoint, variables: &Variables<'_>) -> bool {
    let key = if matches!(endpoint, Endpoint::Url(_)) { "serverUrl" } else { "serverCommand" };
    match rules.iter().any(|rule| rule.get(key).is_some()) {
        true => rules.iter().any(|rule| locates(rule, endpoint, variables)),
        false => rules.iter().any(|rule| names(rule, name)),
    }
}

fn names(rule: &Node, name: &str) -> bool {
    rule.text_of("serverName") == Some(name)
}

fn locates(rule: &Node, endpoint: &Endpoint, variables: &Variables<'_>) -> bool {
    match endpoint {
        Endpoint::Command(words) => rule
            .texts_of("serverCommand")
            .map(|word| variables.expand(word, &[]))
            .eq(words.iter().cloned()),
        Endpoint::Url(url) => rule
            .text_of("serverUrl")
            .is_some_and(|pattern| url_pattern::matches(&variables.expand(pattern, &[]), url)),
    }
}
