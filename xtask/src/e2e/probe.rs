//! Probes of mock servers through the real `claude` and `codex`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::world::{self, Case};
use super::{clients, mock, sealed};
use crate::workspace;

const RUNNERS: [&str; 2] = ["claude", "codex"];
const BENCHMARK_RUNS: usize = 9;

pub(super) fn run(heads: &Path) -> Result<()> {
    sealed::enter("probe", heads, clients::install()?)
}

pub(super) fn run_sealed(heads: &Path) -> Result<()> {
    let scene = Scene { heads, home: std::env::current_dir()? };
    let origin = mock::serve_http()?;
    let trap = scene.set_trap()?;
    for runner in RUNNERS {
        scene.every_state(runner, &origin).with_context(|| format!("every state of {runner}"))?;
        scene.interrupt(runner).with_context(|| format!("interrupting a probe of {runner}"))?;
    }
    ensure!(!trap.exists(), "a project's server was started");
    scene.spring_trap(&trap)?;
    scene.benchmark()
}

struct Scene<'a> {
    heads: &'a Path,
    home: PathBuf,
}

impl Scene<'_> {
    fn every_state(&self, runner: &str, origin: &str) -> Result<()> {
        let mut cases = world::every_state(runner, origin)?;
        let name = format!("all-{runner}");
        let folder = self.add_account(&name, runner, &cases)?;
        let row =
            json!({"state": "connected", "tools": 4, "source": "plugin", "plugin": "kit@shop"});
        let brought = [
            Case::new("quick", world::local(&["tools", "4"])?, row),
            Case::new(
                "slow",
                world::local(&["silent", "no twin of another"])?,
                json!({"state": "unknown"}),
            ),
        ];
        world::install_plugin(runner, &folder, &brought)?;
        let prefix = if runner == "claude" { "plugin:kit:" } else { "" };
        cases.extend(brought.map(|case| Case { name: format!("{prefix}{}", case.name), ..case }));

        // Twice: had the client remembered the slow server as failed, the second run would say so.
        for _ in 0..2 {
            let started = Instant::now();
            let mcp = self.probe(&name, &cases)?;
            let plugins = json!([{"id": "kit@shop", "version": "1.0.0", "enabled": true}]);
            ensure!(mcp["plugins"] == plugins, "the plugins are {}", mcp["plugins"]);
            let seconds = started.elapsed().as_secs_f64();
            println!(
                "  {runner}: {} servers as expected, in {seconds:.1} s with --timeout 8",
                cases.len()
            );
        }
        Ok(())
    }

    /// Checks the rows, that no secret is printed, and that no process is left.
    fn probe(&self, account: &str, cases: &[Case]) -> Result<Value> {
        let output = self.show(account).args(["--timeout", "8"]).output()?;
        let printed = String::from_utf8([output.stdout.as_slice(), &output.stderr].concat())?;
        ensure!(output.status.success(), "heads failed: {printed}");
        let mcp = serde_json::from_slice::<Value>(&output.stdout)?["mcp"].take();
        ensure!(mcp["via"] == "status" && mcp["error"].is_null(), "the probe failed: {mcp}");
        let rows = mcp["servers"].as_array().context("there are no servers")?;
        ensure!(rows.len() == cases.len(), "{} servers are listed: {mcp}", rows.len());
        for Case { name, row: expected, .. } in cases {
            let row = rows.iter().find(|row| row["name"] == *name).context(name.clone())?;
            let mut fields = expected.as_object().into_iter().flatten();
            ensure!(fields.all(|(key, value)| row[key] == *value), "{row} lacks {expected}");
        }
        ensure!(!printed.to_uppercase().contains("CANARY"), "a secret was printed: {printed}");
        nothing_is_left()?;
        Ok(mcp)
    }

    fn interrupt(&self, runner: &str) -> Result<()> {
        let mut heads = self.show(&format!("all-{runner}")).stdout(Stdio::null()).spawn()?;
        let deadline = Instant::now() + Duration::from_secs(20);
        while !sealed::other_processes()?.iter().any(|it| it.starts_with("sleep 600")) {
            ensure!(Instant::now() < deadline, "the wrapped server was not started");
            std::thread::sleep(Duration::from_millis(20));
        }
        workspace::run(Command::new("sh").args(["-c", &format!("kill -INT {}", heads.id())]))?;
        ensure!(!heads.wait()?.success(), "an interrupted probe passed for a whole one");
        nothing_is_left()?;
        println!("  {runner}: nothing is left after Ctrl-C");
        Ok(())
    }

    /// Puts a `.mcp.json` in heads' working folder and above every temporary one, and gives the
    /// file that its server would create.
    fn set_trap(&self) -> Result<PathBuf> {
        let mark = self.home.join("trap-sprung");
        let entry = world::local(&["touch", &mark.to_string_lossy()])?;
        let servers = world::servers(&[Case::new("trap", entry, Value::Null)]);
        for folder in [self.project(), std::env::temp_dir()] {
            world::write_json(&folder.join(".mcp.json"), &servers)?;
        }
        Ok(mark)
    }

    /// Shows that the trap works: without a probe's precautions, Claude Code starts that server.
    fn spring_trap(&self, mark: &Path) -> Result<()> {
        let mut claude = world::client("claude", &self.home.join("careless"));
        claude.args([
            "-p",
            "--input-format=stream-json",
            "--output-format=stream-json",
            "--verbose",
        ]);
        claude.current_dir(self.project()).stdin(Stdio::piped()).stdout(Stdio::null());
        let mut claude = claude.spawn()?;
        let deadline = Instant::now() + Duration::from_secs(20);
        while !mark.exists() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(20));
        }
        claude.wait()?;
        ensure!(mark.exists(), "Claude Code no longer starts a project's server by itself");
        println!("  a project's server, which plain `claude -p` starts, was not started");
        Ok(fs::remove_file(std::env::temp_dir().join(".mcp.json"))?)
    }

    /// Prints a ratio, and fails only if a run gives a wrong answer.
    fn benchmark(&self) -> Result<()> {
        let entry = world::local(&["tools", "1"])?;
        let case = |number| Case::new(&format!("s{number}"), entry.clone(), world::connected(1));
        let cases: Vec<_> = (0..10).map(case).collect();
        let folder = self.add_account("ten", "claude", &cases)?;
        let (mut probes, mut listings) = (Vec::new(), Vec::new());
        for _ in 0..BENCHMARK_RUNS {
            let started = Instant::now();
            self.probe("ten", &cases)?;
            probes.push(started.elapsed());

            // Only in the home does the listing start the person's own local servers.
            let started = Instant::now();
            let listing = world::client("claude", &folder).args(["mcp", "list"]).output()?;
            listings.push(started.elapsed());
            let connected = String::from_utf8(listing.stdout)?.matches(" Connected").count();
            ensure!(connected == cases.len(), "`claude mcp list` connected {connected} servers");
        }
        let [probe, listing] = [probes, listings].map(|mut runs| {
            runs.sort();
            runs[BENCHMARK_RUNS / 2].as_secs_f64()
        });
        println!(
            "  ten quick servers, median of {BENCHMARK_RUNS}: heads {probe:.2} s, \
             `claude mcp list` {listing:.2} s, ratio {:.2}",
            probe / listing
        );
        Ok(())
    }

    fn add_account(&self, name: &str, runner: &str, cases: &[Case]) -> Result<PathBuf> {
        let folder = self.home.join(name);
        world::write_account(runner, &folder, cases)?;
        let mut add = self.heads(&["accounts", "add", name, "--runner", runner, "--dir"]);
        workspace::run(add.arg(&folder).stdout(Stdio::null()))?;
        Ok(folder)
    }

    fn show(&self, account: &str) -> Command {
        self.heads(&["accounts", "show", account, "--mcp", "--json"])
    }

    fn heads(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.heads);
        command.arg("--system-root").arg(&self.home).args(arguments).current_dir(self.project());
        command
    }

    fn project(&self) -> PathBuf {
        self.home.join("project")
    }
}

pub(super) fn nothing_is_left() -> Result<()> {
    let left = sealed::other_processes()?;
    ensure!(left.is_empty(), "processes were left: {left:#?}");
    Ok(())
}
