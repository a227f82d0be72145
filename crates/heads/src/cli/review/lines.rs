//! What a review says of each row, and under which question.

use foldhash::{HashMap, HashSet};
use heads::view::{File, HealthRow, Hook, Note, Review, Runs, Server, Setting};
use heads::{Client, Code, Effect, ItemKind, Scope, SkillKind, Source, State};

use indexmap::IndexMap;

use crate::phrases::{all_that_runs, counted, hook_runs, runs};

/// The variables that say where things are, and that the client or the system sets.
const PLACES: [&str; 6] = ["HOME", "PWD", "PATH", "TMPDIR", "ARGUMENTS", "PLUGIN_DATA"];
const ENDS_OF_PLACES: [&str; 4] = ["_PROJECT_DIR", "PLUGIN_ROOT", "_PLUGIN_DATA", "_SKILL_DIR"];

/// A list of more permission rules is shown by tool.
const MOST_RULES_APART: usize = 8;

pub(super) const NOT_SEARCHED: &str =
    "Bundled documents and data were not searched: `heads secrets --in DIR` does.";

/// In the order in which they are answered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Section {
    Runs,
    Allowed,
    Data,
    Called,
    Instructs,
    Unknown,
}

#[derive(Clone)]
pub(super) struct Line<'a> {
    pub(super) section: Section,
    pub(super) kind: ItemKind,
    /// The id of the row, by which a change refers to it.
    pub(super) id: &'a str,
    /// What it is, such as `server`. It may be empty.
    pub(super) noun: &'static str,
    pub(super) name: String,
    pub(super) details: Vec<String>,
    /// What several such lines are called, if they may be shown as one.
    pub(super) folds_into: Option<&'static str>,
    pub(super) client: Client,
    /// What has to happen before it runs, if it runs by itself.
    pub(super) condition: String,
    /// The name of the plugin that brings it.
    pub(super) plugin: Option<&'a str>,
    pub(super) file: &'a str,
    pub(super) line: Option<usize>,
}

impl Section {
    pub(super) const fn title(self) -> &'static str {
        match self {
            Self::Runs => "Runs by itself",
            Self::Allowed => "Allowed without asking",
            Self::Data => "Where data goes",
            Self::Called => "Runs when it is called",
            Self::Instructs => "Instructs the model",
            Self::Unknown => "Not known to heads",
        }
    }
}

