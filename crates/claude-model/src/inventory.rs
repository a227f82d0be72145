use alloc::vec::Vec;

use crate::{Exposure, Label, Location, Provenance, Server, Skill, Skipped, Verdict};

/// What one scan found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inventory {
    /// The servers, by source and then by name.
    pub servers: Vec<Server>,
    /// The skills and commands, by source and then by name.
    pub skills: Vec<Skill>,
    /// The plugins, by client and then by id.
    pub plugins: Vec<Plugin>,
    /// The number of claude.ai connectors, which files cannot describe.
    pub connectors: usize,
    /// What was left alone, by path.
    pub skipped: Vec<Skipped>,
    /// The plain-text secrets, worst first. Only a scan for secrets fills this.
    pub exposures: Vec<Exposure>,
    /// The known projects whose folder exists, by path.
    pub projects: Vec<Location>,
    /// The main places that were looked at, to show when nothing was there.
    pub looked_in: Vec<Location>,
    /// The number of files that were read.
    pub files_read: usize,
}

/// One plugin, as one client and account sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plugin {
    /// `name@marketplace`.
    pub id: Label,
    /// The version of the install that applies.
    pub version: Option<Label>,
    /// Whose it is; within a project, if that project alone switches it on.
    pub provenance: Provenance,
    /// Whether it loads.
    pub verdict: Verdict,
}
