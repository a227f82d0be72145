//! Which extensions load in a folder.

use claude_model::{Client, Code, Label, Quoted, Sentence, State, Verdict, say, shell};

use crate::clients::gemini::facts::{AccountFiles, Project};
use crate::decide::{Check, Layers, glob, schema, verdicts};
use crate::facts::PluginFolder;
use crate::format::Node;

pub(super) fn check(
    extension: &PluginFolder,
    files: &AccountFiles,
    settings: &Layers<'_>,
    project: Option<&Project>,
) -> Check {
    extension.check_manifest(validate)?;
    if let Some(project) = project {
        check_switch(extension, files, project)?;
    }
    // These are JavaScript's regular expressions, matched against where it was installed from.
    if !settings.joined(&["security", "allowedExtensions"]).0.is_empty() {
        return Err(verdicts::not_established(Client::Gemini, "extension"));
    }
    if files.from_git.contains(&extension.id)
        && let Some(layer) = settings.setting(&["security", "blockGitExtensions"], true)?
    {
        let reason = say!("`security.blockGitExtensions` in {} rules it out.", layer.location);
        return Err(verdicts::blocked(Code::DeniedByPolicy, reason, &layer.location));
    }
    Ok(())
}

fn validate(manifest: &Node) -> Result<(), Sentence> {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-')
    };
    let has_name = manifest.text_of("name").is_some_and(is_name);
    schema::require(has_name, "it needs a `name` of letters, digits and hyphens")?;
    let version = manifest.get("version").and_then(Node::printed);
    schema::require(version.is_some_and(|it| !it.is_empty()), "it needs a `version`")
}

/// The last pattern that fits the working folder decides, and one that starts with `!` is off.
pub(super) fn check_switch(
    extension: &PluginFolder,
    files: &AccountFiles,
    project: &Project,
) -> Check {
    let switches = &files.extension_switches;
    let (Some(patterns), Some(document)) =
        (switches.at(&[&extension.id, "overrides"])?, switches.valid())
    else {
        return Ok(());
    };
    let folder = project.path.to_string_lossy().replace('\\', "/");
    let folder = format!("/{}/", folder.trim_matches('/'));
    let mut patterns = patterns.items().iter().filter_map(Node::text);
    let last = patterns.rfind(|pattern| glob(pattern.trim_start_matches('!'), &folder));
    if !last.is_some_and(|pattern| pattern.starts_with('!')) {
        return Ok(());
    }
    let (file, name) = (&document.file.location, Label::new(&extension.id));
    let reason = say!("{} switches the extension {} off in this folder.", file, name);
    let enable = say!("gemini extensions enable {} --scope workspace", Quoted(&name));
    let fix = say!("Run {}.", shell::in_folder(&project.location, &enable));
    Err(Verdict::new(State::Disabled, Code::PluginDisabled, reason).fix(fix))
}
