//! Asking the built program everything that it can be asked, and keeping all that it answers.

mod cli;
mod http;
mod mcp;
mod python;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use super::Subject;
use super::world::{Planted, Seeds, World};

pub(super) use cli::{diffs, scans};

/// What an answer may show, which also says what it must.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shows {
    /// It is for the owner, and has at least one planted name.
    Names,
    /// It is for the owner, and need have no name.
    Little,
    /// It is for anyone.
    NoNames,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cases {
    All,
    ForAnyone,
}

impl Cases {
    fn has(self, shows: Shows) -> bool {
        self == Self::All || shows == Shows::NoNames
    }
}

pub(super) struct Answer {
    /// Such as `heads list --json`, `GET /summary` or `MCP doctor`, the same in every world.
    pub(super) question: String,
    pub(super) shows: Shows,
    /// The exit or HTTP status, and the one that was expected.
    pub(super) status: (i32, i32),
    /// Stdout, or the body.
    pub(super) data: String,
    /// Stderr, or the headers.
    pub(super) aside: String,
    /// The files that are new, changed or gone since the answer before.
    pub(super) written: Vec<(PathBuf, String)>,
}

impl Answer {
    /// All that came out.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        let written = self.written.iter().map(|(_, text)| text);
        [&self.data, &self.aside].into_iter().chain(written).map(String::as_str)
    }
}

pub(super) struct Recording {
    pub(super) answers: Vec<Answer>,
    pub(super) planted: Planted,
    /// How many commands, options, routes and tools the program offers.
    pub(super) offered: BTreeMap<&'static str, usize>,
    /// Those for which there is no case.
    pub(super) without_case: Vec<String>,
}

impl Recording {
    pub(super) fn answer(&self, question: &str) -> Result<&Answer> {
        let answer = self.answers.iter().find(|answer| answer.question == question);
        answer.with_context(|| format!("there is no case `{question}`"))
    }

    /// `Null` for anything but JSON, which then fails whatever is asked of it.
    pub(super) fn json(&self, question: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.answer(question)?.data).unwrap_or_default())
    }
}

pub(super) fn record(subject: &Subject, seeds: Seeds, cases: Cases) -> Result<Recording> {
    let world = subject.world(seeds)?;
    let mut recorder = Recorder {
        files: world.snapshot()?,
        world,
        cases,
        answers: Vec::new(),
        offered: BTreeMap::new(),
        without_case: Vec::new(),
    };
    cli::drive(&mut recorder)?;
    http::drive(&mut recorder, subject)?;
    mcp::drive(&mut recorder)?;
    python::drive(&mut recorder, subject)?;
    cli::drive_after_rotation(&mut recorder)?;
    let Recorder { world, answers, offered, without_case, .. } = recorder;
    Ok(Recording { answers, planted: world.planted, offered, without_case })
}

struct Recorder {
    world: World,
    cases: Cases,
    files: BTreeMap<PathBuf, Vec<u8>>,
    answers: Vec<Answer>,
    offered: BTreeMap<&'static str, usize>,
    without_case: Vec<String>,
}

impl Recorder {
    fn keep(
        &mut self,
        question: String,
        shows: Shows,
        status: (i32, i32),
        [data, aside]: [&[u8]; 2],
    ) -> Result<()> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let before = std::mem::replace(&mut self.files, self.world.snapshot()?);
        let gone = before.keys().filter(|path| !self.files.contains_key(*path));
        let changed = self.files.iter().filter(|(path, now)| before.get(*path) != Some(now));
        let written = changed.map(|(path, now)| (path.clone(), text(now)));
        let written = written.chain(gone.map(|path| (path.clone(), String::new()))).collect();
        let (data, aside) = (text(data), text(aside));
        self.answers.push(Answer { question, shows, status, data, aside, written });
        Ok(())
    }

    /// Notes the commands, options, routes or tools that the program has.
    fn offers(&mut self, kind: &'static str, names: &[String], has_case: impl Fn(&str) -> bool) {
        self.offered.insert(kind, names.len());
        let without = names.iter().filter(|name| !has_case(name));
        self.without_case.extend(without.map(|name| format!("the {kind} `{name}` has no case")));
    }
}

/// A server that is ended when this is dropped, so that an error leaves none behind.
struct Running(std::process::Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
