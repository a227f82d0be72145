//! stdin and stdout, with the text of every protocol error replaced by a fixed one. rmcp's own
//! messages quote the request, for example an unknown method or version.

use std::io;

use rmcp::model::{
    ClientJsonRpcMessage, ErrorCode, JsonRpcMessage, ProtocolVersion, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use serde_json::json;
use tokio::io::{DuplexStream, Stdout};

pub(super) struct Stdio(AsyncRwTransport<RoleServer, DuplexStream, Stdout>);

pub(super) fn stdio() -> Stdio {
    Stdio(AsyncRwTransport::new(super::input::bounded_stdin(), tokio::io::stdout()))
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        mut message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        if let JsonRpcMessage::Error(answer) = &mut message {
            answer.error = in_fixed_words(answer.error.code);
        }
        self.0.send(message)
    }

    fn receive(&mut self) -> impl Future<Output = Option<ClientJsonRpcMessage>> + Send {
        self.0.receive()
    }

    fn close(&mut self) -> impl Future<Output = io::Result<()>> + Send {
        self.0.close()
    }
}

fn in_fixed_words(code: ErrorCode) -> ErrorData {
    let (message, data) = match code {
        ErrorCode::METHOD_NOT_FOUND => ("There is no such method. heads offers tools alone.", None),
        ErrorCode::INVALID_PARAMS => (
            "The tool is unknown, or the request lacks `initialize` or its `_meta`. The tools are \
            summary, doctor and list_accounts.",
            None,
        ),
        // A client needs the list to try again. The protocol requires the other field too.
        ErrorCode::UNSUPPORTED_PROTOCOL_VERSION => (
            "Unsupported protocol version",
            Some(json!({"supported": ProtocolVersion::KNOWN_VERSIONS, "requested": ""})),
        ),
        _ => ("The request could not be answered.", None),
    };
    ErrorData::new(code, message, data)
}
