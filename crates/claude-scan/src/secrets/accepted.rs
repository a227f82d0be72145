//! Findings that the user has accepted. A list names each by file and place, one on a line, and
//! holds nothing that is made from the value.

use claude_model::{FindingPlace, Label, Location, Sentence, say};
use foldhash::HashSet;

use crate::format::decode;

#[derive(Default)]
pub(crate) struct Accepted(HashSet<String>);

impl Accepted {
    /// A `#` starts a comment, at the start of a line or after a space.
    pub(crate) fn parse(bytes: &[u8]) -> Self {
        let (text, _) = decode(bytes);
        let lines = text.lines().flat_map(|line| [line, line.split(" #").next().unwrap_or(line)]);
        Self(lines.filter(|line| !line.starts_with('#')).map(comparable).collect())
    }

    pub(crate) fn has(&self, line: &Sentence) -> bool {
        !self.0.is_empty() && self.0.contains(&comparable(line.as_str()))
    }
}

/// The same list serves on Windows and elsewhere.
fn comparable(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ").replace('\\', "/")
}

/// The line that accepts a finding. A place without a name is told from others by its line, so that
/// accepting one comment does not accept them all.
pub(crate) fn accept_line(
    file: &Location,
    server: &Label,
    place: &FindingPlace,
    line: usize,
) -> Sentence {
    let place = match &place.name {
        Some(name) => say!("{} {}", place.part.as_str(), name),
        None => say!("{} line {}", place.part.as_str(), line),
    };
    if server.as_str().is_empty() {
        say!("{}: {}", file, place)
    } else {
        say!("{}: {} {}", file, server, place)
    }
}
