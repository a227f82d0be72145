use std::io::Read;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::*;

const ACCOUNTS: [&str; 2] = ["claude-work", "codex-work"];

fn stubborn(more: Value) -> Home {
    let script = with(json!({"stubborn": true}), more);
    ACCOUNTS.iter().fold(machine(), |home, name| home.fake(name, script.clone()))
}

/// The fakes' children that still run, of the four that each has started.
fn survivors(home: &Home) -> Vec<Value> {
    let started: Vec<_> = ACCOUNTS.iter().flat_map(|name| home.logged(name, "stubborn")).collect();
    assert_eq!(started.len(), 8);
    let runs = |child: &Value| {
        let id = child["id"].as_i64().unwrap() as i32;
        // In a container an orphan may stay a zombie, since there may be no init to reap it.
        let stat = fs::read_to_string(format!("/proc/{id}/stat"));
        kill(Pid::from_raw(id), None).is_ok() && !stat.is_ok_and(|stat| stat.contains(") Z "))
    };
    started.into_iter().filter(runs).collect()
}

fn start(home: &Home, stderr: Stdio) -> Child {
    let mut heads = home.command(env!("CARGO_BIN_EXE_heads").as_ref());
    heads.args(["accounts", "--mcp", "--timeout=100"]).stdout(Stdio::piped()).stderr(stderr);
    heads.spawn().unwrap()
}

#[test]
fn children_that_ignore_the_end_of_their_input_do_not_outlive_a_probe() {
    for (fault, timeout) in [(Value::Null, "60"), (json!("exit"), "60"), (json!("hang"), "3")] {
        let home = stubborn(json!({"session_fault": fault}));
        // Nothing ties a child to a CLI that has gone, once it has left session and `PATH` behind.
        let is_findable = |child: &Value| fault != "exit" || child["stubborn"] != "own_session";
        home.clean(&["accounts", "--mcp", "--timeout", timeout]);
        let (missed, unfindable): (Vec<_>, Vec<_>) =
            survivors(&home).into_iter().partition(is_findable);
        for child in unfindable {
            let _ = kill(Pid::from_raw(child["id"].as_i64().unwrap() as i32), Signal::SIGKILL);
        }
        assert_eq!(missed, [Value::Null; 0], "{fault}");
    }
}

