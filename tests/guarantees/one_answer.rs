//! Every command and page gives the same answer, whichever clients have whichever faults.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::subsequence;
use serde_json::{Value, json};

use super::generate::ClientFile;
use super::seeded;
use crate::serve::client::Http;
use crate::support::{CANARY, Home, skill, with_plugin};

/// What can be wrong with a file.
#[derive(Clone, Copy, Debug)]
enum Fault {
    None,
    /// An entry is invalid, or lacks its program.
    Entry,
    Secret,
    Syntax,
    Folder,
    LinkOut,
    LinkToNothing,
}

fn fault() -> impl Strategy<Value = Fault> {
    use Fault::{Entry, Folder, LinkOut, LinkToNothing, Secret, Syntax};
    prop::sample::select(
        &[Fault::None, Entry, Entry, Secret, Syntax, Folder, LinkOut, LinkToNothing][..],
    )
}

/// Each file, with its text when all is well, when an entry has a fault, and with a secret.
fn files() -> Vec<(&'static str, [String; 3])> {
    let remote = json!({"type": "http", "url": "https://db.example"});
    let entries = [
        json!({"fine": remote}),
        json!({"lost": {"command": "no-such-program"}, "odd": {"args": 3}}),
        json!({"keyed": {"command": "/bin/sh", "env": {"API_TOKEN": CANARY}}}),
    ];
    let of_client = |file: ClientFile| (file.path, entries.clone().map(|it| file.holding(&it)));
    let mut files = Vec::from_iter(ClientFile::all().into_iter().map(of_client));
    for path in
        ["app/.mcp.json", "app/.cursor/mcp.json", ".claude/plugins/cache/shop/kit/1.0.0/.mcp.json"]
    {
        files.push((path, entries.clone().map(|it| json!({"mcpServers": it}).to_string())));
    }
    let hook = |event: &str, command: &str| {
        let hooks = json!({event: [{"hooks": [{"type": "command", "command": command}]}]});
        json!({"hooks": hooks}).to_string()
    };
    for path in ["app/.claude/settings.json", ".codex/hooks.json"] {
        let secret = format!("API_TOKEN={CANARY} true");
        files.push((path, [hook("Stop", "true"), hook("Stopp", "true"), hook("Stop", &secret)]));
    }
    for path in [
        ".claude/skills/a/SKILL.md",
        ".claude/skills/loose.md",
        ".claude/agents/b.md",
        ".agents/skills/c/SKILL.md",
        "app/.claude/skills/d/SKILL.md",
        "app/.claude/agents/e.md",
    ] {
        let secret = format!("{}API_TOKEN={CANARY}\n", skill("x"));
        files.push((path, [skill("x"), "---\nname: [\n---\n".into(), secret]));
    }
    files
}

/// A file's path, with its contents when it is sound, wrong and holds a secret.
type File = (&'static str, [String; 3]);

fn home() -> impl Strategy<Value = (Vec<(File, Fault)>, bool)> {
    let chosen = (subsequence(files(), 4..12), prop::collection::vec(fault(), 12));
    (chosen.prop_map(|(files, faults)| files.into_iter().zip(faults).collect()), any::<bool>())
}

fn write(files: &[((&str, [String; 3]), Fault)], is_plugin_on: bool) -> Home {
    let mut home = with_plugin(Home::new(), is_plugin_on).folder("app").file("../outside.md", "{}");
    for ((path, [fine, faulty, secret]), fault) in files {
        let _ = std::fs::remove_file(home.path.join(path));
        home = match fault {
            Fault::None => home.file(path, fine),
            Fault::Entry => home.file(path, faulty),
            Fault::Secret => home.file(path, secret),
            Fault::Syntax => home.file(path, "{ = "),
            Fault::Folder => home.folder(path),
            Fault::LinkOut => home.link(path, "{{HOME}}/../outside.md"),
            Fault::LinkToNothing => home.link(path, "{{HOME}}/nothing"),
        };
    }
    home
}

fn run_in(home: &Home, folder: &str, arguments: &[&str]) -> Value {
    let mut command = home.heads(&[&["--json"], arguments].concat());
    serde_json::from_slice(&command.current_dir(home.path.join(folder)).output().unwrap().stdout)
        .unwrap()
}

fn problems(health: &Value) -> Vec<&Value> {
    let rows = health["rows"].as_array().unwrap().iter();
    rows.filter(|row| row["level"] == "warn" || row["level"] == "fail").collect()
}

fn texts<'a>(rows: impl IntoIterator<Item = &'a Value>, key: &str) -> BTreeSet<&'a str> {
    rows.into_iter().map(|row| row[key].as_str().unwrap()).collect()
}

