//! Codex's hooks: `[hooks]` in a TOML file, the `hooks.json` beside it, and plugins'.

use std::path::Path;
use std::sync::Arc;

use claude_model::{Client, Provenance, Scope, Sentence, Within, say};

use crate::clients::codex::facts::{AccountFiles, Contents, HOOK_EVENTS, HookFile, paths};
use crate::decide::recorded::CODEX_HOOK;
use crate::decide::schema;
use crate::facts::{ClientAccount, Document, HookForm, Loaded, written_hooks};
use crate::format::Node;
use crate::read::{Disk, Folder, Format, ProjectDir, Workspace};

const JSON: Format = Format::json(Client::Codex).accepting(&[]).checked_by(check_file);

/// `own` is the account's folder, and `system` the administrator's.
pub(super) fn of_account(
    disk: &Disk,
    files: &AccountFiles,
    own: &Folder,
    system: &Folder,
) -> Vec<HookFile> {
    let owner = files.folder.client_account();
    let mut found = Vec::new();
    for (folder, scope) in [(system, Scope::Managed), (own, Scope::User)] {
        let config = files.below.iter().find(|config| config.layer.scope() == scope);
        let loaded = config.map(|config| &config.layer.loaded);
        // Codex resolves the links in `CODEX_HOME`.
        let path =
            folder.real_path().filter(|_| files.folder.needs_variable).unwrap_or(&folder.path);
        found.extend(in_folder(disk, folder, path, loaded, &owner.at(scope, None)));
    }
    // An administrator's hooks are never reviewed, and so need no key.
    let admin = &owner.at(Scope::Managed, None);
    found.extend(
        files.above.as_ref().and_then(|it| in_toml(&it.layer.loaded, String::new(), admin)),
    );
    found
        .extend(files.requirements.document().map(|it| in_document(it, &[], String::new(), admin)));
    found
}

/// Those of `folder`, the `.codex` in `dir`. A linked worktree gets those of the same folder in its
/// main checkout. [hook-worktree]
pub(super) fn in_project(
    disk: &Disk,
    owner: &ClientAccount,
    at: &Workspace,
    dir: &ProjectDir,
    folder: &Folder,
) -> Vec<HookFile> {
    let (mut folder, mut within) = (folder.clone(), dir.within());
    if let (Some(main), Some(root)) = (&at.main_checkout, &at.git_root)
        && let Ok(below) = dir.path().strip_prefix(root.path())
    {
        folder = disk.enter(&main.folder, below.join(".codex"));
        within = Some(Within::Project(disk.locate(&main.folder.join(below))));
    }
    let config = disk.load(&folder, "config.toml", Format::toml(Client::Codex));
    in_folder(disk, &folder, &folder.path, Some(&config), &owner.at(Scope::Project, within))
}

/// Those of the folder's `hooks.json`, and of `config`, its `config.toml`. `path` is the folder
/// as Codex writes it.
fn in_folder(
    disk: &Disk,
    folder: &Folder,
    path: &Path,
    config: Option<&Loaded>,
    provenance: &Arc<Provenance>,
) -> Vec<HookFile> {
    let json = disk.load(folder, "hooks.json", JSON);
    disk.note_settings(&json, provenance);
    let key = |name| path.join(name).to_string_lossy().into_owned();
    let mut files = Vec::new();
    files.extend(json.document().map(|it| in_document(it, &[], key("hooks.json"), provenance)));
    files.extend(config.and_then(|it| in_toml(it, key("config.toml"), provenance)));
    files
}

/// `notify` is the one setting beside them that runs a command.
fn in_toml(loaded: &Loaded, key: String, provenance: &Arc<Provenance>) -> Option<HookFile> {
    Some(in_document(loaded.document()?, &["notify"], key, provenance))
}

/// The manifest's hooks replace `hooks/hooks.json`. A portable plugin has only those that its
/// manifest declares for Codex.
pub(super) fn in_plugin(
    disk: &Disk,
    folder: &Folder,
    id: &str,
    contents: &Contents,
    provenance: &Arc<Provenance>,
) -> Vec<HookFile> {
    let manifest = &contents.manifest;
    let key: &[_] =
        if contents.is_portable { &["extensions", "com.openai", "hooks"] } else { &["hooks"] };
    let (mut files, mut paths) = (Vec::new(), paths(manifest, key));
    if let Some(manifest) = manifest.valid() {
        let items = manifest.parts_under(key).enumerate();
        for (index, item) in
            items.filter(|(_, it)| it.root.is_map() && check_file(&it.root).is_ok())
        {
            let key = format!("{id}:plugin.json#hooks[{index}]");
            files.push(in_document(&item, &[], key, provenance));
        }
    }
    if paths.is_empty() && files.is_empty() && !contents.is_portable {
        paths.push("hooks/hooks.json");
    }
    for path in paths {
        if let Some(document) = disk.load(folder, path, JSON).document() {
            let key = format!("{id}:{}", path.trim_start_matches("./"));
            files.push(in_document(document, &[], key, provenance));
        }
    }
    files
}

fn in_document(
    document: &Document,
    settings: &[&str],
    key: String,
    provenance: &Arc<Provenance>,
) -> HookFile {
    HookFile { key, hooks: document.hooks_and_settings(settings, provenance) }
}

fn check_file(root: &Node) -> Result<(), Sentence> {
    let is_known = root.fields().all(|(key, _)| key == "hooks" || key == "description");
    schema::require(is_known, "it may have only the keys `hooks` and `description`")
        .and_then(|()| validate(root))
        .map_err(|complaint| say!("Codex ignores the whole file: {}.", complaint))
}

/// One hook that does not parse costs its file. [hook-plugins, hook-bad-toml]
pub(super) fn validate(root: &Node) -> Result<(), Sentence> {
    for (event, _, hook, form) in root.get("hooks").into_iter().flat_map(written_hooks) {
        let is_known = HOOK_EVENTS.iter().any(|known| known.0 == event);
        if !is_known || form == HookForm::OutsideGroup || hook.has_unread_part() {
            continue;
        }
        CODEX_HOOK.check(hook).map_err(|complaint| say!("in a hook, {}", complaint))?;
    }
    Ok(())
}
