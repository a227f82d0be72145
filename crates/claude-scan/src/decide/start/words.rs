//! What the text of a program or an argument shows by itself.

/// Programs that run the script that they are given. `uv`, `go` and the like do so after `run`.
const INTERPRETERS: [&str; 21] = [
    "bash", "bun", "dash", "deno", "dotnet", "fastmcp", "go", "java", "node", "perl", "php",
    "poetry", "pwsh", "py", "python", "ruby", "sh", "ts-node", "tsx", "uv", "zsh",
];

/// Programs whose arguments name paths in a container or on another computer.
const GATEWAYS: [&str; 16] = [
    "apptainer",
    "container",
    "devcontainer",
    "distrobox",
    "docker",
    "docker-compose",
    "finch",
    "flatpak",
    "kubectl",
    "limactl",
    "nerdctl",
    "orb",
    "podman",
    "ssh",
    "thv",
    "wsl",
];

const SCRIPT_ENDINGS: [&str; 22] = [
    "applescript",
    "awk",
    "fish",
    "jq",
    "lua",
    "scpt",
    "zsh",
    "bash",
    "cjs",
    "dll",
    "go",
    "jar",
    "js",
    "mjs",
    "mts",
    "php",
    "pl",
    "ps1",
    "py",
    "rb",
    "sh",
    "ts",
];

pub(super) const QUOTES: [char; 2] = ['"', '\''];

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// `python` for `/usr/bin/python3.12`, and `cmd` for `cmd.exe`.
pub(super) fn program_name(command: &str) -> &str {
    let name = last_part(command);
    let name = name.strip_suffix(".exe").or(name.strip_suffix(".cmd")).unwrap_or(name);
    name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.')
}

pub(super) fn is_interpreter(name: &str) -> bool {
    INTERPRETERS.contains(&name)
}

pub(super) fn is_gateway(name: &str) -> bool {
    GATEWAYS.contains(&name)
}

pub(super) fn ending(path: &str) -> Option<&str> {
    let (stem, ending) = last_part(path).rsplit_once('.')?;
    (!stem.is_empty()).then_some(ending)
}

/// Whether `word` looks like the path of a script. A word with a colon does not count, because it
/// may be a URL, a list of paths, or a package such as `npm:chart.js`.
pub(super) fn is_script(word: &str) -> bool {
    ending(word).is_some_and(|ending| SCRIPT_ENDINGS.contains(&ending))
        && !word.starts_with('@')
        && !has_colon(word)
}

/// Whether `word` has a colon, other than that of a drive letter or of a leading `${env:HOME}`.
pub(super) fn has_colon(word: &str) -> bool {
    word.trim_start_matches("${env:").contains(':') && !has_drive(word)
}

pub(super) fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\' | ..=0x1f, ..] if letter.is_ascii_alphabetic())
}

/// Whether `word` starts in a way that only a path does, such as with `/`, `./` or `~/`.
pub(super) fn is_anchored(word: &str) -> bool {
    has_drive(word) || ["/", "./", "../", "~/", "~\\", "$"].iter().any(|it| word.starts_with(it))
}

pub(super) fn is_for_windows(word: &str) -> bool {
    has_drive(word)
        || matches!(ending(word), Some("exe" | "cmd" | "bat"))
        || matches!(word, "cmd" | "powershell" | "wsl")
}

pub(super) fn is_for_macos(word: &str) -> bool {
    ["/Users/", "/Applications/", "/Volumes/", "/opt/homebrew/"]
        .iter()
        .any(|it| word.starts_with(it))
}

/// Whether `word` is a placeholder path from a setup guide, such as `/path/to/server`.
pub(super) fn is_placeholder(word: &str) -> bool {
    let is_path = is_anchored(word) || word.starts_with("path/");
    let is_blank = ["<", "[PATH", "[path", "{{", "YOUR_", "REPLACE_"]
        .iter()
        .any(|start| word.starts_with(start))
        || word.starts_with(|first: char| first.is_ascii_uppercase()) && word.contains("PATH_TO");
    if !is_path && !is_blank {
        return false;
    }
    let plain = word.to_lowercase().replace(['\\', '_', '-', ' '], "/") + "/";
    let has = |marks: &[&str]| marks.iter().any(|mark| plain.contains(mark));
    if !is_path {
        return has(&["path", "dir", "folder"]);
    }
    let names = ["/your/", "/yourname/", "/youruser", "/username/"];
    has(&["path/to/", "absolute/path/", "/<"]) || (has(&names) && !word.starts_with('.'))
}
