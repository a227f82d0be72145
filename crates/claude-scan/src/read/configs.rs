//! Sorting a JSON file's servers into those that its client reads and those that it passes over.

use std::sync::Arc;

use claude_model::Provenance;

use super::disk::Disk;
use super::entries;
use crate::decide::{Configs, Layer, Misplaced};
use crate::facts::Loaded;

impl Disk {
    /// Adds a file that takes precedence over those added before it. `keys` are the key paths to
    /// its maps of servers, with the usual path first. An empty path means that servers may also be
    /// at the top level, if the file lacks the usual key.
    pub(crate) fn add_config(
        &self,
        configs: &mut Configs,
        loaded: Loaded,
        keys: &[&'static [&'static str]],
        provenance: &Arc<Provenance>,
    ) {
        if let (Some(document), Some(&key)) = (loaded.document(), keys.first()) {
            let mut misplaced = entries::under_other_keys(document, keys, provenance);
            let file_name = document.file.location.as_str().rsplit(['/', '\\']).next();
            if keys.iter().any(|key| key.is_empty()) && document.root.at(key).is_none() {
                configs.servers.extend(entries::at_top(document, provenance));
            } else if file_name.is_some_and(|name| name.contains("mcp")) {
                misplaced.extend(entries::at_top(document, provenance));
            }
            for key in keys.iter().filter(|key| !key.is_empty()) {
                configs.servers.extend(entries::at(self, document, key, provenance));
            }
            configs.misplaced.extend(misplaced.into_iter().map(|entry| Misplaced { entry, key }));
        }
        self.note_settings(&loaded, provenance);
        configs.layers.extend(Layer::new(loaded, provenance));
    }
}
