//! The fields for the [files that belong to an item](OwnedFile). They are added once all items are
//! known, since a file can belong to several: a plugin's folder holds its hooks' scripts.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use claude_model::{
    Client, Details, Field, Item, ItemKind, KeyName, Label, Location, Sentence, looks_like_token,
    say,
};
use foldhash::{HashMap, HashSet};

use super::digest::{DigestKey, canonical};
use super::fields::Fields;
use crate::facts::{Content, OwnedFile, OwnedFiles};
use crate::format::Node;
use crate::read::Disk;

/// The files of one item, with the data that is needed to compute their fields.
#[derive(Clone)]
pub(super) struct Owned {
    pub(super) key: DigestKey,
    /// The name from which the item's key was made.
    pub(super) written: Arc<str>,
    /// The real path of the file that defines a skill.
    pub(super) own_file: Option<Arc<Path>>,
    pub(super) files: OwnedFiles,
    pub(super) scripts: OwnedFiles,
}

/// How directly a file belongs to an item. If several items claim a file, the lowest claim wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// The file defines the item, or the item runs it.
    Direct,
    /// The file is a plugin's manifest, or another JSON file that is compared key by key.
    Manifest,
    /// The file is in the item's folder. If folders are nested, the innermost wins, because its
    /// path to the file is the shortest.
    InFolder { length_of_path: usize, is_plugin: bool },
}

/// For each client and account, the closest claim to each real file.
type Claims<'a> = HashMap<(Client, Option<&'a Label>, &'a OsStr), Claim>;

/// The fields for the files of each item, in the items' order.
pub(super) fn fields(items: &[(&Item, &Owned)]) -> Vec<Vec<Field>> {
    let mut claims = Claims::default();
    for (item, owned) in items {
        let scripts = owned.scripts.iter().map(|script| &*script.real);
        let direct = scripts.chain(owned.own_file.as_deref()).map(|real| (real, Claim::Direct));
        let in_folder = owned.files.iter().map(|file| (&*file.real, claim(item, file)));
        for (real, claim) in direct.chain(in_folder).filter(|it| !it.0.as_os_str().is_empty()) {
            let closest = claims.entry(claimed(item, real)).or_insert(claim);
            *closest = claim.min(*closest);
        }
    }
    let of_item = |(item, owned): &(&Item, &Owned)| {
        let mut fields = Fields::new(owned.key, &item.key.name, &owned.written);
        for script in owned.scripts.iter() {
            add_file(&mut fields, item, "script", script, false);
        }
        for file in owned.files.iter() {
            let closest = claims.get(&claimed(item, &file.real));
            let is_of_another = closest.is_some_and(|closest| *closest < claim(item, file));
            add_file(&mut fields, item, "file", file, is_of_another);
        }
        fields.finish()
    };
    items.iter().map(of_item).collect()
}

/// Where each skipped link points. The path goes into a digest, since a part of it may be withheld.
pub(super) fn skipped_links(disk: &Disk, key: DigestKey) -> Vec<(Location, Field)> {
    let mut links = Vec::new();
    for (link, target) in disk.notes().link_targets() {
        let label = Label::new("");
        let mut fields = Fields::new(key, &label, "");
        let bytes = target.as_os_str().as_encoded_bytes();
        fields.add(say!("link"), Some(bytes), Some(disk.locate(&target).as_str()), false);
        links.extend(fields.finish().pop().map(|field| (link, field)));
    }
    links
}

fn claimed<'a>(item: &'a Item, real: &'a Path) -> (Client, Option<&'a Label>, &'a OsStr) {
    let account = item.key.provenance.account.as_ref().map(|account| &account.name);
    (item.client(), account, real.as_os_str())
}

fn claim(item: &Item, file: &OwnedFile) -> Claim {
    match file.content {
        Content::Json { .. } => Claim::Manifest,
        _ => Claim::InFolder {
            length_of_path: file.name.len(),
            is_plugin: item.key.kind == ItemKind::Plugin,
        },
    }
}

/// Adds a field for the file's content, named `script PATH` or `file PATH` according to `what`.
/// Also adds `executable PATH` and `link PATH` where they apply.
fn add_file(
    fields: &mut Fields<'_>,
    item: &Item,
    what: &'static str,
    file: &OwnedFile,
    is_of_another: bool,
) {
    let path = &file.name;
    let label = Label::new(path);
    let is_shown = label.as_str() == path
        && !path.split(['/', '.']).any(looks_like_token)
        && (what != "script" || is_listed_script(item, path));
    let mut add = |what: &'static str, value: Option<&[u8]>, is_of_another: bool| {
        if !is_shown {
            return fields.withheld(what, path, value);
        }
        let name = say!("{} {}", what, label);
        if is_of_another {
            fields.add(name.clone(), value, None, false);
            fields.leave_to_another_item(&name);
        } else {
            fields.add(name, value, None, false);
        }
    };
    if file.is_executable {
        add("executable", Some(&[]), is_of_another);
    }
    if let Some(target) = &file.link {
        add("link", Some(target.as_os_str().as_encoded_bytes()), false);
    }
    match &file.content {
        Content::Hash(hash) => add(what, Some(hash), is_of_another),
        Content::NotKept => add(what, Some(&[]), false),
        Content::Unread => add(what, None, false),
        Content::Incomplete => add("unread", None, false),
        Content::Invalid(hash) => add("unread", Some(hash), false),
        Content::Folder => {}
        Content::Json { root, entries } => {
            let place = if is_shown { say!("{}", label) } else { say!("a file") };
            add_keys(fields, item, &place, root, entries);
        }
    }
}

/// Whether a listing shows this script. A listing leaves out a script whose path is also one of the
/// entry's secrets.
fn is_listed_script(item: &Item, path: &str) -> bool {
    let mut listed = item.details.runs().into_iter().flat_map(|runs| &runs.scripts);
    listed.any(|script| Path::new(script.as_str()).ends_with(path))
}

/// Adds a field `key NAME in PATH` for each top-level key of a JSON file. The `entries` are removed
/// first, because they are separate items. So a new server is reported once, and a change to a key
/// that heads does not know is still reported.
fn add_keys(fields: &mut Fields<'_>, item: &Item, path: &Sentence, root: &Node, entries: &[Node]) {
    let entries: HashSet<_> = entries.iter().filter_map(canonical).collect();
    let is_of_another_item = |value: &Node| {
        // A group's matcher is a field of its hooks.
        let is_only_matcher = value.fields().map(|(key, _)| key).eq(["matcher"]);
        is_only_matcher
            || (!entries.is_empty() && canonical(value).is_some_and(|it| entries.contains(&it)))
    };
    let version = match &item.details {
        Details::Plugin(plugin) => plugin.version.as_ref().map(Label::as_str),
        _ => None,
    };
    for (key, value) in root.fields() {
        if key == "version" && version.is_some() && value.text() == version {
            continue;
        }
        let Some(rest) = value.pruned(&is_of_another_item) else { continue };
        match KeyName::header(key) {
            Some(name) => fields.value(say!("key {} in {}", name, path), &rest, None),
            None => fields.withheld("key", key, canonical(&rest).as_deref()),
        }
    }
}
