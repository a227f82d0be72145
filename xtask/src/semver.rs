//! `cargo xtask semver`: cargo-semver-checks compares the Rust API of `heads` with the newest release.
//!
//! That tool reads one crate's rustdoc JSON, and does not follow a re-export into another crate. So
//! it is given a file into which the inner crates' items are merged. It then sees those that `heads`
//! re-exports, under the paths that users write, and takes the rest for private.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

use crate::workspace;

/// The commit of the newest release.
const RELEASE: &str = "7f05a0a8241ac566f425795b1c5b74cc5af4b119";
/// A version that reads the rustdoc JSON of the Rust in `rust-version`.
const TOOL_VERSION: &str = "0.51.0";
/// Released items whose removal the tool must report: a method of `heads`, a variant
/// of a re-exported enum, a method of a re-exported type, and a field of a re-exported struct.
const CONTROLS: [&str; 4] = ["counts_only", "SameEndpoint", "folder_variable", "servers_done"];

pub(crate) fn run() -> Result<()> {
    ensure!(
        has_release()?,
        "the API was not compared: the released commit {RELEASE} is not in this repository, and \
         could not be fetched from `origin`"
    );
    let folder = workspace::target()?.join("semver");
    let (tool, tree) = (install(&folder)?, folder.join("tree"));
    check_out(&tree)?;
    fs::write(folder.join("released.json"), describe_api(&tree, &folder)?.to_string())?;
    workspace::copy_sources(&tree)?;
    let mut api = describe_api(&tree, &folder)?;
    workspace::run(&mut comparison(&tool, &folder, &api)?)?;

    // If a new rustdoc format defeated the merge, the tool would see less and still pass.
    for item in table(&mut api, "index")?.values_mut() {
        if CONTROLS.iter().any(|name| item["name"] == *name) {
            item["name"] = "renamed".into();
        }
    }
    let report = String::from_utf8(comparison(&tool, &folder, &api)?.output()?.stdout)?;
    for name in CONTROLS {
        ensure!(report.contains(name), "the check does not notice when {name} is gone");
    }
    println!("The check notices when these are gone: {}", CONTROLS.join(", "));
    Ok(())
}

/// A shallow clone lacks the commit, but can often fetch it.
fn has_release() -> Result<bool> {
    let git = |arguments: &[&str]| -> Result<bool> {
        let mut git = Command::new("git");
        git.args(arguments).current_dir(workspace::root()).env("GIT_TERMINAL_PROMPT", "0");
        Ok(git.stderr(Stdio::null()).status().context("git could not be started")?.success())
    };
    Ok(git(&["cat-file", "-e", RELEASE])? || git(&["fetch", "--no-tags", "origin", RELEASE])?)
}

