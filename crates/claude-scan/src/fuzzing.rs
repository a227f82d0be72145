//! The private readers, for the targets in `fuzz/`. It exists only under `--cfg fuzzing`.

use claude_model::{Description, FindingPlace, Label, Origin, Package, Runs, Shape};

use crate::decide::Dialect;
use crate::decide::start::runs::{self, Surroundings};
use crate::facts::SkillFile;
use crate::format::json::Keep;
use crate::format::{Language, Node, launcher};
use crate::machine::Machine;
use crate::read::git;
use crate::report::shape::{self, frontmatter_keys};
use crate::secrets::Flagged;

/// What is kept of each field of a file, read as JSON and as TOML and taken for a server.
pub fn entries(bytes: &[u8]) -> Vec<(Shape, Vec<FindingPlace>)> {
    let mut kept = Vec::new();
    for language in [Language::Json(Keep::All), Language::Toml] {
        for (_, entry) in language.parse(bytes).root.unwrap_or_default().fields() {
            let server =
                shape::reduce(entry, &Dialect::COMMON, &Flagged::in_entry(entry), &mut Vec::new());
            kept.push((server.shape, server.secrets));
        }
    }
    kept
}

/// What is kept of a command and its arguments as a launcher's.
pub fn launch(words: &[&str]) -> (Option<Package>, Option<Origin>) {
    let arguments = words.get(1..).unwrap_or_default();
    let launch = launcher::read(words.first().unwrap_or(&""), arguments, |_, _| false);
    (launch.package, launch.origin)
}

/// What is kept of a line for a shell, and whether all of it was read.
pub fn command_line(line: &str) -> (Runs, bool) {
    let machine = &Machine::new("/home/jo".into());
    let around = Surroundings { machine, folder: Some(&machine.home), repository: None };
    let found = runs::of_line(line, around);
    let flagged = Flagged::in_entry(&Node::map_of(&[("command", line)]));
    let kept = crate::report::runs::reduce(&found, None, &flagged, machine, &mut Vec::new());
    (kept, !found.has_unread_part)
}

/// The places of the secrets in a file, read as each kind that its name could make it.
pub fn secrets(bytes: &[u8]) -> Vec<FindingPlace> {
    let names = [".claude.json", ".mcp.json", "config.toml", "config.yaml", "SKILL.md", "profile"];
    let kinds = names.iter().filter_map(|name| crate::secrets::FileKind::of(name.as_ref(), b""));
    kinds.flat_map(|kind| crate::secrets::search(bytes, kind).hits).map(|hit| hit.place).collect()
}

/// A skill's description and keys, as Claude Code reads them and as Codex does.
pub fn skill(text: &str) -> [(Description, Vec<Label>); 2] {
    let file = SkillFile::of_text(text);
    [&file.frontmatter, file.codex_frontmatter()].map(|frontmatter| {
        let description = frontmatter.text("description");
        let description = description.as_deref().or(file.first_line.as_deref()).unwrap_or_default();
        (Description::new(description), frontmatter_keys(frontmatter))
    })
}

/// The lengths of the paths in a git index.
pub fn git_index(bytes: &[u8]) -> Option<Vec<usize>> {
    let index = git::decode_index(bytes)?;
    Some(index.entries().iter().map(|entry| entry.path(&index).len()).collect())
}
