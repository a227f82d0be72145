//! The list of skills that the model gets: a line `- name: description` for each. Past the budget
//! the most used keep their descriptions, and then the first in the list.

use std::cmp::Reverse;
use std::sync::Arc;

use claude_model::{BudgetUnit, Label, Scope, Sentence, SkillKind, Within, say};

use super::skills::is_for_model;
use super::variables::Variables;
use crate::clients::claude_code::facts::{Account, Project};
use crate::clients::claude_code::settings::{Settings, switch};
use crate::clients::measured::claude_code as measured;
use crate::decide::budget::{Line, Setting, SkillList, model_name, source_of};
use crate::decide::{NamedSkill, Row};
use crate::machine::Machine;

pub(super) const LONGEST_KEY: &str = "skillListingMaxDescChars";
const FRACTION_KEY: &str = "skillListingBudgetFraction";
const BUDGET_VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";

pub(crate) fn skill_list(
    account: &Account,
    project: Option<&Project>,
    rows: &[Row<NamedSkill>],
    machine: &Machine,
) -> SkillList {
    let settings = Settings::new(&account.files, project);
    let variables = Variables::new(machine, &settings);
    // While a settings file is unread no skill is known to load, so none is in the list.
    let setting = |key| settings.all.strongest(&[key]).ok().flatten();
    let number = |key| setting(key).and_then(|(value, _)| value.number()).filter(|it| *it > 0.0);

    let model = setting("model").and_then(|(value, _)| value.text());
    let (window, characters_per_token, mut basis) = model_in_use(model, &variables);
    let whole = window * characters_per_token;
    let mut budget = (whole as f64 * number(FRACTION_KEY).unwrap_or(measured::FRACTION)) as usize;
    let file = match setting(FRACTION_KEY) {
        Some((_, layer)) => layer.location.clone(),
        None => machine.locate(&account.files.folder.path.join("settings.json")),
    };
    let mut raised_by = Setting::Fraction { key: FRACTION_KEY, file, whole };
    let set = variables.value(BUDGET_VARIABLE).and_then(|value| value.trim().parse().ok());
    if let Some(set) = set.filter(|set| *set > 0) {
        let place = match settings.trusted.strongest(&["env", BUDGET_VARIABLE]) {
            Ok(Some((_, layer))) => say!("under `env` in {}", layer.location),
            _ => say!("in your environment"),
        };
        (budget, basis) = (set, say!("set by {}", BUDGET_VARIABLE));
        raised_by = Setting::Number { key: BUDGET_VARIABLE, place, most: usize::MAX };
    }

    let lacks_bundled = is_on(&variables, "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS")
        || setting("disableBundledSkills").is_some_and(|(value, _)| value.flag() == Some(true));
    let longest = number(LONGEST_KEY).map_or(measured::LONGEST_DESCRIPTION, |it| it as usize);
    let loading = rows.iter().enumerate().filter(|(_, row)| row.loads());
    SkillList {
        owner: account.files.owner.at(Scope::User, None),
        unit: BudgetUnit::Characters,
        characters_per_token,
        budget,
        basis,
        raised_by,
        built_in: measured::built_in(!lacks_bundled, longest),
        free: 0,
        loss: "The model sees only its name, and not its description.",
        collate,
        lines: loading.filter_map(|(index, row)| line(index, row, &settings, longest)).collect(),
    }
}

