//! Warns about hooks that Claude Code loads but never runs. For the events of a session's start,
//! `claude --init-only --debug-file FILE` confirms each rule. The names of tools and of other
//! matcher values come from Claude Code's documentation.

use claude_model::{Code, HookType, Note, Sentence, say};

use crate::facts::Hook;
use crate::format::Node;
use crate::format::launcher::has;

/// The events whose matcher is compared with a tool's name. Only they can have an `if`.
const ABOUT_TOOLS: &str =
    "PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied";

const TOOLS: &str = "Agent AskUserQuestion Bash Edit EnterPlanMode ExitPlanMode Glob Grep LSP \
    MultiEdit NotebookEdit PowerShell Read Skill Task TodoWrite WebFetch WebSearch Write";

/// Other events that have a matcher, and some of the names that it is compared with.
const WITH_MATCHER: [(&str, &str); 6] = [
    ("SessionStart", "startup resume clear compact"),
    ("SessionEnd", "clear resume logout prompt_input_exit other"),
    ("Setup", "init maintenance"),
    ("PreCompact PostCompact", "manual auto"),
    ("Notification", "permission_prompt idle_prompt auth_success elicitation_dialog"),
    ("SubagentStart SubagentStop UserPromptExpansion StopFailure ConfigChange Elicitation", ""),
];

/// The parser of regular expressions recurses for each group, so a longer matcher is not judged.
const LONGEST_MATCHER: usize = 1000;
const MOST_GROUPS: usize = 32;

pub(super) fn warning(hook: &Hook) -> Option<Note> {
    let (event, node) = (&*hook.entry.name, &hook.entry.node);
    let has_condition = node.text_of("if").is_some_and(|it| !it.is_empty());
    let message = if hook.kind() == HookType::Http && has("SessionStart Setup", event) {
        say!(
            "It never fires: Claude Code runs no `http` hook for this event. Use a `command` hook that calls the address."
        )
    } else if has_condition && !has(ABOUT_TOOLS, event) && event != "PreSkillShellCommand" {
        say!("It never fires: `if` tests a tool's call, and this event has none. Remove `if`.")
    } else {
        fault_of_matcher(event, hook.matcher.as_ref().and_then(Node::text)?)?
    };
    Some(Note::new(Code::HookNeverFires, message))
}

/// Why the matcher can never match, if that is so. Claude Code compares a list of names exactly,
/// and treats any other matcher as a JavaScript regular expression.
fn fault_of_matcher(event: &str, matcher: &str) -> Option<Sentence> {
    let known = match WITH_MATCHER.iter().find(|(events, _)| has(events, event)) {
        Some((_, names)) => names,
        None => has(ABOUT_TOOLS, event).then_some(TOOLS)?,
    };
    if matcher == "*"
        || matcher.len() > LONGEST_MATCHER
        || matcher.matches('(').count() > MOST_GROUPS
    {
        return None;
    }
    let is_list =
        |text: &str| text.chars().all(|it| it.is_ascii_alphanumeric() || "_-|, ".contains(it));
    let anchored = matcher.strip_prefix('^').and_then(|it| it.strip_suffix('$'));
    let anchored =
        anchored.map(|it| it.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(it));
    if let Some(list) = Some(anchored.unwrap_or(matcher)).filter(|it| is_list(it)) {
        let names = Vec::from_iter(list.split(['|', ',']).map(str::trim));
        // `Bash|bash` fires for `Bash`.
        let is_also_right =
            |name: &str| names.iter().any(|it| it.eq_ignore_ascii_case(name) && has(known, it));
        let mut doubtful = names.iter().filter(|name| !is_also_right(name));
        return doubtful.find_map(|name| fault_of_name(name, known));
    }
    let for_files = if known == TOOLS {
        " A matcher is compared with a tool's name. To pick files or commands, match the tool and add `if`, such as `\"if\": \"Edit(*.py)\"`."
    } else {
        " Write `.*` for any text."
    };
    if regress::Regex::new(matcher).is_err() {
        return Some(say!("It never fires: its matcher is not a regular expression.{}", for_files));
    }
    let (tool, argument) = matcher.strip_suffix(')')?.split_once('(')?;
    let is_rule = known == TOOLS
        && has(TOOLS, tool)
        && argument.starts_with(|it: char| it.is_ascii_lowercase() || "/~.".contains(it))
        && !argument.starts_with(".*")
        && !argument.contains('|');
    is_rule.then(|| say!("It never fires: its matcher is a permission rule.{}", for_files))
}

fn fault_of_name(name: &str, known: &'static str) -> Option<Sentence> {
    let mut names = known.split_ascii_whitespace();
    if let Some(meant) = names.find(|it| it.eq_ignore_ascii_case(name) && *it != name) {
        return Some(say!(
            "It never fires for `{}`, which its matcher has in another case. Write `{}`.",
            meant,
            meant
        ));
    }
    if name.contains(' ') && !known.is_empty() {
        return Some(say!(
            "It never fires for names that only a space separates. Put `|` between them."
        ));
    }
    let is_server =
        name.strip_prefix("mcp__").is_some_and(|rest| !rest.trim_end_matches('_').contains("__"));
    (known == TOOLS && is_server).then(|| {
        say!(
            "It never fires for the server that its matcher names, since no tool has exactly that name. Write `mcp__SERVER__.*` for all of a server's tools."
        )
    })
}
