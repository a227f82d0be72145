//! `cargo xtask e2e`: the built binary against real programs.

mod changes;
mod check;
mod check_speed;
mod clients;
mod context;
mod copying;
mod crashes;
mod disk;
pub(crate) mod mock;
mod probe;
mod python;
pub(crate) mod record;
mod sealed;
pub(crate) mod wine;
mod world;

use std::path::Path;

use anyhow::{Context, Result, bail};

/// A part's name, and what runs it with the path of `heads`.
type Part = (&'static str, fn(&Path) -> Result<()>);

const PARTS: &[Part] = &[
    ("probe", probe::run),
    ("check", check::run),
    ("crashes", crashes::run),
    ("check-speed", check_speed::run),
    ("changes", changes::run),
    ("copying", copying::run),
    ("disk", disk::run),
    ("context", context::run),
    ("web", python::web),
    ("mcp", python::mcp),
    ("python", python::wheel),
    ("secrets", python::secrets),
];

/// Runs the named parts, or all.
pub(crate) fn run(names: &[&str]) -> Result<()> {
    let known: Vec<_> = PARTS.iter().map(|(name, _)| *name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        bail!("there is no part {name}; there are: {}", known.join(", "));
    }
    let heads = crate::workspace::build(&crate::workspace::AS_FOR_TESTS)?;
    for (name, part) in PARTS.iter().filter(|(name, _)| names.is_empty() || names.contains(name)) {
        println!("e2e {name}");
        part(&heads).with_context(|| format!("e2e {name}"))?;
    }
    Ok(())
}

/// The half of a part that runs inside [`sealed::enter`].
pub(crate) fn run_sealed(part: &str, heads: &Path) -> Result<()> {
    sealed::prepare()?;
    match part {
        "changes" => changes::run_sealed(heads),
        "check" => check::run_sealed(heads),
        "check-speed" => check_speed::run_sealed(heads),
        "crashes" => crashes::run_sealed(heads),
        "context" => context::run_sealed(heads),
        "copying" => copying::run_sealed(heads),
        "disk" | "disk-old" => disk::run_sealed(heads, part == "disk-old"),
        "probe" => probe::run_sealed(heads),
        "wine" => wine::run_sealed(heads),
        "web" | "mcp" | "secrets" | "python" | "hz" | "command" => python::run_sealed(part, heads),
        _ => bail!("the part {part} has no sealed half"),
    }
}