impl<'a> Line<'a> {
    fn new(
        kind: ItemKind,
        (id, name): (&'a str, &str),
        (source, origin): (Source, &'a Option<String>),
        (file, line): (&'a str, Option<usize>),
    ) -> Self {
        let plugin = origin.as_deref().filter(|_| source.scope == Scope::Plugin).map(plugin_name);
        let project = origin.as_deref().filter(|it| plugin.is_none() && *it != ".");
        let condition = match (plugin, project) {
            // A plugin in a project's `.claude/skills` needs no install.
            (Some(_), _) if origin.as_ref().is_some_and(|id| id.ends_with("@skills-dir")) => {
                first_step(source.client, kind).into()
            }
            (Some(_), _) if (source.client, kind) == (Client::Codex, ItemKind::Hook) => {
                "once the plugin is installed and the hook is reviewed".into()
            }
            (Some(_), _) => "once the plugin is installed".into(),
            (_, Some(project)) => format!("if it is started in {project}/"),
            _ => first_step(source.client, kind).into(),
        };
        Self {
            section: Section::Runs,
            kind,
            id,
            noun: "",
            name: name.into(),
            details: Vec::new(),
            folds_into: None,
            client: source.client,
            condition,
            plugin,
            file,
            line,
        }
    }

    fn under(self, section: Section, folds_into: &'static str) -> Self {
        Self { section, folds_into: Some(folds_into), ..self }
    }

    pub(super) fn words(&self) -> String {
        let subject = format!("{} {}", self.noun, self.name);
        let colon = if self.details.is_empty() { "" } else { ": " };
        format!("{}{colon}{}", subject.trim(), self.details.join(", "))
    }

    /// A skill's row has its folder.
    pub(super) fn place(&self) -> (String, usize) {
        place(self.kind == ItemKind::Skill, self.file, self.line)
    }
}

/// The file to open, and the line. A whole file starts at the first.
pub(super) fn place(is_skill: bool, path: &str, line: Option<usize>) -> (String, usize) {
    let is_folder = is_skill && !path.ends_with(".md") && !path.ends_with(".json");
    let file = if is_folder { format!("{path}/SKILL.md") } else { path.into() };
    (file.trim_start_matches("./").into(), line.unwrap_or(1))
}

pub(super) fn place_of_problem(row: &HealthRow) -> (String, usize) {
    let is_skill = row.group == "entries"
        && row.name.starts_with("skill ")
        && !row.message.contains("no SKILL.md");
    place(is_skill, row.file.as_deref().unwrap_or("."), row.line)
}

/// The problem in words, with its subject unless that is the file.
pub(super) fn problem(row: &HealthRow) -> String {
    if row.group == "entries" {
        format!("{}: {}", row.title, row.message)
    } else {
        row.message.clone()
    }
}

pub(super) fn not_compared(review: &Review) -> Option<String> {
    let count = review.not_compared.filter(|count| *count > 0)?;
    Some(format!("{} could not be compared, which fails the review.", counted(count, "item")))
}

pub(super) fn plugin_name(id: &str) -> &str {
    id.rsplit_once('@').map_or(id, |(name, _)| name)
}

/// What a client asks of the user before it runs something of a project.
const fn first_step(client: Client, kind: ItemKind) -> &'static str {
    match (client, kind) {
        (Client::ClaudeCode, ItemKind::Server) => {
            "once the server is approved (`claude -p` does not ask)"
        }
        (Client::ClaudeCode, _) => TRUSTED_BY_CLAUDE,
        (Client::Codex, ItemKind::Hook) => "once the folder is trusted and the hook is reviewed",
        (Client::OpenCode, _) => "as it starts, with no trust step",
        (Client::Cursor, ItemKind::Server) => "once the server is approved",
        (Client::Codex | Client::Gemini | Client::VsCode | Client::Zed, _)
        | (Client::Copilot, ItemKind::Server) => "once the folder is trusted",
        _ => "which may not ask first",
    }
}

const TRUSTED_BY_CLAUDE: &str = "once the folder is trusted (`claude -p` does not ask)";

/// Every line, by section.
pub(super) fn all(review: &Review) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let has_own_agent = review.settings.iter().any(|it| it.name == "agent");
    // What stands in a skill or a subagent waits for that, unless a setting starts the subagent.
    let waits = |file: &str| file.ends_with(".md") && !(has_own_agent && file.contains("agents/"));
    let tools = Tools::new(review);
    // A file that is written for one client is often read, and refused, by another.
    let entries = || {
        let hooks = review.hooks.iter().map(|it| (&it.file, it.line, it.state));
        hooks.chain(review.servers.iter().map(|it| (&it.file, it.line, it.state)))
    };
    let loading: HashSet<_> =
        entries().filter(|it| it.2 != State::Invalid).map(|it| (it.0, it.1)).collect();
    let is_shown = |file, line, state| state != State::Invalid || !loading.contains(&(file, line));
    for it in review.hooks.iter().filter(|it| is_shown(&it.file, it.line, it.state)) {
        add(&mut lines, hook(it), &it.runs, waits(&it.file));
    }
    for it in review.servers.iter().filter(|it| is_shown(&it.file, it.line, it.state)) {
        add(&mut lines, server(it, &tools), &it.runs, waits(&it.file));
    }
    for it in review.plugins.iter().filter(|it| it.origin.is_some() && it.state != State::Disabled)
    {
        let (of, file) = (
            (Source::new(it.client, Scope::Project), &it.origin),
            it.file.as_deref().unwrap_or("."),
        );
        let line = Line {
            noun: "plugin",
            ..Line::new(ItemKind::Plugin, (&it.id, &it.id), of, (file, it.line))
        };
        lines.push(match &it.reason {
            Some(reason) if reason.code == Code::FetchedFromElsewhere => {
                Line { details: vec!["not read".into()], ..line }
                    .under(Section::Runs, "plugins from marketplaces")
            }
            _ => Line { details: Vec::from_iter(if_off(it.state, &it.reason)), ..line },
        });
    }
    add_settings(&mut lines, review);
    add_files(&mut lines, review);
    for it in review.skills.iter().filter(|it| it.same_file_as.is_none()) {
        let line = Line::new(
            ItemKind::Skill,
            (&it.id, &it.name),
            (it.source, &it.origin),
            (&it.path, None),
        );
        let (noun, plural) = if it.kind == SkillKind::Command {
            ("command", "commands")
        } else {
            ("skill", "skills")
        };
        if it.files.contains_key(&heads::BundleKind::Scripts) {
            let line = Line { noun: "scripts of the skill", ..line.clone() };
            lines.push(line.under(Section::Called, "skills with scripts"));
        }
        lines.push(Line { noun, ..line }.under(Section::Instructs, plural));
    }
    for it in &review.agents {
        let line = Line::new(
            ItemKind::Agent,
            (&it.id, &it.name),
            (it.source, &it.origin),
            (&it.path, None),
        );
        lines.push(Line { noun: "subagent", ..line }.under(Section::Instructs, "subagents"));
    }
    lines.sort_by_key(|line| line.section);
    lines
}

/// Adds the line of something that runs, and one for the data that it gets or sends.
fn add<'a>(lines: &mut Vec<Line<'a>>, mut line: Line<'a>, runs: &Runs, on_call: bool) {
    let is_place = |name: &&String| {
        PLACES.contains(&name.as_str()) || ENDS_OF_PLACES.iter().any(|end| name.ends_with(end))
    };
    let variables =
        Vec::from_iter(runs.variables.iter().filter(|it| !is_place(it)).cloned()).join(", ");
    let data = match (runs.hosts.join(", "), variables) {
        (hosts, variables) if variables.is_empty() => hosts,
        (hosts, variables) if hosts.is_empty() => format!("reads {variables}"),
        (hosts, variables) => format!("{hosts} gets {variables}"),
    };
    if !data.is_empty() {
        let name = line.name.split(" (").next().unwrap_or_default().into();
        lines.push(Line {
            section: Section::Data,
            name,
            details: vec![data],
            folds_into: None,
            ..line.clone()
        });
    }
    if on_call {
        line.section = Section::Called;
    }
    lines.push(line);
}

