//! `heads snapshot` and `heads diff`.

mod between;
mod files;
mod since;
mod store;

use serde_json::Value;

use crate::support::Home;

/// Each change as `kind name change`, followed by the names of the fields that changed.
pub(crate) fn changes(diff: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let line = |change: &Value| {
        let head = ["kind", "name", "change"].map(|key| text(&change[key])).join(" ");
        let fields = change["fields"].as_array().unwrap().iter().map(|it| text(&it["name"]));
        match change["change"].as_str() {
            Some("changed") => format!("{head}: {}", Vec::from_iter(fields).join(", ")),
            _ => head,
        }
    };
    diff["changes"].as_array().unwrap().iter().map(line).collect()
}

impl Home {
    fn with_snapshot(self) -> Self {
        self.heads(&["snapshot"]).assert().success();
        self
    }

    /// Replaces text that must be in the file.
    #[track_caller]
    pub(crate) fn edit(self, name: &str, old: &str, new: &str) -> Self {
        let text = std::fs::read_to_string(self.path.join(name)).unwrap();
        assert!(text.contains(old), "{name} lacks {old}");
        self.file(name, text.replace(old, new))
    }
}
