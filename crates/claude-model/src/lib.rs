//! Records in which no field can hold a secret.
//!
//! A record holds enums, numbers and the text types of this crate. Each text type has a private
//! field and a constructor that throws the dangerous part away, so a secret is gone before a
//! record exists and no later mistake can print it.
//!
//! ```
//! use claude_model::{Origin, Program};
//!
//! let origin = Origin::new("https://app:hunter2@mcp.example.com/s/token?key=1");
//! assert_eq!(origin.unwrap().as_str(), "https://mcp.example.com");
//! assert_eq!(Program::new("/usr/bin/npx demo --token a/b").unwrap().as_str(), "npx");
//! assert_eq!(Program::new("API_KEY=hunter2 npx demo"), None);
//! ```
//!
//! **Invariant:** `String` occurs only under `text/`, no record is `Serialize`, and without `std`
//! the crate can reach no file, socket or process.

#![no_std]
#![cfg_attr(
    not(test),
    forbid(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)
)]
#![cfg_attr(not(test), forbid(clippy::disallowed_methods, clippy::disallowed_types))]

extern crate alloc;

mod account;
mod attention;
mod code;
mod context;
mod diagnosis;
mod failure;
mod field;
mod finding;
mod fingerprint;
mod hiding;
mod hook;
mod inventory;
mod item;
mod locator;
mod mark;
mod other;
mod probe;
mod runs;
mod self_report;
mod server;
mod skill;
mod skipped;
mod source;
mod text;
mod verdict;
mod word;

pub use account::{Account, AccountKind, Runner};
pub use attention::{AttentionCode, Checkup, HealthCode, Level};
pub use code::Code;
pub use context::{BudgetUnit, Context, Cost, TokenUse};
pub use diagnosis::{Cause, Diagnosis, Mention, Supply};
pub use failure::{Detail, DetailCode, Obstacle, ProbeError};
pub use field::{ChangeKind, Digest, Field, ValueForm};
pub use finding::{Finding, FindingPlace, Place};
pub use fingerprint::Fingerprint;
pub use hiding::{Loads, Missing};
pub use hook::{Hook, HookType};
pub use inventory::{ClientInUse, Inventory};
pub use item::{Agent, Details, Item, ItemKey, ItemKind, Plugin};
pub use locator::{FileFormat, Key, Locator};
pub use mark::Mark;
pub use other::{Effect, FolderKind, Other};
pub use probe::{Connection, Probe, ProbedPlugin, ProbedServer, ServerSource, Tool, Via};
pub use runs::Runs;
pub use self_report::{Complaint, Fault, SelfReport};
pub use server::{Auth, Server, Shape, Status, Transport};
pub use skill::{Bundle, BundleKind, Skill, SkillKind};
pub use skipped::{Holds, Position, Reader, SkipCode, Skipped};
pub use source::{Client, Provenance, Scope, Source, Within};
pub use text::{
    Description, KeyName, Label, Location, Origin, Package, PackageName, PackageVersion, Part,
    Program, Quoted, Registry, Sentence, detect, looks_like_token, shell, withhold,
};
pub use verdict::{Note, State, Verdict, Winner};
pub use word::{UnknownValue, Word};
