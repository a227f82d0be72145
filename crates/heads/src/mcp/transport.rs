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

pub(super) struct Stdio {
    inner: AsyncRwTransport<RoleServer, DuplexStream, Stdout>,
    unknown_tool: &'static str,
}

pub(super) fn stdio(unknown_tool: &'static str) -> Stdio {
    let inner = AsyncRwTransport::new(super::input::bounded_stdin(), tokio::io::stdout());
    Stdio { inner, unknown_tool }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        mut message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        if let JsonRpcMessage::Error(answer) = &mut message {
            answer.error = in_fixed_words(answer.error.code, self.unknown_tool);
        }
        self.inner.send(message)
    }

    fn receive(&mut self) -> impl Future<Output = Option<ClientJsonRpcMessage>> + Send {
        self.inner.receive()
    }

    fn close(&mut self) -> impl Future<Output = io::Result<()>> + Send {
        self.inner.close()
    }
}

fn in_fixed_words(code: ErrorCode, unknown_tool: &'static str) -> ErrorData {
    let (message, data) = match code {
        ErrorCode::METHOD_NOT_FOUND => ("There is no such method. heads offers tools alone.", None),
        ErrorCode::INVALID_PARAMS => (unknown_tool, None),
        // A client needs the list to try again. The protocol requires the other field too.
        ErrorCode::UNSUPPORTED_PROTOCOL_VERSION => (
            "Unsupported protocol version",
            Some(json!({"supported": ProtocolVersion::KNOWN_VERSIONS, "requested": ""})),
        ),
        _ => ("The request could not be answered.", None),
    };
    ErrorData::new(code, message, data)
}
