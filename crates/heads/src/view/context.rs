use claude_model::{BudgetUnit, Client, Inventory, ItemKind, Label};

use super::{SCHEMA_VERSION, Skipped};
use crate::Owner;

named! {
    /// What the skills, subagents and plugins that load in a folder put into the model's context.
    /// Every figure is an estimate from the files.
    pub struct Context {
        /// The version of this document's format.
        pub schema_version: u32,
        /// The folder that was asked about.
        pub folder: String,
        /// Claude Code and Codex, each if it has a skill, subagent or instruction file there.
        pub clients: Vec<ClientContext>,
        /// What was left alone, so that the figures may be too low.
        pub skipped: Vec<Skipped>,
    }

    /// What one client and account tells the model at start-up.
    pub struct ClientContext {
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account.
        pub account: Option<String>,
        /// What the budget follows from, such as the model that was assumed; may be reworded.
        pub basis: String,
        /// What `budget`, `needed` and `built_in` count: `characters` or `tokens`.
        #[schemars(with = "String")]
        pub unit: BudgetUnit,
        /// The room that the client gives to its list of skills. Subagents and files are outside it.
        pub budget: usize,
        /// The room that the whole list would take.
        pub needed: usize,
        /// The part of `needed` that the client's own skills take.
        pub built_in: usize,
        /// The instruction files, the plugins, and the skills and subagents outside them, largest first.
        pub items: Vec<ContextItem>,
        /// The skills that lose their description in Claude Code, or their place in Codex's list.
        pub dropped: Vec<String>,
        /// Each set of skills or subagents that have one name or one description.
        pub duplicates: Vec<Vec<String>>,
        /// How to make the list fit; null if nothing is dropped.
        pub fix: Option<String>,
    }

    /// What one plugin, skill, subagent or instruction file costs at start-up.
    pub struct ContextItem {
        /// `plugin`, `skill`, `agent`, or `file` for an instruction file such as `CLAUDE.md`.
        #[schemars(with = "String")]
        pub kind: ItemKind,
        /// A plugin's id, or the name that the client shows.
        pub name: String,
        /// Where a skill, subagent or file is; null for a plugin.
        pub path: Option<String>,
        /// The tokens that it takes when none of it is dropped.
        pub tokens: usize,
        /// The number of skills in it.
        pub skills: usize,
        /// The number of subagents in it.
        pub agents: usize,
        /// How many of its skills are dropped.
        pub dropped: usize,
    }
}

impl Context {
    pub(crate) fn new(_: &Owner, folder: String, inventory: &Inventory) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            folder,
            clients: inventory.contexts.iter().map(ClientContext::new).collect(),
            skipped: Skipped::all(&inventory.skipped),
        }
    }
}

impl ClientContext {
    fn new(context: &claude_model::Context) -> Self {
        let names = |names: &[Label]| names.iter().map(Label::to_string).collect();
        Self {
            client: context.owner.source.client,
            account: context.owner.account.as_ref().map(|account| account.name.to_string()),
            basis: context.basis.to_string(),
            unit: context.unit,
            budget: context.budget,
            needed: context.needed,
            built_in: context.built_in,
            items: context.costs.iter().map(ContextItem::new).collect(),
            dropped: names(&context.dropped),
            duplicates: context.duplicates.iter().map(|set| names(set)).collect(),
            fix: context.fix.as_ref().map(ToString::to_string),
        }
    }
}

impl ContextItem {
    fn new(cost: &claude_model::Cost) -> Self {
        Self {
            kind: cost.kind,
            name: cost.name.to_string(),
            path: cost.path.as_ref().map(ToString::to_string),
            tokens: cost.tokens,
            skills: cost.skills,
            agents: cost.agents,
            dropped: cost.dropped,
        }
    }
}
