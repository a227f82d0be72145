//! Looking changes nothing: each scan is run under `strace`, and its system calls are checked.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use super::world::{SNAPSHOTS, Seeds, World};
use super::{Report, Subject, drive};

/// The calls with a path, a socket or a process that a scan may make. Any other is a finding.
const HARMLESS: &str = "access exit exit_group faccessat faccessat2 getcwd lstat newfstatat readlink \
    readlinkat stat statfs statx";
const OPENING: &str = "open openat openat2";
const WRITING: [&str; 5] = ["O_APPEND", "O_CREAT", "O_RDWR", "O_TRUNC", "O_WRONLY"];

pub(super) fn check(subject: &Subject) -> Result<Report> {
    let mut findings = BTreeSet::new();
    for answer in &subject.recording()?.answers {
        let edits = ["accounts add", "accounts remove", "add_account", "remove_account"]
            .iter()
            .any(|it| answer.question.contains(it));
        let is_registry = |path: &Path| edits && path == "home/.config/heads/config.toml";
        let saves = answer.question.split(' ').any(|word| word == "snapshot");
        let is_snapshot = |path: &Path| {
            saves && (path.starts_with(SNAPSHOTS) || Path::new(SNAPSHOTS).starts_with(path))
        };
        let written = answer.written.iter().filter(|it| !is_registry(&it.0) && !is_snapshot(&it.0));
        findings
            .extend(written.map(|it| format!("`{}` writes {}", answer.question, it.0.display())));
    }

    let mut world = subject.world(Seeds::FIRST)?;
    let (scans, mut calls, mut opened) = (drive::scans(&mut world), 0, BTreeSet::new());
    let (diffs, mut opened_by_deep_scans) = (drive::diffs(&mut world)?, BTreeSet::new());
    for arguments in scans.iter().chain(&diffs) {
        let searches = arguments.iter().any(|it| it == "secrets" || it == "review");
        let opened = if searches || diffs.contains(arguments) {
            &mut opened_by_deep_scans
        } else {
            &mut opened
        };
        let trace = trace(&world, arguments)?;
        // The first call is the start of heads itself.
        for line in trace.lines().skip(1) {
            calls += 1;
            let (fault, path) = judge(line);
            findings.extend(fault);
            opened.extend(path);
        }
    }
    ensure!(
        opened.contains(&world.root.join("home/.claude.json")),
        "strace saw no file being read"
    );
    let bundled = world.planted.bundled.iter().filter(|path| opened.contains(*path));
    let forbidden = world.planted.forbidden.iter();
    let forbidden =
        forbidden.filter(|it| opened.contains(*it) || opened_by_deep_scans.contains(*it));
    let forbidden = forbidden.chain(bundled);
    findings.extend(forbidden.map(|path| format!("a scan opens {}", path.display())));
    let covered = format!(
        "{calls} system calls of {} scans: no write, process or socket, and none of {} files",
        scans.len() + diffs.len(),
        world.planted.forbidden.len() + world.planted.bundled.len()
    );
    Ok(Report { covered, findings: findings.into_iter().collect() })
}

fn trace(world: &World, arguments: &[String]) -> Result<String> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut programs = std::env::split_paths(&search_path).map(|folder| folder.join("strace"));
    let strace = programs.find(|path| path.is_file()).context("it needs Linux and strace")?;
    // Each thread gets a file of its own, since in a shared one they break each other's lines.
    let logs = tempfile::tempdir()?;
    let mut command = world.command(&strace);
    command.args(["-ff", "-y", "-qq", "-e", "signal=none", "-e", "status=successful,failed"]);
    command.args(["-e", "trace=%file,%network,%process", "-o"]).arg(logs.path().join("log"));
    let output = command.args(&world.heads).args(arguments).stdout(Stdio::null()).output()?;
    let mut traces = Vec::new();
    for log in fs::read_dir(logs.path())? {
        traces.push(fs::read_to_string(log?.path())?);
    }
    traces.sort_by_key(|trace| !trace.starts_with("execve("));
    let trace = traces.concat();
    ensure!(
        trace.contains("execve("),
        "strace failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(trace)
}

/// What is wrong with one line of the trace, and the real path of the file that it opens.
fn judge(line: &str) -> (Option<String>, Option<PathBuf>) {
    let line = line.trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ');
    let call = line.split('(').next().unwrap_or_default();
    let is_among = |calls: &str| calls.split_whitespace().any(|it| it == call);
    if is_among(OPENING) {
        let result = line.rsplit_once(" = ").and_then(|it| it.1.split_once('<'));
        // With `O_PATH` a handle serves to ask for the file's type, and cannot read.
        let result = result.filter(|_| !line.contains("O_PATH"));
        let path = result.map(|it| PathBuf::from(it.1.trim_end_matches('>')));
        let writes = WRITING.iter().any(|flag| line.contains(flag));
        return (writes.then(|| format!("a scan opens a file for writing: {line}")), path);
    }
    let is_thread = call.starts_with("clone") && line.contains("CLONE_THREAD");
    ((!is_among(HARMLESS) && !is_thread).then(|| format!("a scan calls {call}")), None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_threads_pass_and_nothing_else_does() {
        let read = r#"71    openat(3</h>, "link", O_RDONLY|O_CLOEXEC) = 4</h/auth.json>"#;
        assert_eq!(judge(read), (None, Some("/h/auth.json".into())));
        assert_eq!(judge("71 clone3({flags=CLONE_VM|CLONE_THREAD}, 88) = 72").0, None);
        for line in [
            r#"71 openat(3</h>, "log", O_WRONLY|O_CREAT, 0666) = -1 EACCES"#,
            r#"71 unlink("/h/a") = 0"#,
            "71 clone3({flags=CLONE_VM|CLONE_VFORK}, 88) = 72",
            "71 socket(AF_INET, SOCK_STREAM, 0) = 3<socket:[1]>",
        ] {
            assert!(judge(line).0.is_some(), "{line}");
        }
    }
}
