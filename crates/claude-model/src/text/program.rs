use alloc::string::String;

use super::detect::may_be_secret;

const LONGEST: usize = 64;

/// Programs that are often installed under a path with a space in it.
const RUNTIMES: [&str; 14] = [
    "node", "npx", "npm", "bun", "bunx", "deno", "python", "python3", "uv", "uvx", "java",
    "docker", "dotnet", "ruby",
];

/// The name of the program that a command starts, without its folder or its arguments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Program(String);

impl Program {
    /// Reduces `command`, which may be a whole command line. `None` means that it is withheld.
    pub fn new(command: &str) -> Option<Self> {
        let path = program_path(command.trim())?;
        if path.contains(['=', '?', '#', ';', '&', '|']) || path.contains("://") {
            return None;
        }
        let name = path.rsplit(['/', '\\']).next()?;
        let fits = (1..=LONGEST).contains(&name.len())
            && name.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-+".contains(&byte));
        // Without a prefix such as `/` or `./`, `a/b` may be a URL without its scheme, or a token
        // that contains a slash.
        let doubtful = !is_anchored(path)
            && path != name
            && (may_be_secret(path) || path.split(['/', '\\']).next()?.contains(['.', ':']));
        (fits && !doubtful && !may_be_secret(name)).then(|| Self(name.into()))
    }
}

/// The part of `command` that is the program's path. The arguments must be split off before the
/// base name is taken, or `curl https://host/TOKEN` would give `TOKEN`.
fn program_path(command: &str) -> Option<&str> {
    if let Some(quoted) = command.strip_prefix('"') {
        return quoted.split_once('"').map(|(path, _)| path).filter(|path| is_anchored(path));
    }
    let Some((first, rest)) = command.split_once(char::is_whitespace) else {
        return Some(command);
    };
    if !is_anchored(first) || is_in_program_folder(first) {
        return Some(first);
    }
    if is_path_with_spaces(command) || has_folders_with_spaces(command, first) {
        return Some(command);
    }
    // `/Users/Jo Smith/tool`: the first word may be half of a folder's name.
    let next = rest.split_whitespace().next()?;
    (!next.contains(['/', '\\']) || next.starts_with('-') || is_anchored(next)).then_some(first)
}

fn is_anchored(path: &str) -> bool {
    let drive =
        matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    drive || path.starts_with(['/', '\\', '.', '~', '$', '%'])
}

fn is_in_program_folder(path: &str) -> bool {
    matches!(path.rsplit(['/', '\\']).nth(1), Some("bin" | ".bin" | "sbin" | "Scripts"))
}

fn is_path_with_spaces(command: &str) -> bool {
    let Some((folder, name)) = command.rsplit_once(['/', '\\']) else { return false };
    let lower = name.to_ascii_lowercase();
    let has_arguments = command.split_whitespace().skip(1).any(|it| it.starts_with(['-', '/']));
    !has_arguments
        && (RUNTIMES.contains(&name)
            || [".exe", ".cmd", ".bat"].iter().any(|ending| lower.ends_with(ending))
            || folder.ends_with(".app/Contents/MacOS"))
}

/// Whether the spaces in `command` are inside folder names, as in `~/Library/Application
/// Support/demo/server` but not in `/opt/sql scott/tiger`. Each space must be between plain words,
/// in a folder name that is capitalised or has more folders below it.
fn has_folders_with_spaces(command: &str, first_word: &str) -> bool {
    let start = first_word.rsplit(['/', '\\']).next().unwrap_or_default();
    if RUNTIMES.contains(&start) || start.contains('.') {
        return false;
    }
    let is_plain = |word: &str| {
        (word == "-" || word.starts_with(|first: char| first.is_alphanumeric() || first == '('))
            && word.chars().all(|it| it.is_alphanumeric() || "-_.()'".contains(it))
            && !may_be_secret(word)
    };
    command.rsplit(['/', '\\']).enumerate().all(|(below, name)| {
        let is_capitalised = name.split(' ').all(|word| !word.starts_with(char::is_lowercase));
        let fits = name.split(' ').all(is_plain) && below >= if is_capitalised { 1 } else { 2 };
        fits || !name.contains(char::is_whitespace)
    })
}

readable!(Program);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn program_is_the_base_name_of_the_first_word() {
        for (command, name) in [
            ("npx", "npx"),
            ("curl https://host/secret", "curl"),
            ("/usr/bin/demo secret/node", "demo"),
            ("${CLAUDE_PLUGIN_ROOT}/bin/server", "server"),
            ("node_modules/.bin/tsx", "tsx"),
            ("./run.sh --key secret", "run.sh"),
            (r"C:\Program Files\nodejs\npx.cmd", "npx.cmd"),
            (r#""C:\Program Files\tool.exe" secret"#, "tool.exe"),
            ("/Applications/Demo App.app/Contents/MacOS/demo-mcp", "demo-mcp"),
            ("/Users/Jo Smith/.nvm/bin/node", "node"),
            ("/Users/Jo Smith/tool", "tool"),
            ("/Users/jo/Library/Application Support/demo/demo-mcp", "demo-mcp"),
            ("/home/jo/my projects/db/run.sh", "run.sh"),
            ("log4j2mcp", "log4j2mcp"),
        ] {
            assert_eq!(Program::new(command).map(|it| it.0).as_deref(), Some(name), "{command}");
        }
    }

    #[test]
    fn doubtful_commands_are_withheld() {
        for command in [
            "KEY=a/secret npx",
            "https://host/secret",
            "host.example/secret",
            "localhost:8080/secret",
            "${RUN:-/a/secret}",
            "/opt/sql scott/tiger",
            "/opt/Sql scott/tiger",
            "/opt/run.sh a/b/secret",
            "/opt/tool zq7Lm02Kx9/a/secret",
            "zq7Lm02Kx9/tail",
            "/opt/zq7Lm02Kx9",
            "\"secret\" x",
            " ",
        ] {
            assert_eq!(Program::new(command), None, "{command}");
        }
    }
}
