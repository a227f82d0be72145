//! In a folder that is not trusted, no server starts, and the project's settings and skills are
//! left out.

use claude_model::{Client, Code, Note, Sentence, State, Verdict, say};

use crate::clients::gemini::facts::{AccountFiles, Project};
use crate::decide::schema::{self, Schema, Type};
use crate::decide::{Check, verdicts};
use crate::format::Node;
use crate::machine::Machine;

const LEVEL: &Schema = &[("*", Type::OneOf(&["TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"]))];

/// Why Gemini CLI refuses a `trustedFolders.json`.
pub(crate) fn validate_trust_file(root: &Node) -> Result<(), Sentence> {
    let is_valid = root.is_map() && levels(root).all(|level| schema::check(&level, LEVEL).is_ok());
    schema::require(
        is_valid,
        "It must map each folder to TRUST_FOLDER, TRUST_PARENT or DO_NOT_TRUST.",
    )
}

pub(super) fn check(files: &AccountFiles, project: &Project, machine: &Machine) -> Check {
    let is = |variable, value| machine.variable(variable).is_some_and(|it| it == value);
    for (variable, value) in
        [("GEMINI_RESTRICTED_MODE", "true"), ("GEMINI_CLI_TRUST_WORKSPACE", "false")]
    {
        if is(variable, value) {
            let reason = say!("Gemini CLI trusts no folder while {} is {}.", variable, value);
            let fix = say!("Start Gemini CLI without the variable {}.", variable);
            return Err(Verdict::new(State::Pending, Code::NeedsTrust, reason).fix(fix));
        }
    }
    let switch = ["security", "folderTrust", "enabled"];
    // A review asks what Gemini CLI would do once the folder is trusted.
    if machine.reviewed.is_some()
        || is("GEMINI_CLI_TRUST_WORKSPACE", "true")
        || files.settings.around(&[]).setting(&switch, false)?.is_some()
    {
        return Ok(());
    }
    files.trust_file.was_read()?;
    let rules = files.trust_rules.iter().filter(|rule| project.path.starts_with(&rule.folder));
    let effect = "Gemini CLI starts no server there, and leaves out the project's skills";
    match (rules.max_by_key(|rule| rule.length), files.trust_file.valid()) {
        (Some(rule), _) if rule.is_trusted => Ok(()),
        (Some(_), Some(document)) => {
            let (file, folder) = (&document.file.location, &project.location);
            let reason = say!("{} marks {} as not trusted, so {}.", file, folder, effect);
            let fix = say!("Start Gemini CLI in {}, and run `/permissions trust`.", folder);
            Err(Verdict::new(State::Pending, Code::NeedsTrust, reason).fix(fix))
        }
        _ => {
            let reason = say!("{} has not been trusted, so {}.", project.location, effect);
            Err(verdicts::needs_trust(Client::Gemini, reason, &project.location))
        }
    }
}

/// For a level of trust that a newer version may have added.
pub(super) fn warnings(files: &AccountFiles) -> Vec<Note> {
    let Some(document) = files.trust_file.valid() else { return Vec::new() };
    let warn =
        |level| schema::warnings(&level, LEVEL, &document.file.location, "Gemini CLI 0.72.0");
    levels(&document.root).flat_map(warn).take(1).collect()
}

/// Each folder's level, in the form that [`LEVEL`] describes.
fn levels(root: &Node) -> impl Iterator<Item = Node> {
    root.fields().map(|(_, level)| Node::map_of(&[("*", level.text().unwrap_or_default())]))
}
