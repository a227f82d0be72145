//! The skills that heads warns of, against what the real `claude` and `codex` give the model.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{clients, sealed, world};

/// Every description is longer than this many tokens, and every name is shorter.
const NAME_ONLY_TOKENS: u64 = 18;

pub(super) fn run(heads: &Path) -> Result<()> {
    sealed::enter("context", heads, clients::install()?)
}

pub(super) fn run_sealed(heads: &Path) -> Result<()> {
    let variable = json!({"SLASH_COMMAND_TOOL_CHAR_BUDGET": "12000"});
    let overrides = json!({"skill-3": "name-only", "skill-4": "off"});
    // The user's skills, the plugins, whether skills were used, and the settings.
    let homes = [
        (120, 0, false, json!({})),
        (40, 5, true, json!({})),
        (25, 2, true, json!({"model": "claude-sonnet-4-5"})),
        (90, 4, false, json!({"model": "claude-opus-4-6[1m]", "skillOverrides": overrides})),
        (30, 3, true, json!({"env": variable, "skillListingMaxDescChars": 250})),
        (60, 3, true, json!({"model": "haiku", "skillListingBudgetFraction": 0.006})),
    ];
    for (number, (skills, plugins, is_used, settings)) in homes.into_iter().enumerate() {
        let home = Home::new(heads, number)?;
        home.write_for_claude(skills, plugins, is_used, settings)?;
        home.compare("claude-code", &home.dropped_by_claude()?)?;
        if plugins == 5 {
            home.compare_ranking().context("the order of plugins")?;
            home.follow_fix_for_claude().context("the fix")?;
        }
    }
    for (number, (skills, config)) in
        [(600, ""), (150, "[skills]\nmax_context_tokens = 900\n")].into_iter().enumerate()
    {
        let home = Home::new(heads, 10 + number)?;
        let names = home.write_for_codex(skills, config)?;
        home.compare("codex", &home.left_out_by_codex(names)?)?;
    }
    Ok(())
}

/// Each command runs in its project, `app`.
struct Home<'a> {
    heads: &'a Path,
    path: PathBuf,
    seed: usize,
}

impl<'a> Home<'a> {
    fn new(heads: &'a Path, seed: usize) -> Result<Self> {
        let path = std::env::current_dir()?.join(format!("home-{seed}"));
        fs::create_dir_all(path.join("app"))?;
        Ok(Self { heads, path, seed })
    }

    /// Most descriptions have 80 to 680 characters; a few are over the limit, or have `when_to_use`.
    fn write_skill(&self, path: &str, number: usize, more: &str) -> Result<()> {
        let mixed = (number + 1) * (self.seed + 7) * 2_654_435_761 % 997;
        let words = if mixed.is_multiple_of(23) { 400 } else { 16 + mixed % 120 };
        let when = if mixed.is_multiple_of(5) { "when_to_use: When asked to tidy.\n" } else { "" };
        let text =
            format!("---\n{more}description: {}.\n{when}---\nSteps.\n", "word ".repeat(words));
        let path = self.path.join(path);
        fs::create_dir_all(path.parent().context("a file without a folder")?)?;
        Ok(fs::write(path, text)?)
    }

