//! Codex's hooks, which add up. Any but an administrator's runs only once the user has reviewed it,
//! and until it changes. [hook-*]

use claude_model::{Code, Label, Scope, Sentence, State, Verdict, command, say};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::settings::{Settings, check_trust};
use crate::clients::codex::facts::{HOOK_EVENTS, HookFile};
use crate::decide::recorded::CODEX_HOOK;
use crate::decide::verdicts::{blocked, switched_off};
use crate::decide::{Check, Row, schema};
use crate::facts::{Hook, HookForm};
use crate::format::Node;
use crate::format::launcher::has;

/// The events whose matcher Codex ignores, as `[hooks.state]` spells them.
const WITHOUT_MATCHER: &str =
    "user_prompt_submit stop interrupt pre_model_request post_model_request";

/// The events whose hooks can add context. `additionalContextLimit` counts only for them.
const WITH_CONTEXT: &str =
    "pre_tool_use post_tool_use session_start subagent_start user_prompt_submit";

const USUAL_CONTEXT_LIMIT: f64 = 2500.0;

/// The events that a hook cannot block.
const NEVER_BLOCKED: &str = "session_end pre_model_request post_model_request";

/// The hooks of the account's files and the project's.
pub(super) fn decide(settings: &Settings<'_>, of_account: &[HookFile]) -> Vec<Row<Hook>> {
    let mut all = rows(settings, of_account, &Ok(()));
    if let Some(project) = settings.project {
        for folder in &project.folders {
            let trust = check_trust(settings.account, project, &folder.trust_key);
            all.extend(rows(settings, &folder.hooks, &trust));
        }
    }
    all
}

/// `of_files` is the verdict on the project or plugin that the files are in.
pub(super) fn rows(
    settings: &Settings<'_>,
    files: &[HookFile],
    of_files: &Check,
) -> Vec<Row<Hook>> {
    let mut rows = Vec::new();
    for file in files {
        for hook in &file.hooks {
            let mut row = Row::hook(hook);
            if hook.form == HookForm::Setting {
                row.apply(check_notify(settings, hook));
            } else {
                row.apply(hook.check_event(HOOK_EVENTS.iter().map(|event| event.0)));
                row.apply(schema::check_entry(&hook.entry, |_| validate(hook)));
                row.apply(of_files.clone());
                row.apply(check_feature(settings));
                if hook.entry.provenance.source.scope != Scope::Managed {
                    row.apply(check_requirements(settings));
                    row.apply(check_review(settings, file, hook));
                }
            }
            rows.push(row);
        }
    }
    rows
}

fn check_notify(settings: &Settings<'_>, hook: &Hook) -> Check {
    if hook.entry.provenance.source.scope == Scope::Project {
        let reason = say!("Codex ignores `notify` in a project's config.toml.");
        let fix = say!("Move it to {}/config.toml.", settings.account.folder.account.dir);
        return Err(Verdict::new(State::Ignored, Code::IgnoredField, reason).fix(fix));
    }
    hook.check_is_strongest(&settings.layers.only(|layer| !layer.is_in_project()))
}

/// The hooks that Codex passes over, in a file that it accepts.
fn validate(hook: &Hook) -> Result<(), Sentence> {
    let node = &hook.entry.node;

    let shape = "an event takes a list of groups, each with a list `hooks`";
    schema::require(hook.form != HookForm::OutsideGroup, shape)?;
    let is_supported = matches!(node.text_of("type"), Some("command" | "mcp_tool"));
    schema::require(is_supported, "Codex runs only the types command and mcp_tool")?;
    if let Some(fault) = CODEX_HOOK.faults(node).pop() {
        return Err(fault.complaint);
    }
    schema::require(
        node.text_of("command").is_none_or(|it| !it.trim().is_empty()),
        "its `command` is empty",
    )?;
    let event = event_key(hook).unwrap_or_default();
    let can_block = !has(NEVER_BLOCKED, event) && node.flag_of("async") != Some(true);
    schema::require(
        can_block || node.text_of("onFailure") != Some("block"),
        "`onFailure` cannot be `block` for this event, or together with `async`",
    )?;
    let matcher =
        hook.matcher.as_ref().and_then(Node::text).filter(|_| !has(WITHOUT_MATCHER, event));
    schema::require(
        matcher.is_none_or(may_be_pattern),
        "its matcher is not a regular expression, so Codex never runs it",
    )
}

/// Codex uses the crate `regex`, of which `regex_lite` lacks Unicode's classes and nested ones.
fn may_be_pattern(matcher: &str) -> bool {
    matcher == "*"
        || ["\\p", "\\P", "[[", "]]", "&&", "--", "~~"].iter().any(|it| matcher.contains(it))
        || regex_lite::Regex::new(matcher).is_ok()
}

