//! Which arguments plainly name a file or folder.
//!
//! What a server does with its own arguments is not known: many expand a `~` themselves, and
//! create the files that they are given. So only the script or folder that a well-known
//! interpreter opens is held to every rule.

use super::words;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Program,
    /// The entry's `cwd`, or the folder that `uv --directory` changes to.
    WorkingFolder,
    /// What an interpreter runs.
    Script,
    /// A script to which Node.js adds the ending.
    Module,
    /// A path that the server must find.
    Input,
    /// An argument that is no option's value. It is an input if it is a folder or script in a home.
    Operand,
    /// A launcher's option and what follows it, written as one argument.
    SeveralWords,
    /// Any other text, which is only looked at for a placeholder.
    Other,
}

/// The launchers that change their folder first, and the option that says where to.
const FOLDER_OPTIONS: [(&str, &str); 6] = [
    ("uv", "--directory"),
    ("bun", "--cwd"),
    ("env", "-C"),
    ("go", "-C"),
    ("poetry", "-C"),
    ("poetry", "--directory"),
];

/// The values of these options are read, and never created.
const INPUT_OPTIONS: [&str; 5] =
    ["--directory", "--project", "--repository", "--env-file", "--manifest-path"];

/// So are these, for a package manager. For a server they may be about an address or a remote host.
const PACKAGE_MANAGER_OPTIONS: [&str; 3] = ["--cwd", "--dir", "--prefix"];

/// The values of these options are packages, whose names may end like a script's.
const PACKAGE_OPTIONS: [&str; 7] =
    ["-r", "--require", "--import", "--loader", "--with", "--from", "--package"];

/// Each argument that is judged: its number from 1, its text without an `--option=`, and its role.
pub(super) fn roles<'a>(program: &str, arguments: &[&'a str]) -> Vec<(usize, &'a str, Role)> {
    let mut found = Vec::new();
    let mut runner = words::program_name(program);
    let mut expects_script = words::is_interpreter(runner);
    // Whether the arguments are still the launcher's, and not yet the server's.
    let mut is_launchers = expects_script || matches!(runner, "npx" | "bunx" | "uvx" | "env");
    let mut option = None;
    // Every operand of a file system server is a folder that it is to serve.
    let mut serves_folders = runner.contains("filesystem");
    if words::is_gateway(runner) {
        return mounted_folders(arguments);
    }
    for (index, &argument) in arguments.iter().enumerate() {
        let mut text = argument;
        if argument.starts_with('-') {
            if expects_script && runs_inline_code(argument) {
                break;
            }
            if is_launchers && argument.split('=').next().is_some_and(|it| it.contains(' ')) {
                found.push((index + 1, argument, Role::SeveralWords));
                break;
            }
            if argument == "-m" {
                (expects_script, is_launchers) = (false, false);
            }
            let Some((name, value)) = argument.split_once('=') else {
                option = Some(argument).filter(|it| !matches!(*it, "--" | "-y" | "--yes"));
                continue;
            };
            (option, text) = (Some(name), value);
        }
        let (option, name) = (option.take(), words::program_name(text));
        if words::is_gateway(text) {
            break;
        }
        let is_input = |option| {
            INPUT_OPTIONS.contains(&option)
                || matches!(runner, "npm" | "pnpm" | "yarn" | "bun")
                    && PACKAGE_MANAGER_OPTIONS.contains(&option)
        };
        let unquoted = text.trim_matches(words::QUOTES);
        let role = match option {
            Some(option) if is_launchers && FOLDER_OPTIONS.contains(&(runner, option)) => {
                Role::WorkingFolder
            }
            Some(option) if is_input(option) => {
                // From here on, it is not known which folder a relative path starts in.
                expects_script &= runner == "uv" || option == "--env-file";
                Role::Input
            }
            Some(option) if PACKAGE_OPTIONS.contains(&option) => Role::Other,
            _ if expects_script && words::is_script(unquoted) && text == argument => Role::Script,
            _ if is_launchers && (text == "run" || text == "mcp") => continue,
            None if is_launchers && words::is_interpreter(name) && !words::is_anchored(text) => {
                (runner, expects_script) = (name, true);
                continue;
            }
            Some(_) => Role::Other,
            // After a colon comes the name of an object, as in `/srv/main.py:app`.
            None if expects_script && words::is_anchored(text) && !words::has_colon(text) => {
                let adds_ending = matches!(runner, "node" | "bun" | "tsx" | "ts-node");
                if adds_ending { Role::Module } else { Role::Script }
            }
            None if serves_folders && words::is_anchored(text) => Role::Input,
            None => Role::Operand,
        };
        if matches!(role, Role::Script | Role::Module | Role::Operand) {
            (expects_script, is_launchers) = (false, false);
            serves_folders |= name.contains("filesystem");
        }
        found.push((index + 1, text, role));
    }
    found
}

/// The host's side of each of a container's mounts. It may be on another computer, so only a
/// placeholder is a fault.
fn mounted_folders<'a>(arguments: &[&'a str]) -> Vec<(usize, &'a str, Role)> {
    let mut found = Vec::new();
    for (index, (option, value)) in arguments.iter().zip(arguments.iter().skip(1)).enumerate() {
        let host = match *option {
            "-v" | "--volume" => value.split(':').next(),
            "--mount" => value
                .split(',')
                .find_map(|part| part.strip_prefix("src=").or(part.strip_prefix("source="))),
            _ => None,
        };
        found.extend(host.map(|host| (index + 2, host, Role::Other)));
    }
    found
}

/// As `sh -c`, `bash -lc` and `node -e` do.
fn runs_inline_code(option: &str) -> bool {
    matches!(option, "-e" | "--eval" | "-Command")
        || (option.ends_with('c') && !option.starts_with("--"))
}
