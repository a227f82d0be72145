use alloc::vec::Vec;

use crate::{KeyName, Location, Origin, Package, Program};

/// What a server or a hook would run, from all the commands in its entry. Each list is in the
/// order in which the entry is read, and has no repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Runs {
    /// The program of each command, including wrappers such as `env` and what they start.
    pub programs: Vec<Program>,
    /// The scripts that the commands name, if they exist.
    pub scripts: Vec<Location>,
    /// The packages that known launchers fetch.
    pub packages: Vec<Package>,
    /// The addresses of its URLs.
    pub hosts: Vec<Origin>,
    /// The variables whose values it uses.
    pub variables: Vec<KeyName>,
}
