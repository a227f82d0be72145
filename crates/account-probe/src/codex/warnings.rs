//! What Codex says of its own files, in the notifications `configWarning` and `warning`.

use std::path::Path;

use claude_model::{Complaint, Fault};
use safe_fs::kind_ambient;

use crate::classify;
use crate::job::Job;
use crate::wire::Object;

/// The complaints in a notification. A warning that names no file is about the machine.
pub(super) fn complaints(job: &Job<'_>, message: &Object<'_>) -> Vec<Complaint> {
    let text = match message.text("method").as_deref() {
        Some("configWarning") => message.object("params").and_then(|it| it.text("summary")),
        Some("warning") => message.object("params").and_then(|it| it.text("message")),
        _ => None,
    };
    text.unwrap_or_default().lines().filter_map(|line| complaint(job, line)).collect()
}

/// Reads `WORDS FILE: REASON`, or `LAYER (FILE): REASON`.
fn complaint(job: &Job<'_>, line: &str) -> Option<Complaint> {
    let endings = [".toml", ".json"].into_iter();
    let end = endings.filter_map(|ending| Some(line.find(ending)? + ending.len())).min()?;
    let (start, reason) = line.split_at_checked(end)?;
    let mut paths = start.match_indices([' ', '(']).filter_map(|(at, _)| start.get(at + 1..));
    let file = Path::new(paths.find(|path| Path::new(path).is_absolute())?);
    // A message may quote a value that looks like a path.
    kind_ambient(file.parent()?, file.file_name()?.to_str()?).ok()?;
    let fault = classify::file_fault(reason);
    // Backticks surround a key only after these prefixes. Elsewhere they surround a value, which
    // may be a secret.
    let quoted = ["): `", ": unknown field `"].iter().find_map(|start| reason.strip_prefix(start));
    let key = quoted.and_then(|it| it.split('`').next()).filter(|_| fault == Fault::UnknownKey);
    Some(Complaint {
        file: job.locate(file),
        key: key.and_then(classify::key_path),
        fault,
        refuses_file: start.contains("Ignoring malformed") || start.contains("failed to parse"),
    })
}
