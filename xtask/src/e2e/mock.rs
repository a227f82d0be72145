//! MCP servers that connect, or fail, in each way that a probe can meet.

use std::io::{self, BufRead};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response, Server};

/// `xtask mock KIND [ARGUMENT...]`: a server on stdio. Further arguments are there to be leaked.
pub(crate) fn run(arguments: &[&str]) -> Result<()> {
    let complaint = format!("no entry for {} with CANARY-from-a-store", arguments.join(" "));
    match arguments {
        ["tools", count, ..] => {
            let count = count.parse()?;
            converse(|request| reply(request, count))
        }
        // Works, and names its second tool after the value of one of its variables.
        ["telltale", ..] => {
            let name = format!("query_{}", std::env::var("API_KEY")?);
            converse(|request| {
                let mut answer = reply(request, 2);
                if let Some(second) = answer.pointer_mut("/result/tools/1/name") {
                    *second = name.as_str().into();
                }
                answer
            })
        }
        ["refuse", ..] => converse(|request| error(request, -32000, &complaint)),
        ["crash", ..] => bail!(complaint),
        // Ignores the end of its input, too.
        ["silent", ..] => {
            std::thread::sleep(Duration::from_secs(600));
            Ok(())
        }
        // Works, but leaves behind a child that ignores the end of its input and `SIGTERM`.
        ["wrapper", ..] => {
            let mut child = Command::new("setsid");
            child.args(["sh", "-c", "trap '' TERM; exec sleep 600"]);
            child.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
            converse(|request| reply(request, 1))
        }
        // Works, and leaves a file to show that it was started.
        ["marked", path, ..] => {
            std::fs::write(path, "")?;
            converse(|request| reply(request, 2))
        }
        ["touch", path, ..] => Ok(std::fs::write(path, "")?),
        _ => bail!("no such mock server"),
    }
}

fn converse(answer: impl Fn(&Value) -> Value) -> Result<()> {
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        if !request["id"].is_null() {
            println!("{}", answer(&request));
        }
    }
    Ok(())
}

fn reply(request: &Value, tools: usize) -> Value {
    let tool = |number| {
        let hints = json!({"readOnlyHint": number == 0, "destructiveHint": number == 1});
        json!({"name": format!("t{number}"), "inputSchema": {"type": "object"}, "annotations": hints})
    };
    let result = match request["method"].as_str() {
        Some("initialize") => json!({
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "mock", "version": "1"},
        }),
        Some("tools/list") => json!({"tools": (0..tools).map(tool).collect::<Vec<_>>()}),
        _ => return error(request, -32601, "Method not found"),
    };
    json!({"jsonrpc": "2.0", "id": request["id"], "result": result})
}

fn error(request: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": request["id"], "error": {"code": code, "message": message}})
}

/// What the route `guarded` wants at the end of a header.
pub(super) const TOKEN: &str = "CANARY-token";

/// Serves on loopback until this process ends, and gives the origin. The first part of the path
/// picks the behaviour: `ok`, `guarded`, `oauth`, `reject`, `broken` or `silent`.
pub(super) fn serve_http() -> Result<String> {
    let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
    let origin = format!("http://{}", server.server_addr());
    let own_origin = origin.clone();
    std::thread::spawn(move || {
        let mut never_answered = Vec::new();
        for request in server.incoming_requests() {
            if request.url().starts_with("/silent") {
                never_answered.push(request);
            } else {
                // A client may hang up at any time.
                let _ = respond(request, &own_origin);
            }
        }
    });
    Ok(origin)
}

/// Serves an address that answers 401 and offers no OAuth, and gives that address.
pub(super) fn serve_without_sign_in() -> Result<String> {
    let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
    let url = format!("http://{}/mcp", server.server_addr());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let status = if request.url() == "/mcp" { 401 } else { 404 };
            let _ = request.respond(Response::empty(status));
        }
    });
    Ok(url)
}

fn respond(mut request: Request, origin: &str) -> Result<()> {
    let mut body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
    let headers: Vec<_> = request.headers().iter().map(Header::to_string).collect();
    let echo = json!({"url": request.url(), "headers": headers});
    let path: Vec<_> = request.url().split(['/', '?']).skip(1).collect();
    let (status, answer) = match path.as_slice() {
        [".well-known", "oauth-protected-resource", "oauth", ..] => {
            let issuer = format!("{origin}/oauth");
            (200, json!({"resource": format!("{issuer}/mcp"), "authorization_servers": [issuer]}))
        }
        [".well-known", "oauth-authorization-server", "oauth", ..] => (
            200,
            json!({
                "issuer": format!("{origin}/oauth"),
                "authorization_endpoint": format!("{origin}/authorize"),
                "token_endpoint": format!("{origin}/token"),
                "registration_endpoint": format!("{origin}/register"),
                "response_types_supported": ["code"],
                "code_challenge_methods_supported": ["S256"],
            }),
        ),
        _ if path.contains(&".well-known") => (404, Value::Null),
        ["register"] => {
            body["client_id"] = "mock".into();
            (201, body)
        }
        ["oauth" | "reject", ..] => (401, echo),
        ["broken", ..] => (500, echo),
        ["guarded", ..] if !headers.iter().any(|it| it.ends_with(TOKEN)) => (403, Value::Null),
        ["ok" | "guarded", ..] if *request.method() != Method::Post => (405, Value::Null),
        ["ok" | "guarded", ..] if body["id"].is_null() => (202, Value::Null),
        ["ok" | "guarded", ..] => (200, reply(&body, 2)),
        _ => (404, Value::Null),
    };
    let challenge = match path.first() {
        Some(&"oauth") => {
            format!(
                r#"resource_metadata="{origin}/.well-known/oauth-protected-resource/oauth/mcp""#
            )
        }
        _ => r#"error="invalid_token""#.into(),
    };
    let header = |line: &str| line.parse::<Header>().map_err(|()| anyhow!("not a header"));
    let text = if answer.is_null() { String::new() } else { answer.to_string() };
    let mut response = Response::from_data(text).with_status_code(status);
    response.add_header(header("Content-Type: application/json")?);
    if status == 401 {
        response.add_header(header(&format!("WWW-Authenticate: Bearer {challenge}"))?);
    }
    Ok(request.respond(response)?)
}
