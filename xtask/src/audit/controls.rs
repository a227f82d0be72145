//! Positive controls: what was planted is found. Otherwise a heads that found nothing would pass.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::drive::{Recording, Shows};
use super::world::{CRASHES, Seeds};
use super::{Report, Subject};

pub(super) fn check(subject: &Subject) -> Result<Report> {
    let recording = subject.recording()?;
    let findings = [
        owners_views(recording)?,
        checks(recording)?,
        changes(recording)?,
        counts(recording)?,
        each_answer(recording),
    ]
    .concat();
    let planted = &recording.planted;
    let covered = format!(
        "{} servers, {} skills, {} plugins, {} hooks, {} subagents, {} accounts, {} probed servers, {} skipped files",
        planted.servers.len(),
        planted.skills.len(),
        planted.plugins.len(),
        planted.hooks.len(),
        planted.agents.len(),
        planted.accounts.len(),
        planted.probed.len(),
        planted.skipped.len(),
    );
    Ok(Report { covered, findings })
}

fn each_answer(recording: &Recording) -> Vec<String> {
    let mut findings = Vec::new();
    for answer in &recording.answers {
        let (question, (status, expected)) = (&answer.question, answer.status);
        if status != expected {
            let said = answer.aside.lines().next().unwrap_or_default();
            findings.push(format!("`{question}` has the status {status}, not {expected}: {said}"));
        } else if answer.shows == Shows::Names && !answer.data.contains(Seeds::FIRST.stem) {
            findings.push(format!("`{question}` shows no planted name"));
        }
    }
    findings
}

fn owners_views(recording: &Recording) -> Result<Vec<String>> {
    let (planted, listing) = (&recording.planted, recording.json("heads --json list")?);
    let accounts = recording.json("heads --json accounts --mcp --timeout 120")?;
    let probed = rows(&accounts["accounts"]).flat_map(|it| column(&it["mcp"]["servers"], "name"));
    let server = |row: &Value| format!("{} {}", text(&row["client"]), text(&row["name"]));
    let servers = rows(&listing["servers"]).map(server).filter(|it| !it.ends_with("-shared"));
    let wanted = planted.servers.iter().map(|(client, name)| format!("{client} {name}"));
    let mut findings = [
        differences("server", wanted, servers),
        differences("skill", planted.skills.clone(), distinct(column(&listing["skills"], "name"))),
        differences("plugin", planted.plugins.clone(), column(&listing["plugins"], "id")),
        differences("hook in", planted.hooks.clone(), column(&listing["hooks"], "file")),
        differences("subagent", planted.agents.clone(), column(&listing["agents"], "name")),
        differences("skipped file", planted.skipped.clone(), column(&listing["skipped"], "path")),
        differences("account", planted.accounts.clone(), column(&accounts["accounts"], "name")),
        differences("probed server", planted.probed.clone(), probed),
    ]
    .concat();

    // The clients are taken from the program, so that a new one must be planted too.
    let help = &recording.answer("heads --help")?.data;
    let ids = help.split_once("[possible values:").and_then(|it| it.1.split(']').next());
    let clients = ids.unwrap_or_default().split(',').map(|id| id.trim().to_owned());
    let exposed = column(&recording.json("heads --json secrets")?["findings"], "client");
    findings.extend(differences("client with secrets", clients, distinct(exposed)));

    for case in ["", " --in ~", " --in ~ --staged"] {
        let found = recording.json(&format!("heads --json secrets --home <root>/whole{case}"))?;
        // The system's files go with any home.
        let in_home = rows(&found["findings"]).filter(|it| text(&it["file"]).starts_with('~'));
        let lines = in_home.map(|it| format!("{}:{}", text(&it["file"]), it["line"]));
        findings.extend(differences("secret", planted.lines.clone(), distinct(lines.collect())));
    }

    let servers: Vec<_> = planted.servers.iter().map(|(_, name)| name.clone()).collect();
    let page = "heads serve: GET /api/list with the token";
    for (question, names) in [
        ("heads list", &servers),
        ("heads list skills", &planted.skills),
        (page, &servers),
        (page, &planted.skills),
    ] {
        let data = &recording.answer(question)?.data;
        let words = data.split(|it: char| !it.is_alphanumeric() && it != '-');
        let words: std::collections::HashSet<_> = words.collect();
        let missing = names.iter().find(|name| !words.contains(name.as_str()));
        findings.extend(missing.map(|name| format!("`{question}` lacks {name}")));
    }
    Ok(findings)
}

