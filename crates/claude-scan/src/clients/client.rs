use std::path::PathBuf;

use claude_model::Location;

use super::other_plugins;
use crate::decide::budget::SkillList;
use crate::decide::{NamedSkill, Row, Rows};
use crate::facts::{Instructions, Offer};
use crate::machine::Machine;
use crate::read::{Disk, Folder, Workspace};

/// One client, with one of its accounts if it has any. `read_…` turn files into facts; the other
/// functions are pure.
pub(crate) trait Client: Send + Sync + 'static {
    /// The facts that need no folder: the user's files and the administrator's.
    type Account: Send + Sync;
    /// The facts of one working folder.
    type Project;

    /// The projects that the account has opened, spelled as it recorded them.
    fn read_known_projects(&self, _: &Disk) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Reads the account's files. With `assume_in_use`, the client is read even if none of its own
    /// files exist.
    fn read_account(&self, disk: &Disk, assume_in_use: bool) -> Self::Account;

    /// Reads the files of the project `at`. `None` if the folder adds nothing. For a client that is
    /// otherwise not in use, `Some` means that it is used in this folder.
    fn read_project(
        &self,
        disk: &Disk,
        account: &Self::Account,
        at: &Workspace,
    ) -> Option<Self::Project>;

    fn overview(account: &Self::Account) -> Overview;

    /// A copy of the account with only the items that can affect the project's items, or that the
    /// project names. For each item that is kept, [`Self::decide`] must give the same state as it
    /// would with the whole account.
    fn narrow(account: &Self::Account, project: &Self::Project, machine: &Machine)
    -> Self::Account;

    /// Every row that the client meets when it is started in the project, or in none.
    fn decide(account: &Self::Account, project: Option<&Self::Project>, machine: &Machine) -> Rows;

    /// The files whose text the model gets at a start in `at`, if the client's rule for that is known.
    fn read_instructions(&self, _: &Disk, _: &Self::Account, _at: &Workspace) -> Vec<Instructions> {
        Vec::new()
    }

    /// The rows that the plugin in `folder` would bring, if it were installed.
    fn offered(&self, disk: &Disk, _: &Self::Account, offer: &Offer, folder: &Folder) -> Rows {
        other_plugins::rows(disk, offer, folder)
    }

    /// The list of skills that the client gives the model, if the client's rule for that is known.
    /// `account` has all its items, but `skills` may come from the result of [`Self::narrow`].
    fn skill_list(
        _account: &Self::Account,
        _project: Option<&Self::Project>,
        _skills: &[Row<NamedSkill>],
        _machine: &Machine,
    ) -> Option<SkillList> {
        None
    }
}

/// What there is to say of an account apart from its rows.
#[derive(Clone)]
pub(crate) struct Overview {
    /// A client that is not in use has no rows, even where it shares a folder with another.
    pub(crate) is_in_use: bool,
    /// Its main places, to show when nothing was there.
    pub(crate) looked_in: Vec<Location>,
    /// The number of claude.ai connectors.
    pub(crate) connectors: usize,
}

impl Overview {
    /// For a client with one folder in the home, which is named only if the client is in use.
    pub(crate) fn of(is_in_use: bool, folder: &Location) -> Self {
        let looked_in = if is_in_use { vec![folder.clone()] } else { Vec::new() };
        Self { is_in_use, looked_in, connectors: 0 }
    }
}