fn hook(hook: &Hook) -> Line<'_> {
    let line = Line::new(
        ItemKind::Hook,
        (&hook.id, &hook.event),
        (hook.source, &hook.origin),
        (&hook.file, hook.line),
    );
    let name = match hook.matcher.as_deref().filter(|it| *it != "*") {
        Some(matcher) => format!("{} ({matcher})", hook.event),
        None => hook.event.clone(),
    };
    let details = [hook_runs(hook)].into_iter().chain(if_off(hook.state, &hook.reason)).collect();
    Line { noun: "hook", name, details, ..line }
}

fn server<'a>(server: &'a Server, tools: &Tools<'_>) -> Line<'a> {
    let of = (server.source, &server.origin);
    let mut line =
        Line::new(ItemKind::Server, (&server.id, &server.name), of, (&server.file, server.line));
    // The folder's own settings approve it.
    let needs_only_trust = server.reason.as_ref().is_some_and(|it| it.code == Code::NeedsTrust);
    if needs_only_trust
        && server.client == Client::ClaudeCode
        && server.origin.as_deref() == Some(".")
    {
        line.condition = TRUSTED_BY_CLAUDE.into();
    }
    let phrase = Some(runs(server)).filter(|phrase| phrase != "-");
    line.details = [phrase, tools.of(server), if_off(server.state, &server.reason)]
        .into_iter()
        .flatten()
        .collect();
    Line { noun: "server", ..line }
}

