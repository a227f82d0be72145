//! Every tool of `heads mcp`, with and without the right to probe.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{Recorder, Running, Shows, cli};

/// A tool, and its arguments as JSON.
const CALLS: [(&str, &str); 5] = [
    ("summary", "{}"),
    ("doctor", "{}"),
    ("list_accounts", "{}"),
    ("list_accounts", r#"{"mcp":true}"#),
    ("summary", r#"{"name":"initech"}"#),
];

/// They would be a way round the tools, if they answered.
const LISTS: [&str; 4] =
    ["tools/list", "resources/list", "resources/templates/list", "prompts/list"];

pub(super) fn drive(recorder: &mut Recorder) -> Result<()> {
    for case in ["mcp", "mcp --allow-probe"] {
        let mut command = recorder.world.heads();
        command.args(cli::arguments(&mut recorder.world, case));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut server = Running(command.spawn()?);
        let mut stdin = server.0.stdin.take().context("no stdin")?;
        let mut stdout = BufReader::new(server.0.stdout.take().context("no stdout")?);

        let client = json!({"name": "audit", "version": "1"});
        let greeting =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        let mut requests = vec![("initialize".to_owned(), "initialize", greeting)];
        requests.extend(LISTS.map(|method| (method.into(), method, json!({}))));
        for (tool, arguments) in CALLS {
            let call = json!({"name": tool, "arguments": arguments.parse::<Value>()?});
            requests.push((format!("{tool} {arguments}"), "tools/call", call));
        }
        for (id, (name, method, params)) in requests.into_iter().enumerate() {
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
                take_stock(recorder, method, &answer["result"]);
            }
            recorder.keep(
                format!("heads {case}: {name}"),
                Shows::NoNames,
                (0, 0),
                [line.as_bytes(), b""],
            )?;
        }

        drop(stdin);
        let (mut rest, mut stderr) = (Vec::new(), Vec::new());
        stdout.read_to_end(&mut rest)?;
        server.0.stderr.take().context("no stderr")?.read_to_end(&mut stderr)?;
        let status = (server.0.wait()?.code().unwrap_or(-1), 0);
        recorder.keep(format!("heads {case}"), Shows::NoNames, status, [&rest, &stderr])?;
    }
    Ok(())
}

fn take_stock(recorder: &mut Recorder, method: &str, result: &Value) {
    let lists = result.as_object().into_iter().flat_map(|it| it.values());
    let names = lists.filter_map(Value::as_array).flatten().filter_map(|it| it["name"].as_str());
    let names: Vec<_> = names.map(String::from).collect();
    if method == "tools/list" {
        recorder.offers("tool", &names, |name| CALLS.iter().any(|(tool, _)| *tool == name));
    } else if !names.is_empty() {
        recorder.offers("resource or prompt", &names, |_| false);
    }
}
