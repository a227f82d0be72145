//! The one place that starts a process.
//!
//! A child gets an argument list, an explicit environment, an empty folder and no terminal. Its
//! output is capped, and when it is dropped it is ended with everything that it started.

#[cfg(unix)]
mod family;
mod pipes;
#[cfg(unix)]
mod processes;

use std::process::Stdio;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use claude_model::ProbeError;
use process_wrap::std::{ChildWrapper, CommandWrap};
use safe_fs::Scratch;

use crate::classify;
use crate::job::Job;
use crate::wire::Object;
use pipes::Pipes;

/// How soon a cancellation or an exit is noticed.
pub(crate) const TICK: Duration = Duration::from_millis(10);
/// How long output may trail behind an exit, when something else still holds the pipe.
const TRAILING: Duration = Duration::from_millis(200);
/// A CLI writes a few lines that nobody asked for. Far more is output without end.
const MOST_LINES: usize = 100_000;
/// The most output in all, apart from the answers of a conversation.
const MOST_BYTES: usize = 64 * 1024 * 1024;

/// A running CLI.
pub(crate) struct Child<'a> {
    job: &'a Job<'a>,
    process: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    family: family::Family,
    pipes: Pipes,
    exited: Option<Instant>,
    unasked_lines: usize,
    unasked_bytes: usize,
    wrote_garbage: bool,
    // Last, so that it is removed once nothing runs in it.
    _folder: Scratch,
}

/// What a wait for output ended with. A line may hold secrets, so there is no `Debug`.
enum Heard {
    Line(String),
    Nothing,
    End,
}

impl<'a> Child<'a> {
    pub(crate) fn start(job: &'a Job<'a>, arguments: &[&str]) -> Result<Self, ProbeError> {
        Self::start_in(job, job.scratch_folder()?, arguments)
    }

    pub(crate) fn start_in(
        job: &'a Job<'a>,
        folder: Scratch,
        arguments: &[&str],
    ) -> Result<Self, ProbeError> {
        job.go_on()?;
        let mut command = job.environment.command(job.program.as_os_str());
        command.args(arguments).current_dir(folder.path()).env("PWD", folder.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        command.env("PATH", family::marked(job.environment.value("PATH"), folder.path()));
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
            family: family::Family::new(process.id(), folder.path()),
            process,
            pipes: Pipes::closed(),
            exited: None,
            unasked_lines: 0,
            unasked_bytes: 0,
            wrote_garbage: false,
            _folder: folder,
        };
        child.pipes = Pipes::open(&mut *child.process).ok_or(ProbeError::CannotStart)?;
        Ok(child)
    }

    /// Writes one line. A child that no longer reads shows in what it answers, or does not.
    pub(crate) fn send(&self, message: &serde_json::Value) {
        self.pipes.send(format!("{message}\n"));
    }

