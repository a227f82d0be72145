//! Reads stdin, and refuses a message that is too large before rmcp parses it.
//!
//! rmcp has a limit of its own. Its refusal does not name the cause, and a request whose `id` comes
//! last gets no answer at all.

use std::io;

use rmcp::model::{ErrorCode, RequestId};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};

/// A parsed message can take a hundred times its size. Real requests are under 1 KiB.
const LONGEST_MESSAGE: usize = 256 * 1024;
/// A refused message up to this size is searched for its `id`, so that the refusal can carry it.
const LONGEST_SEARCHED: u64 = 16 * 1024 * 1024;
const REFUSAL: &str = "The message is larger than 256 KiB, which is the most that heads reads.";

/// The lines of stdin that are within the limit. It must be called on the runtime.
pub(super) fn bounded_stdin() -> DuplexStream {
    let (reader, writer) = tokio::io::duplex(LONGEST_MESSAGE);
    tokio::spawn(forward_lines(writer));
    reader
}

async fn forward_lines(mut accepted: DuplexStream) -> io::Result<()> {
    let mut stdin = BufReader::with_capacity(LONGEST_MESSAGE, tokio::io::stdin());
    // Whether the last read ended inside a line, which has then been refused already.
    let mut inside_line = false;
    loop {
        let mut line = Vec::new();
        if (&mut stdin).take(LONGEST_SEARCHED).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        if !inside_line {
            if line.strip_suffix(b"\n").unwrap_or(&line).len() <= LONGEST_MESSAGE {
                accepted.write_all(&line).await?;
            } else {
                refuse(&line).await?;
            }
        }
        inside_line = !line.ends_with(b"\n");
    }
}

/// One write holds stdout's lock throughout, so the line cannot mix with an answer of rmcp's.
async fn refuse(message: &[u8]) -> io::Result<()> {
    let error = json!({"code": ErrorCode::INVALID_REQUEST, "message": REFUSAL});
    let answer = json!({"jsonrpc": "2.0", "id": request_id(message), "error": error});
    let mut stdout = tokio::io::stdout();
    stdout.write_all(format!("{answer}\n").as_bytes()).await?;
    stdout.flush().await
}

/// Every other field is skipped without being kept.
fn request_id(message: &[u8]) -> Option<RequestId> {
    #[derive(Deserialize)]
    struct Message<'a> {
        #[serde(borrow)]
        id: &'a RawValue,
    }

    let id = serde_json::from_slice::<Message<'_>>(message).ok()?.id.get();
    if id.len() > LONGEST_MESSAGE {
        return None;
    }
    serde_json::from_str(id).ok()
}
