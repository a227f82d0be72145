//! From the command line to a result, and from the result to an exit status.

mod accounts;
mod arguments;
mod output;
mod page;
mod probing;
#[cfg(any(feature = "http", feature = "mcp"))]
mod serve;
mod table;
mod text;

use std::fmt::Display;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use heads::Owner;

use arguments::{Arguments, Command};
use output::{print, show};

/// A check found something.
const FOUND: u8 = 1;
/// heads could not do what was asked.
pub(crate) const FAILED: u8 = 2;

type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

pub(crate) fn run() -> ExitCode {
    dispatch(Arguments::parse()).unwrap_or_else(|error| {
        complain(error);
        FAILED.into()
    })
}

#[expect(clippy::disallowed_methods, reason = "the program's own messages")]
pub(crate) fn complain(message: impl Display) {
    // If stderr is closed too, only the exit status reports the error.
    let _ = writeln!(std::io::stderr(), "heads: {message}");
}

fn dispatch(Arguments { command, filter: before, common }: Arguments) -> Outcome {
    if let Some(option) = before.first_option()
        && command.as_ref().is_some_and(|command| !command.takes_filters())
    {
        let commands = "list, why, check, context, diff, summary, doctor and secrets";
        return Err(format!("this command does not take {option}; it goes with {commands}").into());
    }
    #[expect(clippy::disallowed_methods, reason = "whoever runs the program can read the files")]
    let (owner, json) = (Owner::local_process(), common.json);
    let passed = match command.unwrap_or_else(|| Command::List(before.clone())) {
        Command::List(filter) => {
            // The process is about to end, which frees the listing faster than a drop would.
            let listing = ManuallyDrop::new(common.heads()?.list(&owner, &filter.query(&before))?);
            show(&*listing, json, text::listing)?;
            true
        }
        Command::Why { name, filter } => {
            let why = common.heads()?.why(&owner, &name, &filter.query(&before))?;
            show(&why, json, text::why)?;
            why.active
        }
        Command::Check { name, filter } => {
            let (heads, query) = (common.heads()?, filter.query(&before));
            let check = probing::probe(&common, |probe| {
                heads.check(&owner, name.as_deref(), &query, probe)
            })?;
            show(&check, json, text::check)?;
            check.ok
        }
        Command::Context { all, filter } => {
            let context = common.heads()?.context(&owner, &filter.query(&before))?;
            show(&context, json, |page, context| text::context(page, context, all))?;
            true
        }
        Command::Summary(filter) => {
            show(&common.heads()?.summary(&owner, &filter.query(&before))?, json, text::summary)?;
            true
        }
        Command::Doctor(filter) => {
            let doctor = common.heads()?.doctor(&owner, &filter.query(&before))?;
            show(&doctor, json, text::doctor)?;
            doctor.ok
        }
        Command::Secrets { files, staged, filter } => {
            let (heads, query) = (common.heads()?, filter.query(&before));
            let secrets = if staged {
                heads.secrets_staged(&owner, &query)?
            } else if files.is_empty() {
                heads.secrets(&owner, &query)?
            } else {
                heads.secrets_in_files(&owner, &files, &query)?
            };
            show(&secrets, json, text::secrets)?;
            // A hook must not let through what it could not read.
            if (staged || !files.is_empty()) && !secrets.skipped.is_empty() {
                return Ok(FAILED.into());
            }
            secrets.findings.is_empty()
        }
        Command::Snapshot { name } => {
            show(&common.heads()?.snapshot(&owner, name.as_deref())?, json, text::snapshot)?;
            true
        }
        Command::Diff { from, to, since, filter } => {
            let (heads, query) = (common.heads()?, filter.query(&before));
            let diff = match from.zip(to) {
                Some((from, to)) => heads.diff_between(&owner, &from, &to, &query)?,
                None => heads.diff(&owner, since.as_deref(), &query)?,
            };
            show(&diff, json, text::diff)?;
            diff.ok
        }
        Command::Accounts(arguments) => return accounts::accounts(arguments, &owner, &common),
        Command::Health { deep } => return accounts::health(deep, &owner, &common),
        #[cfg(feature = "http")]
        Command::Serve { port, allow_probe } => {
            return serve::serve(port, allow_probe, &owner, &common);
        }
        #[cfg(feature = "mcp")]
        Command::Mcp { allow_probe } => return serve::mcp(allow_probe, &owner, &common),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "heads", &mut script);
            print(|out| out.write_all(&script))?;
            true
        }
        Command::Man => {
            print(|out| clap_mangen::Man::new(Arguments::command()).render(out))?;
            true
        }
    };
    Ok(if passed { ExitCode::SUCCESS } else { FOUND.into() })
}