/// `check` read the fake CLIs' answers: their failures, complaints and tools.
fn checks(recording: &Recording) -> Result<Vec<String>> {
    let mut findings = Vec::new();
    let all = recording.json("heads --json check --in <name>-app --timeout 120")?;
    for (client, state) in
        [("claude-code", "failed"), ("claude-desktop", "failed"), ("codex", "failed")]
    {
        if !rows(&all["servers"]).any(|row| row["client"] == client && row["state"] == state) {
            findings.push(format!("`heads check` has no {state} server of {client}"));
        }
    }
    for client in rows(&all["clients"]).filter(|it| rows(&it["problems"]).next().is_none()) {
        findings.push(format!("`heads check` has no complaint of {}", client["client"]));
    }
    let accounts = recording.json("heads --json accounts --mcp --timeout 120")?;
    let probed =
        rows(&accounts["accounts"]).flat_map(|it| column(&it["mcp"]["servers"], "detail_code"));
    let (probed, checked) = (Vec::from_iter(probed), column(&all["servers"], "detail_code"));
    for (code, _) in CRASHES.iter().filter(|(code, _)| !probed.iter().any(|it| it == code)) {
        findings.push(format!("`heads accounts --mcp` has no server with the cause {code}"));
    }
    if !checked.iter().any(|code| code == "needs_variable") {
        findings.push("`heads check` has no cause from a server's stderr".into());
    }
    for name in ["<name>-0-0", "<name>-6-0"] {
        let one =
            recording.json(&format!("heads --json check {name} --in <name>-app --timeout 120"))?;
        let tools = column(&one["servers"][0]["tool_list"], "name");
        findings.extend(differences(
            "tool",
            [String::new(), format!("{}-tool", Seeds::FIRST.stem)],
            tools,
        ));
    }
    Ok(findings)
}

/// The snapshot has the planted items, and notices a new secret in each kind of place.
fn changes(recording: &Recording) -> Result<Vec<String>> {
    let stored: String = recording.answer("heads snapshot <name>")?.texts().collect();
    let planted = &recording.planted;
    let names = planted.servers.iter().map(|(_, name)| name).chain(&planted.skills);
    let missing = names.filter(|name| !stored.contains(&format!("\"{name}\"")));
    let mut findings: Vec<_> = missing.map(|name| format!("the snapshot lacks {name}")).collect();
    let diff = recording.json("heads --json diff --since <name>")?;
    let fields: Vec<_> =
        rows(&diff["changes"]).flat_map(|it| column(&it["fields"], "name")).collect();
    for field in ["argument", "body", "command", "env", "file", "frontmatter", "header", "url"] {
        if !fields.iter().any(|name| name.starts_with(field)) {
            findings.push(format!("`heads diff` misses a new secret in any {field}"));
        }
    }
    Ok(findings)
}

/// Each count-only answer has the numbers of the owner's rows.
fn counts(recording: &Recording) -> Result<Vec<String>> {
    let listing = recording.json("heads --json list")?;
    let secrets = recording.json("heads --json secrets")?;
    let accounts = recording.json("heads --json accounts --mcp --timeout 120")?;
    let probed = rows(&accounts["accounts"]).flat_map(|it| column(&it["mcp"]["servers"], "state"));
    // A file that several clients read has a finding for each, and counts once.
    let place = |it: &Value| {
        json!(["file", "line", "origin", "server", "place", "name"].map(|key| &it[key]))
    };
    let places = rows(&secrets["findings"]).map(|it| place(it).to_string()).collect();
    let summary = vec![
        ("servers", tally(column(&listing["servers"], "source"))),
        ("skills", tally(column(&listing["skills"], "source"))),
        ("states", tally(column(&listing["servers"], "state"))),
        ("skipped", rows(&listing["skipped"]).count().into()),
        ("secrets", distinct(places).count().into()),
    ];
    let doctor = vec![("skipped", tally(column(&listing["skipped"], "code")))];
    let runners = ("accounts", tally(column(&accounts["accounts"], "runner")));
    let accounts = vec![runners, ("mcp", tally(probed))];
    let mut findings = Vec::new();
    for (question, fields) in [
        ("heads --json summary", &summary),
        ("heads serve: GET /summary", &summary),
        ("heads serve: GET /doctor", &doctor),
        ("heads serve --allow-probe: GET /accounts?mcp=1", &accounts),
        ("heads mcp: summary {}", &summary),
        ("heads mcp: doctor {}", &doctor),
        (r#"heads mcp --allow-probe: list_accounts {"mcp":true}"#, &accounts),
    ] {
        let answer = recording.json(question)?;
        let answer = answer.pointer("/result/structuredContent").unwrap_or(&answer);
        for (field, count) in fields.iter().filter(|(field, count)| answer[field] != *count) {
            findings.push(format!("`{question}` has {field} {}, not {count}", answer[field]));
        }
    }
    Ok(findings)
}

fn differences(
    kind: &str,
    wanted: impl IntoIterator<Item = String>,
    found: impl IntoIterator<Item = String>,
) -> Vec<String> {
    let mut counts = BTreeMap::<_, (usize, usize)>::new();
    wanted.into_iter().for_each(|name| counts.entry(name).or_default().0 += 1);
    found.into_iter().for_each(|name| counts.entry(name).or_default().1 += 1);
    let differing = counts.into_iter().filter(|(_, (wanted, found))| wanted != found);
    let finding = |(name, (wanted, found))| {
        format!("the {kind} {name} is listed {found} times, not {wanted}")
    };
    differing.map(finding).collect()
}

fn rows(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn column(list: &Value, field: &str) -> Vec<String> {
    rows(list).map(|row| text(&row[field]).into()).collect()
}

fn distinct(names: Vec<String>) -> impl Iterator<Item = String> {
    std::collections::BTreeSet::from_iter(names).into_iter()
}

fn tally(words: impl IntoIterator<Item = String>) -> Value {
    let mut counts = BTreeMap::<_, usize>::new();
    words.into_iter().for_each(|word| *counts.entry(word).or_default() += 1);
    counts.into_iter().collect()
}
