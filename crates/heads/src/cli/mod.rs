//! From the command line to a result, and from the result to an exit status.

mod accounts;
mod arguments;
mod failure;
mod help;
mod output;
mod page;
mod probing;
mod review;
#[cfg(any(feature = "http", feature = "mcp"))]
mod serve;
mod table;
mod text;

use std::ffi::OsString;
use std::io::Write;

use clap::{CommandFactory, FromArgMatches};
use heads::Owner;

use arguments::{Arguments, Check, Command, Context, Diff, Format, Review, Secrets, Status, Why};
use failure::Failure;
use output::{print, show};

/// A check found something.
const FOUND: u8 = 1;
/// heads could not do what was asked.
const FAILED: u8 = 2;

/// The exit status, or why there is no result.
type Outcome = Result<u8, Failure>;

/// Runs the program, whose name is the first of `words`, and gives its exit status. It is public only
/// for the binary and the Python wheel: it takes over the panic hook and the signals, and may end
/// the process.
pub fn main(words: Vec<OsString>) -> u8 {
    // For the errors that come before the command line is parsed, or in spite of it.
    let json = words.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    // A panic's own message may quote whatever was being read.
    std::panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        let message =
            format_args!("internal error{place}; its message is withheld, as it may hold a secret");
        Failure::new("internal", message).report(json);
    }));
    std::panic::catch_unwind(|| run(words, json)).unwrap_or(FAILED)
}

fn run(words: Vec<OsString>, is_json_asked_for: bool) -> u8 {
    let matches = help::grouped(Arguments::command()).try_get_matches_from(words);
    match matches.and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => {
            let json = arguments.common.json;
            dispatch(arguments).unwrap_or_else(|failure| failure.report(json))
        }
        Err(error) if error.use_stderr() && is_json_asked_for => Failure::from(error).report(true),
        Err(error) => error.exit(),
    }
}

/// Whether heads tried to read the file and could not. An invalid file is searched all the same, and
/// not following a link is heads' own choice.
const fn is_unread(code: heads::SkipCode) -> bool {
    use heads::SkipCode::{Protected, TooLarge, TooMany, Unreadable};
    matches!(code, Protected | TooLarge | TooMany | Unreadable)
}

fn dispatch(Arguments { command, filter: before, common }: Arguments) -> Outcome {
    let command = command.unwrap_or_else(|| Command::Status(Status { filter: before.clone() }));
    if let Some(option) = before.first_option().filter(|_| !command.takes_filters()) {
        return Err(Failure::usage(format_args!(
            "this command does not take {option}; it goes with status, list, why, check, context, \
             diff, summary, health, doctor and secrets"
        )));
    }
    #[expect(clippy::disallowed_methods, reason = "whoever runs the program can read the files")]
    let (owner, json) = (Owner::local_process(), common.json);
    let passed = match command {
        Command::Status(Status { filter }) => {
            show(&common.heads()?.status(&owner, &filter.query(&before))?, json, text::status)?;
            true
        }
        Command::List { kind, state, filter } => {
            let mut query = filter.query(&before);
            if let Some(kind) = kind {
                query = query.kind(kind);
            }
            if let Some(state) = state {
                query = query.state(state);
            }
            let listing = common.heads()?.list(&owner, &query)?;
            show(&listing, json, |page, listing| text::listing(page, listing, kind, state))?;
            true
        }
        Command::Why(Why { name, filter }) => {
            let why = common.heads()?.why(&owner, &name, &filter.query(&before))?;
            show(&why, json, text::why)?;
            why.active
        }
        Command::Check(Check { name, filter }) => {
            let (heads, query) = (common.heads()?, filter.query(&before));
            let check = probing::probe(&common, |probe| {
                heads.check(&owner, name.as_deref(), &query, probe)
            })?;
            show(&check, json, |page, check| text::check(page, check, name.is_some()))?;
            check.ok
        }
        Command::Context(Context { all, filter }) => {
            let context = common.heads()?.context(&owner, &filter.query(&before))?;
            show(&context, json, |page, context| text::context(page, context, all))?;
            true
        }
        Command::Summary(filter) => {
            show(&common.heads()?.summary(&owner, &filter.query(&before))?, json, text::summary)?;
            true
        }
        Command::Doctor(filter) => {
            let is_of_folder = filter.has_folder() || before.has_folder();
            let doctor = common.heads()?.doctor(&owner, &filter.query(&before))?;
            show(&doctor, json, |page, doctor| text::doctor(page, doctor, is_of_folder))?;
            doctor.ok
        }
        Command::Secrets(Secrets { files, staged, filter }) => {
            let is_for_hook = staged || !files.is_empty();
            let heads =
                if is_for_hook { common.heads_without_need_of_home() } else { common.heads() };
            let (heads, query) = (heads?, filter.query(&before));
            let secrets = if staged {
                heads.secrets_staged(&owner, &query)?
            } else if files.is_empty() {
                heads.secrets(&owner, &query)?
            } else {
                heads.secrets_in_files(&owner, &files, &query)?
            };
            show(&secrets, json, text::secrets)?;
            // A hook must not let through anything that was not searched.
            if secrets.skipped.iter().any(|it| is_for_hook || is_unread(it.code)) {
                return Ok(FAILED);
            }
            secrets.findings.is_empty()
        }
        Command::Review(Review { folder, base, format, all }) => {
            let found =
                common.heads_without_need_of_home()?.review(&owner, &folder, base.as_deref())?;
            match format {
                Format::Github if !json => print(|out| review::github(out, &found, &folder))?,
                _ => show(&found, json, |page, found| review::text(page, found, all))?,
            }
            found.ok
        }
        Command::Snapshot { name } => {
            show(&common.heads()?.snapshot(&owner, name.as_deref())?, json, text::snapshot)?;
            true
        }
        Command::Diff(Diff { from, to, since, filter }) => {
            let (heads, query) = (common.heads()?, filter.query(&before));
            let diff = match from.zip(to) {
                Some((from, to)) => heads.diff_between(&owner, &from, &to, &query)?,
                None => heads.diff(&owner, since.as_deref(), &query)?,
            };
            show(&diff, json, text::diff)?;
            diff.ok
        }
        Command::Accounts(arguments) => return accounts::accounts(arguments, &owner, &common),
        Command::Health { deep, share: true, filter } => {
            let (heads, query) = (common.heads()?, filter.query(&before));
            let health = probing::maybe_probe(deep, &common, |probe| {
                heads.health_to_share(&owner, &query, probe)
            })?;
            show(&health, json, text::shared_health)?;
            health.ok
        }
        Command::Health { deep, share: false, filter } => {
            let is_of_folder = filter.has_folder() || before.has_folder();
            let (heads, query) = (common.heads()?, filter.query(&before));
            let health = probing::maybe_probe(deep, &common, |probe| {
                heads.health_of(&owner, &query, probe)
            })?;
            show(&health, json, |page, health| text::health(page, health, deep, is_of_folder))?;
            health.ok
        }
        #[cfg(feature = "http")]
        Command::Serve { port, allow_probe } => {
            return serve::serve(port, allow_probe, &owner, &common);
        }
        #[cfg(feature = "mcp")]
        Command::Mcp { allow_names, allow_probe } => {
            return serve::mcp(allow_names, allow_probe, owner, &common);
        }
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
    Ok(if passed { 0 } else { FOUND })
}
