//! Claude Desktop: its configuration file and its extensions. It has no projects or accounts.

use claude_model::{Client, Code, Scope, Sentence, State, Verdict, say};
use safe_fs::Limit;

use crate::Platform;
use crate::entry::schema::{self, Type};
use crate::entry::{self, Definition, Dialect};
use crate::files::{Files, Format, Loaded};
use crate::format::Node;
use crate::format::json::Keep;
use crate::locations::Folder;
use crate::report::{Report, ServerRow, Whose};

const WHOSE: Whose = Whose { client: Client::ClaudeDesktop, account: None };
const JSON: Format = Format::json(Client::ClaudeDesktop);
const CONFIG: &str = "claude_desktop_config.json";

/// The same file holds the person's saved values, which are passed over and never held.
const SWITCH: Format = JSON.keeping(Keep::Fields(&[("isEnabled", Keep::All)]), Limit::CONFIG);

pub(crate) fn report(files: &Files<'_>, report: &mut Report<'_>) {
    report.inventory.looked_in.push(files.locate(&usual_place(files.machine)));
    for folder in data_folders(files) {
        let config = files.load(&folder, CONFIG, JSON);
        if let Some((document, verdict)) = entry::usable(files, &config) {
            for definition in entry::servers_at(files, document, &document.root, &["mcpServers"]) {
                let mut row = ServerRow::new(definition, WHOSE.at(Scope::User, None));
                row.settle(verdict.clone());
                row.settle(schema::verdict(
                    validate(&row.definition.node),
                    &document.file.location,
                ));
                report.server(row, &Dialect::COMMON);
            }
            for definition in entry::under_wrong_keys(document, &[&["mcpServers"]], true) {
                let verdict = entry::wrong_key(WHOSE.client, &["mcpServers"], document);
                report.server(
                    ServerRow {
                        verdict,
                        ..ServerRow::new(definition, WHOSE.at(Scope::User, None))
                    },
                    &Dialect::COMMON,
                );
            }
        }
        if let Some(extensions) = files.enter(&folder, "Claude Extensions") {
            files.subfolders(&extensions).for_each(|it| extension(files, &folder, &it, report));
        }
    }
}

/// Where this platform's Claude Desktop has its file.
fn usual_place(machine: &crate::Machine) -> std::path::PathBuf {
    let (variable, default) = match machine.platform {
        Platform::Linux => ("XDG_CONFIG_HOME", ".config"),
        Platform::MacOs => ("", "Library/Application Support"),
        Platform::Windows => ("APPDATA", "AppData/Roaming"),
    };
    machine
        .folder_from(variable)
        .unwrap_or_else(|| machine.home.join(default))
        .join("Claude")
        .join(CONFIG)
}

fn data_folders(files: &Files<'_>) -> Vec<Folder> {
    let mut parents = files.application_folders();
    // The Store's build of the Windows app has a roaming folder of its own.
    let local = files.movable("LOCALAPPDATA", "AppData/Local");
    if let Some(packages) = local.and_then(|local| files.enter(&local, "Packages")) {
        let names =
            files.entries(&packages).into_iter().filter_map(|it| it.name.into_string().ok());
        let ours = names.filter(|name| name.starts_with("Claude_"));
        parents
            .extend(ours.filter_map(|name| files.enter(&packages, name + "/LocalCache/Roaming")));
    }
    let in_parent = |parent| ["Claude", "Claude-3p"].map(|name| files.enter(parent, name));
    parents.iter().flat_map(in_parent).flatten().collect()
}

fn validate(entry: &Node) -> Result<(), Sentence> {
    let has_command = entry.text_of("command").is_some_and(|command| !command.is_empty());
    let remote = "this file takes local servers only; add a remote one under Settings, Connectors";
    schema::require(has_command || entry.get("url").is_none(), remote)?;
    schema::require(has_command, "it needs a `command` that is a string")?;
    schema::check(entry, &[("args", Type::Texts), ("env", Type::TextMap)])
}

fn extension(files: &Files<'_>, data: &Folder, folder: &Folder, report: &mut Report<'_>) {
    let Loaded::Valid(document) = files.load(folder, "manifest.json", JSON) else { return };
    let (manifest, id) =
        (&document.root, folder.path.file_name().unwrap_or_default().to_string_lossy());
    let definition = Definition {
        name: manifest.text_of("name").unwrap_or(&id).into(),
        node: bundled_entry(manifest, files.machine.platform),
        file: document.file.clone(),
    };
    let mut row = ServerRow::new(definition, WHOSE.at(Scope::Extension, None));
    let has_server = manifest.get("server").is_some_and(Node::is_map);
    row.settle(schema::verdict(
        schema::require(has_server, "the manifest has no `server`"),
        &document.file.location,
    ));

    let settings = files.load(data, format!("Claude Extensions Settings/{id}.json"), SWITCH);
    let look = say!("See Settings, Extensions in Claude Desktop.");
    row.settle(match settings.root().flag_of("isEnabled") {
        Some(true) => None,
        Some(false) => Some(
            Verdict::new(
                State::Disabled,
                Code::SwitchedOff,
                say!("The extension is switched off."),
            )
            .fix(look),
        ),
        None => {
            let reason = say!("No settings file says whether the extension is on.");
            Some(Verdict::new(State::Unknown, Code::RulesNotEstablished, reason).fix(look))
        }
    });
    let keychain =
        manifest.fields_of("user_config").any(|it| it.1.flag_of("sensitive") == Some(true));
    report.server(row, &Dialect { keychain, ..Dialect::COMMON });
}

/// The server of an extension's or a bundle's manifest, as it is started on `platform`.
pub(crate) fn bundled_entry(manifest: &Node, platform: Platform) -> Node {
    let name = match platform {
        Platform::Linux => "linux",
        Platform::MacOs => "darwin",
        Platform::Windows => "win32",
    };
    let stdio = Node::map_of(&[("type", "stdio")]);
    let config = manifest.at(&["server", "mcp_config"]);
    let layers = [config, config.and_then(|config| config.at(&["platform_overrides", name]))];
    layers
        .into_iter()
        .flatten()
        .filter(|it| it.is_map())
        .fold(stdio, |entry, layer| entry.merged(layer))
}
