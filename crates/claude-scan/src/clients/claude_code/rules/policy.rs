//! What an administrator, or a deny or allow list in any settings file, rules out.

use claude_model::{Code, Location, Scope, State, Verdict, say};
use foldhash::HashMap;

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
    let denied = List::new(joined(settings.all(), "deniedMcpServers"), variables);
    let managed_only = strongest(settings.managed(), &["allowManagedMcpServersOnly"])
        .is_some_and(|it| it.0.flag() == Some(true));
    // An administrator's malformed list admits nothing; anybody else's is ignored.
    let has_list = |layer: &&Layer| match (layer.tier, layer.root.get("allowedMcpServers")) {
        (Tier::Managed, list) => list.is_some(),
        (_, list) => !managed_only && list.is_some_and(Node::is_list),
    };
    let allow_file = settings.all().rfind(has_list).map(|layer| &layer.location);
    let allowed =
        List::new(joined(settings.all().filter(has_list), "allowedMcpServers"), variables);
    if denied.is_empty() && allow_file.is_none() {
        return;
    }
    // Approving a server that policy forbids would not help, so this verdict replaces that one.
    for row in
        rows.iter_mut().filter(|row| matches!(row.verdict.state, State::Active | State::Pending))
    {
        let (name, endpoint) = (&*row.listed_as, variables.endpoint(row));
        if let Some(file) = denied.names.get(name).copied().or_else(|| denied.locates(&endpoint)) {
            row.verdict =
                blocked(Code::DeniedByPolicy, say!("`deniedMcpServers` in {} forbids it.", file));
        } else if let Some(file) = allow_file
            && row.scope() != Scope::Managed
            && !allowed.admits(name, &endpoint)
        {
            row.verdict = blocked(
                Code::NotAllowedByPolicy,
                say!("It is not on `allowedMcpServers` in {}.", file),
            );
        }
    }
}

/// A deny or allow list, each entry with the file that it is in.
#[derive(Default)]
struct List<'a> {
    names: HashMap<&'a str, &'a Location>,
    commands: HashMap<Vec<String>, &'a Location>,
    patterns: Vec<(String, &'a Location)>,
}

impl<'a> List<'a> {
    fn new(rules: impl Iterator<Item = (&'a Node, &'a Layer)>, variables: &Variables<'_>) -> Self {
        let (mut list, expand) = (Self::default(), |text| variables.expand(text, &[]));
        for (rule, Layer { location, .. }) in rules {
            let command = rule
                .get("serverCommand")
                .map(|_| rule.texts_of("serverCommand").map(expand).collect());
            list.names.extend(rule.text_of("serverName").map(|name| (name, location)));
            list.commands.extend(command.map(|words| (words, location)));
            list.patterns
                .extend(rule.text_of("serverUrl").map(|pattern| (expand(pattern), location)));
        }
        list
    }

    fn is_empty(&self) -> bool {
        self.names.is_empty() && self.commands.is_empty() && self.patterns.is_empty()
    }

    fn locates(&self, endpoint: &Endpoint) -> Option<&'a Location> {
        match endpoint {
            Endpoint::Command(words) => self.commands.get(words).copied(),
            Endpoint::Url(url) => {
                self.patterns.iter().find(|it| url_pattern::matches(&it.0, url)).map(|it| it.1)
            }
        }
    }

    /// Once the list has an entry for a server's kind of endpoint, its name no longer admits it.
    fn admits(&self, name: &str, endpoint: &Endpoint) -> bool {
        let goes_by_name = match endpoint {
            Endpoint::Command(_) => self.commands.is_empty(),
            Endpoint::Url(_) => self.patterns.is_empty(),
        };
        if goes_by_name { self.names.contains_key(name) } else { self.locates(endpoint).is_some() }
    }
}
