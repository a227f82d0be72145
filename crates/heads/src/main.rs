//! The `heads` program. It uses the library as any other program would.

#![cfg_attr(
    not(test),
    deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)
)]
#![cfg_attr(
    not(test),
    deny(
        clippy::disallowed_methods,
        clippy::disallowed_types,
        clippy::print_stdout,
        clippy::print_stderr
    )
)]

mod cli;
mod phrases;

use std::process::ExitCode;

fn main() -> ExitCode {
    // A panic's own message may quote whatever was being read.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        let message =
            format_args!("internal error{place}; its message is withheld, as it may hold a secret");
        cli::Failure::new("internal", message).report(cli::is_json_asked_for());
    }));
    std::panic::catch_unwind(cli::run).unwrap_or(cli::FAILED.into())
}
