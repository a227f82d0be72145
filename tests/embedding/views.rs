//! Reading the program's JSON back into the library's types.

use std::collections::BTreeSet;
use std::fs;

use heads::{Client, Heads, Source, State, view};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::support::{CANARY, Home, fakes, repository, servers, with_plugin};

/// Gives the name of the view, once `printed` has come through it unchanged.
#[track_caller]
fn through<T: DeserializeOwned + Serialize>(printed: Value) -> String {
    let view: T = serde_json::from_value(printed.clone()).unwrap();
    assert_eq!(serde_json::to_value(view).unwrap(), printed);
    std::any::type_name::<T>().rsplit("::").next().unwrap().into()
}

#[test]
fn every_document_is_read_back_unchanged() {
    let mut state = servers(&["db"]);
    state["mcpServers"]["db"]["env"] = json!({"API_KEY": CANARY});
    let agent = "---\nname: helper\ndescription: Helps.\nmcpServers:\n- own: {command: own}\n---\n";
    let hooks =
        json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "npx x@1"}]}]}});
    let home = with_plugin(Home::new(), true)
        .file(".claude.json", state)
        .file(".claude/fake.json", "{}")
        .file(".claude/agents/helper.md", agent)
        .file(".claude/settings.local.json", hooks)
        .file(".codex/config.toml", "[mcp_servers.docs]\nurl = 'https://docs.test'")
        .file(".codex/fake.json", json!({"config": {"docs": {}}}))
        .file(".cursor/mcp.json", "{ broken")
        .folder("../tmp")
        .variable("PATH", "{{HOME}}/../bin")
        .variable("TMPDIR", "{{HOME}}/../tmp");
    fakes::install(&home.path.join("../bin"));
    let heads = Heads::builder().home(&home.path).system_root(&home.system).build().unwrap();

    let read = BTreeSet::from([
        through::<view::Listing>(home.json(&["list"])),
        through::<view::Overview>(home.json(&["status"])),
        through::<view::Why>(home.json(&["why", "db"])),
        through::<view::Check>(home.json(&["check"])),
        through::<view::Context>(home.json(&["context"])),
        through::<view::Summary>(home.json(&["summary"])),
        through::<view::Doctor>(home.json(&["doctor"])),
        through::<view::Secrets>(home.json(&["secrets"])),
        through::<view::Snapshot>(home.json(&["snapshot"])),
        through::<view::Diff>(home.json(&["diff"])),
        through::<view::Diff>(home.json(&["diff", "claude", "codex"])),
        through::<view::Health>(home.json(&["health", "--deep"])),
        through::<view::SharedHealth>(home.json(&["health", "--share"])),
        through::<view::Review>(home.json(&["review", ".claude/plugins/cache/shop/kit/1.0.0"])),
        through::<view::Accounts>(home.json(&["accounts", "--mcp"])),
        through::<view::Account>(home.json(&["accounts", "show", "codex"])),
        through::<view::AccountCounts>(json!(heads.counts_only().accounts())),
        through::<view::DoctorCounts>(json!(heads.counts_only().doctor())),
    ]);
    for file in fs::read_dir(repository("schemas")).unwrap() {
        let schema: Value = fs::read_to_string(file.unwrap().path()).unwrap().parse().unwrap();
        let title = schema["title"].as_str().unwrap();
        assert!(read.contains(title), "no {title} was read back");
    }
}

#[test]
fn enums_are_listed_and_parsed() {
    assert_eq!("on-demand".parse(), Ok(State::OnDemand));
    for client in Client::ALL {
        assert_eq!(client.as_str().parse(), Ok(*client));
    }
    for source in Source::all() {
        assert_eq!(source.to_string().parse(), Ok(source));
    }
}

#[test]
fn unknown_value_is_refused_and_not_repeated() {
    let parsed = CANARY.parse::<State>().unwrap_err().to_string();
    assert!(parsed.starts_with("unknown value: expected one of active, disabled"), "{parsed}");
    let read = serde_json::from_value::<Source>(CANARY.into()).unwrap_err().to_string();
    assert_eq!(read, "unknown value: expected a client and a scope, such as code-user");
    let counted = serde_json::from_value::<view::Tally<State>>(json!({CANARY: 1})).unwrap_err();
    assert_eq!(counted.to_string(), parsed);
}
