//! Who may probe through a server, and how often that starts anything.

use serde_json::{Value, json};

use super::assert_nameless;
use super::client::{Http, Mcp};
use crate::support::{CANARY, Home, fakes, servers};

/// One account, whose fake CLI has one connected server unless `script` makes it go wrong.
fn machine(mut script: Value) -> Home {
    let home = Home::new().folder("../tmp").folder(".claude/skills");
    fakes::install(&home.path.join("../bin"));
    let config = json!({"type": "stdio", "command": "db", "args": [CANARY]});
    script["servers"] = json!([{"name": "acme-db", "status": "connected", "config": config}]);
    script["log"] = json!(home.path.join("../log"));
    let home = home.variable("PATH", "{{HOME}}/../bin").variable("TMPDIR", "{{HOME}}/../tmp");
    home.file(".claude/fake.json", script)
}

fn log(home: &Home) -> Vec<Value> {
    let log = std::fs::read_to_string(home.path.join("../log")).unwrap_or_default();
    log.lines().flat_map(serde_json::from_str).collect()
}

fn probes(home: &Home) -> usize {
    log(home).iter().filter(|entry| entry["arguments"][0] == "-p").count()
}

#[test]
fn without_the_flag_only_the_owner_can_start_anything() {
    let home = machine(json!({}));
    let server = Http::start(&home, &[]);
    for refused in [server.get("/accounts?mcp=1"), server.get_as_owner("/accounts?mcp=1")] {
        assert!(refused.status == 403 && refused.body.contains("--allow-probe"));
    }
    assert_eq!(server.get("/api/accounts?mcp=1").status, 401);
    assert_eq!(server.get("/computer/accounts").status, 401);
    // Loading a page starts nothing, whatever its address says.
    assert_eq!(server.get_as_owner("/computer/accounts?mcp=1").status, 200);
    let refused = Mcp::start(&home, &[]).call("list_accounts", json!({"mcp": true}));
    assert!(refused["isError"] == true && refused.to_string().contains("--allow-probe"));
    assert_eq!(log(&home).len(), 0);

    let answer = server.get_as_owner("/api/accounts?mcp=1");
    assert_eq!(answer.json()["accounts"][0]["mcp"]["servers"][0]["name"], "acme-db");
    let page = server.get_as_owner("/computer/accounts").body;
    assert!(page.contains("acme-db") && !page.contains(CANARY) && !answer.body.contains(CANARY));
    assert_eq!(probes(&home), 1);
}

#[test]
fn post_needs_the_token_and_this_page_s_origin() {
    let home = machine(json!({})).file(".claude.json", servers(&["acme-db"]));
    let server = Http::start(&home, &["--allow-probe"]);
    let post = |path: &str, headers: &[&str]| server.connect().ask("POST", path, headers);
    for route in ["/computer/accounts", "/computer/check"] {
        let (path, before) = (format!("{route}?token={}", server.token), log(&home).len());
        let refusals: [(&str, &[&str], u16); 6] = [
            (route, &[], 401),
            (&format!("{path}0"), &[], 401),
            (&path, &["Host: other.example"], 403),
            (&path, &["Origin: http://other.example"], 403),
            (&path, &["Origin: null"], 403),
            (&path, &["Origin: null", "Sec-Fetch-Site: cross-site"], 403),
        ];
        for (path, headers, status) in refusals {
            let answer = post(path, headers);
            assert_eq!(answer.status, status, "{route} {headers:?}");
            assert_nameless(&answer.whole());
        }
        assert_eq!((server.get(&path).status, log(&home).len()), (200, before));

        let answer = post(&path, &["Origin: null", "Sec-Fetch-Site: same-origin"]);
        assert_eq!((answer.status, answer.header("location")), (303, Some(path.as_str())));
        assert!(log(&home).len() > before);
    }
    assert_eq!(post(&format!("/?token={}", server.token), &[]).status, 405);
}

#[test]
fn check_with_a_misspelt_field_starts_nothing() {
    let home = machine(json!({})).file(".claude.json", servers(&["acme-db"]));
    let server = Http::start(&home, &[]);
    let post = |fields: &str| {
        server.connect().ask(
            "POST",
            &format!("/computer/check?token={}&{fields}", server.token),
            &[],
        )
    };
    assert_eq!(post("name=acme-db").status, 400);
    assert_eq!(post("project=~/gone").status, 303);
    assert!(server.get_as_owner("/computer/check").body.contains("~/gone is not a folder"));
    assert_eq!(log(&home).len(), 0);
}

