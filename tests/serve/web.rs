//! What the token opens. `cargo xtask e2e web` looks at the same pages in a browser.

use serde_json::json;

use super::client::Http;
use super::{acme, assert_nameless};
use crate::support::{CANARY, Home, servers, skill};

/// The text of each element of the class `name`, in the section with that id.
fn names<'a>(page: &'a str, section: &str) -> Vec<&'a str> {
    let rest = page.split_once(&format!("<section id=\"{section}\"")).unwrap_or_default().1;
    let section = rest.split_once("</section>").unwrap_or_default().0;
    section.split("class=\"name\">").skip(1).map(|it| it.split_once('<').unwrap().0).collect()
}

#[test]
fn printed_url_gives_the_page_with_names_reasons_and_findings() {
    let home = acme();
    let page = Http::start(&home, &[]).page("").body;
    let all = ["acme-db", "acme-cart", "plugin:kit:db", "acme-work", "acme-docs"];
    assert_eq!(names(&page, "servers"), all);
    assert_eq!(names(&page, "plugins"), ["kit@shop"]);
    assert_eq!(names(&page, "secrets"), ["~/.claude.json"]);
    assert_eq!(names(&page, "skipped"), ["~/acme-shop/.claude/settings.json"]);
    for words in ["This computer", "From Claude", "variable API_KEY", "pending", "<b>Fix</b>"] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains(CANARY));
}

#[test]
fn api_gives_what_the_program_prints() {
    let home = acme();
    let server = Http::start(&home, &[]);
    for (path, command) in [
        ("/api/list", "list"),
        ("/api/list?client=codex", "list --client codex"),
        (
            "/api/list?in=~/acme-shop&account=claude-acme",
            "list --in acme-shop --account claude-acme",
        ),
        ("/api/accounts", "accounts"),
    ] {
        let printed = home.json(&command.split(' ').collect::<Vec<_>>());
        assert_eq!(server.get_as_owner(path).json(), printed);
    }
    for (query, code) in [("account=nobody", "no_such_account"), ("name=x", "bad_arguments")] {
        let answer = server.get_as_owner(&format!("/api/list?{query}"));
        assert_eq!((answer.status, &answer.json()["code"]), (400, &json!(code)));
    }
}

#[test]
fn without_this_run_s_token_there_is_no_name() {
    let home = acme();
    let (server, other) = (Http::start(&home, &[]), Http::start(&home, &[]));
    let (token, longer) = (server.token.as_str(), format!("{}0", server.token));
    assert_eq!(token.len(), 64);
    let pages =
        ["accounts", "check", "budget", "changes", "progress"].map(|it| format!("/computer/{it}"));
    for path in pages.iter().map(String::as_str).chain(["/", "/api/list", "/api/accounts"]) {
        assert_eq!(server.get_as_owner(path).status, 200);
        let mut answers = vec![
            server.get(path),
            server.get_with(path, &[&format!("Cookie: token={token}")]),
            server.get_with(path, &[&format!("Authorization: Basic {token}")]),
        ];
        for wrong in ["", &token[..63], &longer, &other.token] {
            answers.push(server.get(&format!("{path}?token={wrong}")));
            answers.push(server.get_with(path, &[&format!("Authorization: Bearer {wrong}")]));
        }
        for answer in answers {
            assert_eq!((answer.status, answer.header("www-authenticate")), (401, Some("Bearer")));
            assert!(answer.body.contains("heads serve") && !answer.body.contains(&token[..16]));
            assert_nameless(&answer.whole());
        }
    }
}

#[test]
fn search_and_filters_narrow_the_rows() {
    let home = acme();
    let server = Http::start(&home, &[]);
    let cases: &[(&str, &[&str])] = &[
        ("search=DOCS", &["acme-docs"]),
        ("search=acme+api_key", &["acme-db"]),
        ("client=codex", &["acme-docs"]),
        ("account=claude-acme", &["acme-work"]),
        ("state=pending", &["acme-cart"]),
        ("state=pending&client=codex", &[]),
        ("project=~/acme-shop&account=claude-acme", &["acme-work", "acme-cart"]),
    ];
    for (query, expected) in cases {
        assert_eq!(names(&server.page(query).body, "servers"), *expected, "{query}");
    }
    assert!(server.page("search=nothing-has-this").body.contains("Nothing matches"));
    // The project's own files hold no secret, but a server that it gets does.
    assert_eq!(names(&server.page("project=~/acme-shop").body, "secrets"), ["~/.claude.json"]);
    let gone = server.page("project=~/gone");
    assert!(gone.status == 404 && gone.body.contains("~/gone is not a folder"));
}

#[test]
fn skill_that_several_clients_see_is_one_line() {
    let home = Home::new()
        .file(".agents/skills/tidy/SKILL.md", skill("tidy"))
        .file(".codex/config.toml", "")
        .file(".cursor/mcp.json", "{}");
    assert_eq!(home.json(&["list"])["skills"].as_array().unwrap().len(), 2);
    let page = Http::start(&home, &[]).page("").body;
    assert_eq!(names(&page, "skills"), ["tidy"]);
    assert!(page.contains("Codex, maybe Cursor"));
}

#[test]
fn markup_in_a_name_or_in_the_address_stays_text() {
    let markup = "\"><img src=x onerror=alert(1)>";
    let home = Home::new().file(".claude.json", servers(&[markup]));
    let server = Http::start(&home, &[]);
    let fields = ["none", "search", "client", "account", "project", "state"];
    for field in fields {
        let page = server.page(&format!("{field}=%22%3E%3Cimg+src=x")).body;
        assert!(
            page.contains("&quot;&gt;&lt;img src=x") && !page.contains("<img src=x"),
            "{field}"
        );
    }
}

#[test]
fn nothing_found_is_said_only_when_everything_was_read() {
    let (empty, broken) = (Home::new(), Home::new().file(".claude.json", "{"));
    let server = Http::start(&empty, &[]);
    assert!(server.page("").body.contains("No servers, skills or plugins yet"));
    assert!(server.get_as_owner("/computer/accounts").body.contains("No accounts yet"));
    let page = Http::start(&broken, &[]).page("").body;
    assert!(page.contains("See line 1, column 1."));
    assert!(!page.contains("No servers") && names(&page, "skipped") == ["~/.claude.json"]);
}
