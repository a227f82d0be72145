//! Plans a scan's jobs, reduces their rows to records, and merges those into one inventory.

mod causes;
mod context;
mod digest;
mod fields;
mod findings;
mod for_check;
mod given_values;
mod hook;
mod jobs;
mod loader;
mod locator;
mod merge;
mod order;
mod others;
mod owned;
mod pick;
mod records;
mod repeats;
mod request;
mod review;
pub(crate) mod runs;
mod scan;
mod search;
mod setting;
pub(crate) mod shape;
mod staged;
mod value_form;
mod why;

use std::path::Path;

use claude_model::{Inventory, Item, Location};

pub use digest::DigestKey;
pub use for_check::{Gaps, compare_with_entries, gaps_in_servers, unfit_for_claude_code};
pub use request::Request;
pub use review::{Reviewed, TooLarge, folder_kind, review};
pub use search::secrets_in_files;
pub use staged::secrets_in_index;
pub use why::{Explanation, why};

use crate::facts::AccountFolder;
use crate::machine::Machine;
use records::Wanted;
use scan::Scan;

/// What is configured, each row with its state.
pub fn list(machine: &Machine, accounts: &[AccountFolder], request: &Request) -> Inventory {
    Scan::new(machine, accounts, request, Wanted::Listed).as_requested()
}

/// Like [`list`], with each item's [`fields`](claude_model::Item::fields) under `key`.
pub fn with_fields(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    key: DigestKey,
) -> Inventory {
    let scan = Scan::new(machine, accounts, request, Wanted::WithFields(key));
    let inventory = scan.as_requested();
    Inventory { skipped_links: owned::skipped_links(&scan.disk, key), ..inventory }
}

/// Like [`with_fields`], but each server's entry is first converted to a form that is common to all
/// clients, so that servers can be compared across clients. These fields depend on the environment,
/// and must not be stored.
pub fn with_meanings(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    key: DigestKey,
) -> Inventory {
    Scan::new(machine, accounts, request, Wanted::WithMeanings(key)).as_requested()
}

/// The [findings](Inventory::findings) in the own files of the project in `folder`, and of the
/// projects below it. No other file is opened.
pub fn secrets_in_project(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
) -> Inventory {
    let scan = Scan::new(machine, accounts, request, Wanted::ProjectFindings);
    if !search::read_folder(&scan.disk, folder) {
        scan::did_not_answer(&scan.disk, folder);
    }
    scan.project_files(folder)
}

/// Everything that can be wrong, from one reading of the files.
#[derive(Clone, Debug)]
pub struct Survey {
    /// What [`list`] gives, with the secrets in every file that was read.
    pub inventory: Inventory,
    /// The rows that a listing leaves out, such as misplaced skills.
    pub unlisted: Vec<Item>,
    /// The request's folder, or else the working folder.
    pub folder: Option<Location>,
    /// Every row that a client meets when it is started there, with the state that it has there.
    pub here: Vec<Item>,
}

/// Which files a survey opens. Each depth also opens the files of the depths before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// The files that define items, and backup copies of those files.
    Items,
    /// Instruction files, and the other items of the kind `file`, except scripts.
    Files,
    /// Scripts, and the files in the folders of skills and plugins. Guarantee 3 says which commands
    /// may open these.
    Scripts,
}

/// Surveys what the request covers. If it names no folder, `working_folder` is read as well, but
/// its rows go only into [`Survey::here`], and its settings and files into [`Inventory::others`].
pub fn survey(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    working_folder: Option<&Path>,
    depth: Depth,
) -> Survey {
    let wanted = match depth {
        Depth::Items => Wanted::Overview,
        Depth::Files => Wanted::Survey,
        Depth::Scripts => Wanted::Secrets,
    };
    let scan = Scan::new(machine, accounts, request, wanted);
    let (mut inventory, here) = match &request.folder {
        Some(folder) => {
            let inventory = scan.in_folder(folder, true);
            let here = inventory.items.clone();
            (inventory, here)
        }
        None => scan.everywhere_and_in(working_folder),
    };
    let unlisted = inventory.items.extract_if(.., |item| !item.is_listed).collect();
    let folder = request.folder.as_deref().or(working_folder).map(|it| scan.disk.locate(it));
    Survey { inventory, unlisted, folder, here }
}

/// What a client started in `folder` gets, with [`Inventory::contexts`].
pub fn context(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
) -> Inventory {
    let request = &Request { folder: Some(folder.into()), ..request.clone() };
    Scan::new(machine, accounts, request, Wanted::Context).in_folder(folder, false)
}
