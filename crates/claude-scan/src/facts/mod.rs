//! The facts that the readers pass to the rules. They are plain values, with no access to the disk.

mod account;
mod document;
mod hook;
mod items;
mod key_path;
mod offer;
mod other;
mod owned;
mod pattern;
mod places;
mod plugin_folder;
mod runs;
mod skill;
mod sought;

pub use account::AccountFolder;
pub(crate) use account::ClientAccount;
pub(crate) use document::{Document, Entry, File, Hashes, Loaded, Stray, Unread};
pub(crate) use hook::{Hook, HookForm, WrittenHook, written_hooks};
pub(crate) use items::{Items, Topic};
pub(crate) use key_path::Step;
pub(crate) use offer::{Flaw, Offer, Supply};
pub(crate) use other::{Instructions, OtherFile, SettingsFile};
pub(crate) use owned::{Content, OwnedFile, OwnedFiles};
pub(crate) use pattern::Pattern;
pub(crate) use places::Places;
pub(crate) use plugin_folder::{ItemsByName, PluginFolder};
pub(crate) use runs::{Runs, Script};
pub(crate) use skill::{Bundled, Layout, Skill, SkillFile};
pub(crate) use sought::{Found, Sought};
