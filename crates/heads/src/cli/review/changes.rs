//! What a review says of each change from the base.

use foldhash::{HashMap, HashSet};
use heads::view::{Change, Review};
use heads::{ChangeKind, ItemKind};

use super::lines::{self, Line, Section, is_address};
use crate::cli::text::describe;

/// Puts changes into words, each with what its item now runs and where that sends data. It holds
/// the review's lines by their row's kind, file and id.
pub(super) struct Changes<'a>(HashMap<(ItemKind, &'a str, &'a str), Vec<Line<'a>>>);

impl<'a> Changes<'a> {
    pub(super) fn new(review: &'a Review) -> Self {
        let mut by_item = HashMap::<_, Vec<_>>::default();
        let says_more = |line: &Line<'_>| {
            // A remote server runs nothing here, and its line of data has the host.
            let runs = matches!(line.section, Section::Runs | Section::Called);
            line.details
                .first()
                .is_some_and(|it| line.section == Section::Data || (runs && !is_address(it)))
        };
        for line in lines::all(review).into_iter().filter(says_more) {
            by_item.entry((line.kind, line.file, line.id)).or_default().push(line);
        }
        Self(by_item)
    }

    pub(super) fn words(&self, change: &Change) -> String {
        let verb = if change.change == ChangeKind::Changed { "" } else { change.change.as_str() };
        let mut words =
            describe(&[change], verb, |field| format!("{} {}", field.name, field.change));
        let lines =
            change.id.as_deref().and_then(|id| self.0.get(&(change.kind, &change.file, id)));
        let mut said = HashSet::default();
        for line in lines.into_iter().flatten() {
            let details = line.details.join(", ");
            if !words.contains(&details) && said.insert(details.clone()) {
                let lead = if line.section == Section::Data { "Data" } else { "Runs" };
                words = format!("{words}. {lead}: {details}");
            }
        }
        words
    }
}
