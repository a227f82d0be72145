use claude_scan::Request;

use crate::Heads;
use crate::view::{DoctorCounts, Summary};

/// A computer as anyone may see it. Whatever it returns is [`NameFree`](crate::NameFree), and it
/// takes no filter, since a count for one name would confirm that name.
#[derive(Clone, Debug)]
pub struct CountsOnly(Heads);

impl CountsOnly {
    pub(crate) fn new(heads: Heads) -> Self {
        Self(heads)
    }

    /// How many servers and skills each source has.
    pub fn summary(&self) -> Summary {
        self.0.setup().summary(&Request::default())
    }

    /// Whether every file could be read, and how many could not for each reason.
    pub fn doctor(&self) -> DoctorCounts {
        DoctorCounts::new(&self.0.setup().scan(claude_scan::list, &Request::default()))
    }
}
