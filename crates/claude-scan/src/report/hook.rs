//! Reducing a hook, valid or not, to what may be shown of it.

use claude_model::detect::may_be_secret;
use claude_model::{Code, Hook, HookType, KeyName, Label, Note, Origin, say};

use super::runs;
use crate::facts;
use crate::format::{Node, launcher};
use crate::machine::Machine;
use crate::secrets::Flagged;

const WITHHELD: &str = "(withheld)";

pub(super) fn event(hook: &facts::Hook) -> Label {
    Label::new(KeyName::header(&hook.entry.name).as_ref().map_or(WITHHELD, KeyName::as_str))
}

/// Whatever has to be withheld is named in `warnings`.
pub(super) fn reduce(
    hook: &facts::Hook,
    runs: &facts::Runs,
    machine: &Machine,
    warnings: &mut Vec<Note>,
) -> Hook {
    let (node, kind) = (&hook.entry.node, hook.kind());
    let flagged = Flagged::in_entry(node);
    let url = node.text_of("url").filter(|_| kind == HookType::Http);
    let origin = url.and_then(Origin::new).filter(|it| !flagged.is_repeated_in(it.as_str()));
    if url.is_some() && origin.is_none() {
        let message = say!("The host is withheld: it may hold a secret.");
        warnings.push(Note::new(Code::Withheld, message));
    }
    let mut words = runs.first_command.iter().map(String::as_str);
    let (command, arguments) = (words.next().unwrap_or_default(), Vec::from_iter(words));
    // The output of a substitution may be several words, which would move the package's place.
    let is_doubtful = |index, _: &str| {
        let mut before = arguments.iter().take(index);
        !flagged.places.is_empty() || before.any(|word| word.contains(['(', '`']))
    };
    Hook {
        matcher: hook.matcher.as_ref().and_then(Node::text).and_then(matcher),
        program: runs::program(&launcher::as_one_word(command), &flagged),
        package: launcher::read(command, &arguments, is_doubtful).package,
        arguments: arguments.len(),
        runs: runs::reduce(runs, origin.as_ref(), &flagged, machine, warnings),
        kind,
        origin,
        secrets: flagged.places,
    }
}

/// A matcher is a pattern of names, such as `Edit|Write` or `mcp__github__.*`.
fn matcher(text: &str) -> Option<Label> {
    let names = text.split(|it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it));
    let is_doubtful =
        text.contains(['=', '@']) || names.flat_map(|it| it.split("__")).any(may_be_secret);
    (!text.is_empty()).then(|| Label::new(if is_doubtful { WITHHELD } else { text }))
}
