//! What is there: the rows, their counts, and what they put into the model's context.

use claude_scan::Depth;

use crate::view::{Context, Listing, Summary};
use crate::{Error, Heads, Owner, Query};

impl Heads {
    /// The servers, skills, plugins, hooks and subagents, each with its state, and the other
    /// settings and files, each with its effect.
    pub fn list(&self, owner: &Owner, query: &Query) -> Result<Listing, Error> {
        let setup = self.setup();
        let request = setup.request(&Query { kind: None, state: None, ..query.clone() })?;
        Ok(Listing::new(owner, setup.list(&request)).only(query.kind, query.state))
    }

    /// The counts of items. It requires an [`Owner`], because a count for one account or folder
    /// confirms that its name exists. [`CountsOnly::summary`](crate::CountsOnly::summary) needs no
    /// owner.
    pub fn summary(&self, _: &Owner, query: &Query) -> Result<Summary, Error> {
        let setup = self.setup();
        Ok(Summary::new(&setup.survey(&setup.request(query)?, None, Depth::Files).inventory))
    }

    /// What the skills, subagents and plugins that load in the query's folder put into the model's
    /// context. The default folder is the working one.
    pub fn context(&self, owner: &Owner, query: &Query) -> Result<Context, Error> {
        let setup = self.setup();
        let (machine, request) = (&setup.machine, setup.request(query)?);
        let folder = setup.folder_of(query)?;
        let inventory = claude_scan::context(machine, &setup.accounts, &request, &folder);
        let inventory = setup.with_config_faults(inventory);
        Ok(Context::new(owner, machine.locate(&folder).into(), &inventory))
    }
}