fn check_feature(settings: &Settings<'_>) -> Check {
    for name in ["hooks", "codex_hooks"] {
        if let Some((flag, layer)) = settings.layers.strongest(&["features", name])? {
            if flag.flag() != Some(false) {
                break;
            }
            let reason =
                say!("`features.{} = false` in {} switches hooks off.", name, layer.location);
            return Err(switched_off(
                reason,
                say!("Remove `{}` from `[features]` in {}.", name, layer.location),
            ));
        }
    }
    Ok(())
}

fn check_requirements(settings: &Settings<'_>) -> Check {
    let requirements = &settings.account.requirements;
    let is_on = requirements.at(&["allow_managed_hooks_only"])?.and_then(Node::flag) == Some(true);
    let Some(document) = requirements.valid().filter(|_| is_on) else { return Ok(()) };
    let file = &document.file.location;
    let reason =
        say!("`allow_managed_hooks_only` in {} allows only the administrator's hooks.", file);
    Err(blocked(Code::ManagedOnly, reason, file))
}

/// `[hooks.state]` in the user's own file has each reviewed hook's place, and a hash of it.
fn check_review(settings: &Settings<'_>, file: &HookFile, hook: &Hook) -> Check {
    let (HookForm::InGroup { group, index }, Some(event)) = (hook.form, event_key(hook)) else {
        return Ok(());
    };
    let key = format!("{}:{event}:{group}:{index}", file.key);
    let user = settings.layers.only(|layer| layer.scope() == Scope::User);
    let cli = settings.account.folder.cli();
    if let Some(layer) = user.setting(&["hooks", "state", &key, "enabled"], false)? {
        let reason = say!("It is switched off under `[hooks.state]` in {}.", layer.location);
        return Err(switched_off(
            reason,
            say!("Set `enabled = true` for {} in {}.", Label::new(&key), layer.location),
        ));
    }
    let reason = match user.strongest(&["hooks", "state", &key, "trusted_hash"])? {
        Some((trusted, _)) if trusted.text() == Some(&hash(event, hook)) => return Ok(()),
        Some(_) => say!("It has changed since it was reviewed."),
        None => say!("Codex runs a hook only once you have reviewed it."),
    };
    let fix = say!("Run `{}`, type `/hooks` and trust it.", command!("{}", cli));
    Err(Verdict::new(State::Pending, Code::NeedsApproval, reason).fix(fix))
}

fn event_key(hook: &Hook) -> Option<&'static str> {
    HOOK_EVENTS.iter().find(|event| event.0 == &*hook.entry.name).map(|event| event.1)
}

/// Codex hashes the hook with its defaults filled in, as compact JSON with sorted keys. The hash is
/// only compared, and never kept. [hook-reviewed]
fn hash(event: &str, hook: &Hook) -> String {
    let node = &hook.entry.node;
    let (usual, longest) =
        if matches!(event, "session_end" | "interrupt") { (1.0, 3.0) } else { (600.0, f64::MAX) };
    let timeout =
        if let Some(Node::Number(seconds)) = node.get("timeout") { *seconds } else { usual };
    let mut fields = vec![("timeout", value(&Node::Number(timeout.clamp(1.0, longest))))];
    let mut copied = vec!["type", "statusMessage", "onFailure"];
    if node.text_of("type") == Some("command") {
        fields.push(("async", node.flag_of("async").unwrap_or(false).into()));
        copied.push("command");
        let limit = node.get("additionalContextLimit").and_then(Node::number);
        if has(WITH_CONTEXT, event) && limit != Some(USUAL_CONTEXT_LIMIT) {
            copied.push("additionalContextLimit");
        }
    } else {
        fields.push(("input", node.get("input").map_or_else(|| json!({}), value)));
        copied.extend(["server", "tool"]);
    }
    fields.extend(copied.into_iter().filter_map(|key| Some((key, value(node.get(key)?)))));

    let mut group =
        vec![("event_name", event.into()), ("hooks", Value::from_iter([sorted(fields)]))];
    if !has(WITHOUT_MATCHER, event) {
        group.extend(hook.matcher.iter().map(|matcher| ("matcher", value(matcher))));
    }
    format!("sha256:{}", hex::encode(Sha256::digest(sorted(group).to_string())))
}

fn value(node: &Node) -> Value {
    match node {
        Node::Null | Node::Unread => Value::Null,
        Node::Bool(flag) => (*flag).into(),
        Node::Number(number) if number.fract() == 0.0 => (*number as i64).into(),
        Node::Number(number) => (*number).into(),
        Node::Text(text) => (&**text).into(),
        Node::List(items) => items.iter().map(value).collect(),
        Node::Map(_) => sorted(node.fields().map(|(key, it)| (key, value(it))).collect()),
    }
}

fn sorted(mut fields: Vec<(&str, Value)>) -> Value {
    fields.retain(|field| !field.1.is_null());
    fields.sort_by_key(|field| field.0);
    fields.into_iter().collect()
}
