//! Plugins in the Agent Plugins format, which Cline holds to the letter of that format.

use claude_model::{Code, Label, Sentence, State, Verdict, Winner, say};
use foldhash::HashMap;

use super::servers::{CHECKED, LOCAL, REMOTE};
use crate::clients::cline::facts::Account;
use crate::decide::shadowing::same_name;
use crate::decide::skill_rules::{self, LONGEST_DESCRIPTION, LONGEST_NAME};
use crate::decide::transport::{Types, is_url};
use crate::decide::{
    Check, Dialect, NamedSkill, Row, Rows, Server, is_objection, schema, verdicts,
};
use crate::facts::{Entry, Loaded, PluginFolder, Skill};
use crate::format::Node;

const SCHEMA: &str = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";
const TYPES: Types = Types { known: &["stdio", "streamable-http", "sse"], checked: CHECKED };
const SKILL_FIELDS: [&str; 6] =
    ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

pub(super) fn decide(account: &Account) -> Rows {
    let (mut rows, mut first_of_name) = (Rows::default(), HashMap::default());
    for plugin in &account.items.plugins {
        let check = plugin.check_manifest(validate_manifest).and_then(|()| {
            let first = *first_of_name.entry(&plugin.id).or_insert(&plugin.location);
            if *first != plugin.location {
                let reason = say!("The plugin in {} has the same name, and wins.", first);
                let fix = say!("Rename the plugin in {}, or remove {}.", plugin.location, first);
                return Err(same_name(reason, fix).won_by(Winner::Plugin(Label::new(&plugin.id))));
            }
            check_switch(plugin, &account.files.settings)
        });
        let mut brought = plugin.rows(&check, |entry| server(plugin, entry), skill);
        if is_objection(&check) {
            brought.unlist();
        }
        rows.append(brought);
    }
    rows
}

fn validate_manifest(manifest: &Node) -> Result<(), Sentence> {
    if manifest.text_of("$schema") != Some(SCHEMA) {
        return Err(say!("it needs `\"$schema\": \"{}\"`", SCHEMA));
    }
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    let name = manifest.text_of("name").unwrap_or_default();
    let is_name = name.len() <= LONGEST_NAME && name.split(['-', '.']).all(is_word);
    schema::require(
        is_name,
        "it needs a `name` of at most 64 lower-case letters, digits, `-` and `.`",
    )?;
    schema::check(manifest, &[("version", schema::Type::Text), ("author", schema::Type::Map)])
}

fn check_switch(plugin: &PluginFolder, settings: &Loaded) -> Check {
    let disabled = settings.at(&["disabledAgentPlugins"])?.map_or(&[][..], Node::items);
    match settings.valid() {
        Some(document) if disabled.iter().any(|name| name.text() == Some(&plugin.id)) => {
            let (file, name) = (&document.file.location, Label::new(&plugin.id));
            let reason = say!("`disabledAgentPlugins` in {} names {}.", file, name);
            let fix = verdicts::take_off_list("disabledAgentPlugins", file);
            Err(Verdict::new(State::Disabled, Code::PluginDisabled, reason).fix(fix))
        }
        _ => Ok(()),
    }
}

fn server(plugin: &PluginFolder, entry: &Entry) -> Row<Server> {
    let mut row = Row::server(entry, &Dialect::COMMON);
    row.listed_as = format!("{}.{}", plugin.id, entry.name).into();
    TYPES.judge(&mut row, validate_server);
    row
}

fn validate_server(entry: &Node) -> Result<(), Sentence> {
    schema::require(entry.get("type").is_some(), "a plugin's server needs a `type`")?;
    TYPES.validate(entry)?;
    let is_local = entry.text_of("type") == Some("stdio");
    let (needed, optional) = if is_local { ("command", LOCAL) } else { ("url", REMOTE) };
    let mut allowed = vec!["type", needed];
    allowed.extend(optional.iter().map(|(key, _)| *key));
    if entry.fields().any(|(key, _)| !allowed.contains(&key)) {
        return Err(say!("a plugin's server of this type may have only {}", allowed));
    }
    schema::check(entry, optional)?;
    let target = entry.text_of(needed).unwrap_or_default();
    if is_local {
        let is_bare = !target.is_empty() && !target.contains([' ', '/', '\\']);
        let complaint = "`command` must be a program's name, or a path that starts with `./`";
        return schema::require(is_bare || target.starts_with("./"), complaint);
    }
    let starts = ["https://", "http://localhost", "http://127.", "http://[::1]"];
    let is_secure = is_url(target) && starts.iter().any(|start| target.starts_with(start));
    schema::require(is_secure, "`url` must start with `https://`, unless it is on this computer")
}

fn skill(found: &Skill) -> Row<NamedSkill> {
    skill_rules::row(found, found.file.parsed_block(), |skill| {
        if let Some(needed) = skill_rules::lacks_for_specification(skill) {
            Some(needed)
        } else if skill.name != found.path_name {
            Some("its folder's name as its `name`, if it is in a plugin")
        } else if skill.description.chars().count() > LONGEST_DESCRIPTION {
            Some("a `description` of at most 1,024 characters, if it is in a plugin")
        } else if skill.frontmatter.fields.iter().any(|(key, _)| !SKILL_FIELDS.contains(&&**key)) {
            Some("no fields beyond those of the Agent Skills specification, if it is in a plugin")
        } else {
            None
        }
    })
}
