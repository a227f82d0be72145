//! The private readers, for the targets in `fuzz/`. It exists only under `--cfg fuzzing`.

use std::rc::Rc;

use claude_model::{Description, Label, Location, Shape, Spot};

use crate::entry::{self, Definition, Dialect};
use crate::files::File;
use crate::format::json::Keep;
use crate::format::{self, Node};
use crate::skills::SkillFile;
use crate::{git, secrets};

/// What is kept of each field of a file, read as JSON and as TOML and taken for a server.
pub fn entries(bytes: &[u8]) -> Vec<(Shape, Vec<Spot>)> {
    let file = Rc::new(File {
        location: Location::new("", &[""]),
        real: Default::default(),
        size: bytes.len(),
        readable_by_others: false,
    });
    let readings =
        [format::json::parse(bytes.into(), Keep::All), format::toml::parse(bytes.into())];
    let roots: Vec<Node> = readings.into_iter().filter_map(|parsed| parsed.root).collect();
    let reduce = |it: Definition| {
        (entry::reduce(&it, &Dialect::COMMON, &mut Vec::new()).shape, secrets::spots(&it.node))
    };
    roots.iter().flat_map(|root| Definition::all(root, &file)).map(reduce).collect()
}

/// A skill's description and keys, as Claude Code reads them and as Codex does.
pub fn skill(text: &str) -> [(Description, Vec<Label>); 2] {
    let file = SkillFile::inline(text);
    [file.for_claude(), file.for_codex()].map(|it| (it.description.clone(), it.keys()))
}

/// The lengths of the paths in a git index.
pub fn git_index(bytes: &[u8]) -> Option<Vec<usize>> {
    let index = git::decode_index(bytes)?;
    Some(index.entries().iter().map(|entry| entry.path(&index).len()).collect())
}
