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
const AT_ONCE: usize = if cfg!(target_os = "macos") { 160 } else { 640 };
/// Any beyond these are closed after one answer, so that a crowd cannot keep the page out.
const KEPT_ALIVE: usize = 100;
/// A connection that sends no request for this long is closed.
const PATIENCE: Duration = Duration::from_secs(10);
/// The most of a request that is ever held. A body is never read.
const BUFFER: usize = 128 * 1024;
/// After a failed accept, such as for want of descriptors.
const PAUSE: Duration = Duration::from_millis(50);

pub(super) async fn accept(listener: TcpListener, router: Router) {
    let places = Arc::new(Semaphore::new(AT_ONCE));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE).await;
            continue;
        };
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .max_buf_size(BUFFER)
            .half_close(true)
            .keep_alive(AT_ONCE - places.available_permits() <= KEPT_ALIVE)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            // A caller that hangs up, or does not speak HTTP, concerns nobody else.
            let _ = connection.await;
            drop(place);
        });
    }
}
