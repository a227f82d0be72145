use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::word::words;
use crate::{ItemKind, Label, Location, Provenance, Sentence};

/// What one client tells the model of its skills and subagents, at a start in one folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
    /// The client and the account.
    pub owner: Arc<Provenance>,
    /// What the budget was worked out from, such as the model that was assumed.
    pub basis: Sentence,
    /// What the next three figures count.
    pub unit: BudgetUnit,
    /// The room that the client gives to its list of skills.
    pub budget: usize,
    /// The room that the whole list would take.
    pub needed: usize,
    /// The part of that which the client's own skills take.
    pub built_in: usize,
    /// The plugins, and the skills and subagents outside them, largest first.
    pub costs: Vec<Cost>,
    /// The skills of which the model gets only the name, or nothing.
    pub dropped: Vec<Label>,
    /// Each set of skills or subagents that have one name or one description.
    pub duplicates: Vec<Vec<Label>>,
    /// How to make the list fit, if it does not.
    pub fix: Option<Sentence>,
}

/// What one plugin, skill, subagent or instruction file asks for at start-up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cost {
    /// Which of those it is.
    pub kind: ItemKind,
    /// A plugin's id, or the name that the client shows.
    pub name: Label,
    /// Where a skill or subagent is.
    pub path: Option<Location>,
    /// An estimate, with nothing dropped.
    pub tokens: usize,
    /// The number of skills in it.
    pub skills: usize,
    /// The number of subagents in it.
    pub agents: usize,
    /// How many of its skills are dropped.
    pub dropped: usize,
}

/// A client's own count of the tokens that a start takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TokenUse {
    /// The model's window.
    pub window: u64,
    /// The list of skills, the built-in ones included.
    pub skills: u64,
    /// The subagents' descriptions.
    pub agents: u64,
}

words! {
    /// What a client measures its list of skills in.
    BudgetUnit {
        /// Characters.
        Characters = "characters",
        /// Tokens.
        Tokens = "tokens",
    }
}
