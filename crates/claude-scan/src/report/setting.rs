//! Reducing a setting to what may be shown of its keys and its value.

use std::path::Path;

use claude_model::detect::{self, Meaning, may_be_secret};
use claude_model::{Effect, KeyName, Label, Origin, Program, Sentence, say, withhold};

use crate::decide::settings::Setting;
use crate::format::Node;
use crate::machine::Machine;
use crate::secrets;

const WITHHELD: &str = "(withheld)";

/// The words that the clients have for how much is allowed.
const MODES: [&str; 30] = [
    "approve",
    "acceptEdits",
    "all",
    "allow",
    "ask",
    "auto",
    "auto_edit",
    "bypassPermissions",
    "danger-full-access",
    "default",
    "deny",
    "disable",
    "DO_NOT_TRUST",
    "dontAsk",
    "live",
    "manual",
    "never",
    "none",
    "on-failure",
    "on-request",
    "plan",
    "prompt",
    "read-only",
    "registry",
    "TRUST_FOLDER",
    "TRUST_PARENT",
    "trusted",
    "untrusted",
    "workspace-write",
    "yolo",
];

/// The ends of the keys whose value is a list of permission rules.
const RULE_LISTS: [&str; 15] = [
    "allowed-tools",
    "alwaysAllow",
    "autoApprove",
    "disabled_tools",
    "disabledTools",
    "enabled_tools",
    "excludeTools",
    "includeTools",
    "permissions.allow",
    "permissions.ask",
    "permissions.deny",
    "allowedTools",
    "tools.allowed",
    "tools.core",
    "tools.exclude",
];

/// The tools whose rules hold a command.
const SHELLS: [&str; 5] = ["Bash", "PowerShell", "Shell", "shell", "run_shell_command"];

/// The keys whose value is the name of a variable, or a list of such names.
const VARIABLE_NAMES: [&str; 3] = ["env_key", "env_vars", "httpHookAllowedEnvVars"];

/// The setting's keys with a dot between them, and without any that may be a secret.
pub(super) fn name(setting: &Setting<'_>, machine: &Machine) -> Label {
    let mut shown = Vec::new();
    let mut is_below_secret = false;
    for (index, key) in setting.keys.iter().enumerate() {
        let is_last = index + 1 == setting.keys.len();
        let is_doubtful = (is_below_secret && detect::has_letter_and_digit_or_symbol(key))
            || (is_last && secrets::is_swapped(key, setting.value));
        shown.push(match *key {
            _ if is_doubtful => WITHHELD.into(),
            // The keys of a list of trusted folders.
            key if setting.effect == Effect::Allows && Path::new(key).is_absolute() => {
                machine.locate(key.as_ref()).into()
            }
            key if is_name(key) => key.to_owned(),
            // OpenCode's rules for commands are keys.
            key if is_last && matches!(setting.keys[..], [.., "permission", "bash", _]) => {
                command(key).map_or(WITHHELD.into(), |it| it.as_str().into())
            }
            _ => WITHHELD.into(),
        });
        is_below_secret =
            [*key, key.trim_end_matches('s')].map(detect::meaning).contains(&Meaning::Secret);
    }
    Label::new(&shown.join("."))
}

/// A field's name, a plugin's `name@marketplace`, a package's `@scope/name`, or a pattern of those.
fn is_name(key: &str) -> bool {
    let mut parts = key.split(['@', '/', '*', '[', ']']).filter(|part| !part.is_empty());
    parts.all(|part| KeyName::header(part).is_some()) && !may_be_secret(key)
}

/// Each rule in a list of permission rules, paired with the text that may be shown for it. `None`
/// if the setting is not such a list.
pub(super) fn rules<'a>(setting: &Setting<'a>) -> Option<Vec<(Sentence, &'a Node)>> {
    if setting.effect != Effect::Allows || !setting.value.is_list() {
        return None;
    }
    let whole = setting.keys.join(".");
    let shown = |node: &Node| node.text().and_then(rule).unwrap_or_else(|| say!("{}", WITHHELD));
    let rules = setting.value.items().iter().map(|node| (shown(node), node));
    RULE_LISTS.iter().any(|end| whole.ends_with(end)).then(|| rules.collect())
}

/// `Bash(git push:*)` becomes `Bash(git …)`, and `Read(./notes/**)` becomes `Read(…)`.
fn rule(text: &str) -> Option<Sentence> {
    let (tool, inside) = match text.split_once('(') {
        Some((tool, rest)) => (tool, Some(rest.strip_suffix(')')?.trim())),
        None => (text, None),
    };
    // An MCP tool is `mcp__server__tool`, or `mcp__server__*`.
    let name = tool.trim_end_matches('*');
    let star = if name == tool { "" } else { "*" };
    let tool = match KeyName::header(name).filter(|_| !name.split("__").any(may_be_secret)) {
        Some(name) => say!("{}{}", name, star),
        None if tool == "*" => say!("*"),
        None => return None,
    };
    let Some(inside) = inside else { return Some(tool) };
    let shown = match inside.strip_prefix("domain:") {
        _ if matches!(inside, "*" | ":*" | "**") => Some(say!("*")),
        Some(host) => Origin::new(&format!("https://{host}")).map(|origin| say!("{}", origin)),
        None if SHELLS.contains(&name) => command(inside),
        None => None,
    };
    Some(say!("{}({})", tool, shown.unwrap_or_else(|| say!("…"))))
}

/// The program of a rule's command, and whether any arguments or only certain ones may follow.
fn command(pattern: &str) -> Option<Sentence> {
    let start = pattern.strip_suffix(":*").or(pattern.strip_suffix(" *"));
    let line = withhold(start.unwrap_or(pattern));
    let program = Program::new(&line)?;
    Some(match start {
        _ if line.contains(char::is_whitespace) => say!("{} …", program),
        Some(_) => say!("{} *", program),
        None => say!("{}", program),
    })
}

/// The text that may be shown for a value that is not a list of permission rules.
pub(super) fn words(setting: &Setting<'_>) -> Vec<Sentence> {
    let names_variables = setting.keys.last().is_some_and(|key| VARIABLE_NAMES.contains(key))
        || matches!(setting.keys[..], [.., "env_http_headers", _]);
    // A list of instructions has paths and addresses, where a single text is a prompt.
    let names_hosts = setting.effect == Effect::Connects
        || (setting.effect == Effect::Instructs && setting.value.is_list());
    let word = |value: &Node| match value {
        Node::Bool(flag) => Some(say!("{}", if *flag { "true" } else { "false" })),
        Node::Text(text) if names_variables => KeyName::referenced(text).map(|it| say!("{}", it)),
        Node::Text(text) if names_hosts => Origin::new(text).map(|origin| say!("{}", origin)),
        Node::Text(text) if setting.effect == Effect::Allows => {
            MODES.iter().find(|mode| **mode == &**text).map(|mode| say!("{}", mode))
        }
        _ => None,
    };
    let values = setting.value.one_or_many();
    // OpenCode puts a variable's value in the place of `{env:NAME}`.
    let texts = values.iter().filter_map(Node::text).filter(|_| names_hosts);
    let references = texts.flat_map(|text| text.split("{env:").skip(1));
    let variables = references.filter_map(|it| KeyName::referenced(it.split_once('}')?.0));
    values.iter().filter_map(word).chain(variables.map(|it| say!("{}", it))).collect()
}
