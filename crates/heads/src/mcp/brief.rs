//! Cutting a result down for an agent. An answer should be small, and must have no description,
//! which is other people's text and could give the model orders.

use serde_json::{Map, Value};

/// The only keys that are passed on, at any depth. A field that a result gains later stays out
/// until it is added here.
const KEPT: [&[&str]; 5] = [
    // The result as a whole.
    &[
        "ok",
        "active",
        "certain",
        "complete",
        "kind",
        "folder",
        "next",
        "totals",
        "here",
        "pending",
        "unknown_folders",
        "accepted_secrets",
    ],
    // Its lists.
    &[
        "attention",
        "rows",
        "problems",
        "servers",
        "skills",
        "plugins",
        "hooks",
        "agents",
        "settings",
        "files",
        "skipped",
        "clients",
    ],
    // What a row is, and where.
    &[
        "name", "title", "event", "client", "account", "source", "origin", "file", "path", "line",
        "version",
    ],
    // What is wrong with it.
    &[
        "state",
        "level",
        "code",
        "message",
        "reason",
        "warnings",
        "detail",
        "detail_code",
        "fix",
        "command",
        "more",
        "secrets",
        "shadowed_by",
    ],
    // What it does.
    &[
        "effect",
        "shown",
        "runs",
        "programs",
        "scripts",
        "packages",
        "hosts",
        "variables",
        "env_keys",
        "header_keys",
        "tools",
    ],
];

/// About 4,000 tokens. The lists are cut until the answer fits.
const MOST_BYTES: usize = 16_000;
const MOST_ROWS: usize = 64;

/// `result` with the first `offset` rows of each list left out, and as many of the rest as fit.
/// `left_out` then says how many rows of each list follow.
pub(super) fn of(result: &Value, offset: usize) -> Value {
    let mut whole = reduced(result).and_then(|it| it.as_object().cloned()).unwrap_or_default();
    // An empty list at the top says that there is nothing of that kind.
    for (key, _) in result.as_object().into_iter().flatten().filter(|(_, it)| it.is_array()) {
        if KEPT.iter().any(|keys| keys.contains(&&**key)) && key != "next" {
            whole.entry(key).or_insert_with(|| Value::Array(Vec::new()));
        }
    }
    for rows in whole.values_mut().filter_map(Value::as_array_mut) {
        rows.sort_by_key(|row| !needs_attention(row));
    }
    let mut most = MOST_ROWS;
    loop {
        let page = page(&whole, offset, most);
        if most == 1 || page.to_string().len() <= MOST_BYTES {
            return page;
        }
        most /= 2;
    }
}

/// `None` for a value that says nothing.
fn reduced(value: &Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::Array(items) => {
            let items: Vec<_> = items.iter().filter_map(reduced).collect();
            (!items.is_empty()).then(|| items.into())
        }
        Value::Object(fields) => {
            let is_kept = |key: &str| {
                // A plugin has no name but its id.
                let is_only_name =
                    key == "id" && !fields.contains_key("name") && !fields.contains_key("event");
                let is_repeated = key == "name" && fields.contains_key("title");
                is_only_name || (!is_repeated && KEPT.iter().any(|keys| keys.contains(&key)))
            };
            let kept = fields.iter().filter(|(key, _)| is_kept(key));
            let kept: Map<_, _> =
                kept.filter_map(|(key, it)| Some((key.clone(), reduced(it)?))).collect();
            (!kept.is_empty()).then(|| kept.into())
        }
        other => Some(other.clone()),
    }
}

fn needs_attention(row: &Value) -> bool {
    match row.get("level").and_then(Value::as_str) {
        Some(level) => matches!(level, "warn" | "fail"),
        None => ["fix", "warnings", "secrets"].iter().any(|key| row.get(key).is_some()),
    }
}

fn page(whole: &Map<String, Value>, offset: usize, most: usize) -> Value {
    let (mut page, mut left_out) = (Map::new(), Map::new());
    for (key, value) in whole {
        let Some(rows) = value.as_array().filter(|_| key != "next") else {
            page.insert(key.clone(), value.clone());
            continue;
        };
        page.insert(key.clone(), rows.iter().skip(offset).take(most).cloned().collect());
        let rest = rows.len().saturating_sub(offset.saturating_add(most));
        left_out.extend((rest > 0).then(|| (key.clone(), rest.into())));
    }
    if !left_out.is_empty() {
        page.insert("left_out".into(), left_out.into());
        page.insert("next_offset".into(), offset.saturating_add(most).into());
    }
    page.into()
}
