//! A stand-in for `claude` and `codex`, whichever it is called as.
//!
//! It is an example of the `heads` package, so that `cargo test` builds it and `cargo install`
//! does not. It acts out `fake.json` in the account's folder. Every key is optional:
//!
//! | Key | Meaning |
//! |---|---|
//! | `servers` | The entries of `mcp_status` or `mcpServerStatus/list`, as the real CLI writes them |
//! | `listing`, `plugins`, `auth` | The output of `mcp list`, `plugin list` and `auth status` |
//! | `greeting`, `login` | The answers to Claude Code's `initialize` and Codex's `account/read` |
//! | `trusted` | The one folder that the CLI trusts |
//! | `get` | Claude Code: the output of `mcp get` for each name, or under `*` for any |
//! | `status` | Claude Code: the answer to `get_status` |
//! | `settings`, `does_not_know` | Claude Code: its own merged settings; a request that this version lacks |
//! | `version`, `ignores_server_name` | Codex: its version; whether it lists every server, as before 0.159.0 |
//! | `config`, `any_server` | Codex: the `mcp_servers` of `config/read`; a thread's entry for a name not in `servers` |
//! | `profile`, `configured_plugins` | Codex: the `profile` and `plugins` of `config/read` |
//! | `managed`, `required_features` | Codex: an administrator's `managed_config.toml`, and the `features` of `requirements.toml` |
//! | `errors` | Claude Code: what it finds wrong in its settings files |
//! | `warnings` | Codex: the summary of each `configWarning` |
//! | `page_size` | Codex: the servers on one page |
//! | `stdout`, `stderr` | A line that every run writes first |
//! | `fault`, `session_fault` | How every run, or only the conversation, goes wrong: see [`act_up`] |
//! | `listing_fault` | How `mcp list` goes wrong after its output |
//! | `refuses`, `ignores` | A request that gets an error (from Codex, `error_code`), or no answer |
//! | `stubborn` | The conversation starts processes that only `SIGKILL` ends: see [`stubborn`] |
//! | `log` | A file that gets a line of JSON for each run and each request |
//!
//! An entry of `servers` may also have `pending_for`, the number of Claude Code's answers in which
//! it is pending; `absent_ms`, the time until it is listed; `hangs`, if it never settles; and
//! `stderr`, what the server writes there. Claude Code lists an entry that its `--settings` do not
//! allow only if the entry's `source` is `managed`.

mod claude;
mod codex;
#[cfg(unix)]
mod stubborn;

use std::collections::BTreeMap;
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::exit;
use std::time::Duration;
use std::{env, fs, io, thread};

