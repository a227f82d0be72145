//! The package that a launcher runs.

use serde_json::{Value, json};

use crate::support::{CANARY, Home, names, row};

fn entry(line: &str) -> Value {
    let words: Vec<_> = line.split(' ').collect();
    json!({"command": words[0], "args": words[1..]})
}

/// The row of each entry, in order.
fn listed(entries: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let numbered = entries.into_iter().enumerate().map(|(number, it)| (number.to_string(), it));
    let servers: serde_json::Map<_, _> = numbered.collect();
    let listing = Home::new().file(".claude.json", json!({"mcpServers": servers})).json(&["list"]);
    (0..servers.len()).map(|number| row(&listing["servers"], &number.to_string()).clone()).collect()
}

#[test]
fn each_launcher_shows_its_package() {
    let cases = [
        ("npx -y @demo/mcp@1.2.3 --key hunter", "npm", "@demo/mcp", Some("1.2.3"), true),
        ("npx --registry https://npm.test --package=demo run", "npm", "demo", None, false),
        ("/usr/local/bin/bunx --bun demo@latest", "npm", "demo", Some("latest"), false),
        ("cmd /c npx.cmd -y -- demo", "npm", "demo", None, false),
        ("pnpx demo", "npm", "demo", None, false),
        ("pnpm dlx demo@2", "npm", "demo", Some("2"), false),
        ("yarn dlx -p demo run", "npm", "demo", None, false),
        ("uvx -p 3.13 --with extra --from demo[cli]==0.4 run", "pypi", "demo", Some("0.4"), true),
        ("pipx run --no-cache --spec demo run", "pypi", "demo", None, false),
        (
            "docker run -i --rm -e API_KEY -e A=hunter mcp/demo:1.0.0",
            "oci",
            "mcp/demo",
            Some("1.0.0"),
            true,
        ),
        ("podman run --pull=always ghcr.io/a/demo", "oci", "ghcr.io/a/demo", None, false),
    ];
    for (server, case) in listed(cases.map(|it| entry(it.0))).iter().zip(cases) {
        let (line, registry, name, version, pinned) = case;
        let package =
            json!({"registry": registry, "name": name, "version": version, "pinned": pinned});
        assert_eq!(server["package"], package, "{line}");
        assert!(!server.to_string().contains("hunter"), "{line}");
    }
}

#[test]
fn word_after_a_variables_name_is_the_image_only_if_it_cannot_be_the_value() {
    let cases = [
        ("-e TOKEN demo", Some("demo")),
        ("-e TOKEN mcp/demo stdio", Some("mcp/demo")),
        ("-e TOKEN mcp/demo --repo owner/name", Some("mcp/demo")),
        ("-e TOKEN images.test/demo owner/name", Some("images.test/demo")),
        ("-e TOKEN=a demo stdio", Some("demo")),
        ("-e TOKEN hunter mcp/demo", None),
        ("-e TOKEN= hunter demo", None),
        ("--env=TOKEN hunter -e OTHER demo", None),
        ("--env TOKEN hun/ter --rm mcp/demo", None),
        ("-e TOKEN hun/ter -e OTHER mcp/demo", None),
        ("-e TOKEN a/hunter24 demo", None),
        ("-e TOKEN hunter24", None),
    ];
    let servers = listed(cases.map(|(line, _)| entry(&format!("docker run {line}"))));
    for (server, (line, image)) in servers.iter().zip(cases) {
        assert_eq!(server["package"]["name"].as_str(), image, "{line}");
    }
}

#[test]
fn no_other_word_is_taken_for_a_package() {
    let lines = [
        "npx --token hunter demo",
        "npx --unknown=1 hunter",
        "npx -c hunter",
        "npx -y",
        "npx ${PACKAGE}",
        "docker exec hunter",
        "docker run -e hunter",
        "pnpm hunter",
        "node hunter",
        "not-npx hunter",
        &format!("npx {CANARY}"),
    ];
    let others = [
        json!({"command": "sh", "args": ["-c", "npx hunter"]}),
        json!({"command": "npx demo --password", "args": ["hunter"]}),
        json!({"command": "npx demo --with /bin/npx", "args": ["hunter"]}),
        json!({"command": "npx", "args": [1, "hunter"]}),
    ];
    for server in listed(lines.map(entry).into_iter().chain(others)) {
        assert!(server["command"].is_string() && server["package"].is_null(), "{server}");
    }
}

#[test]
fn url_in_a_launchers_arguments_is_shown_as_its_origin() {
    let servers = listed([
        entry(&format!("uvx --from git+https://jo:{CANARY}@git.test/a/b.git demo")),
        entry(&format!("npx -y mcp-remote https://mcp.test/{CANARY}")),
        entry("npx -y demo https://mcp.test/"),
    ]);
    let shown = |it: &Value| json!([it["package"]["name"], it["launcher_host"], it["host"]]);
    assert_eq!(shown(&servers[0]), json!([null, "https://git.test", null]));
    assert_eq!(shown(&servers[1]), json!(["mcp-remote", "https://mcp.test", null]));
    assert_eq!(shown(&servers[2]), json!(["demo", null, null]));
    assert!(!json!(servers).to_string().contains(CANARY));
}

#[test]
fn why_finds_everyone_who_runs_a_package() {
    let state = json!({
        "mcpServers": {"notes": entry("npx -y @demo/mcp@1.2.3"), "other": entry("npx other")},
        "projects": {"{{HOME}}/app": {"mcpServers": {"jot": entry("bunx @demo/mcp")}}},
    });
    let home = Home::new().file(".claude.json", state).folder("app");
    let why = home.json(&["why", "@demo/mcp"]);
    assert_eq!((names(&why["servers"]), &why["active"]), (vec!["jot", "notes"], &json!(true)));
    assert_eq!(row(&why["servers"], "jot")["reason"]["code"], "other_project");

    let text = home.run(&["why", "@demo/mcp"]).stdout;
    assert!(text.contains("npx @demo/mcp@1.2.3") && text.contains("not pinned"), "{text}");
    assert!(home.run(&["list"]).stdout.contains("npx @demo/mcp@1.2.3"));
}

#[test]
fn why_takes_a_package_with_the_version_that_runs() {
    let state = json!({"mcpServers": {"notes": {"command": "npx", "args": ["@a/x@1.0.0"]}}});
    let home = Home::new().file(".claude.json", state);
    assert_eq!(home.json(&["why", "@a/x@1.0.0"])["servers"][0]["name"], "notes");
    assert_eq!(home.json(&["why", "@a/x@2.0.0"])["servers"], json!([]));
}
