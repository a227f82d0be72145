//! One row for each server, hook, skill, subagent and plugin. A reason and a fix are always in
//! sight; the rest opens on demand.

use claude_model::{Code, Scope, Source, State};
use maud::{Markup, html};

use super::filter::{Filter, PROBLEM};
use super::layout::{Links, Page};
use super::parts::{self, Tone, fact, prose};
use crate::phrases::{
    client_title, counted, heading_of, hook_runs, is_shown_once, needs_attention, pinning, runs,
};
use crate::view::{Agent, Hook, Note, Plugin, Server, Skill};

pub(super) fn servers(servers: &[&Server], links: &Links, filter: &Filter) -> Markup {
    let rows = servers.iter().enumerate();
    let rows =
        rows.map(|(index, it)| server(it, Some(index), check_link(it, links, &filter.project)));
    let stopped = servers.iter().filter(|it| parts::may_not_start(it)).count();
    let problems = Filter { state: PROBLEM.into(), ..filter.clone() };
    let body = html! {
        @if stopped > 0 && filter.state.is_empty() {
            p.hint {
                (counted(stopped, "server")) " may not start. "
                a href=(problems.link(links)) { "Show only what has a problem" }
            }
        }
        (parts::list(rows))
    };
    parts::section("servers", "MCP servers", servers.len(), body)
}

/// There is none for a server that does not load, or whose client has no CLI that could start it.
fn check_link(server: &Server, links: &Links, project: &str) -> Option<String> {
    if !crate::check::has_cli(server) || !matches!(server.state, State::Active | State::Unknown) {
        return None;
    }
    let project = match (&server.origin, server.source.scope) {
        (Some(own), Scope::Local | Scope::Project) if project.is_empty() => own,
        _ => project,
    };
    let fields = [
        ("server", server.listed_as.as_str()),
        ("project", project),
        ("client", server.client.as_str()),
        ("account", server.account.as_deref().unwrap_or_default()),
    ];
    Some(links.to(Page::Check, &fields))
}

pub(super) fn server(server: &Server, index: Option<usize>, check_link: Option<String>) -> Markup {
    html! {
        li id=[index.map(|index| format!("server-{index}"))] {
            details {
                summary {
                    span { (parts::server_state(server)) }
                    (parts::name(&server.listed_as))
                    span.about {
                        code { (runs(server)) }
                        @if !server.secrets.is_empty() { " " (Tone::Warn.badge("plain-text secret")) }
                    }
                    (place(&client_title(server.client, server.account.as_deref()), server.source, &server.origin))
                }
                dl {
                    (fact("File", [&server.file]))
                    @if parts::may_not_start(server) { (fact("Loads", [server.state.as_str()])) }
                    (fact("Transport", [server.transport.as_str()]))
                    (fact("Runs", pinning(server)))
                    (fact("Signs in by", [server.auth.as_str()]))
                    (fact("Variables", &server.env_keys))
                    (fact("Headers", &server.header_keys))
                    (fact("Secret in", server.secrets.iter().map(ToString::to_string)))
                    (fact("Id", [&server.id]))
                    (fact("Fingerprint", [&server.fingerprint]))
                    (unknown_rule(&server.reason))
                    @if let Some(link) = check_link {
                        dt { "Connects?" } dd { a href=(link) { "Check this server" } }
                    }
                }
            }
            (notes(None, &server.reason, &server.fix, &server.warnings))
        }
    }
}

/// Each of `files` is the rows of the clients that see one skill.
pub(super) fn skills(files: &[Vec<&Skill>], budget_link: &str) -> Markup {
    let dropped = files.iter().filter(|rows| rows.iter().any(|it| is_dropped(it))).count();
    let body = html! {
        @if dropped > 0 {
            p.hint {
                "The model does not see the description of " (counted(dropped, "skill")) ". "
                a href=(budget_link) { "See what takes the room" }
            }
        }
        (parts::list(files.iter().filter_map(|it| skill(it))))
    };
    parts::section("skills", "Skills", files.len(), body)
}

pub(super) fn is_dropped(skill: &Skill) -> bool {
    skill.warnings.iter().any(|warning| warning.code == Code::DescriptionDropped)
}

pub(super) fn skill(rows: &[&Skill]) -> Option<Markup> {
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
                    span {
                        @if is_dropped(best) { (Tone::Warn.badge("over budget")) } @else { (parts::state(best.state, &best.warnings)) }
                    }
                    (parts::name(&best.listed_as))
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
                    @if let Some(warning) = best.warnings.iter().find(|it| it.code == Code::DescriptionDropped) {
                        dt { "Budget" } dd { (prose(&warning.message)) }
                    }
                }
            }
            (notes(None, &best.reason, &best.fix, &best.warnings))
            @for other in rows.iter().filter(|row| row.reason != best.reason) {
                (notes(Some(&name_of(other)), &other.reason, &other.fix, &[]))
            }
        }
    })
}

pub(super) fn hook(hook: &Hook) -> Markup {
    html! {
        li {
            details {
                summary {
                    span { (parts::state(hook.state, &hook.warnings)) }
                    (parts::name(&hook.event))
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
}

pub(super) fn agent(agent: &Agent) -> Markup {
    html! {
        li {
            details {
                summary {
                    span { (parts::state(agent.state, &agent.warnings)) }
                    (parts::name(&agent.listed_as))
                    span.about.cut { (agent.description) }
                    (place(&client_title(agent.client, agent.account.as_deref()), agent.source, &agent.origin))
                }
                dl { (fact("Path", [&agent.path])) (fact("Id", [&agent.id])) }
            }
            (notes(None, &agent.reason, &agent.fix, &agent.warnings))
        }
    }
}

pub(super) fn plugin(plugin: &Plugin) -> Markup {
    html! {
        li {
            div.line {
                span { (parts::state(plugin.state, &plugin.warnings)) }
                (parts::name(&plugin.id))
                span.about { @if let Some(version) = &plugin.version { code { (version) } } }
                span.place {
                    (client_title(plugin.client, plugin.account.as_deref()))
                    @if let Some(project) = &plugin.origin { " " small { (project) } }
                }
            }
            (notes(None, &plugin.reason, &plugin.fix, &plugin.warnings))
        }
    }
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
    // Hundreds of skills may be over the budget, so their section says that once.
    let is_shared = |it: &Note| is_shown_once(it) || it.code == Code::DescriptionDropped;
    let warnings: Vec<_> = warnings.iter().filter(|it| !is_shared(it)).collect();
    html! {
        @if reason.is_some() || !warnings.is_empty() {
            div.notes {
                @if let Some(reason) = reason {
                    p { @if let Some(client) = client { (client) ": " } (prose(&reason.message)) }
                    @if let Some(fix) = fix { (parts::fix(fix)) }
                }
                @for warning in warnings {
                    div.warns[warning.code.needs_attention()] {
                        (parts::labelled(heading_of(warning), &warning.message))
                    }
                }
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
