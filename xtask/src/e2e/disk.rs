//! What each kind of probe leaves on disk, with today's CLIs and with older ones.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::world::{self, Case};
use super::{clients, mock, sealed};
use crate::workspace;

/// A made-up secret that is in heads' environment, and in no file.
const SECRET: (&str, &str) = ("TEAM_TOKEN", "CANARY4only7in2the9environment");

pub(super) fn run(heads: &Path) -> Result<()> {
    sealed::enter("disk", heads, clients::install()?)?;
    println!("  with the older clients");
    sealed::enter("disk-old", heads, clients::install_old()?)
}

pub(super) fn run_sealed(heads: &Path, are_clients_old: bool) -> Result<()> {
    let home = std::env::current_dir()?;
    write_files(&home)?;
    let scene = Scene { heads, prepared: files(&home).collect(), home };
    scene.commands(are_clients_old)?;
    scene.web().context("the web routes")?;
    scene.mcp().context("the MCP tool")?;
    println!("  no kind of probe left the secret in a file, or a file that others can read");
    scene.snapshot_of_a_plain_thread().context("a thread without a probe's settings")
}

/// The user's and the project's settings both ask Codex for shell snapshots.
fn write_files(home: &Path) -> Result<()> {
    let case = |name, entry| Case::new(name, entry, Value::Null);
    let good = || Ok::<_, anyhow::Error>(case("good", world::local(&["telltale"])?));
    // Claude Code logs a server's stderr, and its URL with the variables filled in.
    let crash = json!({"command": "sh", "args": ["-c", "env >&2"]});
    let url = format!("{}/ok/${{{}}}", mock::serve_http()?, SECRET.0);
    let remote = case("remote", json!({"type": "http", "url": url}));
    let app = home.join("app");
    let mut state = world::servers(&[good()?, case("wrecked", crash), remote]);
    let mut record = world::servers(&[case("local", world::local(&["tools", "1"])?)]);
    record["hasTrustDialogAccepted"] = true.into();
    state["projects"] = json!({app.to_string_lossy(): record});
    world::write_json(&home.join(".claude.json"), &state)?;
    // Claude Code creates that file with this mode, and its backups take the file's mode.
    workspace::run(Command::new("chmod").arg("600").arg(home.join(".claude.json")))?;

    let servers = [good()?, case("wrecked", world::local(&["crash"])?)];
    world::write_account("codex", &home.join(".codex"), &servers)?;
    let snapshots = "[features]\nshell_snapshot = true\n";
    let trust = format!("[projects.{}]\ntrust_level = \"trusted\"\n", json!(app));
    let config = home.join(".codex/config.toml");
    fs::write(&config, fs::read_to_string(&config)? + snapshots + &trust)?;
    fs::create_dir_all(app.join(".codex"))?;
    fs::write(app.join(".codex/config.toml"), snapshots)?;
    Ok(fs::create_dir(home.join("untrusted"))?)
}

struct Scene<'a> {
    heads: &'a Path,
    home: PathBuf,
    /// The files and folders that were there before the first probe.
    prepared: BTreeSet<PathBuf>,
}

