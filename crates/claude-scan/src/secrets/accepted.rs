//! Findings that the user has accepted. A list names each by file and place, one on a line, and
//! holds nothing that is made from the value.

use claude_model::detect::withhold_in_name;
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
        let lines = lines.filter(|line| !line.starts_with('#'));
        // A line from a release that withheld less may spell out a name that is now withheld.
        let as_shown = |line| comparable(&withhold_in_name(line));
        Self(lines.flat_map(|line| [comparable(line), as_shown(line)]).collect())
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

#[cfg(test)]
mod tests {
    use claude_model::Place;

    use super::*;

    #[test]
    fn line_that_spells_out_a_withheld_name_still_accepts() {
        let (file, server) = (Location::new(".mcp.json", &[""]), Label::new("TOKEN=maple24"));
        let line = accept_line(&file, &server, &FindingPlace { part: Place::Env, name: None }, 3);
        assert_eq!(line.as_str(), ".mcp.json: TOKEN=[withheld] env line 3");
        assert!(Accepted::parse(b".mcp.json: TOKEN=maple24 env line 3").has(&line));
    }
}
