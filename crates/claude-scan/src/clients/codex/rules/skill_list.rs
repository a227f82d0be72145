//! The list of skills that the model gets: a table of short names for the skills folders, and a line
//! `- name: (file: r0/path/SKILL.md)` for each skill. Lines that do not fit are left out.

use std::cmp::Reverse;

use claude_model::{BudgetUnit, Scope, Within, say};
use foldhash::{HashMap, HashSet};

use super::settings::Settings;
use crate::clients::codex::facts::{Account, Project};
use crate::clients::measured::codex::{self as measured, BYTES_PER_TOKEN};
use crate::decide::budget::{Line, Setting, SkillList, model_name, source_of};
use crate::decide::{NamedSkill, Row};
use crate::facts::Topic;
use crate::machine::Machine;

/// `None` where the list is switched off.
pub(crate) fn skill_list(
    account: &Account,
    project: Option<&Project>,
    rows: &[Row<NamedSkill>],
    machine: &Machine,
) -> Option<SkillList> {
    let (settings, folder) = (Settings::new(&account.files, project), &account.files.folder);
    let setting = |path: &[&str]| settings.layers.strongest(path).ok().flatten();
    let number = |path: &[&str]| setting(path).and_then(|it| it.0.number()).map(|it| it as usize);
    let is_off = |path: &[&str]| setting(path).is_some_and(|it| it.0.flag() == Some(false));
    if is_off(&["skills", "include_instructions"]) {
        return None;
    }
    let model = setting(&["model"]).and_then(|(value, _)| value.text());
    let own_window = measured::OTHER_WINDOWS.iter().find(|(name, _)| Some(*name) == model);
    let window = own_window.map_or(measured::USUAL_WINDOW, |(_, window)| *window);
    let limit = ["skills", "max_context_tokens"];
    let (budget, basis) = match (number(&limit), number(&["model_context_window"])) {
        (Some(set), _) => (set.min(measured::LARGEST_BUDGET), say!("set by `max_context_tokens`")),
        (_, Some(window)) => (window / measured::SHARE, say!("2% of `model_context_window`")),
        _ => match model.and_then(|model| model_name(model, "gpt-")) {
            Some(name) => (window / measured::SHARE, say!("with the model {}", name)),
            None => (window / measured::SHARE, say!("assuming a window of {} tokens", window)),
        },
    };
    let file = match setting(&limit) {
        Some((_, layer)) => layer.location.clone(),
        None => machine.locate(&folder.path.join("config.toml")),
    };

    let mut lines = lines(rows, machine);
    let mut built_in = 0;
    if !is_off(&["skills", "bundled", "enabled"]) {
        built_in = measured::BUILT_IN;
        let bytes = folder.path.as_os_str().len() + "/skills/.system".len();
        lines.push(folder_line(Topic::of(".system"), bytes));
    }
    Some(SkillList {
        owner: folder.client_account().at(Scope::User, None),
        unit: BudgetUnit::Tokens,
        characters_per_token: BYTES_PER_TOKEN,
        budget,
        basis,
        raised_by: Setting::Number {
            key: "max_context_tokens",
            place: say!("under `[skills]` in {}", file),
            most: measured::LARGEST_BUDGET,
        },
        built_in,
        free: measured::FREE,
        loss: "The model is not told of it, so it runs only when you name it.",
        collate: |byte| byte,
        lines,
    })
}

/// The administrator's skills come first, then the project's, and then all others, each by name.
fn lines(rows: &[Row<NamedSkill>], machine: &Machine) -> Vec<Line> {
    let is_listed = |row: &Row<NamedSkill>| row.loads() && !row.item.found.is_only_by_name;
    let mut counts = HashMap::<_, usize>::default();
    for row in rows.iter().filter(|row| is_listed(row) && row.scope() == Scope::Plugin) {
        *counts.entry(source_of(&row.item)).or_default() += 1;
    }
    let (mut lines, mut folders) = (Vec::new(), HashSet::default());
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| is_listed(row)) {
        let source = source_of(&row.item);
        let has_own_folder = counts.get(&source).is_some_and(|count| *count > 1);
        let (folder, rest) = split(&row.item, has_own_folder);
        if folders.insert(folder) {
            let home = if folder.starts_with('~') { machine.home.as_os_str().len() } else { 1 };
            let source = if has_own_folder { source } else { Topic::of(folder) };
            lines.push(folder_line(source, (home + folder.len()).saturating_sub(1)));
        }
        let bytes = "- : (file: r0/SKILL.md)\n".len() + row.listed_as.len() + rest.len();
        let scope = [Scope::Managed, Scope::Project].iter().position(|it| *it == row.scope());
        lines.push(Line {
            row: Some(index),
            source,
            fixed: 0,
            optional: bytes.div_ceil(BYTES_PER_TOKEN),
            rank: (Reverse(0), [scope.unwrap_or(2), 0, 0]),
            name: row.listed_as.clone(),
        });
    }
    lines
}

/// The folder that gets a short name, and the rest of the skill's path. A plugin with one skill
/// shares its marketplace's.
fn split(skill: &NamedSkill, has_own_folder: bool) -> (&str, &str) {
    let path = skill.found.location.as_str();
    let (start, marker, levels_below) = match &skill.found.provenance.within {
        // Below `cache` come the marketplace, the plugin, its version and its skills folder.
        Some(Within::Plugin(_)) => (0, "cache", if has_own_folder { 4 } else { 1 }),
        Some(project) => (project.as_str().len(), "skills", 0),
        None => (0, "skills", 0),
    };
    let separators = ['/', '\\'];
    let mut parts = path.get(start..).unwrap_or_default().split_inclusive(separators);
    parts.find(|part| part.trim_end_matches(separators) == marker);
    let rest: usize = parts.skip(levels_below).map(str::len).sum();
    let folder = path.get(..path.len() - rest).unwrap_or_default().trim_end_matches(separators);
    (folder, path.get(folder.len()..).unwrap_or_default())
}

fn folder_line(source: Topic, path_bytes: usize) -> Line {
    let bytes = "- `r0` = ``\n".len() + path_bytes;
    let fixed = (bytes + BYTES_PER_TOKEN / 2) / BYTES_PER_TOKEN;
    Line { row: None, source, fixed, optional: 0, rank: Default::default(), name: "".into() }
}
