//! Reducing a hook, valid or not, to what may be shown of it.

use claude_model::detect::may_be_secret;
use claude_model::{Code, Hook, HookType, KeyName, Label, Note, Origin, Program, Word, say};

use super::shape::unless_flagged;
use crate::facts::{self, HookForm};
use crate::format::{Node, launcher};
use crate::secrets::Flagged;

const WITHHELD: &str = "(withheld)";

pub(super) fn event(hook: &facts::Hook) -> Label {
    Label::new(KeyName::header(&hook.entry.name).as_ref().map_or(WITHHELD, KeyName::as_str))
}

/// Whatever has to be withheld is named in `warnings`.
pub(super) fn reduce(hook: &facts::Hook, warnings: &mut Vec<Note>) -> Hook {
    let node = &hook.entry.node;
    let kind = match node.text_of("type") {
        Some(word) => HookType::from_word(word).unwrap_or(HookType::Unknown),
        None if hook.form == HookForm::Setting => HookType::Command,
        None => HookType::Unknown,
    };
    let runs_command = matches!(kind, HookType::Command | HookType::Unknown);
    let words = if runs_command { words(node) } else { Vec::new() };
    let command = words.first().and_then(Node::text).unwrap_or_default();
    let arguments = words.get(1..).unwrap_or_default();
    // In quotes, a path with a space is one word to `Program` too.
    let has_space = command.contains(char::is_whitespace);
    let program =
        if has_space { Program::new(&format!("\"{command}\"")) } else { Program::new(command) };
    let flagged = Flagged::in_entry(node);
    let program = unless_flagged(program, &flagged, warnings);
    let mut withhold = |what: &'static str| {
        let message = say!("{} is withheld: it may hold a secret.", what);
        warnings.push(Note::new(Code::Withheld, message));
    };
    if program.is_none() && !words.is_empty() {
        withhold("The program's name");
    }
    let url = node.text_of("url").filter(|_| kind == HookType::Http);
    let origin = url.and_then(Origin::new).filter(|it| !flagged.is_repeated_in(it.as_str()));
    if url.is_some() && origin.is_none() {
        withhold("The host");
    }

    // The words of a `$(…)` are not the launcher's own.
    let is_doubtful = |index, _: &str| {
        let mut before = arguments.iter().take(index).filter_map(Node::text);
        !flagged.places.is_empty() || before.any(|word| word.contains(['(', '`']))
    };
    Hook {
        matcher: hook.matcher.as_ref().and_then(Node::text).and_then(matcher),
        package: launcher::read(command, arguments, is_doubtful).package,
        arguments: arguments.len(),
        kind,
        program,
        origin,
        secrets: flagged.places,
    }
}

/// The program and its arguments. Without `args`, a string is a line for a shell.
fn words(hook: &Node) -> Vec<Node> {
    let command = hook.get("command").unwrap_or(hook);
    let line = match (command, hook.get("args")) {
        (Node::Text(_), Some(arguments)) => {
            return [command.one_or_many(), arguments.items()].concat();
        }
        (Node::Text(line), None) => line,
        _ => return command.items().to_vec(),
    };
    // To a POSIX shell the backslashes of a Windows path are escapes.
    let path = line.trim_start_matches('"');
    let is_windows = path.get(1..3) == Some(":\\") || path.starts_with(".\\");
    let words =
        if is_windows { shlex::split(&line.replace('\\', "/")) } else { shlex::split(line) };
    let words = words.unwrap_or_else(|| line.split_whitespace().map(String::from).collect());
    words.iter().map(|word| Node::Text(word.as_str().into())).collect()
}

/// A matcher is a pattern of names, such as `Edit|Write` or `mcp__github__.*`.
fn matcher(text: &str) -> Option<Label> {
    let names = text.split(|it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it));
    let is_doubtful =
        text.contains(['=', '@']) || names.flat_map(|it| it.split("__")).any(may_be_secret);
    (!text.is_empty()).then(|| Label::new(if is_doubtful { WITHHELD } else { text }))
}
