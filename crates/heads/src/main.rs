//! The `heads` program. Its code is in the library, since the Python wheel installs it too.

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

fn main() -> std::process::ExitCode {
    heads::cli::main(std::env::args_os().collect()).into()
}
