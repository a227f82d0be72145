//! The only code that holds a handle to the file system. It turns files into facts, and writes
//! down whatever it could not read.

mod accounts;
mod activity;
pub(crate) mod by_pattern;
mod configs;
mod disk;
mod documents;
pub(crate) mod entries;
mod folder;
pub(crate) mod git;
pub(crate) mod instructions;
mod links;
mod lock;
mod notes;
mod noting;
pub(crate) mod offers;
pub(crate) mod other_files;
mod owned;
mod plugin_folder;
mod presence;
mod refusal;
mod scripts;
mod seal;
mod searched;
mod searching;
pub(crate) mod server_files;
pub(crate) mod skills;
mod tree;
mod workspace;

pub use accounts::{Registered, accounts};
pub(crate) use activity::Activity;
pub use disk::existing_folder;
pub(crate) use disk::{Disk, Reach, SkillFolders};
pub(crate) use documents::Format;
pub(crate) use folder::{Folder, Noted};
pub(crate) use lock::lock;
pub(crate) use owned::PluginItems;
pub use owned::{is_cache_or_marker, is_in_dependencies};
pub(crate) use seal::cost;
pub(crate) use searched::{SearchedFile, SearchedFiles};
pub(crate) use tree::Tree;
pub(crate) use workspace::{ProjectDir, Projects, Workspace};
