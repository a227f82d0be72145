//! A client's list of skills has a budget. Past it, a skill's description or line is dropped.
//!
//! That depends on all the skills of a folder, but a project is judged against only some of its
//! account's. The others take part as [`AccountLines`], which are worked out once.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use claude_model::{BudgetUnit, Code, Label, Location, Note, Provenance, Sentence, Within, say};
use foldhash::{HashMap, HashSet};

use super::row::Row;
use super::skill::NamedSkill;
use crate::facts::Topic;

/// The list that a client would like to give the model, and the room for it.
pub(crate) struct SkillList {
    pub(crate) owner: Arc<Provenance>,
    pub(crate) unit: BudgetUnit,
    pub(crate) characters_per_token: usize,
    pub(crate) budget: usize,
    /// What the budget follows from, such as "with the model X".
    pub(crate) basis: Sentence,
    pub(crate) raised_by: Setting,
    /// What the client's own skills take.
    pub(crate) built_in: usize,
    /// The part of the lines' fixed cost that the client does not charge.
    pub(crate) free: usize,
    /// What becomes of a skill that does not fit.
    pub(crate) loss: &'static str,
    /// The place of each byte in the order of names.
    pub(crate) collate: fn(u8) -> u8,
    pub(crate) lines: Vec<Line>,
}

/// What sets the budget.
pub(crate) enum Setting {
    /// A share of `whole`, under this key in this file.
    Fraction { key: &'static str, file: Location, whole: usize },
    /// The budget itself, in `place`.
    Number { key: &'static str, place: Sentence, most: usize },
}

/// One line of the list.
#[derive(Clone)]
pub(crate) struct Line {
    /// The index of its skill's row, unless it is a line about a folder.
    pub(crate) row: Option<usize>,
    /// What it comes and goes with: see [`source_of`].
    pub(crate) source: Topic,
    /// What it takes in any case.
    pub(crate) fixed: usize,
    /// What it takes if there is room. It is all or nothing.
    pub(crate) optional: usize,
    /// The lowest gets room first, and then the first by name.
    pub(crate) rank: Rank,
    pub(crate) name: Arc<str>,
}

/// How much it is used, and its place among the client's sources of skills.
pub(crate) type Rank = (Reverse<u64>, [usize; 3]);

/// The lines of an account outside any project, in the order in which they get room.
#[derive(Default)]
pub(crate) struct AccountLines {
    lines: Vec<Line>,
    /// The sums of the fixed and of the optional costs, of all lines and of each source's.
    sums: (usize, usize),
    by_source: HashMap<Topic, (usize, usize)>,
    smallest: usize,
}

/// A list, and what came of fitting it.
pub(crate) struct Fitted {
    pub(crate) list: SkillList,
    pub(crate) needed: usize,
    /// The indexes of the rows that did not fit.
    pub(crate) dropped: Vec<usize>,
}

/// A plugin's skills come and go together; any other does alone.
pub(crate) fn source_of(skill: &NamedSkill) -> Topic {
    match &skill.found.provenance.within {
        Some(Within::Plugin(id)) => Topic::of(id.as_str()),
        _ => Topic::of(skill.found.location.as_str()),
    }
}

/// A model's name, if it is one of `family` and may be shown. Any other may be a private address.
pub(crate) fn model_name(model: &str, family: &str) -> Option<Label> {
    let fits = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' | b'[' | b']');
    let is_name = model.starts_with(family) && model.len() <= 32 && model.bytes().all(fits);
    is_name.then(|| Label::new(model))
}

impl AccountLines {
    pub(crate) fn new(list: &SkillList) -> Self {
        let mut all = Self { smallest: usize::MAX, ..Self::default() };
        for line in &list.lines {
            for sums in [&mut all.sums, all.by_source.entry(line.source).or_default()] {
                *sums = (sums.0 + line.fixed, sums.1 + line.optional);
            }
            if line.optional > 0 {
                all.smallest = all.smallest.min(line.optional);
                all.lines.push(line.clone());
            }
        }
        all.lines.sort_by(|left, right| compare(left, right, list.collate));
        all
    }
}

impl SkillList {
    /// Warns on each of `rows` that does not fit. `others` take room too, but for those from a
    /// source that was `judged` in this folder.
    pub(crate) fn fit(
        mut self,
        rows: &mut [Row<NamedSkill>],
        others: &AccountLines,
        judged: &HashSet<Topic>,
    ) -> Fitted {
        let (mut fixed, mut optional) = others.sums;
        for sums in judged.iter().filter_map(|source| others.by_source.get(source)) {
            (fixed, optional) = (fixed - sums.0, optional - sums.1);
        }
        for line in &self.lines {
            (fixed, optional) = (fixed + line.fixed, optional + line.optional);
        }
        let fixed = self.built_in + fixed.saturating_sub(self.free);
        let (needed, mut dropped) = (fixed + optional, Vec::new());
        if needed > self.budget {
            dropped = self.share_out(self.budget.saturating_sub(fixed), others, judged);
            let warning = self.warning(needed);
            for &index in &dropped {
                if let Some(row) = rows.get_mut(index) {
                    row.warnings.push(warning.clone());
                }
            }
        }
        Fitted { list: self, needed, dropped }
    }

    /// The rows that get no room. A short line may still fit after a long one did not.
    ///
    /// The walk over `others` ends when the room is used up, so the budget bounds it.
    fn share_out(
        &mut self,
        mut room: usize,
        others: &AccountLines,
        judged: &HashSet<Topic>,
    ) -> Vec<usize> {
        self.lines.sort_by(|left, right| compare(left, right, self.collate));
        let mut waiting = others.lines.iter().peekable();
        let mut dropped = Vec::new();
        for line in &self.lines {
            while room >= others.smallest
                && let Some(other) = waiting.next_if(|it| compare(it, line, self.collate).is_lt())
            {
                if other.optional <= room && !judged.contains(&other.source) {
                    room -= other.optional;
                }
            }
            match room.checked_sub(line.optional) {
                Some(left) => room = left,
                None => dropped.extend(line.row),
            }
        }
        dropped
    }

    fn warning(&self, needed: usize) -> Note {
        let message = say!(
            "{} The list of skills needs about {} {}, and {} allows {} ({}). `heads context` has the fix.",
            self.loss,
            needed,
            self.unit.as_str(),
            self.owner.source.client.title(),
            self.budget,
            self.basis
        );
        Note::new(Code::DescriptionDropped, message)
    }
}

fn compare(left: &Line, right: &Line, collate: fn(u8) -> u8) -> Ordering {
    let by_name = || left.name.bytes().map(collate).cmp(right.name.bytes().map(collate));
    left.rank.cmp(&right.rank).then_with(by_name)
}

impl Setting {
    /// What to set so that `needed` fits, if the client takes that much.
    pub(crate) fn raise_to(&self, needed: usize) -> Option<Sentence> {
        // The estimate may be a little low.
        let wanted = (needed + needed / 50).next_multiple_of(100);
        match self {
            Self::Fraction { key, file, whole } => {
                let share = (wanted * 1000).div_ceil(*whole);
                let (tenths, hundredths, thousandths) = (share / 100, share / 10 % 10, share % 10);
                (share < 1000).then(|| {
                    say!("Set `\"{}\": 0.{}{}{}` in {}", key, tenths, hundredths, thousandths, file)
                })
            }
            Self::Number { key, place, most } => {
                (needed <= *most).then(|| say!("Set `{}` to {} {}", key, wanted.min(*most), place))
            }
        }
    }
}
