//! A plugin's server is dropped when another server has the same endpoint.

use claude_model::{Code, Scope, State, Verdict, say};
use foldhash::HashMap;

use super::variables::{Endpoint, Variables};
use crate::report::ServerRow;

/// `rows` have the plugins' servers last, in the order in which they load.
pub(crate) fn apply(rows: &mut [ServerRow], variables: &Variables<'_>) {
    if rows.last().is_none_or(|row| row.scope() != Scope::Plugin) {
        return;
    }
    // Against a hand-written server the variables do not count; between two plugins' they do.
    let mut first = HashMap::default();
    for row in rows.iter_mut().filter(|row| row.verdict.is_active()) {
        let endpoint = comparable(variables.endpoint(row));
        let environment =
            (row.scope() == Scope::Plugin).then(|| environment(row, &endpoint, variables));
        let (by_hand, key) = ((endpoint.clone(), None), (endpoint, environment));
        match first.get(&by_hand).or(first.get(&key)).filter(|_| row.scope() == Scope::Plugin) {
            Some((name, file)) => {
                let reason = say!(
                    "{} in {} has the same command or URL, so Claude Code drops this one.",
                    name,
                    file
                );
                let fix = say!("Use {}, or remove it to get the plugin's.", name);
                row.verdict = Verdict::new(State::Shadowed, Code::SameEndpoint, reason).fix(fix);
            }
            None => drop(
                first
                    .entry(key)
                    .or_insert_with(|| (row.label(), row.definition.file.location.clone())),
            ),
        }
    }
}

/// A URL's fragment and trailing slash do not count; its query does.
fn comparable(endpoint: Endpoint) -> Endpoint {
    let Endpoint::Url(url) = &endpoint else { return endpoint };
    let url = url.split('#').next().unwrap_or_default();
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    Endpoint::Url(format!("{}?{query}", path.trim_end_matches('/')))
}

fn environment(
    row: &ServerRow,
    endpoint: &Endpoint,
    variables: &Variables<'_>,
) -> Vec<(String, String)> {
    let fields =
        row.definition.node.fields_of("env").filter(|_| matches!(endpoint, Endpoint::Command(_)));
    let expand = |value: &crate::format::Node| {
        variables.expand(value.text().unwrap_or_default(), &row.variables)
    };
    let mut pairs: Vec<_> = fields.map(|(name, value)| (name.to_owned(), expand(value))).collect();
    pairs.sort();
    pairs
}
