//! Why one name does or does not load.

use claude_model::Label;

use crate::view::Why;
use crate::{Error, Heads, Owner, Query};

impl Heads {
    /// Why the server, skill or plugin called `name` does or does not load in the query's folder,
    /// which by default is the working folder.
    pub fn why(&self, owner: &Owner, name: &str, query: &Query) -> Result<Why, Error> {
        let (setup, name) = (self.setup(), Label::new(name));
        let (folder, request) = (setup.folder_of(query)?, setup.request(query)?);
        let mut answer =
            claude_scan::why(&setup.machine, &setup.accounts, &request, &folder, &name);
        if !answer.active {
            answer.found = setup.with_config_faults(answer.found);
        }
        Ok(Why::new(owner, &name, answer))
    }
}
