//! A thread for each of a child's pipes, so that no read or write can outlast the deadline.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use claude_model::ProbeError;
use process_wrap::std::ChildWrapper;

/// The longest line of an answer. Codex sends every tool's schema on one.
const LONGEST_LINE: u64 = 16 * 1024 * 1024;
/// Enough of stderr to tell an unknown flag from a broken configuration.
const COMPLAINT: u64 = 16 * 1024;

pub(super) struct Pipes {
    input: Option<Sender<String>>,
    pub(super) lines: Receiver<Result<String, ProbeError>>,
    complaint: Receiver<String>,
}

impl Pipes {
    pub(super) fn closed() -> Self {
        Self { input: None, lines: mpsc::channel().1, complaint: mpsc::channel().1 }
    }

    /// Each thread ends when its pipe does, which is when the child's family has ended.
    pub(super) fn open(process: &mut dyn ChildWrapper) -> Option<Self> {
        let mut stdin = process.stdin().take()?;
        let (stdout, stderr) = (process.stdout().take()?, process.stderr().take()?);
        let (input, to_write) = mpsc::channel::<String>();
        // With no room in between, a child cannot make heads hold more than a line or two.
        let (heard, lines) = mpsc::sync_channel(1);
        let (complained, complaint) = mpsc::channel();
        spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        spawn(move || read_lines(stdout, &heard))?;
        spawn(move || read_complaint(stderr, &complained))?;
        Some(Self { input: Some(input), lines, complaint })
    }

    pub(super) fn send(&self, line: String) {
        if let Some(input) = &self.input {
            let _ = input.send(line);
        }
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    /// The start of stderr. It quotes secrets, and is only for choosing a fixed reason.
    pub(super) fn complaint(&self, patience: Duration) -> String {
        self.complaint.recv_timeout(patience).unwrap_or_default()
    }
}

fn spawn(work: impl FnOnce() -> io::Result<()> + Send + 'static) -> Option<()> {
    thread::Builder::new().spawn(work).ok().map(drop)
}

fn read_lines(pipe: impl Read, heard: &SyncSender<Result<String, ProbeError>>) -> io::Result<()> {
    let mut pipe = BufReader::new(pipe);
    loop {
        let mut line = Vec::new();
        if pipe.by_ref().take(LONGEST_LINE + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        if line.strip_suffix(b"\n").unwrap_or(&line).len() as u64 > LONGEST_LINE {
            let _ = heard.send(Err(ProbeError::TooMuchOutput));
            return Ok(());
        }
        if heard.send(Ok(String::from_utf8_lossy(&line).into_owned())).is_err() {
            return Ok(());
        }
    }
}

fn read_complaint(mut pipe: impl Read, complained: &Sender<String>) -> io::Result<()> {
    let mut start = Vec::new();
    pipe.by_ref().take(COMPLAINT).read_to_end(&mut start)?;
    let _ = complained.send(String::from_utf8_lossy(&start).into_owned());
    // A full pipe would stop the child.
    io::copy(&mut pipe, &mut io::sink()).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_is_refused_only_past_the_limit() {
        let length = |bytes| {
            let (heard, lines) = mpsc::sync_channel(2);
            read_lines(io::repeat(b'x').take(bytes).chain(&b"\n"[..]), &heard).unwrap();
            lines.recv().unwrap().map(|line| line.len() as u64)
        };
        assert_eq!(length(LONGEST_LINE), Ok(LONGEST_LINE + 1));
        assert_eq!(length(LONGEST_LINE + 1), Err(ProbeError::TooMuchOutput));
    }
}
