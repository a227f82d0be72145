//! The released routes of `heads serve`, and the tools of `heads mcp`.

use serde_json::json;

use super::json::assert_is_document;
use crate::serve::client::{Http, Mcp};
use crate::support::{Home, servers};

/// No client is on its `PATH`, so a probe starts nothing.
fn home() -> Home {
    Home::new().file(".claude.json", servers(&["db"])).variable("PATH", "{{HOME}}")
}

#[test]
fn routes_keep_their_parameters_and_documents() {
    let home = home();
    let server = Http::start(&home, &["--allow-probe"]);
    assert_is_document("summary", &server.get("/summary").json());
    assert_is_document("doctor-counts", &server.get("/doctor").json());
    for query in ["", "?mcp=0", "?mcp=false", "?mcp=1", "?mcp=true"] {
        assert_is_document("account-counts", &server.get(&format!("/accounts{query}")).json());
        let answer = server.get_as_owner(&format!("/api/accounts{query}"));
        assert_is_document("accounts", &answer.json());
    }
    for query in ["", "?in=.&client=claude-code&account=claude"] {
        assert_is_document("list", &server.get_as_owner(&format!("/api/list{query}")).json());
    }
    let paths = server.get("/openapi.json").json()["paths"].take();
    for (path, id) in
        [("/summary", "summary"), ("/doctor", "doctor"), ("/accounts", "list_accounts")]
    {
        assert_eq!(paths[path]["get"]["operationId"], id);
    }
    for path in ["/", "/computer/accounts", "/computer/progress"] {
        assert_eq!(server.get_as_owner(path).status, 200, "{path}");
    }
    for path in ["/computer/check", "/computer/budget", "/computer/changes"] {
        assert_eq!(server.get_as_owner(path).status, 200, "{path}");
    }
}

#[test]
fn tools_keep_their_arguments_and_documents() {
    let home = home();
    let mut server = Mcp::start(&home, &["--allow-probe"]);
    let listed = server.ask("tools/list", json!({}))["result"]["tools"].take();
    for (tool, arguments, document) in [
        ("summary", json!({}), "summary"),
        ("doctor", json!({}), "doctor-counts"),
        ("list_accounts", json!({}), "account-counts"),
        ("list_accounts", json!({"mcp": false}), "account-counts"),
        ("list_accounts", json!({"mcp": true}), "account-counts"),
    ] {
        assert!(listed.as_array().unwrap().iter().any(|entry| entry["name"] == tool), "{tool}");
        assert_is_document(document, &server.call(tool, arguments)["structuredContent"]);
    }
}
