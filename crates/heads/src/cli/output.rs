//! Writing a result to stdout.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::page::Page;

pub(super) fn show<T: Serialize>(
    view: &T,
    json: bool,
    text: impl FnOnce(&mut Page, &T),
) -> io::Result<()> {
    if json {
        return print(|out| {
            serde_json::to_writer_pretty(&mut *out, view)?;
            writeln!(out)
        });
    }
    let mut page = Page::for_stdout();
    text(&mut page, view);
    // This stream takes the colour out again where it is not wanted.
    ignore_closed_pipe(anstream::stdout().write_all(page.finish().as_bytes()))
}

pub(super) fn print(
    write: impl FnOnce(&mut BufWriter<io::StdoutLock<'_>>) -> io::Result<()>,
) -> io::Result<()> {
    #[expect(clippy::disallowed_methods, reason = "the program's own output")]
    let mut out = BufWriter::with_capacity(64 * 1024, io::stdout().lock());
    ignore_closed_pipe(write(&mut out).and_then(|()| out.flush()))
}

/// A reader such as `head` may close the pipe early, which is not an error.
fn ignore_closed_pipe(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