/// The window in tokens, the characters in a token, and what to say of the model.
fn model_in_use(in_settings: Option<&str>, variables: &Variables<'_>) -> (usize, usize, Sentence) {
    let variable = |name: &str| variables.value(name).filter(|value| !value.is_empty());
    let asked = variable("ANTHROPIC_MODEL").or(in_settings.map(Into::into));
    let asked = asked.map(|model| model.trim().to_lowercase()).filter(|model| model != "default");
    let alias = asked.as_deref().unwrap_or("opus").trim_end_matches("[1m]");
    let is_alias = measured::ALIASES.contains(&alias);
    let pinned =
        is_alias.then(|| variable(&format!("ANTHROPIC_DEFAULT_{}_MODEL", alias.to_uppercase())));
    let is_large = asked.as_ref().is_some_and(|model| model.ends_with("[1m]"));
    let pinned = pinned.flatten().map(|model| model.to_lowercase());
    let is_alias = is_alias && pinned.is_none();
    let model = pinned.or(asked);

    let is_earlier = model.as_deref().is_some_and(measured::is_earlier);
    let (mut window, per_token) = if is_earlier { measured::EARLIER } else { measured::CURRENT };
    if is_on(variables, "CLAUDE_CODE_DISABLE_1M_CONTEXT") {
        window = measured::EARLIER.0;
    } else if is_large || model.as_ref().is_some_and(|model| model.ends_with("[1m]")) {
        window = measured::CURRENT.0;
    }
    let name =
        |model: &str| if is_alias { Some(Label::new(model)) } else { model_name(model, "claude-") };
    let basis = match model.as_deref().map(name) {
        Some(Some(name)) => say!("with the model {}", name),
        Some(None) => say!("assuming that the model has a window of {} tokens", window),
        None => say!("assuming the default model's {}-token window", window),
    };
    (window, per_token, basis)
}

fn is_on(variables: &Variables<'_>, name: &str) -> bool {
    variables.value(name).and_then(|value| switch(&value)) == Some(true)
}

/// `None` for a skill that the model is not told of.
fn line(
    index: usize,
    row: &Row<NamedSkill>,
    settings: &Settings<'_>,
    longest: usize,
) -> Option<Line> {
    let NamedSkill { found, frontmatter, description, .. } = &row.item;
    let when = frontmatter.text("when_to_use");
    let mut mode = None;
    if found.prefix.is_none() {
        let set = settings.all.strongest(&["skillOverrides", &found.path_name]).ok().flatten();
        mode = set.and_then(|(value, _)| value.text());
    } else if when.is_none() && frontmatter.get("description").is_none() {
        return None;
    }
    if !is_for_model(&row.item, mode) {
        return None;
    }
    // A skill that its frontmatter renames is listed as `folder (name)`, and counted by its folder.
    let key = found.prefixed(&found.path_name);
    let renamed = if key == row.listed_as { 0 } else { length(&row.listed_as) + " ()".len() };
    let text = length(description.trim()) + when.map_or(0, |when| " - ".len() + length(&when));
    let used = settings.account.skill_use.get(&key).copied().unwrap_or_default();
    Some(Line {
        row: Some(index),
        source: source_of(&row.item),
        fixed: "- \n".len() + length(&key) + renamed,
        optional: if mode == Some("name-only") { 0 } else { ": ".len() + text.min(longest) },
        rank: (Reverse(used), place(&row.item, settings)),
        name: Arc::clone(&found.path_name),
    })
}

/// As JavaScript counts.
fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// Skills and then commands, each by scope and nearest project first; then plugins' commands, and
/// last their skills, each in the order of `enabledPlugins`.
fn place(skill: &NamedSkill, settings: &Settings<'_>) -> [usize; 3] {
    let (provenance, is_skill) = (&skill.found.provenance, skill.found.kind == SkillKind::Skill);
    let own_group = usize::from(!is_skill);
    match &provenance.within {
        Some(Within::Plugin(id)) => {
            let (group, id) = (2 + usize::from(is_skill), id.as_str());
            for layer in settings.all.iter() {
                let list = layer.loaded.at(&["enabledPlugins"]).ok().flatten();
                if let Some(position) = list.and_then(|list| list.position_of(id)) {
                    let scopes = [Scope::User, Scope::Project, Scope::Local, Scope::Managed];
                    let scope = scopes.iter().position(|scope| *scope == layer.scope());
                    return [group, 1 + scope.unwrap_or_default(), position];
                }
            }
            [group, if id.ends_with("@inline") { 0 } else { usize::MAX }, 0]
        }
        Some(project) => [own_group, 2, usize::MAX - project.as_str().len()],
        None => [own_group, usize::from(provenance.source.scope != Scope::Managed), 0],
    }
}

/// Names are sorted as in a dictionary: without case, and with punctuation first.
fn collate(byte: u8) -> u8 {
    match byte {
        b'_' => 1,
        b'-' => 2,
        b':' => 3,
        _ => byte.to_ascii_lowercase(),
    }
}