impl Scene<'_> {
    fn commands(&self, are_clients_old: bool) -> Result<()> {
        let all =
            "good connected, remote connected, wrecked failed, good connected, wrecked failed";
        ensure!(states(&self.probe(&["check"])?) == all, "`check` has other states than: {all}");

        let answer = self.probe(&["check", "local", "--in", "app"])?;
        let local = &answer["servers"][0];
        if are_clients_old {
            ensure!(local["detail_code"] == "cli_too_old", "{answer:#}");
        } else {
            ensure!(local["state"] == "connected", "{answer:#}");
        }
        for folder in ["app", "untrusted"] {
            self.probe(&["check", "--in", folder])?;
            let answer = self.probe(&["check", "good", "--in", folder])?;
            ensure!(states(&answer) == "good connected, good connected", "{answer:#}");
            for server in answer["servers"].as_array().into_iter().flatten() {
                let tools = &server["tool_list"];
                ensure!(tools[0]["name"].is_null() && tools[1]["name"] == "t0", "{answer:#}");
            }
        }
        let answer = self.probe(&["accounts", "--mcp"])?;
        for account in [&answer["accounts"][0], &answer["accounts"][1]] {
            ensure!(states(&account["mcp"]).starts_with("good connected"), "{answer:#}");
        }
        let answer = self.probe(&["health", "--deep"])?;
        ensure!(answer.to_string().contains("wrecked"), "{answer:#}");
        Ok(())
    }

    fn web(&self) -> Result<()> {
        let mut server = talk_to(&mut self.heads(&["serve", "--allow-probe", "--port", "0"]))?;
        let link = lines(&mut server)?.next().context("no link was printed")??;
        let address = link.split('/').nth(2).context("the link has no address")?;
        let (_, token) = link.rsplit_once("token=").context("the link has no token")?;
        for (request, expected) in [
            ("GET /api/accounts?mcp=1", "wrecked"),
            ("GET /accounts?mcp=1", "connected"),
            ("POST /computer/check", "303"),
            ("GET /computer/check", "wrecked"),
        ] {
            let mut stream = TcpStream::connect(address)?;
            let headers = format!("Host: {address}\r\nAuthorization: Bearer {token}\r\n");
            stream.write_all(format!("{request} HTTP/1.0\r\n{headers}\r\n").as_bytes())?;
            let mut answer = String::new();
            stream.read_to_string(&mut answer)?;
            ensure!(answer.contains(expected), "{request} gave: {answer}");
            self.search_the_disk().context(request)?;
        }
        server.kill()?;
        Ok(server.wait().map(drop)?)
    }

    fn mcp(&self) -> Result<()> {
        let mut server = talk_to(&mut self.heads(&["mcp", "--allow-probe"]))?;
        let client = json!({"name": "e2e", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        let call = json!({"name": "list_accounts", "arguments": {"mcp": true}});
        let messages = [
            json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
            json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
            json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}),
        ];
        send(&server, &messages)?;
        let answer = lines(&mut server)?.nth(1).context("the call got no answer")??;
        ensure!(answer.contains("connected"), "{answer}");
        server.wait()?;
        self.search_the_disk()
    }

    /// Shows that the search can fail, and that `heads secrets` names what Codex leaves.
    fn snapshot_of_a_plain_thread(&self) -> Result<()> {
        let mut codex = talk_to(Command::new("codex").arg("app-server").envs([SECRET]))?;
        let hello = json!({"clientInfo": {"name": "e2e", "version": "1"}});
        let messages = [
            json!({"id": 1, "method": "initialize", "params": hello}),
            json!({"method": "initialized"}),
            json!({"id": 2, "method": "thread/start", "params": {"sandbox": "read-only"}}),
        ];
        send(&codex, &messages)?;
        let deadline = Instant::now() + Duration::from_secs(30);
        let is_snapshot = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending == "sh") && holds_secret(path)
        };
        while !files(&self.home).any(|path| is_snapshot(&path)) {
            ensure!(Instant::now() < deadline, "Codex no longer saves the environment by itself");
            std::thread::sleep(Duration::from_millis(50));
        }
        let found = self.answer(&["secrets"])?;
        let mut findings = found["findings"].as_array().into_iter().flatten();
        let finding = findings.find(|finding| finding["name"] == SECRET.0);
        let fix = finding.and_then(|finding| finding["fix"].as_str()).context(found.to_string())?;
        codex.wait()?;

        let command =
            fix.split('`').find(|part| part.starts_with("codex ")).context(fix.to_owned())?;
        workspace::run(Command::new("sh").args(["-c", command]).stdout(Stdio::null()))?;
        let config = fs::read_to_string(self.home.join(".codex/config.toml"))?;
        ensure!(config.contains("shell_snapshot = false"), "`{command}` left: {config}");
        println!("  a plain Codex thread does leave it, and `heads secrets` names that file");
        Ok(())
    }

    fn probe(&self, arguments: &[&str]) -> Result<Value> {
        let answer = self.answer(arguments)?;
        self.search_the_disk().with_context(|| arguments.join(" "))?;
        Ok(answer)
    }

    fn answer(&self, arguments: &[&str]) -> Result<Value> {
        let printed = String::from_utf8(self.heads(arguments).arg("--json").output()?.stdout)?;
        ensure!(!printed.to_uppercase().contains("CANARY"), "a secret was printed: {printed}");
        serde_json::from_str(&printed).context(printed)
    }

    fn search_the_disk(&self) -> Result<()> {
        // Codex may remove a snapshot at its end, but it leaves the folder.
        ensure!(!self.home.join(".codex/shell_snapshots").exists(), "Codex saved a snapshot");
        for path in files(&self.home) {
            ensure!(!holds_secret(&path), "{} holds the secret", path.display());
            // Codex itself sets the mode of this file, which holds only a random number.
            let is_exempt =
                self.prepared.contains(&path) || path.ends_with(".codex/installation_id");
            ensure!(is_exempt || is_private(&path)?, "others can read {}", path.display());
        }
        Ok(())
    }

    fn heads(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.heads);
        command.arg("--system-root").arg(&self.home).args(arguments);
        // With `DEBUG`, Claude Code writes a further log.
        command.envs([SECRET, ("DEBUG", "1")]);
        command
    }
}

/// The files and folders in the home and in the temporary folder, without links.
fn files(home: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(home).into_iter().chain(WalkDir::new(std::env::temp_dir()));
    entries.flatten().filter(|entry| !entry.path_is_symlink()).map(|entry| entry.into_path())
}

fn holds_secret(path: &Path) -> bool {
    let holds = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains(SECRET.1);
    path.is_file() && fs::read(path).is_ok_and(holds)
}

#[cfg(unix)]
fn is_private(path: &Path) -> Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::mode(&path.metadata()?) & 0o077 == 0)
}

#[cfg(not(unix))]
fn is_private(_: &Path) -> Result<bool> {
    anyhow::bail!("only Unix has file modes")
}

fn states(answer: &Value) -> String {
    let state = |row: &Value| format!("{} {}", row["name"], row["state"]).replace('"', "");
    let rows = answer["servers"].as_array().into_iter().flatten();
    rows.map(state).collect::<Vec<_>>().join(", ")
}

fn talk_to(command: &mut Command) -> Result<Child> {
    Ok(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?)
}

fn send(child: &Child, messages: &[Value]) -> Result<()> {
    let mut input = child.stdin.as_ref().context("its input is closed")?;
    Ok(messages.iter().try_for_each(|message| writeln!(input, "{message}"))?)
}

fn lines(child: &mut Child) -> Result<impl Iterator<Item = std::io::Result<String>>> {
    Ok(BufReader::new(child.stdout.as_mut().context("its output is closed")?).lines())
}