    fn write_for_claude(
        &self,
        skills: usize,
        plugins: usize,
        is_used: bool,
        mut settings: Value,
    ) -> Result<()> {
        for number in 0..skills {
            let more = match number % 17 {
                5 => "disable-model-invocation: true\n".into(),
                9 => format!("name: other-{number}\n"),
                _ => String::new(),
            };
            self.write_skill(&format!(".claude/skills/skill-{number}/SKILL.md"), number, &more)?;
        }
        for number in 0..4 {
            self.write_skill(
                &format!("app/.claude/skills/app-{number}/SKILL.md"),
                500 + number,
                "",
            )?;
            self.write_skill(&format!(".claude/commands/do-{number}.md"), 600 + number, "")?;
        }
        let mut entries = Vec::new();
        for (plugin, size) in [7, 2, 16, 11, 4].into_iter().take(plugins).enumerate() {
            let name = format!("kit{plugin}");
            for number in 0..size {
                let path = format!("shop/{name}/skills/part-{number}/SKILL.md");
                self.write_skill(&path, 700 + 20 * plugin + number, "")?;
            }
            self.write_skill(&format!("shop/{name}/commands/go.md"), 900 + plugin, "")?;
            self.write_skill(&format!("shop/{name}/agents/aide.md"), 950 + plugin, "name: aide\n")?;
            entries.push(json!({"name": name, "source": format!("./{name}")}));
            settings["enabledPlugins"][format!("{name}@shop")] = true.into();
        }
        let catalogue = json!({"name": "shop", "owner": {"name": "Shop"}, "plugins": entries});
        world::write_json(&self.path.join("shop/.claude-plugin/marketplace.json"), &catalogue)?;
        let source = json!({"source": "directory", "path": self.path.join("shop")});
        settings["extraKnownMarketplaces"] = json!({"shop": {"source": source}});
        world::write_json(&self.path.join(".claude/settings.json"), &settings)?;

        let mut state = json!({"skillUsage": {}});
        state["projects"][self.path.join("app").to_string_lossy().as_ref()] =
            json!({"hasTrustDialogAccepted": true});
        let used = [("kit1:part-1", 1, 0), ("skill-9", 9, 40), ("app-3", 4, 7), ("do-2", 2, 20)];
        for (name, count, days) in used.into_iter().filter(|_| is_used) {
            let at = (UNIX_EPOCH.elapsed()?.as_secs() - days * 86_400) * 1000;
            state["skillUsage"][name] = json!({"usageCount": count, "lastUsedAt": at});
        }
        world::write_json(&self.path.join(".claude.json"), &state)
    }

    /// Returns the names that Codex has for the skills.
    fn write_for_codex(&self, skills: usize, config: &str) -> Result<BTreeSet<String>> {
        let mut names = BTreeSet::new();
        for number in 0..skills {
            let name = format!("{}-{number}", ["a", "longer-name", "middle"][number % 3]);
            let (folder, prefix) = match number % 10 {
                0 => (".codex/plugins/cache/shop/kit/1.0.0/skills", "kit:"),
                1 => (".agents/skills/group", ""),
                2 => ("app/.agents/skills", ""),
                _ => (".codex/skills", ""),
            };
            self.write_skill(&format!("{folder}/{name}/SKILL.md"), number, "")?;
            names.insert(format!("{prefix}{name}"));
        }
        let manifest = ".codex/plugins/cache/shop/kit/1.0.0/.codex-plugin/plugin.json";
        world::write_json(&self.path.join(manifest), &json!({"name": "kit"}))?;
        fs::write(
            self.path.join(".codex/config.toml"),
            format!("{config}[plugins.\"kit@shop\"]\n"),
        )?;
        Ok(names)
    }

    fn dropped_by_claude(&self) -> Result<BTreeSet<String>> {
        let session = "-p --input-format stream-json --output-format stream-json --verbose \
            --no-session-persistence --strict-mcp-config";
        let request = json!({"subtype": "get_context_usage", "detail": "summary"});
        let request = json!({"type": "control_request", "request_id": "1", "request": request});
        let output = self.output("claude".as_ref(), session, &format!("{request}\n"))?;
        let mut messages =
            output.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let answer = messages.find(|it| it["type"] == "control_response").context("no answer")?;
        let skills = &answer["response"]["response"]["skills"]["skillFrontmatter"];
        let mut dropped = BTreeSet::new();
        for skill in skills.as_array().context("no list of skills")? {
            if skill["source"] != "built-in" && skill["tokens"].as_u64() < Some(NAME_ONLY_TOKENS) {
                dropped.extend(skill["name"].as_str().map(String::from));
            }
        }
        let settings = fs::read_to_string(self.path.join(".claude/settings.json"))?;
        let settings: Value = serde_json::from_str(&settings)?;
        dropped.retain(|name| settings["skillOverrides"][name] != "name-only");
        Ok(dropped)
    }

