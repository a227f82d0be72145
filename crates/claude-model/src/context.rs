use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::word::words;
use crate::{ItemKind, Label, Location, Provenance, Sentence};

/// The skills and subagents that one client describes to the model when it starts in one folder,
/// and how much of the model's context they take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
    /// The client and the account.
    pub owner: Arc<Provenance>,
    /// What the budget was worked out from, such as the model that was assumed.
    pub basis: Sentence,
    /// The unit of `budget`, `needed` and `built_in`.
    pub unit: BudgetUnit,
    /// The size that the client allows for its list of skills.
    pub budget: usize,
    /// The size that the list would have if nothing were dropped.
    pub needed: usize,
    /// The part of `needed` that the client's built-in skills take.
    pub built_in: usize,
    /// The cost of each plugin, each instruction file, and each skill or subagent outside a plugin,
    /// largest first.
    pub costs: Vec<Cost>,
    /// The skills of which the model gets only the name, or nothing.
    pub dropped: Vec<Label>,
    /// Each set of skills or subagents that share a name or a description.
    pub duplicates: Vec<Vec<Label>>,
    /// How to make the list fit, if it does not.
    pub fix: Option<Sentence>,
}

/// How much context one plugin, skill, subagent or instruction file takes at start-up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cost {
    /// Whether this is a plugin, a skill, a subagent or an instruction file.
    pub kind: ItemKind,
    /// A plugin's id, or the name that the client shows.
    pub name: Label,
    /// Where a skill or subagent is.
    pub path: Option<Location>,
    /// The estimated number of tokens, assuming that the client drops nothing.
    pub tokens: usize,
    /// The number of skills in it.
    pub skills: usize,
    /// The number of subagents in it.
    pub agents: usize,
    /// How many of its skills are dropped.
    pub dropped: usize,
}

/// A client's own count of the tokens that it uses when a session starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TokenUse {
    /// The size of the model's context window.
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
