//! The three tools that give counts, and the one function through which they answer.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::NameFree;
use crate::serving::{Counts, Refusal};
use crate::view::{AccountCounts, DoctorCounts, Summary};

const INSTRUCTIONS: &str = "Counts of the MCP servers, skills, plugins and accounts that Claude \
    Code, Codex and other clients have on this computer. No tool gives a name, a path or a secret. \
    For names, the user can run `heads` or `heads why NAME` in a terminal.";

pub(super) const UNKNOWN_TOOL: &str = "The tool is unknown, or the request lacks `initialize` or \
    its `_meta`. The tools are summary, doctor and list_accounts.";

pub(super) struct Tools(pub(super) Arc<Counts>);

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("heads", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools(self.0.may_probe())))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        let result = match (request.name.as_ref(), wants_probe(&arguments)) {
            ("summary", _) if arguments.is_empty() => reply(self.0.summary().await),
            ("doctor", _) if arguments.is_empty() => reply(self.0.doctor().await),
            ("list_accounts", Some(probe)) => reply(self.0.accounts(probe).await),
            ("summary" | "doctor" | "list_accounts", _) => {
                reply::<bool>(Err(Refusal::BadArguments))
            }
            _ => return Err(ErrorData::invalid_params("", None)),
        };
        Ok(result.into())
    }
}

/// Every result of a tool is made here.
fn reply<T: NameFree + Serialize>(answer: Result<T, Refusal>) -> CallToolResult {
    match answer.and_then(|counts| serde_json::to_value(counts).map_err(|_| Refusal::Internal)) {
        Ok(counts) => CallToolResult::structured(counts),
        Err(refusal) => CallToolResult::error(vec![ContentBlock::text(refusal.message())]),
    }
}

/// `None` unless the arguments are those of `list_accounts`.
fn wants_probe(arguments: &JsonObject) -> Option<bool> {
    match (arguments.len(), arguments.get("mcp")) {
        (0, _) | (1, Some(Value::Null)) => Some(false),
        (1, Some(flag)) => flag.as_bool(),
        _ => None,
    }
}

fn tools(may_probe: bool) -> Vec<Tool> {
    let probe = if may_probe {
        "Also count which servers connect. This runs each account's CLI, which starts every \
        configured server; the counts are reused for 30 seconds."
    } else {
        "Also count which servers connect. Refused here, as heads runs without --allow-probe."
    };
    vec![
        tool::<Summary>(
            "summary",
            "Count servers and skills",
            "Counts the MCP servers and skills of each client and scope on this computer, the \
            servers in each state, and plain-text secrets. No names.",
            json!({}),
            false,
        ),
        tool::<DoctorCounts>(
            "doctor",
            "Check that files can be read",
            "Says whether every client's configuration could be read, and counts the files that \
            could not by reason. No paths.",
            json!({}),
            false,
        ),
        tool::<AccountCounts>(
            "list_accounts",
            "Count accounts",
            "Counts the accounts of Claude Code and Codex, and what needs attention. No names.",
            json!({"mcp": {"type": "boolean", "default": false, "description": probe}}),
            may_probe,
        ),
    ]
}

/// A tool that `probes` starts other people's programs, so it is open-world and not read-only.
fn tool<T: NameFree + JsonSchema>(
    name: &'static str,
    title: &'static str,
    description: &'static str,
    properties: Value,
    probes: bool,
) -> Tool {
    let input = JsonObject::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), properties),
        ("additionalProperties".into(), false.into()),
    ]);
    let annotations = ToolAnnotations::with_title(title)
        .read_only(!probes)
        .destructive(false)
        .idempotent(!probes)
        .open_world(probes);
    Tool::new(name, description, input)
        .with_title(title)
        .with_raw_output_schema(Arc::new(crate::serving::schema::<T>()))
        .with_annotations(annotations)
}
