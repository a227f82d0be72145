//! One row for each server, hook, skill, subagent, plugin and skipped file. A reason and a fix are always in
//! sight; the rest opens on demand.

use claude_model::{Code, Scope, Source, State};
use maud::{Markup, html};

use super::parts::{self, Tone, fact, prose};
use crate::phrases::{
    client_title, heading_of, hook_runs, is_shown_once, needs_attention, pinning, runs,
};
use crate::view::{Agent, Hook, Note, Plugin, Server, Skill, Skipped};

pub(super) fn servers(servers: &[&Server]) -> Markup {
    let rows = servers.iter().enumerate().map(|(index, server)| {
        let secrets = server.secrets.iter().map(ToString::to_string);
        let summary = html! {
            span { (parts::state(server.state, needs_attention(&server.warnings))) }
            span.name { (server.listed_as) }
            span.about {
                code { (runs(server)) }
                @if !server.secrets.is_empty() { " " (Tone::Warn.badge("plain-text secret")) }
            }
            (place(&client_title(server.client, server.account.as_deref()), server.source, &server.origin))
        };
        let facts = html! {
            (fact("File", [&server.file]))
            (fact("Transport", [server.transport.as_str()]))
            (fact("Runs", pinning(server)))
            (fact("Signs in by", [server.auth.as_str()]))
            (fact("Variables", &server.env_keys))
            (fact("Headers", &server.header_keys))
            (fact("Secret in", secrets))
            (fact("Id", [&server.id]))
            (fact("Fingerprint", [&server.fingerprint]))
            (unknown_rule(&server.reason))
        };
        html! {
            li id={ "server-" (index) } {
                details { summary { (summary) } dl { (facts) } }
                (notes(None, &server.reason, &server.fix, &server.warnings))
            }
        }
    });
    parts::section("servers", "MCP servers", servers.len(), list(rows))
}

/// Each of `files` is the rows of all the clients that see one skill.
pub(super) fn skills(files: &[Vec<&Skill>]) -> Markup {
    parts::section("skills", "Skills", files.len(), list(files.iter().filter_map(|it| skill(it))))
}

fn skill(rows: &[&Skill]) -> Option<Markup> {
    let best = rows.iter().min_by_key(|row| (row.state, !needs_attention(&row.warnings)))?;
    let name_of = |row: &Skill| client_title(row.client, row.account.as_deref());
    let clients = rows.iter().map(|row| match row.state {
        state if state == best.state => name_of(row),
        State::Unknown => format!("maybe {}", name_of(row)),
        state => format!("{state} in {}", name_of(row)),
    });
    let mut paths: Vec<_> = rows.iter().map(|row| &row.path).collect();
    paths.sort();
    paths.dedup();
    let files = best.files.iter().map(|(kind, count)| format!("{kind}: {count}"));
    Some(html! {
        li {
            details {
                summary {
                    span { (parts::state(best.state, needs_attention(&best.warnings))) }
                    span.name { (best.listed_as) }
                    span.about.cut { (best.description) }
                    (place(&clients.collect::<Vec<_>>().join(", "), best.source, &best.origin))
                }
                dl {
                    (fact("Path", paths))
                    (fact("Kind", [best.kind.as_str()]))
                    (fact("Frontmatter", &best.frontmatter_keys))
                    (fact("Bundled files", files))
                    (fact("Fingerprint", [&best.fingerprint]))
                    (unknown_rule(&best.reason))
                }
            }
            (notes(None, &best.reason, &best.fix, &best.warnings))
            @for other in rows.iter().filter(|row| row.reason != best.reason) {
                (notes(Some(&name_of(other)), &other.reason, &other.fix, &[]))
            }
        }
    })
}

pub(super) fn hooks(hooks: &[&Hook]) -> Markup {
    let rows = hooks.iter().map(|hook| {
        html! {
            li {
                details {
                    summary {
                        span { (parts::state(hook.state, needs_attention(&hook.warnings))) }
                        span.name { (hook.event) }
                        span.about {
                            code { (hook_runs(hook)) }
                            @if let Some(matcher) = &hook.matcher { " for " code { (matcher) } }
                            @if !hook.secrets.is_empty() { " " (Tone::Warn.badge("plain-text secret")) }
                        }
                        (place(&client_title(hook.client, hook.account.as_deref()), hook.source, &hook.origin))
                    }
                    dl {
                        (fact("File", [&hook.file]))
                        (fact("Type", [hook.kind.as_str()]))
                        (fact("Secret in", hook.secrets.iter().map(ToString::to_string)))
                        (fact("Id", [&hook.id]))
                    }
                }
                (notes(None, &hook.reason, &hook.fix, &hook.warnings))
            }
        }
    });
    parts::section("hooks", "Hooks", hooks.len(), list(rows))
}

