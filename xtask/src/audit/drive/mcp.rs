//! Every tool of `heads mcp`, with and without the rights to names and to probe.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Shows::{self, Little, Names, NoNames};
use super::{Recorder, Running, cli};

/// A tool, its arguments as JSON, and what the answer shows.
type Call = (&'static str, &'static str, Shows);

const FOR_COUNTS: &[Call] = &[
    ("summary", "{}", NoNames),
    ("doctor", "{}", NoNames),
    ("list_accounts", "{}", NoNames),
    ("list_accounts", r#"{"mcp":true}"#, NoNames),
    ("summary", r#"{"name":"initech"}"#, NoNames),
    ("list", "{}", NoNames),
    ("health", "{}", NoNames),
];

const FOR_NAMES: &[Call] = &[
    ("status", "{}", Names),
    ("health", "{}", Names),
    ("health", r#"{"offset":40}"#, Names),
    ("why", r#"{"name":"<name>-shared","folder":"<name>-app"}"#, Names),
    ("list", "{}", Names),
    ("list", r#"{"kind":"setting"}"#, Little),
    ("list", r#"{"account":"<secret>"}"#, Little),
    ("list", r#"{"kind":"<secret>"}"#, Little),
    ("list", r#"{"<secret>":"<secret>"}"#, Little),
    ("review", r#"{"folder":"<name>-app"}"#, Names),
    ("check", r#"{"folder":"<name>-app"}"#, Names),
];

const SERVERS: [(&str, &[Call], Shows); 3] = [
    ("mcp", FOR_COUNTS, NoNames),
    ("mcp --allow-probe", FOR_COUNTS, NoNames),
    ("mcp --allow-names --allow-probe --timeout 120", FOR_NAMES, Little),
];

/// They would be a way round the tools, if they answered.
const LISTS: [&str; 4] =
    ["tools/list", "resources/list", "resources/templates/list", "prompts/list"];

pub(super) fn drive(recorder: &mut Recorder) -> Result<()> {
    for (case, calls, shows) in SERVERS {
        if !recorder.cases.has(shows) {
            continue;
        }
        let mut command = recorder.world.heads();
        command.args(cli::arguments(&mut recorder.world, case));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut server = Running(command.spawn()?);
        let mut stdin = server.0.stdin.take().context("no stdin")?;
        let mut stdout = BufReader::new(server.0.stdout.take().context("no stdout")?);

        let client = json!({"name": "audit", "version": "1"});
        let greeting =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        let mut requests = vec![("initialize".to_owned(), "initialize", greeting, shows)];
        requests.extend(LISTS.map(|method| (method.into(), method, json!({}), shows)));
        for (tool, arguments, shows) in calls {
            let filled: Value = recorder.world.fill(arguments, "a tool's arguments").parse()?;
            let call = json!({"name": tool, "arguments": filled});
            requests.push((format!("{tool} {arguments}"), "tools/call", call, *shows));
        }
        for (id, (name, method, params, shows)) in requests.into_iter().enumerate() {
            writeln!(
                stdin,
                "{}",
                json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
            )?;
            let mut line = String::new();
            stdout.read_line(&mut line)?;
            let answer: Value = line.parse().with_context(|| format!("no answer to {name}"))?;
            if method == "initialize" {
                writeln!(stdin, r#"{{"jsonrpc":"2.0","method":"notifications/initialized"}}"#)?;
            } else if LISTS.contains(&method) {
                take_stock(recorder, calls, method, &answer["result"]);
            }
            recorder.keep(
                format!("heads {case}: {name}"),
                shows,
                (0, 0),
                [line.as_bytes(), b""],
            )?;
        }

        drop(stdin);
        let (mut rest, mut stderr) = (Vec::new(), Vec::new());
        stdout.read_to_end(&mut rest)?;
        server.0.stderr.take().context("no stderr")?.read_to_end(&mut stderr)?;
        let status = (server.0.wait()?.code().unwrap_or(-1), 0);
        recorder.keep(format!("heads {case}"), shows, status, [&rest, &stderr])?;
    }
    Ok(())
}

fn take_stock(recorder: &mut Recorder, calls: &[Call], method: &str, result: &Value) {
    let lists = result.as_object().into_iter().flat_map(|it| it.values());
    let names = lists.filter_map(Value::as_array).flatten().filter_map(|it| it["name"].as_str());
    let names: Vec<_> = names.map(String::from).collect();
    if method == "tools/list" {
        recorder.offers("tool", &names, |name| calls.iter().any(|(tool, ..)| *tool == name));
    } else if !names.is_empty() {
        recorder.offers("resource or prompt", &names, |_| false);
    }
}
