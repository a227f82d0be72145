//! Accepting connections, within bounds that `axum::serve` does not set.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

/// More wait in the system's queue. A scan needs descriptors too, and macOS gives a process 256.
const MAX_CONNECTIONS: usize = if cfg!(target_os = "macos") { 160 } else { 640 };
/// Any beyond these are closed after one answer, so that idle callers cannot lock the page out.
const MAX_KEPT_ALIVE: usize = 100;
/// A connection that sends no request for this long is closed.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
/// The most of a request that is ever held. A body is never read.
const MAX_REQUEST_BYTES: usize = 128 * 1024;
/// The wait after a failed accept, for example when file descriptors have run out.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

pub(super) async fn accept(listener: TcpListener, router: Router) {
    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(permit) = permits.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_RETRY).await;
            continue;
        };
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(IDLE_TIMEOUT)
            .max_buf_size(MAX_REQUEST_BYTES)
            .half_close(true)
            .keep_alive(MAX_CONNECTIONS - permits.available_permits() <= MAX_KEPT_ALIVE)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            // A caller that hangs up, or does not speak HTTP, concerns nobody else.
            let _ = connection.await;
            drop(permit);
        });
    }
}