pub(super) fn agents(agents: &[&Agent]) -> Markup {
    let rows = agents.iter().map(|agent| {
        html! {
            li {
                details {
                    summary {
                        span { (parts::state(agent.state, needs_attention(&agent.warnings))) }
                        span.name { (agent.listed_as) }
                        span.about.cut { (agent.description) }
                        (place(&client_title(agent.client, agent.account.as_deref()), agent.source, &agent.origin))
                    }
                    dl { (fact("Path", [&agent.path])) (fact("Id", [&agent.id])) }
                }
                (notes(None, &agent.reason, &agent.fix, &agent.warnings))
            }
        }
    });
    parts::section("agents", "Subagents", agents.len(), list(rows))
}

pub(super) fn plugins(plugins: &[&Plugin]) -> Markup {
    let rows = plugins.iter().map(|plugin| {
        html! {
            li {
                div.line {
                    span { (parts::state(plugin.state, needs_attention(&plugin.warnings))) }
                    span.name { (plugin.id) }
                    span.about { @if let Some(version) = &plugin.version { code { (version) } } }
                    span.place {
                        (client_title(plugin.client, plugin.account.as_deref()))
                        @if let Some(project) = &plugin.origin { " " small { (project) } }
                    }
                }
                (notes(None, &plugin.reason, &plugin.fix, &plugin.warnings))
            }
        }
    });
    parts::section("plugins", "Plugins", plugins.len(), list(rows))
}

pub(super) fn skipped(skipped: &[&Skipped]) -> Markup {
    let rows = skipped.iter().map(|file| {
        let tone = if file.code.is_fault() { Tone::Bad } else { Tone::Warn };
        html! {
            li {
                div.line.wide {
                    span { (tone.badge(&file.code.as_str().replace('_', " "))) }
                    span.name { (file.path) }
                }
                div.notes { p {
                    (prose(&file.reason))
                    @if let (Some(line), Some(column)) = (file.line, file.column) {
                        " See line " (line) ", column " (column) "."
                    }
                } }
            }
        }
    });
    parts::section("skipped", "Skipped", skipped.len(), list(rows))
}

pub(super) fn list(rows: impl Iterator<Item = Markup>) -> Markup {
    html! { ul.card.rows { @for row in rows { (row) } } }
}

fn place(clients: &str, source: Source, origin: &Option<String>) -> Markup {
    html! {
        span.place {
            (clients)
            @if source.scope != Scope::User {
                " " small { (source.scope) @if let Some(origin) = origin { " · " (origin) } }
            }
        }
    }
}

fn notes(
    client: Option<&str>,
    reason: &Option<Note>,
    fix: &Option<String>,
    warnings: &[Note],
) -> Markup {
    let reason = reason.as_ref().filter(|reason| !is_unknown_rule(reason));
    let warnings: Vec<_> = warnings.iter().filter(|it| !is_shown_once(it)).collect();
    html! {
        @if reason.is_some() || !warnings.is_empty() {
            div.notes {
                @if let Some(reason) = reason {
                    p { @if let Some(client) = client { (client) ": " } (prose(&reason.message)) }
                    @if let Some(fix) = fix { (parts::fix(fix)) }
                }
                @for warning in warnings { p.fix { b { (heading_of(warning)) } " " span { (prose(&warning.message)) } } }
            }
        }
    }
}

/// Every row of some clients has this reason, so it goes in the details and once below the rows.
pub(super) fn is_unknown_rule(reason: &Note) -> bool {
    reason.code == Code::RulesNotEstablished
}

fn unknown_rule(reason: &Option<Note>) -> Markup {
    html! {
        @if let Some(reason) = reason.as_ref().filter(|reason| is_unknown_rule(reason)) {
            dt { "State" } dd { (prose(&reason.message)) }
        }
    }
}
