//! `heads check` through the real `claude` and `codex`: the states, and exactly what was started.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::world::{self, Case};
use super::{clients, mock, probe, sealed};
use crate::workspace;

pub(super) fn run(heads: &Path) -> Result<()> {
    sealed::enter("check", heads, clients::install()?)
}

pub(super) fn run_sealed(heads: &Path) -> Result<()> {
    let scene = Scene { heads, home: std::env::current_dir()? };
    scene.write_files()?;
    scene.trusted_project().context("a trusted project")?;
    scene.one_server().context("one server")?;
    scene.one_among_odd_names().context("one server among odd names")?;
    scene.untrusted_clone().context("an untrusted clone")?;
    scene.silent_server().context("a silent server")?;
    scene.discovery_cache().context("the discovery cache")?;
    scene.expired_login().context("an expired login")
}

struct Scene<'a> {
    heads: &'a Path,
    home: PathBuf,
}

impl Scene<'_> {
    /// `app` is trusted by both CLIs. `clone` has the same files, and is trusted by neither.
    fn write_files(&self) -> Result<()> {
        let crash =
            || Ok::<_, anyhow::Error>(Case::new("crash", world::local(&["crash"])?, Value::Null));
        let absent = Case::new("absent", json!({"command": "/absent/server"}), Value::Null);
        let mut state =
            world::servers(&[self.server("user", "user")?, self.server("twin", "twin")?, crash()?]);
        let mut codex = String::from("sandbox_mode = \"workspace-write\"\n");
        for project in ["app", "clone"] {
            let folder = self.home.join(project);
            let server = |name: &str| self.server(name, &format!("{project}-{name}"));
            workspace::run(Command::new("git").args(["init", "--quiet"]).arg(&folder))?;
            let shared = [server("approved")?, server("unapproved")?, server("twin")?];
            world::write_json(&folder.join(".mcp.json"), &world::servers(&shared))?;
            let touch =
                |name| format!("touch {}", self.mark(&format!("{project}-{name}")).display());
            let hooks = json!([{"hooks": [{"type": "command", "command": touch("hook")}]}]);
            let hooks = json!({"SessionStart": hooks});
            let settings = json!({"enabledMcpjsonServers": ["approved"], "apiKeyHelper": touch("helper"), "hooks": hooks});
            world::write_json(&folder.join(".claude/settings.json"), &settings)?;
            world::write_account("codex", &folder.join(".codex"), &[server("codex-project")?])?;
            world::write_json(&folder.join(".codex/hooks.json"), &json!({"hooks": hooks}))?;
            let mut record = world::servers(&[server("local")?]);
            record["hasTrustDialogAccepted"] = (project == "app").into();
            state["projects"][folder.to_string_lossy().as_ref()] = record;
        }
        world::write_json(&self.home.join(".claude.json"), &state)?;

        let (folder, file) = (self.home.join(".codex"), self.home.join(".codex/config.toml"));
        world::write_account(
            "codex",
            &folder,
            &[self.server("codex-user", "codex-user")?, crash()?],
        )?;
        codex += &fs::read_to_string(&file)?;
        codex +=
            &format!("[projects.{}]\ntrust_level = \"trusted\"\n", json!(self.home.join("app")));
        fs::write(file, codex)?;
        let brought = [self.server("first", "first")?, self.server("second", "second")?];
        world::install_plugin("codex", &folder, &brought)?;

        let desktop =
            [self.server("my desktop", "desktop")?, self.server("notes", "notes")?, absent];
        let file = self.home.join(".config/Claude/claude_desktop_config.json");
        world::write_json(&file, &world::servers(&desktop))
    }

    fn trusted_project(&self) -> Result<()> {
        let states = "claude-code approved connected, claude-code crash failed connection_closed, \
            claude-code local connected, claude-code twin connected, claude-code user connected, \
            claude-desktop absent failed program_not_found, claude-desktop my desktop connected, \
            claude-desktop notes connected, codex codex-project connected, \
            codex codex-user connected, codex crash failed connection_closed, \
            codex first connected, codex second connected";
        let started = "app-approved app-codex-project app-local codex-user desktop first notes \
            second twin user";
        let answer = self.check(&["--in", "app"], states, started)?;
        ensure!(answer["next"].to_string().contains("unapproved (pending)"), "{answer:#}");
        println!("  user, local, project, plugin, Codex project and Desktop servers are right");
        Ok(())
    }

    fn one_server(&self) -> Result<()> {
        for (client, name, started) in [
            ("claude-code", "user", "user"),
            ("claude-code", "twin", "twin"),
            ("claude-code", "local", "app-local"),
            ("claude-code", "approved", "app-approved"),
            ("claude-desktop", "my desktop", "desktop"),
            ("codex", "codex-project", "app-codex-project"),
            ("codex", "first", "first"),
        ] {
            let states = format!("{client} {name} connected");
            let answer = self.check(&[name, "--in", "app"], &states, started)?;
            let tools = &answer["servers"][0]["tool_list"];
            let has_hints = tools[0]["read_only"] == true && tools[1]["destructive"] == true;
            ensure!(answer["ok"] == true && tools[1]["name"] == "t1" && has_hints, "{answer:#}");
        }
        self.check(&["user", "--in", "clone"], "claude-code user connected", "user")?;
        let answer = self.check(&["unapproved", "--in", "app"], "", "")?;
        ensure!(answer["next"].to_string().contains("is pending"), "{answer:#}");
        println!("  a name starts that server alone, and gives its tools");
        Ok(())
    }

    /// heads shows a name without its double space, so a deny list with that name would miss it.
    fn one_among_odd_names(&self) -> Result<()> {
        let cases = [
            self.server("plain", "plain")?,
            self.server("a.b", "dot")?,
            self.server("a  b", "gap")?,
        ];
        world::write_account("claude", &self.home.join(".claude-odd"), &cases)?;
        let options = ["--account", "claude-odd", "--in", "clone"];
        self.check(&[&["plain"], &options[..]].concat(), "claude-code plain connected", "plain")?;
        let refused = "claude-code a.b unknown cannot_start_alone";
        self.check(&[&["a.b"], &options[..]].concat(), refused, "")?;
        println!("  a server that cannot be started alone is not started");
        Ok(())
    }

    fn untrusted_clone(&self) -> Result<()> {
        let states = "codex codex-user connected, codex crash failed connection_closed, \
            codex first connected, codex second connected";
        let config = fs::read_to_string(self.home.join(".codex/config.toml"))?;
        self.check(&["--in", "clone", "--client", "codex"], states, "codex-user first second")?;
        let is_same = config == fs::read_to_string(self.home.join(".codex/config.toml"))?;
        ensure!(is_same, "Codex changed its configuration");

        let claude = ["--in", "clone", "--client", "claude-code"];
        let states = "claude-code crash failed connection_closed, \
            claude-code local unknown folder_untrusted, claude-code twin connected, \
            claude-code user connected";
        self.check(&claude, states, "twin user")?;

        // With this setting `claude mcp get` starts a clone's servers, where an interactive start
        // would first ask for trust.
        let settings = self.home.join(".claude/settings.json");
        world::write_json(&settings, &json!({"enableAllProjectMcpServers": true}))?;
        let states = "claude-code unapproved unknown folder_untrusted";
        self.check(&[&["unapproved"], &claude[..]].concat(), states, "")?;
        let mut get = Command::new("claude");
        get.args(["mcp", "get", "unapproved"]).current_dir(self.home.join("clone")).output()?;
        ensure!(self.take_marks()? == "clone-unapproved", "the clone's server cannot be started");
        fs::remove_file(settings)?;
        println!("  an untrusted clone's servers, hooks and apiKeyHelper were not started");
        Ok(())
    }

    fn silent_server(&self) -> Result<()> {
        let silent = Case::new("a-silent", world::local(&["silent"])?, Value::Null);
        let oauth = json!({"type": "http", "url": format!("{}/oauth/mcp", mock::serve_http()?)});
        let cases =
            [silent, Case::new("oauth", oauth, Value::Null), self.server("quick", "quick")?];
        for (runner, client) in [("claude", "claude-code"), ("codex", "codex")] {
            let account = format!("{runner}-slow");
            world::write_account(runner, &self.home.join(format!(".{account}")), &cases)?;
            let states = format!(
                "{client} a-silent unknown no_answer, {client} oauth needs_auth, {client} quick connected"
            );
            self.check(&["--account", &account, "--timeout", "8"], &states, "quick")?;
        }
        println!("  a silent server holds up no other, and a sign-in is asked for");
        Ok(())
    }

    fn discovery_cache(&self) -> Result<()> {
        let folder = self.home.join(".claude-cache");
        let entry = json!({"type": "http", "url": format!("{}/ok", mock::serve_http()?)});
        world::write_account("claude", &folder, &[Case::new("remote", entry, Value::Null)])?;
        let settings = json!({"env": {"MCP_DISCOVERY_CACHE": "1"}});
        world::write_json(&folder.join("settings.json"), &settings)?;
        for _ in 0..3 {
            let answer = self.heads(&["accounts", "show", "claude-cache", "--mcp"])?;
            ensure!(answer["mcp"]["servers"][0]["state"] == "connected", "{answer:#}");
        }
        println!("  with the discovery cache on, a remote server is still tried");
        Ok(())
    }

    fn expired_login(&self) -> Result<()> {
        const YEAR_2100: u64 = 4_102_444_800_000;
        let folder = self.home.join(".claude-login");
        world::write_account("claude", &folder, &[])?;
        for (expires, refresh, is_expired) in [(YEAR_2100, "made-up", false), (1000, "", true)] {
            let login = json!({"accessToken": "made-up", "refreshToken": refresh, "expiresAt": expires, "scopes": ["user:inference", "user:profile"], "subscriptionType": "max"});
            world::write_json(&folder.join(".credentials.json"), &json!({"claudeAiOauth": login}))?;
            let answer = self.heads(&["accounts", "show", "claude-login", "--mcp"])?;
            let is_told = answer["attention"][0]["code"] == "login_expired";
            ensure!(answer["mcp"]["via"] == "status" && is_told == is_expired, "{answer:#}");
        }
        println!("  an expired login is told from a good one");
        Ok(())
    }

    /// Runs a check, and compares each server's state and the marks of all that was started.
    fn check(&self, arguments: &[&str], states: &str, started: &str) -> Result<Value> {
        let answer = self.heads(&[&["check"], arguments].concat())?;
        let mut found = Vec::new();
        for row in answer["servers"].as_array().context("there are no servers")? {
            let fields = ["client", "name", "state", "detail_code"].map(|key| row[key].as_str());
            found.push(Vec::from_iter(fields.into_iter().flatten()).join(" "));
        }
        found.sort();
        ensure!(found.join(", ") == states, "{arguments:?} gave {found:#?}");
        let marks = self.take_marks()?;
        ensure!(marks == started, "{arguments:?} started: {marks}");
        Ok(answer)
    }

    fn heads(&self, arguments: &[&str]) -> Result<Value> {
        let mut heads = Command::new(self.heads);
        let output =
            heads.args(["--json", "--system-root"]).arg(&self.home).args(arguments).output()?;
        let printed = String::from_utf8([output.stdout.as_slice(), &output.stderr].concat())?;
        ensure!(!printed.to_uppercase().contains("CANARY"), "a secret was printed: {printed}");
        probe::nothing_is_left()?;
        serde_json::from_slice(&output.stdout).context(printed)
    }

    /// A server that leaves `mark` when it is started.
    fn server(&self, name: &str, mark: &str) -> Result<Case> {
        fs::create_dir_all(self.home.join("marks"))?;
        let entry = world::local(&["marked", &self.mark(mark).to_string_lossy()])?;
        Ok(Case::new(name, entry, Value::Null))
    }

    fn mark(&self, name: &str) -> PathBuf {
        self.home.join("marks").join(name)
    }

    /// The marks that were left since the last call, sorted.
    fn take_marks(&self) -> Result<String> {
        let mut names = Vec::new();
        for entry in fs::read_dir(self.home.join("marks"))? {
            let entry = entry?;
            names.push(entry.file_name().to_string_lossy().into_owned());
            fs::remove_file(entry.path())?;
        }
        names.sort();
        Ok(names.join(" "))
    }
}
