use claude_model::{Provenance, Within};

/// A row's place in a listing: by source, then name, then account, project or plugin, and path.
/// No part holds a NUL.
pub(super) fn order(provenance: &Provenance, name: &str, path: &str) -> String {
    let account =
        provenance.account.as_ref().filter(|it| !it.own).map_or("", |it| it.name.as_str());
    let within = provenance.within.as_ref().map_or("", Within::as_str);
    [&provenance.source.to_string(), name, account, within, path].join("\0")
}
