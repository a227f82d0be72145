//! The MCP head. [`serve_stdio`] gives counts alone, and [`serve_stdio_with_names`] gives an agent
//! the owner's answers. The two share no tool, so the first cannot reach a name.

mod brief;
mod counting;
mod input;
mod naming;
mod transport;

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rmcp::service::ServerInitializeError;
use rmcp::{ServerHandler, ServiceExt};

use crate::serving::{self, Counts};
use crate::{CountsOnly, Heads, Owner, Probe};

/// Answers MCP on stdin and stdout until stdin ends or `stop` is set. It blocks, on a runtime of
/// its own, so it must not be called from async code.
///
/// It sets `stop` as it ends, and waits for a probe that is under way. Give the same flag to
/// [`Probe::cancel_on`](crate::Probe::cancel_on), and that probe is cancelled.
pub fn serve_stdio(counts: CountsOnly, stop: &AtomicBool) -> io::Result<()> {
    let counts = Arc::new(Counts::new(counts));
    serve(counting::Tools(counts.clone()), counting::UNKNOWN_TOOL, stop, counts.probe_ended())
}

/// Like [`serve_stdio`], with the tools `status`, `health`, `why`, `list` and `review`, and with a
/// `probe` also `check`. Their answers have names and paths, which the agent's provider will see.
pub fn serve_stdio_with_names(
    heads: Heads,
    owner: Owner,
    probe: Option<Probe>,
    stop: &AtomicBool,
) -> io::Result<()> {
    let tools = naming::Tools::new(heads, owner, probe);
    serve(tools.clone(), naming::UNKNOWN_TOOL, stop, tools.probe_ended())
}

/// `unknown_tool` is the text of the error for a request that names no tool of these.
fn serve(
    tools: impl ServerHandler,
    unknown_tool: &'static str,
    stop: &AtomicBool,
    probe_ended: impl Future<Output = ()>,
) -> io::Result<()> {
    let session = async {
        // rmcp's own errors quote what the client sent.
        let failed = || io::Error::other("the MCP client's messages were not understood");
        match tools.serve(transport::stdio(unknown_tool)).await {
            Ok(service) => service.waiting().await.map(drop).map_err(|_| failed()),
            Err(
                ServerInitializeError::ConnectionClosed(_)
                | ServerInitializeError::TransportError { .. },
            ) => Ok(()),
            Err(_) => Err(failed()),
        }
    };
    serving::block_on(async {
        let outcome = serving::until(stop, session).await;
        probe_ended.await;
        outcome.unwrap_or(Ok(()))
    })
}