fn if_off(state: State, reason: &Option<Note>) -> Option<String> {
    let words = match state {
        State::Disabled | State::Rejected => "switched off",
        State::Shadowed => "replaced by another",
        State::Invalid | State::Ignored | State::Blocked => "does not load as it is written",
        _ if reason.as_ref()?.code == Code::NotConfigured => "once it is configured",
        _ => return None,
    };
    Some(words.into())
}

/// The tools of each server that some setting names, with what it says of them. A server's own keys
/// are found by its file and name, and a client's rules by the name alone.
struct Tools<'a>(HashMap<(Client, &'a str, &'a str), Vec<Tool<'a>>>);

/// A word for what is decided, and the tool's name.
type Tool<'a> = (&'static str, &'a str);

impl<'a> Tools<'a> {
    fn new(review: &'a Review) -> Self {
        let mut found = HashMap::<_, Vec<_>>::default();
        for setting in review.settings.iter().filter(|it| it.effect == Effect::Allows) {
            let verb = match setting.name.rsplit('.').next().unwrap_or_default() {
                "allow" | "alwaysAllow" | "autoApprove" => "allowed",
                "deny" | "disabled_tools" | "disabledTools" | "excludeTools" => "denied",
                "enabled_tools" | "includeTools" => "only",
                _ => continue,
            };
            for rule in &setting.shown {
                let own = setting
                    .belongs_to
                    .as_deref()
                    .map(|server| (setting.file.as_str(), server, rule.as_str()));
                if let Some((file, server, tool)) =
                    own.or(server_and_tool(rule).map(|(server, tool)| ("", server, tool)))
                {
                    found.entry((setting.client, file, server)).or_default().push((verb, tool));
                }
            }
        }
        Self(found)
    }

    fn of(&self, server: &Server) -> Option<String> {
        let in_rules = name_in_rules(server);
        let keys = [
            (server.client, server.file.as_str(), server.name.as_str()),
            (server.client, "", &in_rules),
        ];
        let named = Vec::from_iter(keys.iter().filter_map(|key| self.0.get(key)).flatten());
        let list = |verb: &str| {
            let tools = Vec::from_iter(named.iter().filter(|it| it.0 == verb).map(|it| it.1));
            let tools = if tools.contains(&"*") { "all".into() } else { tools.join(", ") };
            (!tools.is_empty()).then(|| format!("{verb}: {tools}"))
        };
        let lists = Vec::from_iter(["only", "allowed", "denied"].into_iter().filter_map(list));
        (!lists.is_empty()).then(|| format!("tools {}", lists.join("; ")))
    }
}

/// Claude Code writes `_` for any other mark in a server's name.
fn name_in_rules(server: &Server) -> String {
    server.listed_as.replace(|it: char| !it.is_alphanumeric() && it != '-', "_")
}

/// The parts of `mcp__server__tool`. A rule without a tool is for all of them.
fn server_and_tool(rule: &str) -> Option<(&str, &str)> {
    rule.strip_prefix("mcp__").map(|rest| rest.split_once("__").unwrap_or((rest, "*")))
}

/// A long list of rules, with each tool named once. The tools of `servers` are in those servers' lines.
fn by_tool(rules: &[String], servers: &HashSet<String>) -> Vec<String> {
    if rules.len() <= MOST_RULES_APART {
        return rules.to_vec();
    }
    let mut tools = IndexMap::<_, Vec<_>>::new();
    for rule in rules {
        let of_server = server_and_tool(rule)
            .filter(|(server, tool)| servers.contains(*server) && *tool != "*");
        let inside =
            rule.strip_suffix(')').and_then(|it| it.split_once('(')).filter(|it| it.1 != "*");
        match (of_server, inside) {
            (Some((server, _)), _) => {
                _ = tools.insert(format!("some tools of {server}"), Vec::new())
            }
            (_, Some((tool, inside))) => tools
                .entry(format!("{tool}("))
                .or_default()
                .push(inside.trim_start_matches("https://")),
            _ => _ = tools.insert(rule.clone(), Vec::new()),
        }
    }
    let close = |(tool, inside): (String, Vec<&str>)| {
        if inside.is_empty() { tool } else { format!("{tool}{})", inside.join(", ")) }
    };
    tools.into_iter().map(close).collect()
}