    /// What `read` makes of the next message that it wants, or `None` if none comes by `until`.
    pub(crate) fn receive<T>(
        &mut self,
        until: Instant,
        mut read: impl FnMut(&Object<'_>) -> Option<T>,
    ) -> Result<Option<T>, ProbeError> {
        loop {
            let line = match self.hear(until)? {
                Heard::Line(line) => line,
                Heard::Nothing => return Ok(None),
                Heard::End => return Err(self.failure()),
            };
            match Object::parse(&line).map(|message| read(&message)) {
                Some(Some(wanted)) => return Ok(Some(wanted)),
                Some(None) => {}
                None => self.wrote_garbage |= !line.trim().is_empty(),
            }
            self.count(&line)?;
        }
    }

    /// What `read` makes of the whole output of a command that needs no input.
    pub(crate) fn finish<T>(
        mut self,
        until: Instant,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, ProbeError> {
        let mut output = String::new();
        self.collect(until, &mut output)?;
        read(&output).ok_or_else(|| self.failure())
    }

    /// What `read` makes of as much of a listing as comes by the deadline, and whether the command
    /// ended well. Without a listing it has not.
    pub(crate) fn listing<T>(
        mut self,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> (Option<T>, Result<(), ProbeError>) {
        let mut output = String::new();
        let ended = self.collect(self.job.deadline, &mut output);
        let listing = read(&output);
        let outcome = ended.and_then(|()| {
            if listing.is_some() && self.succeeds()? { Ok(()) } else { Err(self.failure()) }
        });
        (listing, outcome)
    }

    fn collect(&mut self, until: Instant, output: &mut String) -> Result<(), ProbeError> {
        self.pipes.close_input();
        loop {
            match self.hear(until)? {
                Heard::Line(line) => {
                    self.count(&line)?;
                    output.push_str(&line);
                }
                Heard::Nothing => return Err(ProbeError::Timeout),
                Heard::End => break,
            }
        }
        self.wrote_garbage = !output.trim().is_empty();
        Ok(())
    }

    /// Waits for the exit of a child whose output has ended.
    fn succeeds(&mut self) -> Result<bool, ProbeError> {
        loop {
            self.job.go_on()?;
            match self.process.try_wait() {
                Ok(None) if self.job.is_overdue() => return Err(ProbeError::Timeout),
                Ok(None) => std::thread::sleep(TICK),
                status => return Ok(status.ok().flatten().is_none_or(|it| it.success())),
            }
        }
    }

    /// Why a child that still runs has not answered.
    pub(crate) fn silence(&self) -> ProbeError {
        if self.wrote_garbage { ProbeError::Garbage } else { ProbeError::Timeout }
    }

    fn hear(&mut self, until: Instant) -> Result<Heard, ProbeError> {
        loop {
            self.job.go_on()?;
            let left = until.min(self.job.deadline).saturating_duration_since(Instant::now());
            if left.is_zero() {
                return Ok(Heard::Nothing);
            }
            match self.pipes.lines.recv_timeout(left.min(TICK)) {
                Ok(line) => return line.map(Heard::Line),
                Err(RecvTimeoutError::Disconnected) => return Ok(Heard::End),
                Err(RecvTimeoutError::Timeout) if self.is_long_gone() => return Ok(Heard::End),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn is_long_gone(&mut self) -> bool {
        if self.exited.is_none() && matches!(self.process.try_wait(), Ok(Some(_))) {
            self.exited = Some(Instant::now());
        }
        self.exited.is_some_and(|exited| exited.elapsed() > TRAILING)
    }

    fn count(&mut self, line: &str) -> Result<(), ProbeError> {
        self.unasked_lines += 1;
        self.unasked_bytes += line.len();
        let within = self.unasked_lines <= MOST_LINES && self.unasked_bytes <= MOST_BYTES;
        if within { Ok(()) } else { Err(ProbeError::TooMuchOutput) }
    }

    /// Why a child whose output has ended did not answer.
    fn failure(&mut self) -> ProbeError {
        let until = Instant::now() + TRAILING;
        let status = loop {
            match self.process.try_wait() {
                Ok(None) if Instant::now() < until => std::thread::sleep(TICK),
                status => break status.ok().flatten().and_then(|status| status.code()),
            }
        };
        match classify::complaint(&self.pipes.complaint(TRAILING)) {
            Some(error) if status != Some(0) => error,
            _ if self.wrote_garbage && status == Some(0) => ProbeError::Garbage,
            _ => ProbeError::Exited(status.and_then(|status| status.try_into().ok())),
        }
    }
}

impl Drop for Child<'_> {
    #[cfg(unix)]
    fn drop(&mut self) {
        // Looked up first: once the CLI has gone, its children no longer name it as their parent.
        self.family.look_again();
        self.pipes.close_input();
        self.family.end(|| matches!(self.process.try_wait(), Ok(None)));
    }

    /// A job object holds every descendant, and ends them all at once.
    #[cfg(not(unix))]
    fn drop(&mut self) {
        let _ = self.process.kill();
    }
}
