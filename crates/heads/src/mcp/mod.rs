//! The MCP head: the tools `summary`, `doctor` and `list_accounts`, which give counts alone.

mod input;
mod tools;
mod transport;

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::CountsOnly;
use crate::serving::{self, Counts};

/// Answers MCP on stdin and stdout until stdin ends or `stop` is set. It blocks, on a runtime of
/// its own, so it must not be called from async code.
///
/// It sets `stop` as it ends, and waits for a probe that is under way. Give the same flag to
/// [`Probe::cancel_on`](crate::Probe::cancel_on), and that probe is cancelled.
pub fn serve_stdio(counts: CountsOnly, stop: &AtomicBool) -> io::Result<()> {
    let counts = Arc::new(Counts::new(counts));
    let session = async {
        // rmcp's own errors quote what the client sent.
        let failed = || io::Error::other("the MCP client's messages were not understood");
        match tools::Tools(counts.clone()).serve(transport::stdio()).await {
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
        counts.probe_ended().await;
        outcome.unwrap_or(Ok(()))
    })
}
