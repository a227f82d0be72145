//! Servers that do not start under the real CLIs: `heads check` names the cause, and its fix works.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::world::{self, Case};
use super::{clients, mock, sealed};

pub(super) fn run(heads: &Path) -> Result<()> {
    let mut programs = clients::install()?;
    programs.push(clients::install_servers()?);
    sealed::enter("crashes", heads, programs)
}

pub(super) fn run_sealed(heads: &Path) -> Result<()> {
    let scene = Scene { heads, home: std::env::current_dir()? };
    scene.published_servers().context("published servers")?;
    scene.unknown_text().context("unknown text")?;
    scene.credentials().context("credentials")?;
    scene.repaired_plugin().context("a repaired plugin")?;
    scene.own_files().context("the clients' own files")
}

struct Scene<'a> {
    heads: &'a Path,
    home: PathBuf,
}

impl Scene<'_> {
    /// Each entry is changed only as the text of its fix says.
    fn published_servers(&self) -> Result<()> {
        for (runner, programs) in
            [("claude", ["slack", "postgres"]), ("codex", ["brave-search", "gitlab"])]
        {
            let entry = |name| json!({"command": format!("mcp-server-{name}")});
            let mut cases = programs.map(|name| Case::new(name, entry(name), Value::Null));
            let answer = self.check(runner, &cases)?;
            for Case { name, entry, .. } in &mut cases {
                let row = row(&answer, name)?;
                let fix = row["fix"].as_str().filter(|_| row["state"] == "failed");
                follow(fix.context(row.to_string())?, entry)?;
            }
            let answer = self.check(runner, &cases)?;
            ensure!(answer["ok"] == true && answer["servers"][1]["tools"] != 0, "{answer:#}");
        }
        println!("  following the fix makes four published servers connect");
        Ok(())
    }

    fn unknown_text(&self) -> Result<()> {
        let script = "sleep 0.2; echo \"the flux is wobbly: $0\" >&2; exit 3";
        let entry = json!({"command": "sh", "args": ["-c", script, "CANARY-argument"]});
        let cases = [Case::new("odd", entry, Value::Null)];
        let (mut of_cursor, mark) = (world::servers(&cases), self.home.join("other-started"));
        of_cursor["mcpServers"]["other"] = json!({"command": "touch", "args": [mark]});
        world::write_json(&self.home.join(".cursor/mcp.json"), &of_cursor)?;
        let hook = json!({"type": "command", "command": "touch ~/other-started"});
        let settings = json!({"hooks": {"SessionStart": [{"hooks": [hook]}]}});
        world::write_json(&self.home.join(".claude/settings.json"), &settings)?;
        let of_editor = self.answer(&["odd", "--client", "cursor"])?;
        for answer in [self.check("claude", &cases)?, self.check("codex", &cases)?, of_editor] {
            let command = row(&answer, "odd")?["command"].as_str().context(answer.to_string())?;
            let shown =
                String::from_utf8(Command::new("sh").args(["-c", command]).output()?.stdout)?;
            ensure!(shown.contains("wobbly: CANARY"), "`{command}` printed: {shown}");
        }
        ensure!(!self.home.join(".codex/shell_snapshots").exists(), "Codex saved a snapshot");
        ensure!(!mark.exists(), "a command ran a hook or another server");
        println!("  the command for unknown text shows that text");
        Ok(())
    }

    fn credentials(&self) -> Result<()> {
        let url = mock::serve_without_sign_in()?;
        for (runner, helper) in [("claude", "headersHelper"), ("codex", "http_headers_helper")] {
            let cases = [
                Case::new("bare", json!({"type": "http", "url": url}), Value::Null),
                Case::new(
                    "helped",
                    json!({"type": "http", "url": url, helper: "exit 3"}),
                    Value::Null,
                ),
            ];
            let answer = self.check(runner, &cases)?;
            ensure!(row(&answer, "bare")?["detail_code"] == "no_credential", "{answer:#}");
            ensure!(
                row(&answer, "helped")?["detail_code"] == "headers_helper_failed",
                "{answer:#}"
            );
        }
        println!("  a missing credential and a failed helper are told from a rejected token");
        Ok(())
    }

    /// Claude Code skips a plugin's server for 15 minutes after a failure.
    fn repaired_plugin(&self) -> Result<()> {
        let mock = format!("exec {} mock tools 1", std::env::current_exe()?.display());
        let script = format!("test -e ~/repaired && {mock}; echo 'KIT_KEY is required' >&2");
        let case = Case::new("db", json!({"command": "sh", "args": ["-c", script]}), Value::Null);
        world::write_account("claude", &self.home.join(".claude"), &[])?;
        world::install_plugin("claude", &self.home.join(".claude"), &[case])?;
        for _ in 0..2 {
            let answer = self.check("claude", &[])?;
            ensure!(answer["servers"][0]["detail_code"] == "needs_variable", "{answer:#}");
        }
        std::fs::write(self.home.join("repaired"), "")?;
        let answer = self.check("claude", &[])?;
        ensure!(answer["servers"][0]["tools"] == 1, "{answer:#}");
        println!("  a plugin's server that failed earlier is tried again");
        Ok(())
    }

    fn own_files(&self) -> Result<()> {
        let settings = json!({"sandbox": {"network": {"allowUnixSockets": "CANARY-value"}}});
        world::write_json(&self.home.join(".claude/settings.json"), &settings)?;
        let agent =
            "name = 'a'\ndescription = 'b'\ndeveloper_instructions = 'c'\ncolor = 'CANARY'\n";
        crate::bench::write(&self.home.join(".codex/agents/a.toml"), agent)?;
        for (runner, key) in [("claude", "allowUnixSockets` must be a list"), ("codex", "`color`")]
        {
            let client = &self.check(runner, &[])?["clients"][0];
            let problem = &client["problems"][0];
            let is_named =
                problem["code"] == "refused_by_client" && problem.to_string().contains(key);
            ensure!(is_named && client["version"].is_string(), "{client:#}");
        }
        println!("  each client names the file and the key that it refuses");
        Ok(())
    }

    /// Gives the default account these servers, and checks them in the home.
    fn check(&self, runner: &str, cases: &[Case]) -> Result<Value> {
        let folder = if runner == "codex" { self.home.join(".codex") } else { self.home.clone() };
        world::write_account(runner, &folder, cases)?;
        self.answer(&["--account", runner])
    }

    fn answer(&self, arguments: &[&str]) -> Result<Value> {
        let mut heads = Command::new(self.heads);
        heads.args(["check", "--json", "--system-root"]).arg(&self.home).args(arguments);
        heads.envs([("BRAVE_API_KEY", "CANARY-1"), ("GITLAB_PERSONAL_ACCESS_TOKEN", "CANARY-2")]);
        let printed = String::from_utf8(heads.output()?.stdout)?;
        ensure!(!printed.to_uppercase().contains("CANARY"), "a secret was printed: {printed}");
        serde_json::from_str(&printed).context(printed)
    }
}

fn row<'a>(answer: &'a Value, name: &str) -> Result<&'a Value> {
    let mut rows = answer["servers"].as_array().into_iter().flatten();
    rows.find(|row| row["name"] == name).with_context(|| format!("{name} is not in {answer:#}"))
}

/// Changes `entry` as a user would who has read `fix`.
fn follow(fix: &str, entry: &mut Value) -> Result<()> {
    let between = |start, end| Some(fix.split_once(start)?.1.split_once(end)?.0);
    if let Some(list) = between("Add `env_vars = ", "`") {
        entry["env_vars"] = serde_json::from_str(list)?;
    } else if let Some(names) = between("Add ", " to `env` of") {
        entry["env"] = names.split(", ").map(|name| (name, "made-up")).collect();
    } else {
        ensure!(fix.starts_with("Add the argument to `args`"), "the fix cannot be followed: {fix}");
        entry["args"] = json!(["postgres://127.0.0.1/db"]);
    }
    Ok(())
}
