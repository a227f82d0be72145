use alloc::vec::Vec;

use crate::word::words;
use crate::{FindingPlace, Label, Origin, Package, Program, Runs};

/// The details of an [`Item`](crate::Item) that is a hook, or another setting that runs a command.
/// The item's name is the hook's event, or the setting's key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hook {
    /// The pattern that limits when the hook runs, such as a tool's name.
    pub matcher: Option<Label>,
    /// What it does.
    pub kind: HookType,
    /// The first program of its command line.
    pub program: Option<Program>,
    /// The number of that program's arguments.
    pub arguments: usize,
    /// The package, if that program is a known launcher.
    pub package: Option<Package>,
    /// The address that it posts to.
    pub origin: Option<Origin>,
    /// The programs, scripts, packages, hosts and variables that the hook would use.
    pub runs: Runs,
    /// Where it seems to hold a plain-text secret.
    pub secrets: Vec<FindingPlace>,
}

words! {
    /// What a hook does.
    HookType {
        /// It runs a command.
        Command = "command",
        /// It posts to a URL.
        Http = "http",
        /// It asks a model.
        Prompt = "prompt",
        /// It starts a subagent.
        Agent = "agent",
        /// It calls a tool of an MCP server.
        McpTool = "mcp_tool",
        /// The entry does not say.
        Unknown = "unknown",
    }
}
