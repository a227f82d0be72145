//! What anyone gets over HTTP, and the checks in front of every route.

use serde_json::json;

use super::client::Http;
use super::{acme, assert_nameless};
use crate::support::{Home, servers};

#[test]
fn every_described_route_gives_counts_and_no_name() {
    let home = acme();
    let server = Http::start(&home, &[]);
    assert_eq!(server.get("/summary").json(), home.json(&["summary"]));
    assert_eq!(server.get("/summary").json()["secrets"], 1);
    assert_eq!(server.get("/doctor").json()["skipped"], json!({"invalid": 1}));
    assert_eq!(server.get("/accounts").json()["accounts"], json!({"claude": 2, "codex": 1}));

    let description = server.get("/openapi.json").json();
    let paths = description["paths"].as_object().unwrap();
    assert_eq!(Vec::from_iter(paths.keys()), ["/accounts", "/doctor", "/summary"]);
    for (path, route) in paths {
        // Not even the token makes these routes say more.
        let answer = server.get_as_owner(path);
        assert_nameless(&answer.whole());
        let schema = &route["get"]["responses"]["200"]["content"]["application/json"]["schema"];
        let schema = description.pointer(&schema["$ref"].as_str().unwrap()[1..]).unwrap();
        for field in answer.json().as_object().unwrap().keys() {
            assert!(schema["properties"][field].is_object(), "{path} has {field}");
        }
    }
}

#[test]
fn answer_is_never_older_than_its_request() {
    let home = Home::new().file(".claude.json", servers(&["one"]));
    let server = Http::start(&home, &[]);
    assert_eq!(server.get("/summary").json()["servers"], json!({"code-user": 1}));
    let _home = home.file(".claude.json", servers(&["one", "two"]));
    assert_eq!(server.get("/summary").json()["servers"], json!({"code-user": 2}));
}

#[test]
fn errors_repeat_nothing_of_the_request() {
    let home = acme();
    let server = Http::start(&home, &[]);
    let cases: &[(&str, &str, &[&str], u16, &str)] = &[
        ("GET", "/acme-db", &[], 404, "not_found"),
        ("GET", "/accounts/claude-acme", &[], 404, "not_found"),
        ("GET", "/assets/../acme-shop/.mcp.json", &[], 404, "not_found"),
        ("GET", "/summary?name=acme-db", &[], 400, "bad_arguments"),
        ("GET", "/doctor?acme", &[], 400, "bad_arguments"),
        ("GET", "/accounts?mcp=acme", &[], 400, "bad_arguments"),
        ("GET", "/accounts?mcp=0&account=claude-acme", &[], 400, "bad_arguments"),
        ("GET", "/accounts?mcp=1", &[], 403, "probe_not_allowed"),
        ("GET", "/api/list?account=acme", &["Authorization: Bearer acme"], 401, "no_token"),
        ("GET", "/summary", &["Host: acme.example"], 403, "foreign_host"),
        ("GET", "/summary", &["Origin: https://acme.example"], 403, "foreign_origin"),
        ("POST", "/summary?acme", &[], 405, "method_not_allowed"),
        ("OPTIONS", "/api/list", &[], 405, "method_not_allowed"),
        ("ACME", "/", &[], 405, "method_not_allowed"),
    ];
    for (method, path, headers, status, code) in cases {
        let answer = server.connect().ask(method, path, headers);
        assert_eq!((answer.status, &answer.json()["code"]), (*status, &json!(code)), "{path}");
        assert_nameless(&answer.whole());
    }
}

#[test]
fn only_this_server_s_own_host_and_origin_pass() {
    let home = Home::new();
    let server = Http::start(&home, &[]);
    let status = |path: &str, header: &str| {
        let header = header.replace("PORT", &server.port.to_string());
        server.get_with(path, &header.split('\n').collect::<Vec<_>>()).status
    };
    let page = format!("/?token={}", server.token);
    for header in ["Host: localhost:PORT", "Host: LOCALHOST", "Origin: http://127.0.0.1:PORT"] {
        assert_eq!((status("/summary", header), status(&page, header)), (200, 200), "{header}");
    }
    for header in [
        "Host: rebound.example:PORT",
        "Host: localhost.rebound.example:PORT",
        "Host: 127.0.0.1:PORT.rebound.example",
        "Host: 127.0.0.1:PORT\nHost: rebound.example",
        "Host: 127.0.0.1:1",
        "Host:",
        "Origin: null",
        "Origin: http://127.0.0.1:1",
        "Origin: http://localhost",
        "Origin: https://127.0.0.1:PORT",
    ] {
        assert_eq!((status("/summary", header), status(&page, header)), (403, 403), "{header}");
    }
    assert_eq!(server.get("http://rebound.example/summary").status, 403);
    // Another page's image is refused. The owner's link works wherever it is clicked.
    for header in ["Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site"] {
        assert_eq!((status("/summary", header), status(&page, header)), (403, 200));
    }
}

#[test]
fn every_answer_has_the_protective_headers_and_no_cookie() {
    let home = acme();
    let server = Http::start(&home, &[]);
    let paths = ["/", "/summary", "/api/list", "/assets/page.js", "/nothing"];
    let answers = paths.into_iter().flat_map(|it| [server.get(it), server.get_as_owner(it)]);
    for answer in answers.chain([server.page(""), server.get_with("/", &["Origin: null"])]) {
        assert_eq!(answer.header("cache-control"), Some("no-store"));
        assert_eq!(answer.header("referrer-policy"), Some("no-referrer"));
        let policy = answer.header("content-security-policy").unwrap();
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
        for absent in ["set-cookie", "access-control", &server.token] {
            assert!(!answer.head.contains(absent), "{}", answer.head);
        }
    }
}

#[test]
fn port_in_use_gets_a_clear_message() {
    let home = Home::new();
    let first = Http::start(&home, &[]);
    let second = home.run(&["serve", "--port", &first.port.to_string()]);
    assert_eq!((second.status, second.stdout.as_str()), (2, ""));
    for words in [&format!("port {}", first.port), "already in use", "--port"] {
        assert!(second.stderr.contains(words), "{}", second.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_loopback_alone() {
    let home = Home::new();
    let server = Http::start(&home, &[]);
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let listening = format!(":{:04X} 00000000:0000 0A", server.port);
    let addresses =
        sockets.lines().filter_map(|line| line.split_once(&listening)?.0.rsplit(' ').next());
    let loopback = format!("{:08X}", u32::from_ne_bytes([127, 0, 0, 1]));
    let mut addresses: Vec<_> = addresses.collect();
    addresses.dedup();
    assert_eq!(addresses, [loopback]);
}
