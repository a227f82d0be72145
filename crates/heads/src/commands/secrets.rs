//! The three searches for secrets: what the clients read, git's index, and named files.

use std::path::Path;

use claude_model::{SkipCode, say};

use claude_scan::Depth;

use crate::view::Secrets;
use crate::{Error, ErrorKind, Heads, Owner, Query, builder};

impl Heads {
    /// Where plain-text secrets seem to sit, in the files that [`Self::health`] covers. With a
    /// folder, only that project's own files are read.
    pub fn secrets(&self, owner: &Owner, query: &Query) -> Result<Secrets, Error> {
        let setup = self.setup();
        let request = setup.request(query)?;
        let Some(folder) = &request.folder else {
            let covered = "Searched the clients' configuration files, skills, commands, subagents and backup copies, \
                           the files of skills and plugins, and the scripts that servers and hooks name. \
                           Did not search chat history, credential stores, binary files or dependencies.";
            return Ok(Secrets::new(
                owner,
                &setup.survey_for(query, Depth::Scripts)?.inventory,
                covered,
            ));
        };
        let mut inventory =
            claude_scan::secrets_in_project(&setup.machine, &setup.accounts, &request, folder);
        // An invalid file has still been searched, so it does not count as skipped. Outside a
        // project it does count, because it may name other files that were then missed.
        inventory.skipped.retain(|it| it.code != SkipCode::Invalid);
        let covered = "Searched this project's working tree: the clients' folders, instructions, skills and plugins, \
                       the scripts that they name, and every file that defines servers. Did not search other files, \
                       chat history or credential stores.";
        Ok(Secrets::new(owner, &setup.with_config_faults(inventory), covered))
    }

    /// The secrets in the clients' files in git's index, which is what the next commit will hold.
    /// The repository is that of the query's folder, by default the working folder, unless
    /// `GIT_DIR` or `GIT_INDEX_FILE` names another, as git does for a hook.
    pub fn secrets_staged(&self, owner: &Owner, query: &Query) -> Result<Secrets, Error> {
        let setup = self.setup();
        let folder = setup.folder_of(query)?;
        let found = claude_scan::secrets_in_index(
            &setup.machine,
            &setup.accounts,
            &setup.request(query)?,
            &folder,
        );
        let inventory = found.ok_or_else(|| {
            let folder = setup.machine.locate(&folder);
            Error::new(
                ErrorKind::NoSuchFolder,
                say!("{} is not in a git repository that can be opened", folder),
            )
        })?;
        let covered = "Searched git's index: the clients' folders, instructions, skills and plugins, the scripts \
                       that they name, and every file that defines servers. Did not search other files, \
                       chat history, credential stores or the working tree.";
        Ok(Secrets::new(owner, &inventory, covered))
    }

    /// The secrets in these files, wherever they are. One that cannot be read is under `skipped`.
    /// Relative paths start from the query's folder, and its client says whose files they are.
    pub fn secrets_in_files(
        &self,
        owner: &Owner,
        files: &[impl AsRef<Path>],
        query: &Query,
    ) -> Result<Secrets, Error> {
        let setup = self.setup();
        let request = setup.request(query)?;
        let mut paths = Vec::new();
        for file in files {
            let path = setup.machine.expand_home(file.as_ref());
            paths.push(builder::absolute(&request.folder.clone().unwrap_or_default().join(path)));
        }
        let inventory =
            claude_scan::secrets_in_files(&setup.machine, &setup.accounts, &request, &paths);
        Ok(Secrets::new(
            owner,
            &inventory,
            "Searched the whole of each file that was named, and no others.",
        ))
    }
}
