//! Variables that switch whole kinds of things off. [safe-mode*, policy-skills-off]

use claude_model::say;

use crate::clients::claude_code::settings::{Settings, switch};
use crate::decide::{Check, verdicts};
use crate::machine::Machine;

pub(super) fn check_safe_mode(settings: &Settings<'_>, machine: &Machine) -> Check {
    check_unset(
        "CLAUDE_CODE_SAFE_MODE",
        "every server, skill, plugin, subagent and hook",
        settings,
        machine,
    )
}

pub(super) fn check_policy_skills(settings: &Settings<'_>, machine: &Machine) -> Check {
    check_unset(
        "CLAUDE_CODE_DISABLE_POLICY_SKILLS",
        "the administrator's skills",
        settings,
        machine,
    )
}

fn check_unset(
    name: &'static str,
    what: &'static str,
    settings: &Settings<'_>,
    machine: &Machine,
) -> Check {
    // What depends on an unread file is unknown through that file's other settings.
    let (value, fix) = match settings.own_variable(name).ok().flatten() {
        Some((value, layer)) => {
            (value.printed(), say!("Remove {} from `env` in {}.", name, layer.location))
        }
        None => (machine.variable(name), say!("Start Claude Code without {}.", name)),
    };
    if value.and_then(|value| switch(&value)) != Some(true) {
        return Ok(());
    }
    Err(verdicts::switched_off(say!("The variable {} switches {} off.", name, what), fix))
}
