//! The shell commands in a prompt, which a client runs before it gives the prompt to the model.

use super::Node;

/// No prompt that a person wrote has more. One unread command stands for the rest.
const MOST: usize = 100;
/// The shell's parser takes no longer line.
const LONGEST: usize = 16 * 1024;

pub(crate) struct Embedded {
    /// From 1.
    pub(crate) line: usize,
    pub(crate) command: Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// ``!`command` `` at the start of a word, or a block that is fenced with ```` ```! ````.
    ClaudeCode,
    /// ``!`command` `` anywhere.
    OpenCode,
    /// `!{command}`, in which braces pair up.
    Gemini,
}

pub(crate) fn commands(text: &str, syntax: Syntax) -> Vec<Embedded> {
    let mut found = Vec::new();
    let (mut line, mut counted, mut end_of_last) = (1, 0, 0);
    for (at, _) in text.match_indices('!') {
        let (before, after) = text.split_at(at);
        // A `!` inside a command starts no other.
        let command = (at >= end_of_last).then(|| command_at(before, after, syntax));
        let Some(command) = command.flatten() else { continue };
        end_of_last = at + command.len();
        line += before.get(counted..).unwrap_or_default().matches('\n').count();
        counted = at;
        if found.len() == MOST {
            found.push(Embedded { line, command: Node::Unread });
            break;
        }
        let command =
            if command.len() > LONGEST { Node::Unread } else { Node::Text(command.trim().into()) };
        found.push(Embedded { line, command });
    }
    found
}

/// `after` starts with a `!`.
fn command_at<'a>(before: &str, after: &'a str, syntax: Syntax) -> Option<&'a str> {
    match syntax {
        Syntax::Gemini => {
            let (rest, mut open) = (after.strip_prefix("!{")?, 1_usize);
            let end = rest.match_indices(['{', '}']).find(|(_, brace)| {
                open = if *brace == "{" { open + 1 } else { open - 1 };
                open == 0
            });
            rest.get(..end.map_or(rest.len(), |(at, _)| at))
        }
        Syntax::ClaudeCode if before.ends_with("```") => Some(after.get(1..)?.split_once("```")?.0),
        Syntax::ClaudeCode if before.ends_with(|last: char| !last.is_whitespace()) => None,
        _ => Some(after.strip_prefix("!`")?.split_once('`')?.0).filter(|it| !it.is_empty()),
    }
}
