//! The ids of a document's rows.

use claude_model::{Item, ItemKind, Label, Provenance, State, Winner};
use foldhash::{HashMap, HashMapExt};

/// For each item, its id and, if it is shadowed, its winner's.
pub(crate) fn with_winners(items: &[Item]) -> Vec<(String, Option<String>)> {
    let mut taken = Taken(HashMap::with_capacity(items.len()));
    let ids: Vec<_> = items.iter().map(|item| taken.next(item)).collect();
    let mut namesakes = HashMap::<_, Vec<_>>::new();
    if items.iter().any(|item| item.verdict.winner.is_some()) {
        for (item, id) in items.iter().zip(&ids) {
            let place = (item.key.kind, &*item.key.provenance, &item.key.file, &item.name);
            namesakes.entry(place).or_default().push((item, id));
        }
    }
    let winner_of = |item: &Item| match item.verdict.winner.as_deref()? {
        Winner::Plugin(id) => Some(id.to_string()),
        Winner::Other { kind, provenance, file, name } => {
            let rows = namesakes.get(&(*kind, &**provenance, file, name)).into_iter().flatten();
            let others = rows.filter(|(other, _)| !std::ptr::eq(*other, item));
            match others.min_by_key(|(other, _)| other.verdict.state == State::Shadowed) {
                Some((_, id)) => Some(id.to_string()),
                // `why` has only the rows of one name, and the winner may have another.
                None => Some(unnumbered(provenance, name))
                    .filter(|id| !taken.0.contains_key(&(*kind, id.clone()))),
            }
        }
    };
    let winners: Vec<_> = items.iter().map(winner_of).collect();
    ids.into_iter().zip(winners).collect()
}

fn unnumbered(provenance: &Provenance, name: &Label) -> String {
    let account = provenance.account.as_ref().filter(|account| !account.own);
    let (account, slash) = account.map_or(("", ""), |account| (account.name.as_str(), "/"));
    let (origin, colon) = provenance.within.as_ref().map_or(("", ""), |it| (it.as_str(), ":"));
    let source = provenance.source.to_string();
    [account, slash, &source, ":", origin, colon, name.as_str()].concat()
}

/// How often each id has been asked for, for each kind of item.
struct Taken(HashMap<(ItemKind, String), usize>);

impl Taken {
    /// A name may itself end in `#2`, so a numbered id is checked like any other.
    fn next(&mut self, item: &Item) -> String {
        let mut id = unnumbered(&item.key.provenance, &item.name);
        loop {
            let count = self.0.entry((item.key.kind, id.clone())).or_default();
            *count += 1;
            if *count == 1 {
                return id;
            }
            id = format!("{id}#{count}");
        }
    }
}
