//! Lets a client's reader record, as it opens them, which files hold settings and which folders are
//! the user's. Other code uses that record, so only the reader needs to know about the variables
//! that move those files and folders.

use std::sync::{Arc, Mutex};

use claude_model::Provenance;

use super::disk::Disk;
use super::folder::{Folder, Noted};
use super::lock::lock;
use crate::facts::{Loaded, SettingsFile, Unread};

impl Disk {
    /// Runs `read`, and returns its result with the files and folders that it recorded.
    pub(crate) fn noting<T>(&self, read: impl FnOnce(&Self) -> T) -> (T, Noted) {
        let noted = Arc::new(Mutex::default());
        let result = read(&Self { noted: Some(noted.clone()), ..self.clone() });
        (result, std::mem::take(&mut *lock(&noted)))
    }

    /// Notes a file in which every key is an item or a setting.
    pub(crate) fn note_settings(&self, loaded: &Loaded, provenance: &Arc<Provenance>) {
        self.note_file(loaded, None, provenance);
    }

    /// Notes a file that the client keeps its own records in. Only `keys` are settings.
    pub(crate) fn note_state(
        &self,
        loaded: &Loaded,
        keys: &'static [&'static str],
        provenance: &Arc<Provenance>,
    ) {
        self.note_file(loaded, Some(keys), provenance);
    }

    /// Notes a folder of the user's or the administrator's configuration.
    pub(crate) fn note_folder(&self, folder: &Folder, provenance: &Arc<Provenance>) {
        if let Some(noted) = self.noted.as_ref().filter(|_| folder.real_path().is_some()) {
            lock(noted).folders.push((folder.clone(), provenance.clone()));
        }
    }

    fn note_file(
        &self,
        loaded: &Loaded,
        known_keys: Option<&'static [&'static str]>,
        provenance: &Arc<Provenance>,
    ) {
        let location = match loaded {
            Loaded::Absent => return,
            Loaded::Unread(Unread(skipped)) | Loaded::Invalid(skipped, _) => &skipped.path,
            Loaded::Valid(document) => &document.file.location,
        };
        let Some(mut noted) = self.noted.as_deref().map(lock) else { return };
        if noted.settings.iter().all(|file| file.location != *location) {
            noted.settings.push(SettingsFile {
                location: location.clone(),
                document: loaded.valid().cloned(),
                provenance: provenance.clone(),
                known_keys,
            });
        }
    }
}