fn add_settings<'a>(lines: &mut Vec<Line<'a>>, review: &'a Review) {
    let table_of_command =
        |it: &'a Setting| Some((it.file.as_str(), it.name.strip_suffix(".command")?));
    let with_command: HashSet<_> = review.settings.iter().filter_map(table_of_command).collect();
    let servers: HashSet<_> = review.servers.iter().map(name_in_rules).collect();
    let mut tables_shown = HashSet::default();
    for it in &review.settings {
        let mut line = Line::new(
            ItemKind::Setting,
            (&it.id, &it.name),
            (it.source, &it.origin),
            (&it.file, it.line),
        );
        line.details = by_tool(&it.shown, &servers);
        if let Some(holder) = &it.belongs_to {
            line.name = format!("{holder} ({})", it.name);
        }
        let variable = ["env.", "shell_environment_policy.set."]
            .iter()
            .find_map(|key| it.name.strip_prefix(key));
        if let Some(variable) = variable {
            (line.noun, line.name) = ("sets", variable.into());
        }
        let is_empty_list = it.shown.is_empty()
            && matches!(&*it.name, "permissions.allow" | "permissions.ask" | "permissions.deny");
        let app = it.name.strip_prefix("apps.").and_then(|it| it.strip_suffix(".id"));
        let would_run =
            it.runs.as_ref().map(|runs| (runs, all_that_runs(runs, 0, &it.warnings, "", "to")));
        lines.push(match (it.effect, would_run.filter(|(_, phrase)| phrase != "-")) {
            (_, Some((runs, phrase))) => {
                let (noun, name) = code_in(it).unwrap_or((line.noun, line.name.clone()));
                let folds_into = it.belongs_to.as_ref().map(|_| "shell commands in prompts");
                add(
                    lines,
                    Line { noun, name, details: vec![phrase], folds_into, ..line },
                    runs,
                    it.on_call,
                );
                continue;
            }
            (Effect::Runs, _) if variable.is_some() => {
                Line { details: vec!["decides which code runs".into()], ..line }
            }
            (Effect::Runs, _) => {
                // A command's line has its arguments and its variables, and one line stands for
                // the keys of a marketplace or a formatter.
                let tables = Vec::from_iter(
                    it.name.match_indices('.').filter_map(|(end, _)| it.name.get(..end)),
                );
                let name = tables.get(1).copied().unwrap_or(&it.name);
                if tables.iter().any(|table| with_command.contains(&(it.file.as_str(), *table)))
                    || !tables_shown.insert((&it.file, it.client, name))
                {
                    continue;
                }
                let section = if it.on_call { Section::Called } else { Section::Runs };
                let details = if name == it.name { it.shown.clone() } else { Vec::new() };
                Line { noun: "setting", name: name.into(), details, ..line }
                    .under(section, "settings that choose code")
            }
            (Effect::Allows, _) if it.name == "allowed-tools" => {
                line.under(Section::Allowed, "skills and commands")
            }
            (Effect::Allows, _)
                if it.client == Client::OpenCode
                    && (it.name.starts_with("agent.") || it.belongs_to.is_some())
                    && it.name.split('.').any(|key| key == "tools") =>
            {
                Line { noun: "setting", ..line }
                    .under(Section::Allowed, "settings for the tools of subagents")
            }
            (Effect::Allows, _) if is_empty_list => continue,
            (Effect::Allows, _) => Line { section: Section::Allowed, ..line },
            (Effect::Connects, _) => match app {
                Some(app) => {
                    Line { noun: "app", name: app.into(), ..line }.under(Section::Data, "apps")
                }
                None => Line { section: Section::Data, ..line },
            },
            _ if variable.is_some() => line.under(Section::Data, "variables are set"),
            (Effect::Instructs, _) if it.shown.iter().any(|it| is_address(it)) => {
                Line { noun: "fetches", section: Section::Data, ..line }
            }
            (Effect::Instructs, _) => {
                Line { noun: "setting", ..line }.under(Section::Instructs, "settings")
            }
            (Effect::None, _) => continue,
            _ => Line { noun: "setting", ..line }.under(Section::Unknown, "settings"),
        });
    }
}