#[test]
fn requests_share_one_probe() {
    let home = machine(json!({}));
    let server = Http::start(&home, &["--allow-probe"]);
    let mut connections: Vec<_> = (0..20).map(|_| server.connect()).collect();
    connections.iter_mut().for_each(|it| it.send("GET", "/accounts?mcp=1", &[]));
    let mut answers: Vec<_> = connections.iter_mut().map(|it| it.receive()).collect();
    answers.push(server.get("/accounts?mcp=1"));
    for answer in answers {
        assert_eq!(answer.json()["mcp"], json!({"connected": 1}));
        assert_nameless(&answer.whole());
    }
    assert_eq!(probes(&home), 1);
}

#[test]
fn tool_calls_share_one_probe() {
    let home = machine(json!({}));
    let mut server = Mcp::start(&home, &["--allow-probe"]);
    let call = json!({"name": "list_accounts", "arguments": {"mcp": true}});
    (0..5).for_each(|id| server.send(json!({"id": id, "method": "tools/call", "params": call})));
    for answer in (0..5).map(|_| server.receive()) {
        assert_eq!(answer["result"]["structuredContent"]["mcp"], json!({"connected": 1}));
        assert_nameless(&answer.to_string());
    }
    assert_eq!(probes(&home), 1);
}

#[cfg(unix)]
mod shutdown {
    use std::process::Child;
    use std::time::{Duration, Instant};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use super::*;

    fn hanging() -> Home {
        machine(json!({"stubborn": true, "session_fault": "hang"}))
    }

    fn await_probe(home: &Home) {
        let patience = Instant::now() + Duration::from_secs(60);
        while !log(home).iter().any(|entry| entry["ready"] == true) {
            assert!(Instant::now() < patience, "the fake did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(survivors(home), 4);
    }

    fn survivors(home: &Home) -> usize {
        let runs = |id: &i32| {
            // In a container an orphan may stay a zombie, since there may be no init to reap it.
            let stat = std::fs::read_to_string(format!("/proc/{id}/stat"));
            kill(Pid::from_raw(*id), None).is_ok() && !stat.is_ok_and(|it| it.contains(") Z "))
        };
        log(home).iter().filter_map(|entry| Some(entry["id"].as_i64()? as i32)).filter(runs).count()
    }

    /// Without a signal, only its input is closed.
    fn assert_ends_cleanly(heads: &mut Child, signal: Option<Signal>, home: &Home) {
        let _open = signal.and_then(|_| heads.stdin.take());
        kill(Pid::from_raw(heads.id() as i32), signal).unwrap();
        assert_eq!((heads.wait().unwrap().code(), survivors(home)), (Some(0), 0));
    }

    #[test]
    fn probe_holds_up_no_other_answer_and_ends_with_the_server() {
        for (method, path, signal) in [
            ("GET", "/accounts?mcp=1", Signal::SIGTERM),
            ("GET", "/api/accounts?mcp=1", Signal::SIGINT),
            ("POST", "/computer/check?server=acme-db&project=~/app", Signal::SIGINT),
        ] {
            let home = hanging().folder("app").file(".claude.json", servers(&["acme-db"]));
            let mut server = Http::start(&home, &["--allow-probe", "--timeout", "600"]);
            let mut waiting = server.connect();
            let bearer = format!("Authorization: Bearer {}", server.token);
            waiting.send(method, path, &[&bearer]);
            await_probe(&home);
            assert_eq!((server.page("").status, server.get("/accounts").status), (200, 200));
            assert_ends_cleanly(&mut server.process.child, Some(signal), &home);
        }
    }

    #[test]
    fn probe_ends_with_the_mcp_server_or_its_input() {
        for signal in [Some(Signal::SIGTERM), None] {
            let home = hanging();
            let mut server = Mcp::start(&home, &["--allow-probe", "--timeout", "600"]);
            let call = json!({"name": "list_accounts", "arguments": {"mcp": true}});
            server.send(json!({"id": 2, "method": "tools/call", "params": call}));
            await_probe(&home);
            assert_ends_cleanly(&mut server.process.child, signal, &home);
        }
    }
}
