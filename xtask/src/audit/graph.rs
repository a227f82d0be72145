//! Each crate depends on what is listed here, and on nothing else. A new dependency can bring a
//! new authority, so adding one means editing this list, where a reviewer sees it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Report, Subject};

/// The direct dependencies of product code, on any platform and with any feature.
const ALLOWED: &[(&str, &str)] = &[
    ("safe-fs", "cap-fs-ext cap-std dunce rustix tempfile thiserror"),
    ("claude-model", "base64 hex percent-encoding serde sha2"),
    (
        "claude-scan",
        "claude-model safe-fs encoding_rs filetime foldhash gix-hash gix-index gix-object gix-pack gix-zlib \
         indexmap json-strip-comments libm rable regex-lite regress \
         semver serde serde_json serde_yaml hex hmac percent-encoding sha2 strsim toml zip",
    ),
    (
        "account-probe",
        "claude-model safe-fs nix process-wrap serde serde_json sysinfo thiserror toml_edit",
    ),
    (
        "heads",
        "account-probe claude-model claude-scan safe-fs anstream anstyle clap clap_complete clap_mangen \
         indexmap jiff schemars serde serde_json signal-hook terminal_size textwrap thiserror \
         axum foldhash getrandom hex hyper hyper-util maud rmcp serde_urlencoded subtle tokio",
    ),
    ("heads-py", "heads pyo3 serde serde_json"),
];

pub(super) fn check(subject: &Subject) -> Result<Report> {
    let metadata = subject.cargo(&["metadata", "--format-version=1", "--no-deps"])?;
    let packages = metadata.first().and_then(|it| it["packages"].as_array());
    let mut found = BTreeMap::new();
    let mut findings = Vec::new();
    for package in packages.context("cargo listed no packages")? {
        let name = package["name"].as_str().context("a package has no name")?;
        if name != "xtask" {
            found.insert(name, dependencies(package));
            findings.extend(irregularities(package).map(|it| format!("{name} {it}")));
        }
    }
    let edges: usize = found.values().map(BTreeSet::len).sum();
    let covered = format!("{} crates and their {edges} dependencies, against a list", found.len());
    for (name, allowed) in ALLOWED {
        let allowed: BTreeSet<_> = allowed.split_whitespace().collect();
        let used = found.remove(name).unwrap_or_default();
        let unlisted = used.difference(&allowed);
        findings.extend(unlisted.map(|it| format!("{name} depends on {it}, which is not listed")));
        let unused = allowed.difference(&used);
        findings.extend(unused.map(|it| format!("{name} no longer depends on {it}")));
    }
    findings.extend(found.keys().map(|name| format!("the crate {name} is not listed")));
    Ok(Report { covered, findings })
}

fn product_dependencies(package: &Value) -> impl Iterator<Item = &Value> {
    package["dependencies"].as_array().into_iter().flatten().filter(|it| it["kind"] != "dev")
}

fn dependencies(package: &Value) -> BTreeSet<&str> {
    product_dependencies(package).filter_map(|it| it["name"].as_str()).collect()
}

/// Ways to run other code than the list names.
fn irregularities(package: &Value) -> impl Iterator<Item = String> {
    let targets = package["targets"].as_array().into_iter().flatten();
    let scripts = targets.filter(|it| it["kind"][0] == "custom-build");
    let is_ours = |it: &Value| ALLOWED.iter().any(|(name, _)| it["name"] == *name);
    let is_released =
        |it: &Value| it["source"].as_str().is_some_and(|it| it.starts_with("registry+"));
    let elsewhere = product_dependencies(package).filter(move |it| is_ours(it) == is_released(it));
    scripts
        .map(|_| "has a build script".into())
        .chain(elsewhere.map(|it| format!("takes {} from an unexpected source", it["name"])))
}
