//! Lines the skills and commands up, strongest first, and runs the rules over them.
//! [skill-*, frontmatter-*]

use claude_model::{Code, Label, Note, Scope, SkillKind, State, Verdict, say};

use super::{modes, policy, skill_names};
use crate::clients::claude_code::settings::{Settings, switch};
use crate::decide::shadowing::{first_skill_wins, first_way_wins};
use crate::decide::{Check, NamedSkill, Row, verdicts};
use crate::facts::{Layout, Skill};
use crate::format::Node;
use crate::machine::Machine;

/// Claude Code drops a skill's file that is larger.
const LARGEST: usize = 1_000_000;

pub(super) fn decide(
    settings: &Settings<'_>,
    of_account: &[Skill],
    of_plugins: Vec<Row<NamedSkill>>,
    machine: &Machine,
) -> Vec<Row<NamedSkill>> {
    let of_project = settings.project.map_or(&[][..], |project| &project.items.skills);
    let mut rows: Vec<_> = of_account.iter().chain(of_project).map(Row::skill).collect();
    rows.extend(of_plugins);
    // A skill wins over a command, even a command of a higher scope. Synced skills come last.
    rows.sort_by_cached_key(|row| (row.item.found.layout == Layout::Synced, row.item.found.kind));

    // Apply these rules first, so that a skill which they stop does not shadow another.
    for row in &mut rows {
        if matches!(row.scope(), Scope::User | Scope::Project) {
            row.apply(policy::check_plugins_only(settings, "skills"));
        }
        if row.scope() == Scope::Managed {
            row.apply(modes::check_policy_skills(settings, machine));
        }
        row.apply(check_file(&row.item));
    }
    // A clash is decided on the folder's name, before any renaming.
    first_way_wins(&mut rows, |skill| skill.found.prefix.is_none());
    // Two plugins can share a folder. Each lists its commands, but only the first its skills.
    first_way_wins(&mut rows, |skill| {
        skill.found.prefix.is_some() && skill.found.kind == SkillKind::Skill
    });
    first_skill_wins(&mut rows, |skill| skill.found.prefixed(&skill.found.path_name));
    skill_names::rename(&mut rows);
    // Apply the switches last, because a disabled skill still shadows others of its name.
    for row in &mut rows {
        let check = check_switches(&row.item, settings, &mut row.warnings);
        row.apply(check);
    }
    rows
}

fn check_file(skill: &NamedSkill) -> Check {
    let found = &skill.found;
    if found.file.size > LARGEST {
        let reason = say!("Claude Code does not read a skill of more than 1,000,000 bytes.");
        let fix = say!("Move most of the text of {} to bundled files.", found.own_file());
        return Err(Verdict::new(State::Invalid, Code::InvalidFile, reason).fix(fix));
    }
    if found.prefix.is_some() || found.kind != SkillKind::Skill {
        return Ok(());
    }
    if found.path_name.eq_ignore_ascii_case("synced") {
        let reason =
            say!("Claude Code keeps the folder `synced` for the skills of a claude.ai account.");
        let fix = say!("Put {} in a folder of another name.", found.own_file());
        return Err(Verdict::new(State::Ignored, Code::InvalidName, reason).fix(fix));
    }
    let narrows = |pattern: &str| !matches!(pattern.trim(), "" | "**" | "**/**");
    let is_conditional = match skill.frontmatter.get("paths") {
        Some(Node::List(patterns)) => {
            patterns.iter().filter_map(Node::printed).any(|it| narrows(&it))
        }
        Some(patterns) => patterns.printed().is_some_and(|it| it.split(',').any(narrows)),
        None => false,
    };
    if is_conditional {
        let reason = say!("It has `paths`, so it loads once a matching file is touched.");
        let fix = say!("Remove `paths` from {} to have it from the start.", found.own_file());
        return Err(Verdict::new(State::OnDemand, Code::ConditionalSkill, reason).fix(fix));
    }
    Ok(())
}

fn check_switches(skill: &NamedSkill, settings: &Settings<'_>, warnings: &mut Vec<Note>) -> Check {
    let name = &skill.found.path_name;
    let mut mode = None;
    if skill.found.prefix.is_none()
        && let Some((value, layer)) = settings.all.strongest(&["skillOverrides", name])?
    {
        mode = value.text();
        if mode == Some("off") {
            return Err(verdicts::switched_off(
                say!("`skillOverrides` in {} switches it off.", layer.location),
                say!("Remove {} from `skillOverrides` in {}.", Label::new(name), layer.location),
            ));
        }
    }
    let for_user = flag(skill, "user-invocable") != Some(false);
    let for_model = is_for_model(skill, mode);
    let only = match (for_user, for_model) {
        (true, true) => return Ok(()),
        (true, false) => "you, not the model,",
        (false, true) => "the model, not you,",
        (false, false) => {
            return Err(verdicts::switched_off(
                say!("It is hidden both from you and from the model."),
                say!("Remove `user-invocable: false` from {}.", skill.found.own_file()),
            ));
        }
    };
    warnings.push(Note::new(Code::LimitedInvocation, say!("Only {} can call it.", only)));
    Ok(())
}

/// `mode` is the skill's value in `skillOverrides`.
pub(super) fn is_for_model(skill: &NamedSkill, mode: Option<&str>) -> bool {
    flag(skill, "disable-model-invocation") != Some(true) && mode != Some("user-invocable-only")
}

fn flag(skill: &NamedSkill, key: &str) -> Option<bool> {
    skill.frontmatter.text(key).map(|text| switch(&text) == Some(true))
}