    fn left_out_by_codex(&self, mut names: BTreeSet<String>) -> Result<BTreeSet<String>> {
        let input = self.output("codex".as_ref(), "debug prompt-input", "")?;
        names.retain(|name| !input.contains(&format!("- {name}: ")));
        Ok(names)
    }

    /// heads may differ by one skill, in a home where the client drops several.
    fn compare(&self, client: &str, real: &BTreeSet<String>) -> Result<()> {
        let listing = self.ask_heads(&format!("list --in . --client {client}"))?;
        let mut warned = BTreeSet::new();
        for row in listing["skills"].as_array().context("no skills")? {
            if row["warnings"].to_string().contains("description_dropped") {
                warned.extend(row["listed_as"].as_str().map(String::from));
            }
        }
        let differing: Vec<_> = warned.symmetric_difference(real).collect();
        let summary = format!("{client} drops {}, and heads differs on {differing:?}", real.len());
        ensure!(real.len() > 3 && differing.len() <= 1, "home {}: {summary}", self.seed);
        println!("  {summary}");
        Ok(())
    }

    fn compare_ranking(&self) -> Result<()> {
        let context = self.ask_heads("context --client claude-code")?;
        let mut real = Vec::new();
        for item in context["clients"][0]["items"].as_array().context("no items")? {
            if let Some(id) = item["name"].as_str().filter(|_| item["kind"] == "plugin") {
                let details =
                    self.output("claude".as_ref(), &format!("plugin details {id}"), "")?;
                let line = details.lines().find(|line| line.contains("Always-on:"));
                let digits = line.context("no cost")?.replace(|it: char| !it.is_ascii_digit(), "");
                real.push(digits.parse::<usize>()?);
            }
        }
        ensure!(real.len() == 5 && real.iter().rev().is_sorted(), "in heads' order: {real:?}");
        println!("  plugins are in the order of `claude plugin details`: {real:?}");

        let unapproved = json!({"command": "touch", "args": [self.path.join("started")]});
        let servers = json!({"mcpServers": {"unapproved": unapproved}});
        world::write_json(&self.path.join("app/.mcp.json"), &servers)?;
        let check = self.ask_heads("check --client claude-code --timeout 120")?;
        let figures = &check["context"][0];
        let has_figures =
            ["skill_tokens", "agent_tokens"].map(|key| figures[key].as_u64() > Some(100));
        ensure!(has_figures == [true, true] && figures["window_tokens"] == 1_000_000, "{check:#}");
        ensure!(figures["with_project"] == true, "{check:#}");
        ensure!(!self.path.join("started").exists(), "an unapproved server was started");
        println!("  `check` has Claude Code's own figures, and starts no server for them");
        Ok(())
    }

    fn follow_fix_for_claude(&self) -> Result<()> {
        let context = self.ask_heads("context --client claude-code")?;
        let setting = context["clients"][0]["fix"].as_str().and_then(|fix| fix.split('`').nth(1));
        let file = self.path.join(".claude/settings.json");
        let with_fix = format!("{{{},", setting.context("no setting in the fix")?);
        fs::write(&file, fs::read_to_string(&file)?.replacen('{', &with_fix, 1))?;
        let dropped = self.dropped_by_claude()?;
        ensure!(dropped.is_empty(), "Claude Code still drops {dropped:?}");
        println!("  with the setting that heads gives, it drops none");
        Ok(())
    }

    fn ask_heads(&self, arguments: &str) -> Result<Value> {
        let arguments = format!("{arguments} --json --system-root .");
        Ok(serde_json::from_str(&self.output(self.heads, &arguments, "")?)?)
    }

    fn output(&self, program: &Path, arguments: &str, input: &str) -> Result<String> {
        let mut child = Command::new(program)
            .args(arguments.split_whitespace())
            .current_dir(self.path.join("app"))
            .env("HOME", &self.path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        child.stdin.take().context("no input")?.write_all(input.as_bytes())?;
        let output = child.wait_with_output()?;
        ensure!(output.status.success(), "{} {arguments} failed", program.display());
        Ok(String::from_utf8(output.stdout)?)
    }
}