use serde_json::{Value, json};

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let mut arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let is_codex = Path::new(arguments[0]).file_stem().is_some_and(|name| name == "codex");
    let mut script = read_script(is_codex);
    #[cfg(unix)]
    if let [_, "stubborn", kind] = arguments[..] {
        return stubborn::run(&script, kind);
    }
    let (folder, variables) = (env::current_dir().unwrap(), BTreeMap::from_iter(env::vars()));
    let entries = fs::read_dir(&folder).unwrap().count();
    let settings = take_file(&mut arguments, "--settings");
    let has_log = arguments.contains(&"--debug-to-stderr");
    arguments.retain(|argument| *argument != "--debug-to-stderr");
    // Claude Code repeats a file's entries in its answer.
    for (name, entry) in
        take_file(&mut arguments, "--mcp-config")["mcpServers"].as_object().into_iter().flatten()
    {
        let server =
            json!({"name": name, "status": "failed", "config": entry, "error": entry.to_string()});
        script["servers"] = servers(&script).cloned().chain([server]).collect();
    }
    let is_allowed = |server: &&Value| {
        let allowed = settings["allowedMcpServers"].as_array();
        allowed.is_none_or(|list| list.contains(&json!({"serverName": server["name"]})))
            || server["source"] == "managed"
    };
    script["servers"] = servers(&script).filter(is_allowed).cloned().collect();
    if has_log {
        servers(&script).for_each(claude::log_stderr);
    }
    let run = json!({"arguments": arguments[1..], "settings": settings, "folder": folder, "entries": entries, "variables": variables});
    log(&script, run);
    script["stdout"].as_str().inspect(|line| println!("{line}"));
    script["stderr"].as_str().inspect(|line| eprintln!("{line}"));
    act_up(&script["fault"]);
    match arguments[1..] {
        ["mcp", "list", ..] if is_codex => print_or(&script["listing"], "[]"),
        ["mcp", "list"] => print_or(&script["listing"], "No MCP servers configured."),
        ["mcp", "get", "--", name] => match or(&script["get"][name], script["get"]["*"].clone()) {
            Value::String(text) if text == "hang" => act_up(&"hang".into()),
            Value::String(text) => println!("{name}:\n{text}"),
            _ => exit(1),
        },
        ["plugin", "list", "--json"] if is_codex => {
            print_or(&script["plugins"], r#"{"installed":[]}"#)
        }
        ["plugin", "list", "--json"] => print_or(&script["plugins"], "[]"),
        ["auth", "status", ..] => print_or(&script["auth"], r#"{"loggedIn":true}"#),
        ["app-server", ..] if is_codex => converse(&script, codex::answerer(&script)),
        ["-p", ..] if !is_codex => converse(&script, claude::answerer(&script)),
        _ => act_up(&"usage".into()),
    }
    if arguments[1..].starts_with(&["mcp", "list"]) {
        act_up(&script["listing_fault"]);
    }
}

/// Removes an option with its value from the arguments, and reads the JSON file that it names.
fn take_file(arguments: &mut Vec<&str>, option: &str) -> Value {
    let Some(at) = arguments.iter().position(|argument| *argument == option) else {
        return Value::Null;
    };
    let path = arguments.remove(at + 1);
    arguments.remove(at);
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn read_script(is_codex: bool) -> Value {
    let (variable, own) =
        if is_codex { ("CODEX_HOME", ".codex") } else { ("CLAUDE_CONFIG_DIR", ".claude") };
    let folder = env::var_os(variable).map(PathBuf::from);
    let folder = folder.unwrap_or_else(|| env::home_dir().unwrap().join(own));
    fs::read(folder.join("fake.json"))
        .map_or(Value::Null, |it| serde_json::from_slice(&it).unwrap())
}

fn converse(script: &Value, mut answer: impl FnMut(&Value) -> Option<Value>) {
    #[cfg(unix)]
    if script["stubborn"] == true {
        stubborn::start(script);
    }
    act_up(&script["session_fault"]);
    for line in io::stdin().lock().lines() {
        let request = serde_json::from_str(&line.unwrap()).unwrap();
        log(script, json!({"request": request}));
        answer(&request).inspect(|answer| println!("{answer}"));
    }
}

/// Goes wrong in the named way, and returns only if there is none.
fn act_up(fault: &Value) {
    match fault.as_str() {
        None => return,
        Some("hang") => thread::sleep(Duration::from_secs(120)),
        Some("exit") => exit(3),
        Some("usage") => {
            eprintln!("error: unknown option");
            exit(2);
        }
        Some("garbage") => io::stdout().write_all(b"\xff\x00{{ CANARY-garbage\n").unwrap(),
        Some("endless_lines") => while writeln!(io::stdout(), r#"{{"type":"system"}}"#).is_ok() {},
        Some("endless_line") => while io::stdout().write_all(&[b'x'; 65536]).is_ok() {},
        Some(size @ ("many_servers" | "15_mb_of_servers")) => {
            let count = if size == "many_servers" { 2_000_000 } else { 5_000_000 };
            let servers = format!("{}{{}}", "{},".repeat(count));
            let claude = format!(
                r#""request_id":"2","subtype":"success","response":{{"mcpServers":[{servers}]}}"#
            );
            println!(r#"{{"type":"control_response","response":{{{claude}}}}}"#);
            println!(r#"{{"id":1,"result":{{}}}}"#);
            println!(r#"{{"id":3,"result":{{"data":[{servers}]}}}}"#);
            thread::sleep(Duration::from_secs(120));
        }
        Some(other) => panic!("there is no fault {other}"),
    }
    exit(0);
}

fn print_or(output: &Value, default: &str) {
    match output {
        Value::Null => println!("{default}"),
        Value::String(text) => println!("{text}"),
        json => println!("{json:#}"),
    }
}

fn log(script: &Value, entry: Value) {
    if let Some(path) = script["log"].as_str() {
        let mut file = fs::File::options().create(true).append(true).open(path).unwrap();
        file.write_all(format!("{entry}\n").as_bytes()).unwrap();
    }
}

fn servers(script: &Value) -> impl Iterator<Item = &Value> {
    script["servers"].as_array().into_iter().flatten()
}

fn or(value: &Value, default: Value) -> Value {
    if value.is_null() { default } else { value.clone() }
}
