//! The command `accounts`.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::process;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Args, Subcommand, ValueHint};
use claude_model::Program;
use heads::{NewAccount, Owner, Runner};

use super::arguments::{Common, one_of};
use super::output::show;
use super::probing::maybe_probe;
use super::{FOUND, Failure, Outcome, text};

#[derive(Args)]
pub(super) struct Accounts {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    probe: Mcp,
}

#[derive(Args)]
struct Mcp {
    /// Ask each account's CLI which servers connect; this starts them
    #[arg(long)]
    mcp: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Show one account; with --mcp, its servers and plugins
    Show {
        /// The account
        name: String,
        #[command(flatten)]
        probe: Mcp,
    },
    /// List the accounts, and fail if a folder, CLI, token or login is missing; for cron and CI
    Check(Mcp),
    /// Register an account; its folder is not touched
    Add {
        /// What to call it
        name: String,
        /// The CLI that uses it
        #[arg(long, value_parser = runner_parser())]
        runner: Runner,
        /// Its CLAUDE_CONFIG_DIR or CODEX_HOME
        #[arg(long, value_hint = ValueHint::DirPath)]
        dir: PathBuf,
        /// The name of the variable that holds its token, never the token
        // clap's errors quote the value, which may be a token. So clap accepts any, and heads checks it.
        #[arg(long, value_name = "VAR", allow_hyphen_values = true)]
        token_env: Option<String>,
    },
    /// Forget a registered account; its folder is not touched
    Remove {
        /// The account
        name: String,
    },
    /// Run a command as an account, and pass on its exit status
    #[command(override_usage = "heads accounts exec <NAME> -- <COMMAND>...")]
    Exec {
        /// The account
        name: String,
        /// The program and its arguments
        #[arg(required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
        command: Vec<OsString>,
    },
}

pub(super) fn accounts(arguments: Accounts, owner: &Owner, common: &Common) -> Outcome {
    let (heads, json, mcp) = (common.heads()?, common.json, arguments.probe.mcp);
    let list = |mcp| -> Result<bool, Failure> {
        let accounts = maybe_probe(mcp, common, |probe| heads.accounts(owner, probe))?;
        show(&accounts, json, text::accounts)?;
        Ok(accounts.is_ok())
    };
    match arguments.action {
        None => drop(list(mcp)?),
        Some(Action::Check(probe)) => return Ok(status(list(mcp || probe.mcp)?)),
        Some(Action::Show { name, probe }) => {
            let mcp = mcp || probe.mcp;
            let account = maybe_probe(mcp, common, |probe| heads.account(owner, &name, probe))?;
            show(&account, json, text::account)?;
        }
        Some(Action::Add { name, runner, dir, token_env }) => {
            let mut new = NewAccount::new(name, runner, dir);
            if let Some(variable) = token_env {
                new = new.token_variable(variable);
            }
            show(&heads.add_account(owner, &new)?, json, text::added)?;
        }
        Some(Action::Remove { name }) => {
            show(&heads.remove_account(owner, &name)?, json, text::removed)?;
        }
        Some(Action::Exec { name, command }) => {
            let (program, arguments) =
                command.split_first().ok_or_else(|| Failure::usage("there is no command"))?;
            let mut command = heads.account_command(owner, &name, program)?.expose_command();
            // The first word may be `KEY=value`.
            let program = Program::new(&program.to_string_lossy());
            let program = program.as_ref().map_or("the command", Program::as_str);
            return exec(command.args(arguments)).map_err(|error| {
                let message = match error.kind() {
                    ErrorKind::NotFound => format!("{program} was not found"),
                    kind => format!("{program} could not be run: {kind}"),
                };
                Failure::new("cannot_run", message)
            });
        }
    }
    Ok(0)
}

fn status(passed: bool) -> u8 {
    if passed { 0 } else { FOUND }
}

/// The command replaces this process, so signals and the exit status need no forwarding.
#[cfg(unix)]
#[expect(clippy::disallowed_methods, reason = "`accounts exec` runs the command that you name")]
fn exec(command: &mut process::Command) -> std::io::Result<u8> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
#[expect(clippy::disallowed_methods, reason = "`accounts exec` runs the command that you name")]
fn exec(command: &mut process::Command) -> std::io::Result<u8> {
    // Ctrl-C reaches the command too, which decides whether it ends.
    let ignored = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    signal_hook::flag::register(signal_hook::consts::SIGINT, ignored)?;
    process::exit(command.status()?.code().unwrap_or(super::FAILED.into()))
}

fn runner_parser() -> impl TypedValueParser<Value = Runner> {
    one_of(Runner::ALL.iter().map(|runner| (PossibleValue::new(runner.as_str()), *runner)))
}
