//! A reviewed plugin, for the clients that have no rules for one that is not installed. It is read
//! in the layout that they share, and no entry is judged.

use claude_model::{Client, say};

use crate::decide::{Dialect, Row, Rows, verdicts};
use crate::facts::Offer;
use crate::format::Node;
use crate::read::skills::{self, SkillReader};
use crate::read::{Disk, Folder, entries, offers};

const DIALECT: Dialect = Dialect { addresses: &["url", "httpUrl", "serverUrl"], ..Dialect::COMMON };

pub(super) fn rows(disk: &Disk, offer: &Offer, folder: &Folder) -> Rows {
    let client = offer.client;
    let manifest = offers::manifest(disk, folder, client);
    let declarer = manifest.document().or(offer.entry.as_ref()).cloned();
    let declared =
        |key| declarer.iter().flat_map(move |it| it.root.get(key)).flat_map(Node::one_or_many);
    let (mut plugin, provenance) = disk.plugin_folder(client, &offer.id, folder, manifest);

    let usual: &[&str] = if client == Client::Gemini { &[] } else { &["mcp.json", ".mcp.json"] };
    let mut paths = declared("mcpServers").filter_map(Node::text).chain(usual.iter().copied());
    let file = paths.find_map(|it| offers::load_any(disk, folder, it, client).document().cloned());
    plugin
        .servers
        .extend(file.iter().flat_map(|it| entries::wrapped_or_bare(disk, it, &provenance)));
    for map in declarer.iter().flat_map(|it| it.parts_under(&["mcpServers"])) {
        plugin.servers.extend(map.entries(&map.root, &provenance));
    }

    let reader = SkillReader { disk, provenance: &provenance };
    let mut paths = Vec::from_iter(declared("skills").filter_map(Node::text));
    if paths.is_empty() {
        paths.push("skills");
    }
    for path in paths {
        plugin.skills.extend(skills::top_and_one_level(reader, &reader.enter(folder, path)));
    }

    let not_installed = verdicts::in_plugin_folder(say!("Install it in {}.", client.title()));
    let plugin = disk.with_files(plugin, folder, &provenance);
    plugin.rows(&Err(not_installed), |entry| Row::server(entry, &DIALECT), Row::skill)
}
