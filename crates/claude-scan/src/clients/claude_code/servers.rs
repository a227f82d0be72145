//! Lines the servers up, strongest first, and runs the rules over them.

use claude_model::{Provenance, Scope, Verdict};

use super::plugins::Resolved;
use super::rules::variables::Variables;
use super::rules::{approval, entry, policy, precedence, twins};
use super::settings::Layer;
use super::{Context, project};
use crate::entry::{Definition, schema};
use crate::format::Node;
use crate::report::{ServerRow, Whose};

/// Rows for hand-written entries, judged as far as each entry alone shows.
pub(super) fn checked(
    definitions: Vec<Definition>,
    provenance: &Provenance,
    verdict: Option<&Verdict>,
) -> Vec<ServerRow> {
    let check = |definition| {
        let mut row = ServerRow::new(definition, provenance.clone());
        row.settle(verdict.cloned());
        row.settle(entry::reserved_name(&row.definition));
        row.settle(entry::invalid(&row.definition));
        row
    };
    definitions.into_iter().map(check).collect()
}

pub(super) fn managed_by_setting(layer: &Layer, whose: &Whose) -> Vec<ServerRow> {
    let (Some(document), Some(map)) = (layer.loaded.valid(), layer.root.get("managedMcpServers"))
    else {
        return Vec::new();
    };
    let mut rows =
        checked(Definition::all(map, &document.file), &whose.at(Scope::Managed, None), None);
    for row in &mut rows {
        let entry = &row.definition.node;
        let secure = entry::is_remote(entry)
            && entry.text_of("url").is_some_and(|it| it.starts_with("https://"));
        let outcome =
            schema::require(secure, "`managedMcpServers` takes only servers with an https URL");
        row.settle(schema::verdict(outcome, &layer.location));
    }
    rows
}

pub(super) fn decide(context: &Context<'_>, plugins: &[Resolved]) -> Vec<ServerRow> {
    let of_project = context.project.map_or(&[][..], |project| &project.servers);
    let of_plugins = plugins.iter().flat_map(|plugin| plugin.servers.iter().cloned());
    // A user's server bears on no project's, but may have a twin in a plugin.
    let with_user = context.view.wants_account_rows() || !plugins.is_empty();
    let rows = lined_up(context, of_project.to_vec(), with_user, context.view.wants_account_rows());
    judge(context, &context.record(), rows.into_iter().chain(of_plugins).collect())
}

/// The local servers under `key`, whose folder is gone.
pub(super) fn decide_for_gone(context: &Context<'_>, key: &str) -> Vec<ServerRow> {
    let local = project::servers_of_record(context.files, context.account, key);
    judge(context, &context.account.state.record(key), lined_up(context, local, false, false))
}

fn lined_up(
    context: &Context<'_>,
    of_project: Vec<ServerRow>,
    with_user: bool,
    wanted: bool,
) -> Vec<ServerRow> {
    let all = &context.account.servers;
    let (managed, user) = all.split_at(all.partition_point(|row| row.scope() == Scope::Managed));
    let copy = |row: &ServerRow| ServerRow { wanted, ..row.clone() };
    let user = if with_user { user } else { &[] };
    managed.iter().map(copy).chain(of_project).chain(user.iter().map(copy)).collect()
}

fn judge(context: &Context<'_>, record: &Node, mut rows: Vec<ServerRow>) -> Vec<ServerRow> {
    let variables = Variables::new(context.files.machine, context.settings);
    policy::exclude(&mut rows, context.account.managed_servers.as_ref(), context.settings);
    if let Some(project) = context.project {
        approval::apply(&mut rows, project, context.settings);
    }
    precedence::apply(&mut rows);
    policy::apply(&mut rows, context.settings, &variables);
    approval::switch_off(&mut rows, record, &context.account.state.location);
    for row in &mut rows {
        row.settle(entry::not_configured(&row.definition));
    }
    twins::apply(&mut rows, &variables);
    for row in rows.iter_mut().filter(|row| row.wanted) {
        row.warnings.extend(entry::warnings(&row.definition.node));
        row.warnings.extend(variables.warnings(&row.definition.node));
    }
    rows
}
