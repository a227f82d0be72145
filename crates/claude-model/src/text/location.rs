use alloc::string::String;

use super::clean::{cut, spaced};
use super::detect::withhold_in_path;

/// Longer than any path that a person works with, and short enough to print.
const LONGEST: usize = 1024;

/// The cleaned path of a file or folder, with the home shown as `~`.
///
/// Use it only for a path that a client reads or that a link points to, never for a command.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location(String);

impl Location {
    /// Cleans `path`, and writes the first of `homes` that holds it as `~`.
    pub fn new(path: &str, homes: &[impl AsRef<str>]) -> Self {
        let below_home = homes.iter().find_map(|home| {
            let home = home.as_ref().trim_end_matches(['/', '\\']);
            let rest = path.strip_prefix(home).filter(|_| !home.is_empty())?;
            (rest.is_empty() || rest.starts_with(['/', '\\'])).then_some(rest)
        });
        let from_home = below_home.map(|rest| ["~", rest].concat());
        Self(cut(withhold_in_path(&spaced(from_home.as_deref().unwrap_or(path))), LONGEST))
    }

    /// Whether `path` is `folder`, or below it. Both are paths as they are shown.
    pub fn is_within(path: &str, folder: &str) -> bool {
        path.strip_prefix(folder)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '\\']))
    }
}

readable!(Location);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_folder_names_are_the_home() {
        let shown = |path| Location::new(path, &["/home/jo/", "/"]).0;
        assert_eq!(shown("/home/jo"), "~");
        assert_eq!(shown("/home/jo/a\u{1b}b"), "~/ab");
        assert_eq!(shown("/home/john/a"), "/home/john/a");
    }
}