/// The text of each element of the class `name`, in the section with that id.
fn names_on<'a>(page: &'a str, section: &str) -> Vec<&'a str> {
    let rest = page.split_once(&format!("<section id=\"{section}\"")).unwrap_or_default().1;
    let section = rest.split_once("</section>").unwrap_or_default().0;
    section.split("class=\"name\">").skip(1).map(|it| it.split_once('<').unwrap().0).collect()
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn status_and_the_page_have_the_problems_of_health((files, is_plugin_on) in home()) {
        let home = write(&files, is_plugin_on);
        let (status, health) = (run_in(&home, "app", &["status"]), run_in(&home, "app", &["health"]));
        let attention = status["attention"].as_array().unwrap();
        let mut in_health = problems(&health);
        // No CLI is installed, so there is always something to compare.
        prop_assert!(!attention.is_empty());
        prop_assert!(texts(attention, "code").is_subset(&texts(in_health.clone(), "code")));
        // `status` sums the secrets up, and has the skipped files in a list of their own.
        in_health.retain(|row| row["group"] != "secrets" && row["group"] != "files");
        let others = attention.iter().filter(|row| row["name"] != "secrets" && row["name"] != "files");
        prop_assert!(texts(others.clone(), "message").is_subset(&texts(in_health.clone(), "message")));
        let causes: BTreeSet<_> = in_health.iter().map(|row| row["cause"].as_u64()).collect();
        prop_assert_eq!(others.count(), causes.len());

        // A survey reads further than a listing does, and must still count the same rows.
        let (listing, summary) = (home.json(&["list"]), home.json(&["summary"]));
        let skills = summary["skills"].as_object().unwrap().values().map(|it| it.as_u64().unwrap());
        prop_assert_eq!(skills.sum::<u64>(), listing["skills"].as_array().unwrap().len() as u64);

        let here = home.json(&["health", "--in", "app"]);
        let titles = texts(problems(&here), "title");
        let page = Http::start(&home, &[]).page("project=~/app&state=problem").body;
        for section in ["servers", "hooks", "skills", "agents", "plugins"] {
            for name in names_on(&page, section) {
                let name = format!(" {} ", name.rsplit(':').next().unwrap());
                prop_assert!(titles.iter().any(|title| title.contains(&name)), "{name} in {titles:?}");
            }
        }
        let has_secret = problems(&here).iter().any(|row| row["group"] == "secrets");
        prop_assert_eq!(page.contains("<section id=\"secrets\""), has_secret);
    }

    #[test]
    fn all_commands_skip_the_same_files((files, is_plugin_on) in home()) {
        let home = write(&files, is_plugin_on);
        let skipped = |arguments: &[&str]| home.json(arguments)["skipped"].as_array().unwrap().clone();
        for (filter, commands) in [
            (&[][..], &["list", "snapshot", "status", "secrets"][..]),
            (&["--in", "app"], &["list", "context"]),
        ] {
            let doctor = skipped(&[&["doctor"], filter].concat());
            let health = home.json(&[&["health"], filter].concat());
            let rows = health["rows"].as_array().unwrap().iter();
            let in_health = rows.filter(|row| row["group"] == "files" && row["name"] != "files");
            prop_assert_eq!(texts(in_health, "name"), texts(&doctor, "path"));
            // The commands differ only in which files they open that no client loads an item from.
            let of_clients = |all: &[Value]| Vec::from_iter(all.iter().filter(|it| it["clients"] != json!([])).cloned());
            for command in commands {
                let own = skipped(&[&[*command], filter].concat());
                prop_assert_eq!(of_clients(&own), of_clients(&doctor), "{}", command);
                let is_deeper = *command == "secrets";
                let (fewer, more) = if is_deeper { (&doctor, &own) } else { (&own, &doctor) };
                prop_assert!(fewer.iter().all(|it| more.contains(it)), "{}", command);
            }
        }
    }
}
