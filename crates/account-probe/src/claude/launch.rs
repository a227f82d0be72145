//! The command line and the settings with which Claude Code is started.

use std::ffi::OsString;
use std::path::Path;

use claude_model::{Label, ProbeError};
use serde_json::{Value, json};

use crate::child::Child;
use crate::job::Job;

const SESSION: [&str; 7] = [
    "-p",
    "--input-format",
    "stream-json",
    "--output-format",
    "stream-json",
    "--verbose",
    "--no-session-persistence",
];

/// One run of `claude`, not yet started.
pub(super) struct Launch<'a> {
    arguments: Vec<OsString>,
    settings: Value,
    /// `None` is a new, empty folder.
    folder: Option<&'a Path>,
}

impl<'a> Launch<'a> {
    /// A command such as `mcp get`, with hooks off.
    pub(super) fn command(arguments: &[&str]) -> Self {
        // With its discovery cache on, Claude Code leaves a remote server that connected before
        // pending, and never tries it. `env` in the user's settings would beat a plain variable.
        let settings = json!({"disableAllHooks": true, "env": {"MCP_DISCOVERY_CACHE": "0"}});
        Self { arguments: arguments.iter().map(OsString::from).collect(), settings, folder: None }
    }

    /// `claude -p`, for control requests. With `project` among its setting sources it starts the
    /// servers of every `.mcp.json` in and above its folder, approved or not.
    pub(super) fn session(setting_sources: &str) -> Self {
        Self::command(&[&SESSION[..], &["--setting-sources", setting_sources]].concat())
    }

    pub(super) fn in_folder(self, folder: &'a Path) -> Self {
        Self { folder: Some(folder), ..self }
    }

    /// Loads the servers in `file` and no others, or else none at all.
    pub(super) fn servers_from(mut self, file: Option<&Path>) -> Self {
        self.arguments.push("--strict-mcp-config".into());
        if let Some(file) = file {
            self.arguments.extend(["--mcp-config".into(), file.into()]);
        }
        self
    }

    /// Keeps these servers and all connectors from starting. No other setting weakens a deny list.
    pub(super) fn deny<'n>(self, names: impl Iterator<Item = &'n Label>) -> Self {
        let entries = names.map(|name| json!({"serverName": name.as_str()})).collect();
        let env = json!({"MCP_DISCOVERY_CACHE": "0", "ENABLE_CLAUDEAI_MCP_SERVERS": "false"});
        self.setting("deniedMcpServers", entries).setting("env", env)
    }

    pub(super) fn setting(mut self, key: &str, value: Value) -> Self {
        if let Some(settings) = self.settings.as_object_mut() {
            settings.insert(key.into(), value);
        }
        self
    }

    /// The settings go in a file: a long deny list would not fit on a command line.
    pub(super) fn start<'j>(mut self, job: &'j Job<'j>) -> Result<Child<'j>, ProbeError> {
        let settings_folder = job.scratch_folder()?;
        let file = settings_folder.write("settings.json", &self.settings.to_string());
        let file = file.map_err(|_| ProbeError::NoScratchFolder)?;
        // The option must come before a command's name.
        let at = usize::from(self.arguments.first().is_some_and(|first| first == "-p"));
        self.arguments.splice(at..at, ["--settings".into(), file.into()]);
        let mut child = Child::start_in(job, job.scratch_folder()?, self.folder, &self.arguments)?;
        child.keep(settings_folder);
        Ok(child)
    }
}
