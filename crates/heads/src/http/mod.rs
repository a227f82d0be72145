//! The web page for the owner and the REST API for anyone, on one loopback port.

mod connections;
mod guard;
mod openapi;
mod rest;
mod web;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::{fmt, io};

use axum::middleware;

pub(crate) use openapi::OpenApi;

use crate::serving::{self, Counts, Refusal};
use crate::trust::Token;
use crate::{Heads, Owner, Probe, ProbePermit};

/// A server that listens on 127.0.0.1, and answers once it is [run](Self::run).
///
/// ```
/// use std::sync::Arc;
/// use std::sync::atomic::AtomicBool;
///
/// use heads::{Heads, Owner, Probe, http::Server};
///
/// # let home = tempfile::tempdir()?;
/// let heads = Heads::builder().home(home.path()).system_root(home.path()).build()?;
/// let owner = Owner::local_process();
/// let server = Server::bind(heads, &owner, 0)?;
/// assert!(server.url(&owner).contains("/?token="));
///
/// // Another thread or a signal handler would set this.
/// let stop = Arc::new(AtomicBool::new(true));
/// server.run(Probe::new().cancel_on(stop))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server {
    heads: Heads,
    listener: TcpListener,
    port: u16,
    token: Arc<Token>,
    permit: Option<ProbePermit>,
}

impl Server {
    /// Listens on `port`, or on a free one for 0, and draws a new token.
    pub fn bind(heads: Heads, owner: &Owner, port: u16) -> io::Result<Self> {
        let token = Arc::new(Token::generate(owner)?);
        #[expect(clippy::disallowed_methods, reason = "the one socket, on loopback")]
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { heads, port: listener.local_addr()?.port(), listener, token, permit: None })
    }

    /// Lets REST probe too. Whoever has the token always may.
    #[must_use]
    pub fn allow_probes(self, permit: ProbePermit) -> Self {
        Self { permit: Some(permit), ..self }
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The page's address. It holds the token, so anyone who has it can see names and paths.
    pub fn url(&self, owner: &Owner) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token.reveal(owner))
    }

    /// Answers until the flag of [`Probe::cancel_on`] is set. `probe` has the options of the owner's
    /// probes. Those under way are cancelled, REST's too, and have ended when this returns.
    ///
    /// It blocks, on a runtime of its own, so it must not be called from async code.
    pub fn run(self, probe: Probe) -> io::Result<()> {
        let Self { heads, listener, port, token, permit } = self;
        let stop = probe.cancel.clone();
        let mut counts = heads.counts_only();
        if let Some(ProbePermit(permitted)) = permit {
            counts = counts.allow_probes(ProbePermit(permitted.cancel_on(stop.clone())));
        }
        let counts = Arc::new(Counts::new(counts));
        let state = Arc::new(web::WebState::new(heads, token.clone(), probe));
        let router = rest::routes(counts.clone())
            .merge(web::routes(state.clone()))
            .fallback(async || Refusal::NotFound)
            .layer(middleware::from_fn_with_state(guard::Guard { port, token }, guard::guard));
        serving::block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            serving::until(&stop, connections::accept(listener, router)).await;
            tokio::join!(counts.probe_ended(), state.probes.idle());
            Ok(())
        })
    }
}

/// The token is left out.
impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Server").field("port", &self.port).finish_non_exhaustive()
    }
}
