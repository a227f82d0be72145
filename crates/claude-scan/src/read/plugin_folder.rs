//! Where the reading of a plugin's folder starts.

use std::sync::Arc;

use claude_model::{Client, Label, Provenance, Scope, Within};

use super::disk::Disk;
use super::folder::Folder;
use super::owned::PluginItems;
use crate::facts::{ClientAccount, Loaded, OwnedFiles, PluginFolder};

impl Disk {
    /// A record for the plugin in `folder`, with no contents yet, and the provenance to give its
    /// contents.
    pub(crate) fn plugin_folder(
        &self,
        client: Client,
        id: &str,
        folder: &Folder,
        manifest: Loaded,
    ) -> (PluginFolder, Arc<Provenance>) {
        let owner = ClientAccount::of(client);
        let plugin = PluginFolder {
            id: id.into(),
            provenance: owner.at(Scope::Plugin, None),
            location: self.locate(&folder.path),
            path: folder.path.clone(),
            exists: folder.exists(),
            unread_servers: None,
            manifest,
            servers: Vec::new(),
            skills: Vec::new(),
            files: OwnedFiles::default(),
        };
        (plugin, owner.at(Scope::Plugin, Some(Within::Plugin(Label::new(id)))))
    }

    /// The plugin with its other files, once its servers and skills have been read.
    pub(crate) fn with_files(
        &self,
        plugin: PluginFolder,
        folder: &Folder,
        provenance: &Provenance,
    ) -> PluginFolder {
        let entries = plugin.servers.iter().collect();
        let items = PluginItems { skills: &plugin.skills, agents: &[], entries };
        let files = self.files_of_plugin(|| self.confine(folder.clone()), &items, provenance);
        PluginFolder { files, ..plugin }
    }
}
