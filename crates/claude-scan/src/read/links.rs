//! Explains a link that heads did not follow: where it points, and which line of configuration
//! would let heads follow it and similar links.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use claude_model::{Location, Quoted, Sentence, SkipCode, Skipped, say};
use safe_fs::{Kind, LinkTarget, Presence, Refusal};

use super::disk::Disk;
use super::git;

/// A review does not follow a link out of its folder, so it knows only the link's `text`.
fn describe_in_review(disk: &Disk, refusal: Refusal, text: Option<PathBuf>, skipped: &mut Skipped) {
    let target = text.as_ref().map(|text| Location::new(&text.to_string_lossy(), &[""]));
    skipped.reason = match (refusal, target) {
        (Refusal::BrokenLink, Some(target)) => say!(
            "It is a link to nothing: it points to {}. Make it again with the right path, or remove it.",
            target
        ),
        (Refusal::BrokenLink, None) => return,
        (_, Some(target)) => say!("It leads out of the reviewed folder, by a link to {}.", target),
        (_, None) => say!("It lies outside the reviewed folder."),
    };
    if let Some(text) = text {
        disk.notes().note_link_target(skipped.path.clone(), text);
    }
}

impl Disk {
    /// What was skipped so far, with one fix for the links that one setting covers.
    pub(crate) fn skipped(&self) -> Vec<Skipped> {
        let mut all = self.notes().skipped();
        share_fixes(self, &mut all, &self.notes().folders_to_allow());
        all
    }

    /// For a link that was not followed, adds its target to the reason in `skipped`, and records
    /// the folder that the user would have to allow.
    pub(super) fn describe_link(&self, refusal: Refusal, path: &Path, skipped: &mut Skipped) {
        if !matches!(refusal, Refusal::LeavesRoot | Refusal::BrokenLink) {
            return;
        }
        if let Some(seal) = &self.shared.seal {
            let text = seal.link_text(path);
            let target = path.parent().zip(text.as_ref()).map(|(folder, text)| folder.join(text));
            if refusal == Refusal::BrokenLink && target.is_some_and(|it| seal.is_generated(&it)) {
                skipped.code = SkipCode::LinkLeaves;
                skipped.reason =
                    say!("It is a link to something that is built, or that git ignores.");
                return;
            }
            return describe_in_review(self, refusal, text, skipped);
        }
        let Some(LinkTarget { path: real, presence, meant }) = safe_fs::link_target_ambient(path)
        else {
            return;
        };
        let target = self.locate(&real);
        self.notes().note_link_target(skipped.path.clone(), real.clone());
        if refusal == Refusal::BrokenLink {
            let fix = match meant {
                Some(meant) => say!(
                    "It was probably meant for {}, but a relative link starts from where its folder really is. Make it again with that absolute path.",
                    self.locate(&meant)
                ),
                None => say!("Make it again with the right path, or remove it."),
            };
            skipped.reason = say!("It is a link to nothing: it points to {}. {}", target, fix);
        } else if let Some(folder) = folder_to_allow(self, &real, presence) {
            skipped.reason = say!("It is a link that leaves its folder, for {}.", target);
            skipped.fix = Some(fix(self, std::slice::from_ref(&folder)));
            self.notes().note_link(skipped.path.clone(), folder);
        } else {
            skipped.reason = say!(
                "It is a link that leaves its folder, for {}. To have it read, put the file in the link's place, or move it into a folder of its own. Do not allow links into the whole home.",
                target
            );
        }
    }

    /// The real path of the folder at `path`, paired with an empty name, followed by the name and
    /// the target of each link in that folder. No file is opened.
    pub(crate) fn links_of_folder(&self, path: &Path) -> Vec<(String, PathBuf)> {
        let Ok(root) = self.open_root(path) else { return Vec::new() };
        let entries = root.entries().unwrap_or_default();
        let links = entries.iter().filter(|entry| entry.kind == Kind::Link).filter_map(|link| {
            let target = safe_fs::link_target_ambient(&path.join(&link.name))?;
            Some((link.name.to_string_lossy().into_owned(), target.path))
        });
        std::iter::once((String::new(), root.real_path().into())).chain(links).collect()
    }
}

