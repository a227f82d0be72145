//! The description of the REST head, with schemas taken from the types that it returns.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::serving::schema;
use crate::view::{AccountCounts, DoctorCounts, Summary};

/// The OpenAPI document. It has no field, so it is the same on every computer.
#[derive(Clone, Copy)]
pub(crate) struct OpenApi;

impl Serialize for OpenApi {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        document().serialize(serializer)
    }
}

fn document() -> Value {
    let probe = json!({
        "name": "mcp",
        "in": "query",
        "description": "With 1, also count which servers connect. This starts every configured \
            server, and is refused unless heads runs with --allow-probe. The counts are reused \
            for 30 seconds.",
        "schema": {"type": "string", "enum": ["0", "1", "false", "true"], "default": "0"},
    });
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "heads",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Counts of the MCP servers, skills and accounts on this computer. No \
                answer holds a name, a path or a secret. Fields and map keys are only ever added.",
        },
        "paths": {
            "/summary": get("summary", "Count servers and skills", "Summary", &[]),
            "/doctor": get("doctor", "Check that every file can be read", "DoctorCounts", &[]),
            "/accounts": get("list_accounts", "Count accounts and what needs attention", "AccountCounts", &[probe]),
        },
        "components": {"schemas": {
            "Summary": schema::<Summary>(),
            "DoctorCounts": schema::<DoctorCounts>(),
            "AccountCounts": schema::<AccountCounts>(),
            "Error": {
                "type": "object",
                "required": ["code", "message"],
                "properties": {
                    "code": {"type": "string", "description": "Stable, for programs."},
                    "message": {"type": "string", "description": "For people; may be reworded."},
                },
            },
        }},
    })
}

fn get(id: &str, summary: &str, result: &str, parameters: &[Value]) -> Value {
    let answer = |description: &str, schema: &str| {
        let schema = json!({"$ref": format!("#/components/schemas/{schema}")});
        json!({"description": description, "content": {"application/json": {"schema": schema}}})
    };
    json!({"get": {
        "operationId": id,
        "summary": summary,
        "parameters": parameters,
        "responses": {
            "200": answer("The counts.", result),
            "400": answer("The query is not understood.", "Error"),
            "403": answer("A foreign Host or Origin, or a probe that is not allowed.", "Error"),
            "default": answer("Any other error.", "Error"),
        },
    }})
}
