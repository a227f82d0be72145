//! The project's own checks. They drive the built binary, and link none of its crates.

mod audit;
mod bench;
mod demo;
mod dist;
mod e2e;
mod install;
mod python_types;
mod semver;
mod workspace;

use std::process::ExitCode;

const USAGE: &str = "usage: cargo xtask demo [ARGUMENT...] | bench | e2e [PART...] | wine
       cargo xtask audit [--self-test] [CHECK...] | semver | python-types
       cargo xtask record [--check] [--newest] [tables] [CASE...]
       cargo xtask dist | check-install";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments.as_slice() {
        ["audit", checks @ ..] => return audit::run(checks),
        ["semver"] => semver::run(),
        ["python-types"] => python_types::run(),
        ["dist"] => dist::run(),
        ["check-install"] => install::run(),
        ["demo", arguments @ ..] => demo::run(arguments),
        ["bench", arguments @ ..] => bench::run(arguments),
        ["e2e", parts @ ..] => e2e::run(parts),
        ["record", arguments @ ..] => e2e::record::run(arguments),
        ["wine"] => e2e::wine::run(),
        // The ways in which `audit`, `bench`, `e2e` and `record` start this program again.
        ["faulty-heads", heads, arguments @ ..] => audit::wrapper::run(heads, arguments),
        ["faulty-proxy", heads] => audit::wrapper::proxy(heads),
        ["peak", command @ ..] => bench::peak(command),
        ["sealed", part, heads] => e2e::run_sealed(part, heads.as_ref()),
        ["sealed-record", arguments @ ..] => e2e::record::run_sealed(arguments),
        ["mock", server @ ..] => e2e::mock::run(server),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
