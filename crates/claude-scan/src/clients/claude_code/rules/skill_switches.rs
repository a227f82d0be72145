//! What keeps a skill out of the list, apart from a clash.

use claude_model::{Code, Label, Note, Scope, SkillKind, State, Verdict, say};

use super::policy;
use crate::clients::claude_code::settings::{Settings, strongest};
use crate::format::frontmatter::Field;
use crate::report::SkillRow;

/// Claude Code drops a skill's file that is larger.
const LARGEST: usize = 1_000_000;

/// Before clashes are decided: a skill that these rules stop takes no other's place.
pub(crate) fn admit(row: &mut SkillRow, settings: &Settings<'_>) {
    let is_personal = matches!(row.scope(), Scope::User | Scope::Project);
    row.settle(settings.plugins_only("skills").filter(|_| is_personal).map(policy::only_plugins));
    row.settle((row.found.file.size > LARGEST).then(|| {
        let reason = say!("Claude Code does not read a skill of more than 1,000,000 bytes.");
        Verdict::new(State::Invalid, Code::InvalidFile, reason)
            .fix(say!("Move most of its text to bundled files."))
    }));
    if row.prefix.is_some() || row.found.kind != SkillKind::Skill {
        return;
    }
    row.settle((&*row.found.slot == "synced").then(|| {
        let reason =
            say!("Claude Code keeps the folder `synced` for the skills of a claude.ai account.");
        Verdict::new(State::Ignored, Code::InvalidName, reason).fix(say!("Rename the folder."))
    }));
    let narrows = |pattern: &str| !matches!(pattern.trim(), "" | "**" | "**/**");
    let is_conditional = match row.found.file.for_claude().frontmatter.get("paths") {
        Some(Field::Text(patterns)) => patterns.split(',').any(narrows),
        Some(Field::List(patterns)) => patterns.iter().any(|pattern| narrows(pattern)),
        _ => false,
    };
    row.settle(is_conditional.then(|| {
        let reason = say!("It has `paths`, so it loads once a matching file is touched.");
        Verdict::new(State::OnDemand, Code::ConditionalSkill, reason)
            .fix(say!("Remove `paths` to have it from the start."))
    }));
}

/// After clashes are decided: a skill that is switched off still holds its name.
pub(crate) fn switch(row: &mut SkillRow, settings: &Settings<'_>) {
    let file = row.found.file.clone();
    let frontmatter = &file.for_claude().frontmatter;
    let setting = strongest(settings.all(), &["skillOverrides", &row.found.slot])
        .filter(|_| row.prefix.is_none());
    let mode = setting.and_then(|(mode, _)| mode.text());
    if let Some((_, layer)) = setting.filter(|_| mode == Some("off")) {
        let reason = say!("`skillOverrides` in {} switches it off.", layer.location);
        let fix = say!("Remove {} from `skillOverrides` there.", Label::new(&row.found.slot));
        return row.settle(Some(Verdict::new(State::Disabled, Code::SwitchedOff, reason).fix(fix)));
    }
    let for_person = frontmatter.text("user-invocable") != Some("false");
    let for_model = frontmatter.text("disable-model-invocation") != Some("true")
        && mode != Some("user-invocable-only");
    let only =
        |who: &'static str| Note::new(Code::LimitedInvocation, say!("Only {} can call it.", who));
    match (for_person, for_model) {
        (true, true) => {}
        (true, false) => row.warnings.push(only("you, not the model,")),
        (false, true) => row.warnings.push(only("the model, not you,")),
        (false, false) => {
            let reason = say!("It is hidden both from you and from the model.");
            let fix = say!("Remove `user-invocable: false` from its frontmatter.");
            row.settle(Some(Verdict::new(State::Disabled, Code::SwitchedOff, reason).fix(fix)));
        }
    }
}
