//! `cargo xtask record`: installs the real clients, and has xtask/record ask them inside the seal.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{clients, sealed};
use crate::workspace;

/// The clients whose files have tables.
const WITH_TABLES: [&str; 3] = ["claude-code", "codex", "opencode"];

/// Each argument is an option, `tables`, or a case or a folder of cases. With none of the last
/// two, it records the tables and the cases that have no answer yet.
pub(crate) fn run(arguments: &[&str]) -> Result<()> {
    let (options, subjects): (Vec<&str>, Vec<_>) =
        arguments.iter().partition(|it| it.starts_with('-'));
    let is_known = |option: &&str| ["--check", "--newest"].contains(option);
    ensure!(options.iter().all(is_known), "record has only the options --check and --newest");
    let is_newest = options.contains(&"--newest");
    let wants_tables = subjects.is_empty() || subjects.contains(&"tables");

    let mut cases = Vec::new();
    for subject in subjects.iter().filter(|it| **it != "tables") {
        cases.extend(cases_in(Path::new(subject))?);
    }
    if subjects.is_empty() {
        for case in cases_in(&workspace::root().join("tests/cases"))? {
            let content: Value = serde_json::from_slice(&fs::read(&case)?)
                .with_context(|| format!("{} is not JSON", case.display()))?;
            cases.extend(content.get("expect").is_none().then_some(case));
        }
    }

    let of_cases = cases.iter().filter_map(|case| case.parent()?.file_name()?.to_str());
    let asked: BTreeSet<_> =
        of_cases.chain(WITH_TABLES.into_iter().filter(|_| wants_tables)).collect();
    let mut programs = Vec::new();
    for client in asked {
        programs.push(clients::install_recorded(client, is_newest)?);
    }
    programs.push(clients::folder_of("node")?);

    let mut inside = vec![OsString::from("sealed-record")];
    inside.extend(options.contains(&"--check").then(|| "--check".into()));
    if wants_tables {
        inside.extend(["--tables".into(), clients::install_sdk_types(is_newest)?.into()]);
    }
    inside.extend(cases.iter().map(OsString::from));
    sealed::run_again(&inside, programs)
}

pub(crate) fn run_sealed(arguments: &[&str]) -> Result<()> {
    sealed::prepare()?;
    let mut python = Command::new("python3");
    python.arg("-B").arg(workspace::root().join("xtask/record/record.py")).args(arguments);
    workspace::run(python.envs([("HEADS_SEALED", "1"), ("LANG", "C.UTF-8"), ("TERM", "dumb")]))
}

fn cases_in(path: &Path) -> Result<Vec<PathBuf>> {
    let path = path.canonicalize().with_context(|| format!("there is no {}", path.display()))?;
    let mut cases = Vec::new();
    for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
        cases.extend(Some(entry?.into_path()).filter(|it| it.extension() == Some("json".as_ref())));
    }
    Ok(cases)
}
