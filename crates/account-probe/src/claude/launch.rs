//! The command line and the settings with which Claude Code is started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use claude_model::{Label, ProbeError};
use serde_json::{Map, Value, json};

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

/// The setting sources that include the project's own files.
pub(super) const WITH_PROJECT: &str = "user,project,local";

/// One run of `claude`, not yet started.
#[derive(Clone)]
pub(super) struct Launch<'a> {
    arguments: Vec<OsString>,
    settings: Map<String, Value>,
    /// The variables to put in the settings' `env`. An ordinary environment variable would be
    /// overridden by `env` in the user's own settings.
    variables: Map<String, Value>,
    /// `None` is a new, empty folder.
    folder: Option<&'a Path>,
}

impl<'a> Launch<'a> {
    /// A command such as `mcp get`, with hooks off.
    pub(super) fn command(arguments: &[&str]) -> Self {
        let launch = Self {
            arguments: arguments.iter().map(OsString::from).collect(),
            settings: Map::new(),
            variables: Map::new(),
            folder: None,
        };
        // With its discovery cache on, Claude Code leaves a remote server that connected before
        // pending, and never tries it.
        launch.setting("disableAllHooks", true.into()).variable("MCP_DISCOVERY_CACHE", "0")
    }

    /// `claude -p`, for control requests. With `project` among its setting sources it starts the
    /// servers of every `.mcp.json` in and above its folder, approved or not.
    pub(super) fn session(setting_sources: &str) -> Self {
        Self::command(&[&SESSION[..], &["--setting-sources", setting_sources]].concat())
    }

    /// Has Claude Code write its log on stderr. The log has each server's own stderr.
    pub(super) fn with_log(mut self) -> Self {
        self.arguments.insert(self.place_for_option(), "--debug-to-stderr".into());
        self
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
        self.setting("deniedMcpServers", by_name(names))
            .variable("ENABLE_CLAUDEAI_MCP_SERVERS", "false")
    }

    /// Allows only these servers, and those that another allow list or an administrator adds.
    pub(super) fn allow<'n>(self, names: impl Iterator<Item = &'n Label>) -> Self {
        self.setting("allowedMcpServers", by_name(names))
    }

    /// Rejects the project's servers with these names. Unlike a denied server, a rejected server
    /// does not shadow the user's server of the same name.
    pub(super) fn reject<'n>(self, names: impl Iterator<Item = &'n Label>) -> Self {
        self.setting("disabledMcpjsonServers", names.map(Label::as_str).collect())
    }

    pub(super) fn setting(mut self, key: &str, value: Value) -> Self {
        self.settings.insert(key.into(), value);
        self
    }

    fn variable(mut self, name: &str, value: &str) -> Self {
        self.variables.insert(name.into(), value.into());
        self
    }

    /// The settings go in a file: a long deny list would not fit on a command line.
    pub(super) fn start<'j>(mut self, job: &'j Job<'j>) -> Result<Child<'j>, ProbeError> {
        let at = self.place_for_option();
        let own_folder = job.scratch_folder()?;
        let variables = self.move_logs(job, own_folder.path());
        self.settings.insert("env".into(), self.variables.into());
        let file = own_folder.write("settings.json", &Value::from(self.settings).to_string());
        let file = file.map_err(|_| ProbeError::NoScratchFolder)?;
        self.arguments.splice(at..at, ["--settings".into(), file.into()]);
        let empty = job.scratch_folder()?;
        let mut child = Child::start_in(job, empty, self.folder, &self.arguments, &variables)?;
        child.keep(own_folder);
        Ok(child)
    }

    /// An option of Claude Code itself must come before a command's name.
    fn place_for_option(&self) -> usize {
        usize::from(self.arguments.first().is_some_and(|first| first == "-p"))
    }

    /// Has Claude Code write its logs in `folder`, which is removed after the run. They hold each
    /// server's stderr, and its URL with the variables filled in. Returns the variables to start with.
    fn move_logs(&mut self, job: &Job<'_>, folder: &Path) -> Vec<(&'static str, PathBuf)> {
        // Despite its name it is a file. It is written only if the user has set `DEBUG`.
        const DEBUG_LOG: &str = "CLAUDE_CODE_DEBUG_LOGS_DIR";
        const CACHE: &str = "XDG_CACHE_HOME";
        let debug_log = folder.join("debug.txt");
        self.variables.insert(DEBUG_LOG.into(), debug_log.to_string_lossy().into());
        let mut variables = vec![(DEBUG_LOG, debug_log)];

        // Claude Code chooses where to put the servers' logs before it applies `env`. So it is
        // started with a temporary cache folder, and `env` gives the servers the real cache back.
        // Without that, `uvx` would download them again.
        let default = || Some(Path::new(job.environment.value("HOME")?).join(".cache"));
        let real_cache = job.environment.value(CACHE).map(PathBuf::from).or_else(default);
        if let Some(real_cache) = real_cache.filter(|_| cfg!(target_os = "linux")) {
            self.variables.insert(CACHE.into(), real_cache.to_string_lossy().into());
            variables.push((CACHE, folder.into()));
        }
        variables
    }
}

fn by_name<'n>(names: impl Iterator<Item = &'n Label>) -> Value {
    names.map(|name| json!({"serverName": name.as_str()})).collect()
}
