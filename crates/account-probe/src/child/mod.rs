//! The one place that starts a process.
//!
//! A child gets an argument list, an explicit environment and no terminal. It runs in an empty
//! folder unless it is given another, and only the user can read the files that it creates. Its
//! output is capped, and when it is dropped it is ended with everything that it started.

mod pipes;
#[cfg(unix)]
mod processes;
#[cfg(unix)]
mod tree;

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use claude_model::ProbeError;
use process_wrap::std::{ChildWrapper, CommandWrap};
use safe_fs::Scratch;

use crate::classify;
use crate::job::Job;
use crate::stderr::Stderr;
use crate::wire::Object;
use pipes::{MAX_ANSWER_BYTES, Pipes};

/// How soon a cancellation or an exit is noticed.
pub(crate) const TICK: Duration = Duration::from_millis(10);
/// How long to wait for what normally comes at once: the end of the pipes after an exit, and the
/// exit after the end of the output. It is long because a busy machine can stall any thread.
const EXIT_WAIT: Duration = Duration::from_secs(5);
/// The limit on lines of output. A CLI writes a few extra lines, but this many mean that it will
/// never stop.
const MAX_LINES: usize = 100_000;
/// The most output in a conversation. Codex may report each server twice.
const MAX_CONVERSATION_BYTES: usize = 4 * MAX_ANSWER_BYTES;

/// A running CLI.
pub(crate) struct Child<'a> {
    job: &'a Job<'a>,
    process: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    tree: tree::ProcessTree,
    pipes: Pipes,
    unread_lines: VecDeque<String>,
    /// Whether it has been ended, with all that it started.
    has_ended: bool,
    /// How long heads has waited for the next line since the CLI ended. Time in which heads itself
    /// was not scheduled does not count.
    idle: Duration,
    lines_read: usize,
    bytes_read: usize,
    wrote_garbage: bool,
    // Last, so that they are removed once nothing uses them.
    folders: Vec<Scratch>,
}

/// The result of a wait for output. A line may hold secrets, so there is no `Debug`.
enum Output {
    Line(String),
    TimedOut,
    Closed,
}

impl<'a> Child<'a> {
    pub(crate) fn start(job: &'a Job<'a>, arguments: &[&str]) -> Result<Self, ProbeError> {
        Self::start_in(job, job.scratch_folder()?, None, arguments, &[])
    }