#[test]
fn answer_over_the_limits_is_refused_within_300_mib_and_nothing_is_left() {
    for fault in ["many_servers", "15_mb_of_servers", "endless_line"] {
        let home = stubborn(json!({"session_fault": fault}));
        let mut heads = std::process::Command::new("/bin/sh");
        heads.args(["-c", r#"ulimit -d 307200 && exec "$@""#, "sh", env!("CARGO_BIN_EXE_heads")]);
        heads.args(["accounts", "--mcp", "--json", "--timeout=100", "--system-root"]);
        heads.arg(&home.system).env_clear().env("HOME", &home.path).envs(home.variables.clone());
        let output = heads.current_dir(&home.path).output().unwrap();
        let answer: Value = serde_json::from_slice(&output.stdout).expect("heads did not abort");
        for (index, runner) in ["claude", "codex"].iter().enumerate() {
            let error = format!("{runner} wrote too much output, and was stopped");
            assert_eq!(answer["accounts"][index]["mcp"]["error"], error, "{fault}");
        }
        assert_eq!(survivors(&home), [Value::Null; 0]);
    }
}

#[test]
fn signal_ends_the_probe_and_all_that_it_started() {
    // heads inherits it if the tests themselves run under `nohup`.
    let hangup = (account_probe::ignores_hangup() == Some(false)).then_some(Signal::SIGHUP);
    for signal in [Signal::SIGINT, Signal::SIGTERM].into_iter().chain(hangup) {
        let home = stubborn(json!({"session_fault": "hang"}));
        let heads = start(&home, Stdio::null());
        let patience = Instant::now() + Duration::from_secs(60);
        while ACCOUNTS.iter().any(|name| home.logged(name, "ready").is_empty()) {
            assert!(Instant::now() < patience, "the fakes did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(survivors(&home).len(), 8);
        kill(Pid::from_raw(heads.id() as i32), signal).unwrap();
        let output = heads.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(128 + signal as i32), 0));
        assert_eq!(survivors(&home), [Value::Null; 0]);
        assert_eq!(fs::read_dir(home.path.join("../tmp")).unwrap().count(), 0);
    }
}

#[test]
fn cli_runs_in_an_empty_folder_with_hooks_off_and_its_own_timeout() {
    let home = machine().fake("claude-work", json!({})).file(".mcp.json", "{}");
    home.probed("claude-work");
    let runs = home.logged("claude-work", "arguments");
    for run in &runs {
        assert_eq!((&run["entries"], &run["variables"]["MCP_TIMEOUT"]), (&json!(0), &Value::Null));
        assert!(!std::path::Path::new(run["folder"].as_str().unwrap()).exists());
    }
    let session = runs.iter().find(|run| run["arguments"][0] == "-p").unwrap();
    assert_eq!(session["settings"]["disableAllHooks"], true);
    assert_eq!(session["settings"]["env"]["MCP_DISCOVERY_CACHE"], "0");
    let session = session["arguments"].to_string();
    for flag in ["--no-session-persistence", r#""--setting-sources","user""#] {
        assert!(session.contains(flag), "{session}");
    }
}

#[test]
fn listing_is_not_run_below_somebody_elses_project() {
    let home = machine()
        .fake("claude-work", json!({"session_fault": "usage"}))
        .file("../tmp/.mcp.json", "{}");
    let account = home.probed("claude-work");
    assert!(account["mcp"]["error"].as_str().unwrap().contains(".mcp.json"));
    assert_eq!((home.starts("claude-work", "-p"), home.starts("claude-work", "mcp")), (1, 0));
}

#[test]
fn only_six_accounts_are_probed_at_once() {
    let names: Vec<_> = (0..8).map(|number| format!("codex-{number}")).collect();
    let home =
        names.iter().fold(machine(), |home, it| home.fake(it, json!({"session_fault": "hang"})));
    let started = || names.iter().map(|name| home.starts(name, "app-server")).sum::<usize>();
    let mut heads = start(&home, Stdio::null());
    let patience = Instant::now() + Duration::from_secs(60);
    while started() < 6 && Instant::now() < patience {
        std::thread::sleep(Duration::from_millis(20));
    }
    std::thread::sleep(Duration::from_millis(300));
    kill(Pid::from_raw(heads.id() as i32), Signal::SIGINT).unwrap();
    heads.wait().unwrap();
    assert_eq!(started(), 6);
}

#[test]
fn terminal_shows_progress() {
    let home =
        machine().fake("claude-work", json!({"servers": [claude_server("db", "connected")]}));
    let terminal = nix::pty::openpty(None, None).unwrap();
    let output =
        start(&home, terminal.slave.try_clone().unwrap().into()).wait_with_output().unwrap();
    assert!(!String::from_utf8(output.stdout).unwrap().contains("Probing"));
    let mut shown = [0; 4096];
    let length = fs::File::from(terminal.master).read(&mut shown).unwrap();
    assert!(String::from_utf8_lossy(&shown[..length]).contains("Probing: 0/1 accounts"));
}

#[test]
fn probe_under_nohup_outlives_a_hangup() {
    let home = machine().fake("codex", json!({"session_fault": "hang"}));
    let mut nohup = std::process::Command::new("/usr/bin/nohup");
    nohup.env_clear().env("HOME", &home.path).env("PATH", home.path.join("../bin"));
    nohup.arg(env!("CARGO_BIN_EXE_heads")).args(["accounts", "--mcp", "--timeout=3"]);
    nohup.arg("--system-root").arg(home.path.join("../system")).current_dir(&home.path);
    let quiet = nohup.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut heads = quiet.spawn().unwrap();
    while home.starts("codex", "app-server") == 0 {
        assert_eq!(heads.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
    kill(Pid::from_raw(heads.id() as i32), Signal::SIGHUP).unwrap();
    assert_eq!(heads.wait().unwrap().code(), Some(0));
}
