//! A burst on loopback. `cargo test serve::load -- --nocapture` prints the memory figures.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::acme;
use super::client::Http;

const CONNECTIONS: usize = 50;
const ROUNDS: usize = 5;
const EACH_IN_A_ROUND: usize = 40;
/// Each of the server's threads takes about 200 KiB when it is first needed, which may be after the
/// first round. A leak of 200 bytes a request would be more than this.
const GROWTH_KIB: usize = 1536;

#[test]
fn ten_thousand_requests_are_answered_in_flat_memory() {
    let home = acme();
    let server = Http::start(&home, &[]);
    let expected = ["/summary", "/doctor", "/accounts"].map(|path| (path, server.get(path).body));
    let answered = AtomicUsize::new(0);
    let mut memory = Vec::new();
    for _ in 0..ROUNDS {
        thread::scope(|scope| {
            for first in 0..CONNECTIONS {
                let (mut connection, expected, answered) = (server.connect(), &expected, &answered);
                scope.spawn(move || {
                    for (path, body) in expected.iter().cycle().skip(first).take(EACH_IN_A_ROUND) {
                        let answer = connection.ask("GET", path, &[]);
                        assert_eq!((answer.status, &answer.body), (200, body));
                        answered.fetch_add(1, Ordering::Relaxed);
                    }
                });
            }
            assert!(server.page("").body.contains("acme-db"));
        });
        memory.extend(heap_kib(&server));
    }
    assert_eq!(answered.into_inner(), 10_000);
    println!("private memory after each 2,000 requests, in KiB: {memory:?}");
    if cfg!(target_os = "linux") {
        assert!(memory[ROUNDS - 1] < memory[0] + GROWTH_KIB, "{memory:?}");
    }
}

#[test]
fn idle_connections_do_not_keep_the_page_out() {
    let home = acme();
    let server = Http::start(&home, &[]);
    let mut idle: Vec<_> = (0..120).map(|_| server.connect()).collect();
    let page = server.page("");
    assert_eq!((page.status, page.header("connection")), (200, Some("close")));
    // It did not have to wait for the oldest of them to be closed.
    assert_eq!(idle[0].ask("GET", "/doctor", &[]).status, 200);
}

/// Resident memory that is not the program's own file. Only Linux tells.
fn heap_kib(server: &Http) -> Option<usize> {
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", server.process.child.id())).ok()?;
    status.split_once("RssAnon:")?.1.split_whitespace().next()?.parse().ok()
}
