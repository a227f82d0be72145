//! Checks clippy's bans: none is missing or misspelt, and the exceptions are the known ones.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use quote::ToTokens;
use serde_json::Value;

use super::{Report, Subject, wall};

const LINTS: [&str; 4] = ["disallowed_methods", "disallowed_types", "print_stderr", "print_stdout"];

pub(super) fn check(subject: &Subject) -> Result<Report> {
    let (mut findings, excepted_files) = uses(subject)?;
    let mut bans = 0;
    for (folder, wanted) in wall::crates() {
        bans += wanted.len();
        findings.extend(ban_list(subject, folder, wanted.into_iter().collect())?);
        for (file, text) in subject.sources(&format!("{folder}/src"))? {
            findings.extend(attributes(&file, &text, excepted_files.contains(&file))?);
        }
    }
    let covered = format!("{bans} bans, and the {} known exceptions", wall::EXCEPTIONS.len());
    Ok(Report { covered, findings })
}

/// One crate's list replaces any other, so each must be whole. It must also hold nothing else:
/// clippy is silent about a ban whose crate is misspelt.
fn ban_list(subject: &Subject, folder: &str, wanted: BTreeSet<String>) -> Result<Vec<String>> {
    let file = format!("{folder}/clippy.toml");
    let table: toml::Table = subject.read(&file)?.parse()?;
    let lists = ["disallowed-methods", "disallowed-types"].map(|key| table.get(key)?.as_array());
    let bans = lists.into_iter().flatten().flatten().filter_map(|ban| ban.get("path")?.as_str());
    let bans: BTreeSet<_> = bans.map(String::from).collect();
    let missing = wanted.difference(&bans).map(|path| format!("{file} does not ban {path}"));
    let unknown = bans.difference(&wanted).map(|path| format!("{file} bans the unknown {path}"));
    Ok(missing.chain(unknown).collect())
}

/// A crate's root turns the lints on. Reading the text also covers other platforms' code.
fn attributes(file: &str, text: &str, has_exception: bool) -> Result<Vec<String>> {
    let syntax = syn::parse_file(text).with_context(|| format!("parsing {file}"))?;
    let inner = syntax.attrs.iter().map(|it| it.to_token_stream().to_string().replace(' ', ""));
    let is_strict = |it: &String| {
        ["deny(", "forbid("].iter().any(|it_is| it.contains(&format!("not(test),{it_is}")))
    };
    let strict: String = inner.filter(is_strict).collect();
    let mut findings = Vec::new();
    let is_root = file.ends_with("/src/lib.rs") || file.ends_with("/src/main.rs");
    // Without `std` there is nothing to print with.
    let cannot_print = text.contains("#![no_std]");
    for lint in LINTS {
        if is_root && !strict.contains(lint) && !(cannot_print && lint.starts_with("print")) {
            findings.push(format!("{file} does not turn on clippy::{lint}"));
        }
        if !has_exception && text.matches(lint).count() > strict.matches(lint).count() {
            findings.push(format!("{file} makes an exception to clippy::{lint}"));
        }
    }
    Ok(findings)
}

/// The findings, and the files in which the listed exceptions are. `--force-warn` overrides every
/// attribute, so no `expect` or `allow` hides a use.
fn uses(subject: &Subject) -> Result<(Vec<String>, BTreeSet<String>)> {
    let forced = LINTS.map(|lint| format!("--force-warn=clippy::{lint}"));
    let mut arguments =
        vec!["clippy", "--workspace", "--exclude=xtask", "--message-format=json", "--"];
    arguments.extend(forced.iter().map(String::as_str));
    let mut expected = wall::EXCEPTIONS.to_vec();
    let (mut findings, mut excepted_files) = (Vec::new(), BTreeSet::new());
    for Diagnostic { text, code, file, line } in
        subject.cargo(&arguments)?.iter().flat_map(diagnostic)
    {
        if text.contains("does not refer to") || file.ends_with("clippy.toml") {
            findings.push(format!("{file}: {text}"));
        } else if LINTS.contains(&code.trim_start_matches("clippy::")) {
            let used = text.split('`').nth(1).unwrap_or(text);
            let path = Path::new(file.trim_start_matches("crates/"));
            let listed =
                |(place, banned): &(&str, &str)| path.starts_with(place) && *banned == used;
            if let Some(index) = expected.iter().position(listed) {
                expected.remove(index);
                excepted_files.insert(file.to_owned());
            } else {
                findings.push(format!("{file}:{line} uses {used}"));
            }
        }
    }
    // This is also the proof that clippy looked.
    let unused = expected.iter().map(|(place, banned)| format!("{place} no longer uses {banned}"));
    findings.extend(unused);
    Ok((findings, excepted_files))
}

struct Diagnostic<'a> {
    text: &'a str,
    code: &'a str,
    file: &'a str,
    line: u64,
}

fn diagnostic(message: &Value) -> Option<Diagnostic<'_>> {
    let (message, span) = (&message["message"], &message["message"]["spans"][0]);
    Some(Diagnostic {
        text: message["message"].as_str()?,
        code: message["code"]["code"].as_str().unwrap_or_default(),
        file: span["file_name"].as_str().unwrap_or_default(),
        line: span["line_start"].as_u64().unwrap_or_default(),
    })
}
