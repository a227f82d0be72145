//! What an administrator, or a deny or allow list in any settings file, rules out.
//! [managed-*, policy-*]

use claude_model::{Code, Location, Scope, State, Verdict, say};
use foldhash::HashMap;

use super::url_pattern;
use super::variables::{Endpoint, Variables};
use crate::clients::claude_code::settings::Settings;
use crate::decide::verdicts::blocked;
use crate::decide::{Check, Layers, Row, Server, found_or_unread};
use crate::facts::Unread;

const ALLOWED: &[&str] = &["allowedMcpServers"];

/// Gives `unknown` if the managed settings are not in a file that heads reads. They may be printed
/// by a `policyHelper` program or, on macOS, be held in a profile.
pub(super) fn check_is_in_files(settings: &Settings<'_>) -> Check {
    let helper = settings.managed.strongest(&["policyHelper", "path"]);
    let reason = match (helper, &settings.account.managed_profile) {
        (Ok(Some((_, layer))), _) => say!(
            "`policyHelper` in {} names a program that computes the policy, which heads does not run.",
            layer.location
        ),
        (_, Some(profile)) => {
            say!("The policy is in the profile {}, which heads does not read.", profile)
        }
        _ => return Ok(()),
    };
    let fix =
        say!("Type `/status` in Claude Code to see the policy, or run `heads check` for a server.");
    Err(Verdict::new(State::Unknown, Code::RulesNotEstablished, reason).fix(fix))
}

/// The rules that drop all servers of a scope.
pub(super) fn check_scope(settings: &Settings<'_>, scope: Scope) -> Check {
    if scope == Scope::Managed {
        return Ok(());
    }
    if let Some(file) = &settings.account.managed_servers {
        let reason = say!("While {} exists, only managed servers load.", file);
        return Err(blocked(Code::ManagedOnly, reason, file));
    }
    if scope == Scope::Plugin { Ok(()) } else { check_plugins_only(settings, "mcp") }
}

/// For a server or skill that the user or a project brings.
pub(super) fn check_plugins_only(settings: &Settings<'_>, kind: &str) -> Check {
    let Some(layer) = settings.plugins_only(kind)? else { return Ok(()) };
    let file = &layer.location;
    let reason =
        say!("`strictPluginOnlyCustomization` in {} allows only what plugins bring.", file);
    Err(blocked(Code::PluginsOnly, reason, file))
}

/// The deny list and the allow list.
pub(super) fn apply_lists(
    rows: &mut [Row<Server>],
    settings: &Settings<'_>,
    variables: &Variables<'_>,
) {
    let denied = List::new(&settings.all, &["deniedMcpServers"], variables);
    // If this setting's file was not read, the allow list in that file was not either, which is
    // handled below.
    let managed_only = settings.managed.setting(&["allowManagedMcpServersOnly"], true);
    let managed_only = managed_only.is_ok_and(|layer| layer.is_some());
    // An administrator's malformed list admits nothing; anybody else's is ignored.
    let with_list = settings.all.only(|layer| match layer.loaded.at(ALLOWED) {
        Ok(None) => false,
        _ if layer.scope() == Scope::Managed => true,
        Ok(Some(list)) => !managed_only && list.is_list(),
        Err(_) => !managed_only,
    });
    let allow_file = with_list.iter().next_back().map(|layer| &layer.location);
    let allowed = List::new(&with_list, ALLOWED, variables);
    if denied.is_empty() && allow_file.is_none() {
        return;
    }
    // Approving a server that policy forbids would not help, so this verdict replaces that one.
    for row in rows.iter_mut().filter(|row| row.may_load_if_approved()) {
        let endpoint = variables.endpoint(&row.item.entry.node, &row.item.variables);
        if let Some(file) = allow_file
            && row.scope() != Scope::Managed
        {
            row.overrule(allowed.check_allows(&row.listed_as, &endpoint, file));
        }
        row.overrule(denied.check_does_not_deny(&row.listed_as, &endpoint));
    }
}

/// A deny or allow list, each entry with the file that it is in.
#[derive(Default)]
struct List<'a> {
    names: HashMap<&'a str, &'a Location>,
    commands: HashMap<Vec<String>, &'a Location>,
    patterns: Vec<(String, &'a Location)>,
    unread: Option<Unread>,
}

impl<'a> List<'a> {
    fn new(layers: &Layers<'a>, path: &[&str], variables: &Variables<'_>) -> Self {
        let (rules, unread) = layers.joined(path);
        let mut list = Self { unread, ..Self::default() };
        let expand = |text| variables.expand(text);
        for (rule, layer) in rules {
            if let Some(name) = rule.text_of("serverName") {
                list.names.insert(name, &layer.location);
            }
            if rule.get("serverCommand").is_some() {
                let words = rule.texts_of("serverCommand").map(expand).collect();
                list.commands.insert(words, &layer.location);
            }
            if let Some(pattern) = rule.text_of("serverUrl") {
                list.patterns.push((expand(pattern), &layer.location));
            }
        }
        list
    }

    fn is_empty(&self) -> bool {
        self.names.is_empty()
            && self.commands.is_empty()
            && self.patterns.is_empty()
            && self.unread.is_none()
    }

    fn check_does_not_deny(&self, name: &str, endpoint: &Endpoint) -> Check {
        let file = self.names.get(name).copied().or_else(|| self.file_with(endpoint));
        let Some(file) = found_or_unread(file, self.unread.as_ref())? else { return Ok(()) };
        Err(blocked(Code::DeniedByPolicy, say!("`deniedMcpServers` in {} forbids it.", file), file))
    }

    /// Checks a server against the allow list. If the list has any entry for the server's kind of
    /// endpoint, command or URL, then a matching name is no longer enough.
    fn check_allows(&self, name: &str, endpoint: &Endpoint, file: &Location) -> Check {
        if found_or_unread(self.file_with(endpoint), self.unread.as_ref())?.is_some() {
            return Ok(());
        }
        let goes_by_name = match endpoint {
            Endpoint::Command(_) => self.commands.is_empty(),
            Endpoint::Url(_) => self.patterns.is_empty(),
        };
        if goes_by_name && self.names.contains_key(name) {
            return Ok(());
        }
        Err(blocked(
            Code::NotAllowedByPolicy,
            say!("It is not on `allowedMcpServers` in {}.", file),
            file,
        ))
    }

    fn file_with(&self, endpoint: &Endpoint) -> Option<&'a Location> {
        match endpoint {
            Endpoint::Command(words) => self.commands.get(words).copied(),
            Endpoint::Url(url) => {
                let mut patterns = self.patterns.iter();
                let (_, file) = patterns.find(|(pattern, _)| url_pattern::matches(pattern, url))?;
                Some(file)
            }
        }
    }
}