pub(super) fn is_address(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| !scheme.contains(' '))
}

/// What people call a setting that runs code, if they have a word for it.
fn code_in(setting: &Setting) -> Option<(&'static str, String)> {
    if let Some(holder) = &setting.belongs_to {
        return Some(("", format!("/{holder}")));
    }
    let name = setting.name.trim_start_matches("experimental.").trim_end_matches(".command");
    let (table, rest) = name.split_once('.').unwrap_or((name, ""));
    let noun = match table {
        "hooks" => "hook",
        // Kiro has a file for each hook.
        "then" => return Some(("hook", String::new())),
        "lsp" | "lspServers" => "language server",
        "modules" => "module that runs inside Claude Code",
        "mcpServers" if rest.is_empty() => "downloaded server",
        "monitors" => "monitor",
        "source" => "install command",
        "tasks" => "task",
        "formatter" => "formatter",
        "plugin" => "plugin",
        _ => return None,
    };
    Some((noun, rest.into()))
}

fn add_files<'a>(lines: &mut Vec<Line<'a>>, review: &'a Review) {
    let all_runs = (review.hooks.iter().map(|it| &it.runs))
        .chain(review.servers.iter().map(|it| &it.runs))
        .chain(review.settings.iter().flat_map(|it| &it.runs));
    let with_commands =
        review.settings.iter().filter(|it| it.belongs_to.is_none()).map(|it| &it.file);
    // These have been shown by the line that runs them, or by the commands in them.
    let shown: HashSet<_> = all_runs.flat_map(|runs| &runs.scripts).chain(with_commands).collect();
    for it in review.files.iter().filter(|it| !shown.contains(&it.file)) {
        lines.extend(file(it));
    }
}

fn file(file: &File) -> Option<Line<'_>> {
    let line = Line::new(
        ItemKind::File,
        (&file.id, &file.name),
        (file.source, &file.origin),
        (&file.file, None),
    );
    let line = Line { name: file.name.rsplit('/').next().unwrap_or_default().into(), ..line };
    let is_in = |folder: &str| file.name.split('/').any(|it| it == folder);
    Some(match file.effect {
        Effect::Runs if !file.on_call && (is_in("plugin") || is_in("plugins")) => {
            Line { noun: "plugin", ..line }
        }
        Effect::Runs if !file.on_call && is_in("hooks") => {
            Line { noun: "hook", ..line }.under(Section::Runs, "hooks")
        }
        Effect::Runs if !file.on_call => {
            Line { noun: "code in", ..line }.under(Section::Runs, "files of code")
        }
        Effect::Runs if is_in("workflows") => {
            Line { noun: "workflow", ..line }.under(Section::Called, "workflows")
        }
        Effect::Runs if file.name.starts_with("bin/") => {
            Line { noun: "program on the PATH", ..line }
                .under(Section::Called, "programs on the PATH")
        }
        Effect::Runs => Line { noun: "code in", ..line }.under(Section::Called, "files of code"),
        Effect::Allows => Line { noun: "rules in", section: Section::Allowed, ..line },
        Effect::Connects => Line { section: Section::Data, ..line },
        Effect::Instructs => line.under(Section::Instructs, "files of instructions"),
        Effect::None => return None,
        _ => Line { noun: "file", ..line }.under(Section::Unknown, "files"),
    })
}
