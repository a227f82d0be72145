//! Lists of the findings that the user has accepted. Each line names one finding by its file, its
//! place and its kind of secret. A list never holds any part of a secret, or a hash of one.

use claude_model::detect::withhold_in_name;
use claude_model::{Label, Location, Place, Sentence, say};
use foldhash::{HashMap, HashSet};

use super::file::Hit;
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
        let mut lines: HashSet<_> = lines.flat_map(|it| [comparable(it), as_shown(it)]).collect();
        let mut counts = HashMap::<_, usize>::default();
        for line in Vec::from_iter(lines.iter().filter_map(|it| without_argument_number(it))) {
            let count = counts.entry(line.clone()).or_default();
            *count += 1;
            lines.insert(if *count == 1 { line } else { format!("{line} {count}") });
        }
        Self(lines)
    }

    pub(crate) fn has(&self, lines: &[Sentence]) -> bool {
        !self.0.is_empty() && lines.iter().any(|line| self.0.contains(&comparable(line.as_str())))
    }
}

/// A line that names a kind may number its argument, as in `argument 2 (password)`. That number
/// does not count, since it changes whenever an argument is added before it.
fn without_argument_number(line: &str) -> Option<String> {
    let (start, rest) = line.split_once(" argument ")?;
    let (number, kind) = rest.split_once(" (").filter(|_| rest.ends_with(')'))?;
    number.parse::<usize>().ok().map(|_| format!("{start} argument ({kind}"))
}

/// The same list serves on Windows and elsewhere.
fn comparable(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ").replace('\\', "/")
}

/// Builds the lines that accept the findings of one file. Pass the findings in the order in which
/// they appear in the file.
#[derive(Default)]
pub(crate) struct AcceptLines {
    /// For the findings that would have the same line, the number of each different secret.
    numbers: HashMap<Sentence, HashMap<u64, usize>>,
}

impl AcceptLines {
    /// The two lines that would each accept `hit`. The first is the one to suggest. It has no line
    /// number or list index, because those change whenever something is added above. The second is
    /// the format of the first release, and accepts any secret in exactly that place.
    pub(crate) fn of(&mut self, file: &Location, server: &Label, hit: &Hit) -> [Sentence; 2] {
        let part = hit.place.part.as_str();
        let start = match server.as_str() {
            "" => say!("{}: {}", file, part),
            _ => say!("{}: {} {}", file, server, part),
        };
        let (place, exact_place) = match &hit.place.name {
            Some(number) if hit.place.part == Place::Argument => {
                (start.clone(), say!("{} {}", start, number))
            }
            Some(name) => {
                (say!("{} {}", start, name.without_indexes()), say!("{} {}", start, name))
            }
            None => (start.clone(), say!("{} line {}", start, hit.line)),
        };
        let kinds = hit.kinds.iter().map(|(kind, count)| match count {
            1 => kind.name(),
            _ => say!("{} {}s", *count, kind.name()),
        });
        let kinds = kinds.reduce(|a, b| say!("{} and {}", a, b));
        let Some(kinds) = kinds.filter(|_| !hit.is_of_unopened_file()) else {
            return [place, exact_place];
        };
        let unnumbered = match &hit.variable {
            Some(variable) => say!("{} ({} near {})", place, kinds, variable),
            None => say!("{} ({})", place, kinds),
        };
        let numbers = self.numbers.entry(unnumbered.clone()).or_default();
        let next = numbers.len() + 1;
        match *numbers.entry(hit.secrets).or_insert(next) {
            1 => [unnumbered, exact_place],
            number => [say!("{} {}", unnumbered, number), exact_place],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_that_spells_out_a_withheld_name_still_accepts() {
        let (file, server) = (Location::new(".mcp.json", &[""]), Label::new("TOKEN=maple24"));
        let lines = AcceptLines::default().of(&file, &server, &Hit::unnamed(3, Place::Env, "a"));
        assert_eq!(lines[0].as_str(), ".mcp.json: TOKEN=[withheld] env (password)");
        assert!(Accepted::parse(b".mcp.json: TOKEN=maple24 env line 3").has(&lines));
    }
}
