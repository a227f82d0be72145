//! The commands `serve` and `mcp`: the only ones that start a runtime, and run until stopped.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use heads::{Owner, Probe, ProbePermit};

use super::Outcome;
use super::arguments::Common;
use super::failure::complain;

/// Fixed, so that a script keeps its address from one run to the next. It spells HEAD on a phone.
#[cfg(feature = "http")]
pub(super) const USUAL_PORT: u16 = 4323;

#[cfg(feature = "http")]
pub(super) fn serve(port: u16, allow_probe: bool, owner: &Owner, common: &Common) -> Outcome {
    use std::io::{ErrorKind, Write};

    let mut server = heads::http::Server::bind(common.heads()?, owner, port).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::AddrInUse => "it is already in use, perhaps by another `heads serve`".into(),
            _ => error.to_string(),
        };
        let fix = "Name another with --port; 0 picks a free one";
        super::Failure::new(
            "port_unavailable",
            format!("port {port} cannot be used: {cause}. {fix}"),
        )
    })?;
    let (probe, _) = stopped_by_signals(common)?;
    if allow_probe {
        server = server.allow_probes(ProbePermit::new(owner, probe.clone()));
    }
    super::output::print(|out| writeln!(out, "{}", server.url(owner)))?;
    complain(format_args!(
        "open that link, and keep it to yourself: its token shows names.\n\
        Counts need no token: http://127.0.0.1:{}/summary. Ctrl-C stops.",
        server.port()
    ));
    server.run(probe)?;
    Ok(0)
}

#[cfg(feature = "mcp")]
pub(super) fn mcp(allow_names: bool, allow_probe: bool, owner: Owner, common: &Common) -> Outcome {
    use std::io::IsTerminal;

    let heads = common.heads()?;
    let (probe, stop) = stopped_by_signals(common)?;
    if std::io::stdin().is_terminal() {
        complain(
            "this is an MCP server, and waits for a client. Ctrl-C stops. To add it to one:\n  \
            claude mcp add --scope user heads -- heads mcp\n  \
            codex mcp add heads -- heads mcp",
        );
    }
    if allow_names {
        heads::mcp::serve_stdio_with_names(heads, owner, allow_probe.then_some(probe), &stop)?;
    } else if allow_probe {
        let counts = heads.counts_only().allow_probes(ProbePermit::new(&owner, probe));
        heads::mcp::serve_stdio(counts, &stop)?;
    } else {
        heads::mcp::serve_stdio(heads.counts_only(), &stop)?;
    }
    Ok(0)
}

/// The options of probes, and the flag that a signal sets to end them and the server.
fn stopped_by_signals(common: &Common) -> std::io::Result<(Probe, Arc<AtomicBool>)> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in super::probing::signals() {
        signal_hook::flag::register(signal, stop.clone())?;
    }
    Ok((common.probe().cancel_on(stop.clone()), stop))
}
