//! Which entries Copilot CLI accepts, and which of one name counts.

use claude_model::{Code, Sentence, State, Verdict, say};

use crate::clients::copilot::facts::{Account, Dir, Project};
use crate::decide::schema::{self, Schema, Type};
use crate::decide::shadowing::first_server_wins;
use crate::decide::transport::{Types, is_url};
use crate::decide::{Check, Dialect, Layers, Names, Row, Server, verdicts};
use crate::facts::Entry;
use crate::format::Node;

pub(super) const DIALECT: Dialect = Dialect { reference: Some("${"), ..Dialect::COMMON };

const TYPES: Types = Types {
    known: &["local", "stdio", "http", "streamable-http", "sse"],
    checked: "Copilot CLI 1.0.102",
};

const COMMON: &Schema = &[("tools", Type::Texts), ("timeout", Type::Number)];
const LOCAL: &Schema =
    &[("command", Type::Text), ("args", Type::Texts), ("env", Type::TextMap), ("cwd", Type::Text)];
const REMOTE: &Schema = &[("url", Type::Text), ("headers", Type::TextMap)];

/// A later plugin's server beats an earlier one's, then come the project's from the nearest folder
/// up, and then the user's. An entry that is off takes part; one that is invalid does not.
pub(super) fn decide(
    account: &Account,
    project: Option<&Project>,
    mut rows: Vec<Row<Server>>,
    plugins_were_read: Check,
    settings: &Layers<'_>,
    trust: impl Fn(&Dir) -> Check,
) -> Vec<Row<Server>> {
    rows.reverse();
    // A file that was not read may replace any weaker entry.
    let mut stronger_were_read =
        account.files.state.was_read().map_err(Verdict::from).and(plugins_were_read);
    for folder in project.iter().flat_map(|project| &project.folders) {
        let trust = trust(&folder.dir);
        for entry in &folder.servers {
            let mut row = row(entry);
            row.apply(trust.clone());
            row.apply(stronger_were_read.clone());
            rows.push(row);
        }
        if trust.is_ok() {
            let was_read = Layers::new(&folder.file).were_read().map_err(Verdict::from);
            stronger_were_read = stronger_were_read.and(was_read);
        }
        for entry in &folder.passed_over {
            let reason =
                say!("Copilot CLI reads `.github/mcp.json` only where there is no `.mcp.json`.");
            let fix = say!("Move the entry to {}/.mcp.json.", folder.dir.location);
            let verdict = Verdict::new(State::Ignored, Code::FileNotRead, reason).fix(fix);
            rows.push(Row::misplaced(entry, &DIALECT, verdict));
        }
    }
    for entry in &account.items.servers {
        let mut row = row(entry);
        row.apply(stronger_were_read.clone());
        rows.push(row);
    }
    first_server_wins(&mut rows, Row::may_load);

    let disabled = settings.names(&["disabledMcpServers"], str::to_owned);
    // No session starts if the user's file is broken.
    let was_read = Layers::new(&account.files.servers).were_read().map_err(Verdict::from);
    for row in &mut rows {
        row.apply(verdicts::check_switch(&row.item.entry, "disabled", true));
        row.apply(check_list(&disabled, &row.listed_as));
        row.apply(was_read.clone());
    }
    rows
}

pub(super) fn row(entry: &Entry) -> Row<Server> {
    let mut row = Row::server(entry, &DIALECT);
    TYPES.judge(&mut row, validate);
    row
}

fn validate(entry: &Node) -> Result<(), Sentence> {
    TYPES.validate(entry)?;
    schema::check(entry, COMMON)?;
    let has = |key| entry.get(key).is_some();
    schema::require(has("command") || has("url"), "it has neither `command` nor `url`")?;
    if entry.text_of("type").map_or(has("command"), |word| ["local", "stdio"].contains(&word)) {
        schema::require(has("command"), "this `type` needs a `command`")?;
        return schema::check(entry, LOCAL);
    }
    schema::check(entry, REMOTE)?;
    let is_address = entry.text_of("url").is_some_and(|url| is_url(&url.replace(":${", "${")));
    schema::require(is_address, "it needs a `url` that starts with a scheme, such as `https://`")
}

fn check_list(disabled: &Names<'_>, name: &str) -> Check {
    match disabled.find(name)? {
        Some(layer) => Err(verdicts::on_disabled_list("disabledMcpServers", &layer.location)),
        None => Ok(()),
    }
}
