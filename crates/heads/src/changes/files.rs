//! The fields that stand for an item's files: `file PATH`, `script PATH`, `executable PATH`,
//! `link PATH` and `key NAME in PATH`. A field `unread PATH` marks a folder or a manifest of which an
//! unknown part was not read.

use std::collections::HashSet;

use super::record::{Field, Item};

/// The endings of the files that are for people to read or look at.
const DOCUMENTS: [&str; 14] = [
    "md", "mdx", "txt", "rst", "pdf", "png", "jpg", "jpeg", "gif", "webp", "svg", "ico", "ttf",
    "woff2",
];

/// The files without an ending that are for people or for git.
const NOTICES: [&str; 5] = ["license", "notice", "readme", "gitignore", "gitattributes"];

/// The keys of a manifest that only describe the plugin.
const DESCRIBING: [&str; 9] = [
    "description",
    "displayName",
    "version",
    "author",
    "homepage",
    "repository",
    "license",
    "keywords",
    "$schema",
];

/// The first word of a field's name and the path in it, if the field stands for a file.
pub(super) fn parts(field: &str) -> Option<(&str, &str)> {
    match field.split_once(' ')? {
        ("key", rest) => Some(("key", rest.split_once(" in ").map_or(rest, |(_, path)| path))),
        parts @ ("file" | "script" | "executable" | "link" | "unread", _) => Some(parts),
        _ => None,
    }
}

/// Whether the field is a document, an image, or a manifest's description of its plugin.
pub(super) fn is_document(field: &str) -> bool {
    match parts(field) {
        Some(("file", path)) => {
            let ending = path.rsplit(['/', '.']).next().unwrap_or(path).to_ascii_lowercase();
            // What is in `bin` goes on the `PATH`, and a list of requirements chooses code.
            !path.starts_with("bin/")
                && !path.contains("requirements")
                && (DOCUMENTS.contains(&&*ending) || NOTICES.contains(&&*ending))
        }
        Some(("key", _)) => field.split(' ').nth(1).is_some_and(|key| DESCRIBING.contains(&key)),
        _ => false,
    }
}

/// Whether the field is a file in a folder such as `node_modules`.
pub(super) fn is_dependency(field: &str) -> bool {
    parts(field)
        .is_some_and(|(what, path)| what != "script" && claude_scan::is_in_dependencies(path))
}

/// The paths of the item's files and folders that were not read, or not wholly.
pub(super) fn unread(item: &Item) -> impl Iterator<Item = &str> {
    unread_fields(item).filter_map(|field| Some(parts(&field.name)?.1))
}

/// Whether every file of the two items could be compared. An invalid manifest counts as compared as
/// long as its bytes have not changed.
pub(super) fn are_wholly_compared(before: &Item, now: &Item) -> bool {
    unread_fields(before).eq(unread_fields(now)) && unread_fields(now).all(|it| it.digest.is_some())
}

fn unread_fields(item: &Item) -> impl Iterator<Item = &Field> {
    let is_unread = |field: &&Field| field.digest.is_none() || field.name.starts_with("unread ");
    item.fields.iter().filter(is_unread).filter(|field| parts(&field.name).is_some())
}

/// Whether `field` could be missing from the other side only because that side did not read the
/// `unread` paths.
pub(super) fn is_below(field: &Field, unread: &HashSet<&str>) -> bool {
    let Some((what, path)) = parts(&field.name) else { return false };
    let folders = path.match_indices('/').filter_map(|(end, _)| path.get(..end));
    // A file's existence and a link's target are known even if the file was not read.
    let own = (!matches!(what, "file" | "script" | "link")).then_some(path);
    what == "unread" || folders.chain(own).chain(["."]).any(|it| unread.contains(it))
}