/// The folder to suggest for `allow_links_into`. It is chosen to be wide enough to cover future
/// links too, such as those of the next Nix build or the next skill.
fn folder_to_allow(disk: &Disk, target: &Path, presence: Presence) -> Option<PathBuf> {
    // Nix and Guix keep each build in a new folder of their `store`.
    let store = target.ancestors().skip(1).filter(|it| it.ends_with("store")).last();
    let whole = store.or_else(|| git::checkout_of(disk, target));
    if let Some(whole) = whole.filter(|it| !real_home(disk).starts_with(it)) {
        return Some(whole.into());
    }
    let is_one_skill = target.parent().is_some_and(|parent| parent.ends_with("skills"));
    let is_allowed_itself = presence == Presence::Folder && !is_one_skill;
    let folder = if is_allowed_itself { target } else { target.parent()? };
    // Never suggest the home: a link in any cloned repository could then reach any of the user's
    // files.
    (!real_home(disk).starts_with(folder)).then(|| folder.into())
}

/// Gives all of the user's own links one shared fix, and each project's links a separate fix. They
/// are kept apart so that a cloned repository cannot add a folder to the line that the user pastes
/// for their dotfiles.
fn share_fixes(disk: &Disk, skipped: &mut [Skipped], needs: &BTreeMap<Location, PathBuf>) {
    let mut by_project = BTreeMap::<_, Vec<&mut Skipped>>::new();
    for link in skipped.iter_mut().filter(|it| it.fix.is_some()) {
        let project = link.readers.iter().map(|reader| reader.project.clone()).min();
        by_project.entry(project).or_default().push(link);
    }
    for links in by_project.into_values() {
        let folders = links.iter().filter_map(|link| needs.get(&link.path));
        let shared = fix(disk, &covering(folders, real_home(disk)));
        for link in links {
            link.fix = Some(shared.clone());
        }
    }
}

/// Replaces folders by their nearest common parent, unless that is the home or a folder above it.
fn covering<'a>(folders: impl Iterator<Item = &'a PathBuf>, home: &Path) -> Vec<PathBuf> {
    let mut by_top = BTreeMap::<_, &Path>::new();
    for folder in folders {
        let top = folder.ancestors().filter(|it| !home.starts_with(it)).last().unwrap_or(folder);
        let common = by_top.entry(top).or_insert(folder);
        *common = common.ancestors().find(|it| folder.starts_with(it)).unwrap_or(top);
    }
    by_top.into_values().map(PathBuf::from).collect()
}

fn fix(disk: &Disk, folders: &[PathBuf]) -> Sentence {
    let allowed = &disk.machine().allow_links_into;
    let in_toml = |folder: &PathBuf| {
        let escaped = disk.locate(folder).as_str().replace('\\', "\\\\").replace('"', "\\\"");
        say!("\"{}\"", Location::new(&escaped, &[""]))
    };
    let list = allowed.iter().chain(folders).map(in_toml).reduce(|all, it| say!("{}, {}", all, it));
    let options = folders.iter().map(|it| say!("--allow-links-into {}", Quoted(&disk.locate(it))));
    say!(
        "To have such links read, put the line `allow_links_into = [{}]` at the top of {}{}. For one run, pass `{}`.",
        list.unwrap_or_else(|| say!("")),
        disk.locate(&disk.machine().configuration_folder().join("config.toml")),
        if allowed.is_empty() { "" } else { ", in place of any such line that is there" },
        options.reduce(|all, it| say!("{} {}", all, it)).unwrap_or_else(|| say!(""))
    )
}

fn real_home(disk: &Disk) -> &Path {
    disk.open_home().map_or(&disk.machine().home, |home| home.real_path())
}