/// Builds the tool once. Optimising it would take far longer than all of its runs.
fn install(folder: &Path) -> Result<PathBuf> {
    let mut cargo = workspace::cargo();
    cargo.args(["install", "--quiet", "--locked", "--debug", "cargo-semver-checks"]);
    cargo.args(["--version", TOOL_VERSION, "--root"]).arg(folder);
    cargo.args(["--config", r#"profile.dev.package."*".opt-level=0"#]);
    workspace::run(cargo.args(["--config", "profile.dev.debug=false"]))?;
    Ok(folder.join("bin/cargo-semver-checks"))
}

fn check_out(tree: &Path) -> Result<()> {
    if tree.exists() {
        fs::remove_dir_all(tree)?;
    }
    fs::create_dir_all(tree)?;
    let archive = tree.with_extension("tar");
    let mut git = Command::new("git");
    workspace::run(
        git.args(["archive", RELEASE, "-o"]).arg(&archive).current_dir(workspace::root()),
    )?;
    // `-m` gives the files a new time, so that cargo does not take an earlier build for theirs.
    workspace::run(Command::new("tar").arg("-xmf").arg(archive).current_dir(tree))
}

fn comparison(tool: &Path, folder: &Path, api: &Value) -> Result<Command> {
    fs::write(folder.join("current.json"), api.to_string())?;
    let mut command = Command::new(tool);
    // No version number may excuse a break.
    command.args(["semver-checks", "--release-type=minor"]).current_dir(folder);
    command.args(["--baseline-rustdoc=released.json", "--current-rustdoc=current.json"]);
    Ok(command)
}

/// The rustdoc JSON of `heads` in `tree`, with the items of the other crates merged in.
fn describe_api(tree: &Path, folder: &Path) -> Result<Value> {
    let target = folder.join("target");
    let mut cargo = workspace::cargo();
    cargo.args(["doc", "--quiet", "--locked", "--lib", "--no-deps", "--document-private-items"]);
    cargo.arg("--features=heads/cli,heads/http,heads/mcp").arg("--target-dir").arg(&target);
    // JSON is an unstable output of rustdoc. The tool asks for it in the same way.
    cargo.env("RUSTC_BOOTSTRAP", "1").env(
        "RUSTDOCFLAGS",
        "-Zunstable-options --output-format=json --document-hidden-items --cap-lints=allow",
    );
    workspace::run(cargo.current_dir(tree))?;
    let read = |name: &str| -> Result<Value> {
        let path = target.join(format!("doc/{}.json", name.replace('-', "_")));
        Ok(fs::read_to_string(path).with_context(|| format!("{name} has no JSON"))?.parse()?)
    };
    let mut api = read("heads")?;
    for entry in fs::read_dir(tree.join("crates"))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name != "heads" {
            merge(&mut api, read(&name)?)?;
        }
    }
    Ok(api)
}

/// Adds the items of `inner` to `api`. Each file numbers its items by itself, so one that `api`
/// already refers to takes the id that it has there, and any other gets an unused id.
fn merge(api: &mut Value, mut inner: Value) -> Result<()> {
    let identity = |summary: &Value| format!("{} {}", summary["kind"], summary["path"]);
    let mut known = HashMap::new();
    for (id, summary) in table(api, "paths")?.iter() {
        known.insert(identity(summary), id.parse::<u64>()?);
    }
    let mut first_unused = 0;
    for name in ["index", "paths"] {
        for id in table(api, name)?.keys() {
            first_unused = first_unused.max(id.parse::<u64>()? + 1);
        }
    }
    let paths = std::mem::take(table(&mut inner, "paths")?);
    let new_id = |id: u64| {
        let same = paths.get(&id.to_string()).and_then(|summary| known.get(&identity(summary)));
        same.copied().unwrap_or(first_unused + id)
    };
    for (id, summary) in &paths {
        let id = new_id(id.parse()?).to_string();
        if summary["crate_id"] == 0 || api["paths"].get(&id).is_none() {
            api["paths"][id] = summary.clone();
        }
    }
    for (_, mut item) in std::mem::take(table(&mut inner, "index")?) {
        for field in ["id", "inner", "links", "visibility"] {
            renumber(&mut item[field], &new_id);
        }
        table(api, "index")?.entry(item["id"].to_string()).or_insert(item);
    }
    Ok(())
}

/// Every number in these fields of an item is an id.
fn renumber(value: &mut Value, new_id: &impl Fn(u64) -> u64) {
    if let Some(id) = value.as_u64() {
        *value = new_id(id).into();
    } else if let Some(values) = value.as_array_mut() {
        for value in values {
            renumber(value, new_id);
        }
    } else if let Some(fields) = value.as_object_mut() {
        for value in fields.values_mut() {
            renumber(value, new_id);
        }
    }
}

fn table<'a>(rustdoc: &'a mut Value, name: &str) -> Result<&'a mut Map<String, Value>> {
    rustdoc[name].as_object_mut().with_context(|| format!("rustdoc's JSON has no `{name}`"))
}
