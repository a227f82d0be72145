//! Claude Desktop: its configuration file and its extensions. It has no projects or accounts.

mod facts;
mod read;
mod rules;

use super::client::{Client, Overview};
use crate::decide::Rows;
use crate::machine::Machine;
use crate::read::{Disk, Workspace};
use facts::Account;

pub(super) struct ClaudeDesktop;

impl Client for ClaudeDesktop {
    type Account = Account;
    type Project = ();

    fn read_account(&self, disk: &Disk, _: bool) -> Account {
        read::account(disk)
    }

    fn read_project(&self, _: &Disk, _: &Account, _: &Workspace) -> Option<()> {
        None
    }

    fn overview(account: &Account) -> Overview {
        Overview {
            is_in_use: account.is_in_use,
            looked_in: Vec::from_iter(account.usual_place.clone()),
            connectors: 0,
        }
    }

    fn narrow(_: &Account, (): &(), _: &Machine) -> Account {
        Account::default()
    }

    fn decide(account: &Account, _: Option<&()>, _: &Machine) -> Rows {
        rules::decide(account)
    }
}
