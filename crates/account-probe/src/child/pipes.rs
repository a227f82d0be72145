//! A thread for each of a child's pipes, so that no read or write can outlast the deadline.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use claude_model::ProbeError;
use process_wrap::std::ChildWrapper;

use crate::stderr::Stderr;

/// The longest answer. Codex sends every tool's schema on one line, at 1 to 3 KB for each.
pub(super) const MAX_ANSWER_BYTES: usize = 8 * 1024 * 1024;
const LONGEST_LINE: u64 = MAX_ANSWER_BYTES as u64;

/// A batch of complete lines. Sending lines one by one takes seconds on a busy machine, where each
/// handover waits for two threads to be scheduled.
type Lines = Result<Vec<String>, ProbeError>;

pub(super) struct Pipes {
    input: Option<Sender<String>>,
    pub(super) lines: Receiver<Lines>,
    stderr: Receiver<Stderr>,
}

impl Pipes {
    pub(super) fn closed() -> Self {
        let (_, lines) = mpsc::channel();
        let (_, stderr) = mpsc::channel();
        Self { input: None, lines, stderr }
    }

    /// Each thread ends when its pipe does, which is when the child's process tree has ended.
    pub(super) fn open(process: &mut dyn ChildWrapper) -> Option<Self> {
        let mut stdin = process.stdin().take()?;
        let stdout = process.stdout().take()?;
        let stderr_pipe = process.stderr().take()?;
        let (input, to_write) = mpsc::channel::<String>();
        // The channel has no buffer, so heads holds at most two long lines of a child at a time.
        let (sender, lines) = mpsc::sync_channel(0);
        let (stderr_sender, stderr) = mpsc::channel();
        spawn(move || {
            for line in to_write {
                stdin.write_all(line.as_bytes())?;
            }
            Ok(())
        })?;
        spawn(move || read_lines(stdout, &sender))?;
        spawn(move || {
            let _ = stderr_sender.send(Stderr::read(BufReader::new(stderr_pipe)));
            Ok(())
        })?;
        Some(Self { input: Some(input), lines, stderr })
    }

    pub(super) fn send(&self, line: String) {
        if let Some(input) = &self.input {
            let _ = input.send(line);
        }
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    /// What was kept of stderr, once that pipe has ended. Only the first call gets it.
    pub(super) fn stderr(&self, timeout: Duration) -> Stderr {
        self.stderr.recv_timeout(timeout).unwrap_or_default()
    }
}

fn spawn(work: impl FnOnce() -> io::Result<()> + Send + 'static) -> Option<()> {
    thread::Builder::new().spawn(work).ok().map(drop)
}

fn read_lines(pipe: impl Read, sender: &SyncSender<Lines>) -> io::Result<()> {
    let mut pipe = BufReader::new(pipe);
    let mut lines = Vec::new();
    loop {
        let mut line = Vec::new();
        if pipe.by_ref().take(LONGEST_LINE + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        if line.strip_suffix(b"\n").unwrap_or(&line).len() as u64 > LONGEST_LINE {
            let _ = sender.send(Err(ProbeError::TooMuchOutput));
            // A closed pipe would kill the CLI before heads has looked up its children.
            return io::copy(&mut pipe, &mut io::sink()).map(drop);
        }
        lines.push(String::from_utf8_lossy(&line).into_owned());
        drop(line);
        let has_next_line = pipe.buffer().contains(&b'\n');
        if !has_next_line && sender.send(Ok(std::mem::take(&mut lines))).is_err() {
            return Ok(());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_are_ready_are_handed_over_together() {
        let (sender, batches) = mpsc::sync_channel(9);
        read_lines(&b"a\nb\nc"[..], &sender).unwrap();
        let batches: Vec<_> = batches.try_iter().map(Result::unwrap).collect();
        assert_eq!(batches, [vec!["a\n", "b\n"], vec!["c"]]);
    }

    #[test]
    fn line_is_refused_only_past_the_limit() {
        let length = |bytes| {
            let (sender, lines) = mpsc::sync_channel(2);
            read_lines(io::repeat(b'x').take(bytes).chain(&b"\n"[..]), &sender).unwrap();
            lines.recv().unwrap().map(|lines| lines[0].len() as u64)
        };
        assert_eq!(length(LONGEST_LINE), Ok(LONGEST_LINE + 1));
        assert_eq!(length(LONGEST_LINE + 1), Err(ProbeError::TooMuchOutput));
    }
}
