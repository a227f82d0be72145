//! Paths as git's index writes them: from the top of the repository, with `/` between the names.

/// Each folder above `path`, from the top of the repository down, with the rest of the path.
pub(super) fn splits(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let below =
        path.match_indices('/').filter_map(|(at, _)| path.get(..at).zip(path.get(at + 1..)));
    std::iter::once(("", path)).chain(below)
}

pub(super) fn split_last(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// `path` from `folder`, without `.` and `..`. `None` if it leaves the repository.
pub(super) fn joined(folder: &str, path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            name => names.push(name),
        }
    }
    Some(names.join("/"))
}
