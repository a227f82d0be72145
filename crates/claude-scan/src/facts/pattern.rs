/// Files by their path below a project. A `*` at the end stands for the rest of a name. A `/` at
/// the end stands for the subagents, commands or rules in that folder, and a folder called `skills` for
/// each `SKILL.md` in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Pattern(pub(crate) &'static str);

impl Pattern {
    /// The folder, if the pattern is for all that is in one.
    pub(crate) fn folder(self) -> Option<&'static str> {
        self.0.strip_suffix('/').or(Some(self.0).filter(|_| self.is_for_skills()))
    }

    pub(crate) fn is_for_skills(self) -> bool {
        matches!(self.0.trim_end_matches('/').rsplit('/').next(), Some("skills" | "skill"))
    }

    /// Whether it takes a file of that name. A skill's bundled files are never read.
    pub(crate) fn takes(self, name: &str) -> bool {
        if self.is_for_skills() {
            return name == "SKILL.md";
        }
        if self.folder().is_some() {
            return [".md", ".toml", ".rules"].iter().any(|ending| name.ends_with(ending));
        }
        let last = self.0.rsplit('/').next().unwrap_or_default();
        last.strip_suffix('*').map_or(name == last, |start| name.starts_with(start))
    }

    /// The project's folder, empty or with a `/` at its end, if `path` is one of these files.
    pub(crate) fn base_of(self, path: &str) -> Option<&str> {
        let (parent, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        if !self.takes(name) {
            return None;
        }
        let is_base = |base: &&str| base.is_empty() || base.ends_with('/');
        let Some(folder) = self.folder() else {
            let own = self.0.get(..self.0.rfind('/').map_or(0, |at| at + 1))?;
            return parent.strip_suffix(own).filter(is_base);
        };
        let splits = parent.match_indices(folder).map(|(at, _)| parent.split_at(at));
        let mut whole = splits.filter(|(_, rest)| rest.as_bytes().get(folder.len()) == Some(&b'/'));
        whole.find(|(base, _)| is_base(base)).map(|(base, _)| base)
    }
}