    /// Starts the job's CLI. The path of the empty `folder` is used to recognise the child's
    /// processes later, and is also the default working folder. `variables` are added to the job's
    /// environment.
    pub(crate) fn start_in(
        job: &'a Job<'a>,
        folder: Scratch,
        working_folder: Option<&Path>,
        arguments: &[impl AsRef<OsStr>],
        variables: &[(&str, PathBuf)],
    ) -> Result<Self, ProbeError> {
        job.stop_if_cancelled()?;
        let mut command = private_command(job);
        let working_folder = working_folder.unwrap_or(folder.path());
        command.args(arguments).current_dir(working_folder).env("PWD", working_folder);
        command.envs(variables.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        command.env("PATH", tree::marked_path(job.environment.value("PATH"), folder.path()));
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        #[expect(
            clippy::disallowed_methods,
            reason = "the one place where a probe starts a process"
        )]
        let process = command.spawn().map_err(|_| ProbeError::CannotStart)?;
        // Built before anything else can fail, since dropping it is what ends the process.
        let mut child = Self {
            job,
            #[cfg(unix)]
            tree: tree::ProcessTree::new(process.id(), folder.path()),
            process,
            pipes: Pipes::closed(),
            unread_lines: VecDeque::new(),
            has_ended: false,
            idle: Duration::ZERO,
            lines_read: 0,
            bytes_read: 0,
            wrote_garbage: false,
            folders: vec![folder],
        };
        child.pipes = Pipes::open(&mut *child.process).ok_or(ProbeError::CannotStart)?;
        Ok(child)
    }

    /// Keeps a temporary folder for as long as the child runs.
    pub(crate) fn keep(&mut self, folder: Scratch) {
        self.folders.push(folder);
    }

    /// Writes one line. A failed write is not reported here: it shows as a missing answer.
    pub(crate) fn send(&self, message: &serde_json::Value) {
        self.pipes.send(format!("{message}\n"));
    }

    /// Passes each message to `read` until that returns a value. `None` if none has by `until`.
    pub(crate) fn receive<T>(
        &mut self,
        until: Instant,
        mut read: impl FnMut(&Object<'_>) -> Option<T>,
    ) -> Result<Option<T>, ProbeError> {
        loop {
            let line = match self.next_line(until, MAX_CONVERSATION_BYTES)? {
                Output::Line(line) => line,
                Output::TimedOut => return Ok(None),
                Output::Closed => return Err(self.failure()),
            };
            match Object::parse(&line) {
                Ok(message) => {
                    if let Some(wanted) = read(&message) {
                        return Ok(Some(wanted));
                    }
                }
                Err(ProbeError::Garbage) => self.wrote_garbage |= !line.trim().is_empty(),
                Err(error) => return Err(error),
            }
        }
    }

    /// Counts the output from zero again, for a caller that keeps none of the earlier answers.
    pub(crate) fn reset_output_limit(&mut self) {
        self.lines_read = 0;
        self.bytes_read = 0;
    }

    /// Passes the whole output of a command that needs no input to `read`.
    pub(crate) fn finish<T>(
        &mut self,
        until: Instant,
        read: impl FnOnce(&str) -> Result<T, ProbeError>,
    ) -> Result<T, ProbeError> {
        let mut output = String::new();
        self.collect(until, &mut output)?;
        match read(&output) {
            Err(ProbeError::Garbage) => Err(self.failure()),
            answer => answer,
        }
    }

    /// Passes as much of a listing as comes by the deadline to `read`. Returns the rows, if there
    /// are any, and whether the command succeeded.
    pub(crate) fn listing<T>(
        &mut self,
        read: impl FnOnce(&str) -> Result<T, ProbeError>,
    ) -> (Option<T>, Result<(), ProbeError>) {
        let mut output = String::new();
        let collected = self.collect(self.job.deadline, &mut output);
        match (read(&output), collected) {
            (Err(ProbeError::TooMuchOutput), _) | (_, Err(ProbeError::TooMuchOutput)) => {
                (None, Err(ProbeError::TooMuchOutput))
            }
            (rows, Err(error)) => (rows.ok(), Err(error)),
            (Err(_), Ok(())) => (None, Err(self.failure())),
            (Ok(rows), Ok(())) => match self.wait_for_exit(self.job.deadline) {
                Ok(status) if status.success() => (Some(rows), Ok(())),
                Ok(_) => (Some(rows), Err(self.failure())),
                Err(error) => (Some(rows), Err(error)),
            },
        }
    }

    /// Ends the child, and gives what it wrote on stderr.
    pub(crate) fn into_stderr(mut self) -> Stderr {
        self.end_processes();
        self.pipes.stderr(EXIT_WAIT)
    }

    /// Why a child that still runs has not answered.
    pub(crate) fn silence(&self) -> ProbeError {
        if self.wrote_garbage { ProbeError::Garbage } else { ProbeError::Timeout }
    }

    fn collect(&mut self, until: Instant, output: &mut String) -> Result<(), ProbeError> {
        self.pipes.close_input();
        loop {
            match self.next_line(until, MAX_ANSWER_BYTES)? {
                Output::Line(line) => output.push_str(&line),
                Output::TimedOut => return Err(ProbeError::Timeout),
                Output::Closed => break,
            }
        }
        self.wrote_garbage = !output.trim().is_empty();
        Ok(())
    }

    /// Fails once the output so far is more than `max_bytes`.
    fn next_line(&mut self, until: Instant, max_bytes: usize) -> Result<Output, ProbeError> {
        loop {
            self.job.stop_if_cancelled()?;
            let left = until.min(self.job.deadline).saturating_duration_since(Instant::now());
            if left.is_zero() {
                return Ok(Output::TimedOut);
            }
            if let Some(line) = self.unread_lines.pop_front() {
                self.lines_read += 1;
                self.bytes_read += line.len();
                if self.lines_read > MAX_LINES || self.bytes_read > max_bytes {
                    return Err(ProbeError::TooMuchOutput);
                }
                return Ok(Output::Line(line));
            }
            match self.pipes.lines.recv_timeout(left.min(TICK)) {
                Ok(lines) => {
                    self.unread_lines = lines?.into();
                    self.idle = Duration::ZERO;
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(Output::Closed),
                // A process that heads cannot find holds the pipe open.
                Err(RecvTimeoutError::Timeout) if self.idle > EXIT_WAIT => {
                    return Ok(Output::Closed);
                }
                Err(RecvTimeoutError::Timeout) if self.has_ended => self.idle += left.min(TICK),
                // A server may have inherited the pipe, and hold it open after the CLI has exited.
                // Ending the servers closes it, with all that the CLI wrote still to be read.
                Err(RecvTimeoutError::Timeout) => {
                    if matches!(self.process.try_wait(), Ok(Some(_))) {
                        self.end_processes();
                    }
                }
            }
        }
    }

    fn wait_for_exit(&mut self, until: Instant) -> Result<ExitStatus, ProbeError> {
        loop {
            self.job.stop_if_cancelled()?;
            match self.process.try_wait() {
                Ok(Some(status)) => return Ok(status),
                Ok(None) if Instant::now() < until => std::thread::sleep(TICK),
                Ok(None) => return Err(ProbeError::Timeout),
                // If the program that embeds heads ignores `SIGCHLD`, the exit status is lost.
                // Assume success, and judge by the output.
                Err(_) => return Ok(ExitStatus::default()),
            }
        }
    }

    /// Why a child whose output has ended did not answer.
    fn failure(&mut self) -> ProbeError {
        let until = self.job.deadline.min(Instant::now() + EXIT_WAIT);
        let status = self.wait_for_exit(until).ok().and_then(|status| status.code());
        self.end_processes();
        match classify::complaint(&self.pipes.stderr(EXIT_WAIT).own) {
            Some(error) if status != Some(0) => error,
            // The shell's statuses for a program that it could not run.
            _ if cfg!(unix) && matches!(status, Some(126 | 127)) => ProbeError::CannotStart,
            _ if self.wrote_garbage && status == Some(0) => ProbeError::Garbage,
            _ => ProbeError::Exited(status.and_then(|status| status.try_into().ok())),
        }
    }

    /// Ends the CLI and everything that it started. Only the first call does anything.
    fn end_processes(&mut self) {
        if self.has_ended {
            return;
        }
        #[cfg(unix)]
        {
            // Looked up first: once the CLI has gone, its children have another parent.
            self.tree.refresh();
            self.pipes.close_input();
            self.tree.end(|| matches!(self.process.try_wait(), Ok(None)));
        }
        // A job object holds every descendant, and ends them all at once.
        #[cfg(not(unix))]
        let _ = self.process.kill();
        self.has_ended = true;
    }
}

/// The job's CLI, with the umask 077.
///
/// A shell sets the umask, and then becomes the CLI. heads' own umask must stay as it is, since it
/// is shared with every thread of a program that embeds heads.
#[cfg(unix)]
fn private_command(job: &Job<'_>) -> Command {
    use std::os::unix::process::CommandExt;

    // Debian's `sh` drops the variables whose names it could not set itself, such as `app.token`.
    let bash = safe_fs::find_program_ambient("bash", "/bin:/usr/bin".as_ref());
    let mut command = job.environment.command(bash.unwrap_or_else(|| "/bin/sh".into()).as_os_str());
    // Under the name `sh`, bash reads no start-up file.
    command.arg0("sh").args(["-c", r#"umask 077 && exec "$0" "$@""#]).arg(&job.program);
    command
}

/// On Windows a new file takes its permissions from its folder, and the user's profile is private.
#[cfg(not(unix))]
fn private_command(job: &Job<'_>) -> Command {
    job.environment.command(job.program.as_os_str())
}

impl Drop for Child<'_> {
    fn drop(&mut self) {
        self.end_processes();
    }
}
