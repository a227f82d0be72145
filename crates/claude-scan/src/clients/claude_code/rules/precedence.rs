//! One name, several definitions: the strongest wins whole.

use claude_model::{Code, Scope, State, Verdict, say};
use foldhash::HashMap;

use crate::report::ServerRow;

/// `rows` are strongest first. An invalid, unapproved or rejected entry shadows nothing, except
/// that of two unapproved ones only the nearer could ever load.
pub(crate) fn apply(rows: &mut [ServerRow]) {
    let (mut winners, mut waiting) = (HashMap::default(), HashMap::default());
    for row in rows {
        let is_pending = row.verdict.state == State::Pending;
        if !row.verdict.is_active() && !is_pending {
            continue;
        }
        let winner: Option<&(Scope, _)> =
            winners.get(&row.listed_as).or(waiting.get(&row.listed_as).filter(|_| is_pending));
        if let Some((scope, file)) = winner {
            let reason = say!("The {} server of the same name in {} wins.", scope.as_str(), file);
            let fix = say!("Rename this one, or remove the other.");
            row.verdict = Verdict::new(State::Shadowed, Code::SameName, reason).fix(fix);
        } else {
            let claims = if is_pending { &mut waiting } else { &mut winners };
            claims
                .insert(row.listed_as.clone(), (row.scope(), row.definition.file.location.clone()));
        }
    }
}
