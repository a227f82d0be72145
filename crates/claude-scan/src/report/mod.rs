//! Plans a scan's jobs, reduces their rows to records, and merges those into one inventory.

mod causes;
mod context;
mod digest;
mod fields;
mod findings;
mod for_check;
mod hook;
mod jobs;
mod loader;
mod locator;
mod merge;
mod order;
mod records;
mod request;
mod scan;
mod search;
pub(crate) mod shape;
mod why;

use std::path::Path;

use claude_model::{Inventory, Item};

pub use digest::DigestKey;
pub use for_check::{names_every_server, withhold_values_in_tools};
pub use request::Request;
pub use search::{secrets_in_files, secrets_in_index};
pub use why::{Explanation, why};

use crate::facts::AccountFolder;
use crate::machine::Machine;
use crate::read::Reach;
use records::Wanted;
use scan::Scan;

/// What is configured, each row with its state.
pub fn list(machine: &Machine, accounts: &[AccountFolder], request: &Request) -> Inventory {
    let scan = Scan::new(machine, accounts, request, Reach::Loaded, Wanted::Listed);
    match &request.folder {
        Some(folder) => scan.in_folder(folder, true),
        None => scan.everywhere(None),
    }
}

/// Like [`list`], with each item's [`fields`](claude_model::Item::fields) under `key`. It is the
/// only scan that reads skills' bundled files.
pub fn with_fields(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    key: DigestKey,
) -> Inventory {
    let mut scan = Scan::new(machine, accounts, request, Reach::Loaded, Wanted::WithFields(key));
    scan.disk.hashes_skills = true;
    match &request.folder {
        Some(folder) => scan.in_folder(folder, true),
        None => scan.everywhere(None),
    }
}

/// Like [`list`], with [`Inventory::findings`], for which it also looks into disabled plugins and
/// refused files. With a folder, it opens that project's own files and no others.
pub fn secrets(machine: &Machine, accounts: &[AccountFolder], request: &Request) -> Inventory {
    let scan = Scan::new(machine, accounts, request, Reach::SwitchedOff, Wanted::ListedAndFindings);
    match &request.folder {
        Some(folder) => scan.project_files(folder),
        None => scan.everywhere(None),
    }
}

/// What [`secrets`] gives for the whole computer, and the items that a client started in `folder`
/// meets, from one reading of the files. The request's own folder is not used.
pub fn status(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
) -> (Inventory, Vec<Item>) {
    let request = &Request { folder: None, ..request.clone() };
    Scan::new(machine, accounts, request, Reach::SwitchedOff, Wanted::ListedAndFindings)
        .everywhere_and_in(folder)
}

/// What a client started in `folder` gets, with [`Inventory::contexts`].
pub fn context(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
) -> Inventory {
    let request = &Request { folder: Some(folder.into()), ..request.clone() };
    Scan::new(machine, accounts, request, Reach::Loaded, Wanted::Context).in_folder(folder, false)
}
