//! The benchmark home. Scale 1 is a busy person's: 20 projects, 5 plugins, 51 servers, 100 skills
//! and a `.claude.json` of 0.4 MB. Every count grows with the scale.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value, json};

const SENTENCE: &str =
    "Reach for this whenever a changelog, a figure or a summary must agree with its origin. ";

pub(crate) struct Home {
    pub(super) path: PathBuf,
    /// The JSON and `SKILL.md` files, for `cat`.
    pub(super) read: Vec<PathBuf>,
    pub(super) servers: usize,
    pub(super) skills: usize,
}

impl Home {
    /// `history` is the number of past prompts that each project has.
    pub(crate) fn write(path: PathBuf, scale: usize, history: usize) -> Result<Self> {
        let mut home = Self { path, read: Vec::new(), servers: 0, skills: 0 };
        let mut projects = Map::new();
        for index in 0..20 * scale {
            let folder = format!("code/acme-project-{index}");
            std::fs::create_dir_all(home.path.join(&folder))?;
            let prompt = json!({"display": SENTENCE.repeat(2), "pastedContents": {}});
            let mut record =
                json!({"hasTrustDialogAccepted": true, "history": vec![prompt; history]});
            if index % 2 == 0 {
                let shared = home.servers(&format!("shared{index}"), 2, true);
                let approved = json!({"enabledMcpjsonServers": shared.keys().collect::<Vec<_>>()});
                home.json(&format!("{folder}/.claude/settings.local.json"), &approved)?;
                home.json(&format!("{folder}/.mcp.json"), &json!({"mcpServers": shared}))?;
                home.skills(&format!("{folder}/.claude/skills"), &format!("project{index}"), 3)?;
            } else if index % 4 == 1 {
                record["mcpServers"] = home.servers(&format!("local{index}"), 1, true).into();
            }
            projects.insert(home.path.join(folder).display().to_string(), record);
        }
        let user = home.servers("user", 10 * scale, true);
        home.json(".claude.json", &json!({"mcpServers": user, "projects": projects}))?;
        home.skills(".claude/skills", "user", 30 * scale)?;
        home.plugins(5 * scale)?;
        let desktop = home.servers("desktop", 6 * scale, false);
        home.json(".config/Claude/claude_desktop_config.json", &json!({"mcpServers": desktop}))?;
        Ok(home)
    }

    fn plugins(&mut self, count: usize) -> Result<()> {
        let (mut installed, mut enabled, mut listed) = (Map::new(), Map::new(), Vec::new());
        for index in 0..count {
            let name = format!("acme-plugin-{index}");
            let folder = format!(".claude/plugins/cache/market/{name}/1.0.0");
            let servers = self.servers(&format!("plugin{index}"), 2, true);
            self.json(
                &format!("{folder}/.claude-plugin/plugin.json"),
                &json!({"name": name, "version": "1.0.0"}),
            )?;
            self.json(&format!("{folder}/.mcp.json"), &json!({"mcpServers": servers}))?;
            self.skills(&format!("{folder}/skills"), &format!("plugin{index}"), 8)?;
            let record =
                json!({"scope": "user", "installPath": self.path.join(folder), "version": "1.0.0"});
            installed.insert(format!("{name}@market"), json!([record]));
            enabled.insert(format!("{name}@market"), true.into());
            listed.push(json!({"name": name, "source": format!("./{name}")}));
        }
        let market = ".claude/plugins/marketplaces/market";
        let source = json!({"source": "git", "url": "https://git.example/market.git"});
        let known =
            json!({"market": {"source": source, "installLocation": self.path.join(market)}});
        self.json(
            &format!("{market}/.claude-plugin/marketplace.json"),
            &json!({"name": "market", "plugins": listed}),
        )?;
        self.json(".claude/plugins/known_marketplaces.json", &known)?;
        self.json(
            ".claude/plugins/installed_plugins.json",
            &json!({"version": 2, "plugins": installed}),
        )?;
        self.json(".claude/settings.json", &json!({"enabledPlugins": enabled}))
    }

    /// Gives each plugin as many other files, and of the size, as a large published one has. The
    /// result is every file in the plugins' folders.
    pub(super) fn fill_plugins(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        let mut folders = vec![self.path.join(".claude/plugins/cache/market")];
        for plugin in std::fs::read_dir(&folders[0])? {
            let library = plugin?.path().join("1.0.0/lib");
            for index in 0..100 {
                let path = library.join(format!("part{}/module{index}.js", index / 10));
                write(&path, &SENTENCE.repeat(100))?;
            }
        }
        while let Some(folder) = folders.pop() {
            for entry in std::fs::read_dir(folder)? {
                let path = entry?.path();
                if path.is_dir() { &mut folders } else { &mut files }.push(path);
            }
        }
        Ok(files)
    }

    /// Gives the first project `count` hooks of one event, each with `word` in its command.
    pub(super) fn write_hooks(&self, count: usize, word: &str) -> Result<()> {
        let hook = |index| json!({"type": "command", "command": format!("notify {word} {index}")});
        let hooks: Vec<_> = (0..count).map(hook).collect();
        let settings = json!({"hooks": {"Stop": [{"hooks": hooks}]}});
        write(&self.path.join("code/acme-project-0/.claude/settings.json"), &settings.to_string())
    }

    fn servers(&mut self, stem: &str, count: usize, with_remote: bool) -> Map<String, Value> {
        self.servers += count;
        let server = |index| {
            let name = format!("acme-{stem}-{index}");
            let token = format!("CANARY{name}");
            let entry = match with_remote && index % 2 == 1 {
                true => json!({
                    "type": "http",
                    "url": format!("https://{name}.example/mcp?key={token}"),
                    "headers": {"Authorization": format!("Bearer {token}")},
                }),
                false => json!({
                    "command": "/usr/local/bin/example-server",
                    "args": [name, "--token", token],
                    "env": {"API_KEY": token},
                }),
            };
            (name, entry)
        };
        (0..count).map(server).collect()
    }

    fn skills(&mut self, folder: &str, stem: &str, count: usize) -> Result<()> {
        self.skills += count;
        for index in 0..count {
            let (name, about) = (format!("acme-{stem}-{index}"), SENTENCE.repeat(2));
            let body = format!("{SENTENCE}\n").repeat(60);
            let text = format!(
                "---\nname: {name}\ndescription: {about}\nallowed-tools: Read, Grep\n---\n{body}"
            );
            self.file(&format!("{folder}/{name}/SKILL.md"), &text)?;
            for bundled in ["scripts/run.txt", "references/a.md", "references/b.md"]
                .iter()
                .filter(|_| index % 2 == 0)
            {
                write(&self.path.join(folder).join(&name).join(bundled), SENTENCE)?;
            }
        }
        Ok(())
    }

    fn json(&mut self, name: &str, content: &Value) -> Result<()> {
        self.file(name, &format!("{content:#}"))
    }

    fn file(&mut self, name: &str, content: &str) -> Result<()> {
        self.read.push(self.path.join(name));
        write(&self.path.join(name), content)
    }
}

pub(crate) fn write(path: &Path, content: &str) -> Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    Ok(std::fs::write(path, content)?)
}
