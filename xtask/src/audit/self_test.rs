//! `audit --self-test`: each known-bad change, made in a copy of the tree, must fail its check.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Check, Report, Status, Subject, audit, print};
use crate::workspace;

/// One edit, and how the audit must answer it.
struct Sabotage {
    check: &'static str,
    about: &'static str,
    /// Below `crates/`.
    file: &'static str,
    /// Must occur exactly once. If it is empty, `new` is appended.
    old: &'static str,
    new: &'static str,
    /// A part of the finding, so that a check cannot pass by failing for another reason.
    finding: &'static str,
}

/// Within a check, from the base crates upwards, since each edit rebuilds what depends on it.
const SABOTAGES: &[Sabotage] = &[
    Sabotage {
        check: "graph",
        about: "give the scanner a crate that writes files",
        file: "claude-scan/Cargo.toml",
        old: "[dependencies]\n",
        new: "[dependencies]\ntempfile.workspace = true\n",
        finding: "claude-scan depends on tempfile",
    },
    Sabotage {
        check: "fields",
        about: "add a String field",
        file: "claude-model/src/server.rs",
        old: "pub struct Shape {",
        new: "pub struct Shape { pub command: alloc::string::String,",
        finding: "Shape has a field of type alloc::string::String",
    },
    Sabotage {
        check: "fields",
        about: "make a record Serialize",
        file: "claude-model/src/inventory.rs",
        old: "pub struct Inventory {",
        new: "#[derive(serde::Serialize)] pub struct Inventory {",
        finding: "Inventory implements Serialize",
    },
    Sabotage {
        check: "fields",
        about: "let any text into a sentence",
        file: "claude-model/src/text/sentence.rs",
        old: "parts!(&'static str,",
        new: "parts!(str,",
        finding: "the parts of a sentence have changed",
    },
    Sabotage {
        check: "fields",
        about: "call text NameFree",
        file: "heads/src/name_free.rs",
        old: "",
        new: "impl sealed::Sealed for &'static str {}",
        finding: "declares &'staticstr to be NameFree",
    },
    Sabotage {
        check: "lints",
        about: "read with std::fs, and silence the lint",
        file: "claude-scan/src/lib.rs",
        old: "",
        new: r#"#[allow(clippy::all)] pub fn peek() -> bool { std::fs::read("a").is_ok() }"#,
        finding: "uses std::fs::read",
    },
    Sabotage {
        check: "lints",
        about: "leak a String into heads' own words",
        file: "claude-scan/src/lib.rs",
        old: "",
        new: "pub fn own(text: String) -> &'static str { text.leak() }",
        finding: "uses alloc::string::String::leak",
    },
    Sabotage {
        check: "lints",
        about: "misspell a ban",
        file: "heads/clippy.toml",
        old: "std::fs::write",
        new: "std::fs::wirte",
        finding: "does not refer to",
    },
    Sabotage {
        check: "lints",
        about: "make an Owner in the library",
        file: "heads/src/lib.rs",
        old: "",
        new: "pub fn anyone() -> Owner { Owner::local_process() }",
        finding: "uses heads::Owner::local_process",
    },
    Sabotage {
        check: "canaries",
        about: "keep arguments",
        file: "claude-scan/src/secrets/mod.rs",
        old: r#"say!("{}", index + 1)"#,
        new: r#"say!("{}", claude_model::Label::new(argument.text().unwrap_or_default()))"#,
        finding: "`heads --json list` leaks",
    },
    Sabotage {
        check: "canaries",
        about: "forward a parser's error",
        file: "claude-scan/src/format/toml.rs",
        old: "DeTable::parse(&text)",
        new: r#"DeTable::parse(&text).inspect_err(|error| eprintln!("{error}"))"#,
        finding: "broken/config.toml",
    },
    Sabotage {
        check: "canaries",
        about: "pass on a CLI's stderr",
        file: "account-probe/src/classify.rs",
        old: "pub(crate) fn complaint(",
        new: r#"pub(crate) fn complaint(text: &str) -> Option<ProbeError> { eprintln!("{text}"); old(text) } fn old("#,
        finding: "fake.json",
    },
    Sabotage {
        check: "canaries",
        about: "add a command that has no case",
        file: "heads/src/cli/arguments.rs",
        old: "    Man,",
        new: r#"#[command(name = "dump")] Man,"#,
        finding: "the command `dump` has no case",
    },
    Sabotage {
        check: "controls",
        about: "scan nothing",
        file: "heads/src/service.rs",
        old: "inventory.skipped.extend(self.config_faults());",
        new: "inventory = Inventory::default();",
        finding: "is listed 0 times",
    },
    Sabotage {
        check: "non-interference",
        about: "give away a secret's length",
        file: "claude-scan/src/secrets/mod.rs",
        old: r#"say!("{}", index + 1)"#,
        new: r#"say!("{}", argument.text().map_or(0, str::len))"#,
        finding: "changes with the secrets",
    },
    Sabotage {
        check: "non-interference",
        about: "return names over REST",
        file: "heads/src/http/rest.rs",
        old: "reply(StatusCode::OK, counts.doctor().await?)",
        new: r#"Json(crate::Heads::builder().system_root("no-system").build()
            .and_then(|it| it.doctor(&crate::Owner::local_process(), &crate::Query::new())).ok())
            .into_response()"#,
        finding: "GET /doctor` gives a name to anyone",
    },
    Sabotage {
        check: "looking",
        about: "follow a link to a credential store",
        file: "safe-fs/src/limit.rs",
        old: "!is_credential_store(real)",
        new: "true",
        finding: ".credentials.json",
    },
    Sabotage {
        check: "looking",
        about: "write a file, and remove it again",
        file: "heads/src/main.rs",
        old: "fn main() -> ExitCode {",
        new: r#"fn main() -> ExitCode { let _ = (std::fs::write("log", ""), std::fs::remove_file("log"));"#,
        finding: "opens a file for writing",
    },
];

/// What cargo needs to build the program.
const COPIED: [&str; 6] = ["Cargo.lock", "Cargo.toml", "README.md", "crates", "tests", "xtask"];

pub(super) fn run(checks: &[Check]) -> Result<Status> {
    // Both stay in place between runs, so that only the project's own crates are rebuilt.
    let folder = workspace::target()?.join("audit-self-test");
    let (tree, target) = (folder.join("tree"), folder.join("target"));
    copy_sources(&tree)?;
    println!("The copy, unchanged:");
    let mut status = audit(&Subject::new(&tree, &target)?, checks);
    if status != Status::Clean {
        return Ok(status);
    }
    println!("Each change must be caught:");
    for (name, check) in checks {
        let sabotages: Vec<_> = SABOTAGES.iter().filter(|it| it.check == *name).collect();
        ensure!(!sabotages.is_empty(), "nothing shows that the check {name} can fail");
        for sabotage in sabotages {
            let outcome = sabotage.against(&tree, || check(&Subject::new(&tree, &target)?));
            status = status.max(print(name, &outcome.context(sabotage.about)));
        }
    }
    Ok(status)
}

impl Sabotage {
    fn against(&self, tree: &Path, check: impl Fn() -> Result<Report>) -> Result<Report> {
        let report = |findings| Report { covered: self.about.into(), findings };
        let path = tree.join("crates").join(self.file);
        let original = fs::read_to_string(&path).unwrap_or_default();
        let Some(changed) = self.apply(&original) else {
            return Ok(report(vec![format!("the change no longer applies to {}", self.file)]));
        };
        fs::write(&path, changed)?;
        let outcome = check();
        fs::write(&path, original)?;
        let findings = outcome?.findings;
        if findings.iter().any(|finding| finding.contains(self.finding)) {
            return Ok(report(Vec::new()));
        }
        Ok(report([vec![format!("no finding says: {}", self.finding)], findings].concat()))
    }

    fn apply(&self, text: &str) -> Option<String> {
        match self.old {
            "" => (!text.is_empty()).then(|| format!("{text}\n{}\n", self.new)),
            old => (text.matches(old).count() == 1).then(|| text.replace(old, self.new)),
        }
    }
}

fn copy_sources(tree: &Path) -> Result<()> {
    if tree.exists() {
        fs::remove_dir_all(tree)?;
    }
    fs::create_dir_all(tree)?;
    let root = workspace::root();
    let present = COPIED.iter().map(|name| root.join(name)).filter(|path| path.exists());
    for entry in present.flat_map(walkdir::WalkDir::new) {
        let entry = entry?;
        let copy = tree.join(entry.path().strip_prefix(root)?);
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if entry.file_type().is_file() {
            // Written, so that its time is new: some systems' copies keep the old one.
            fs::write(copy, fs::read(entry.path())?)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The self-test says so too, but only after its builds.
    #[test]
    fn every_change_still_applies() {
        for sabotage in SABOTAGES {
            let text = fs::read_to_string(workspace::root().join("crates").join(sabotage.file));
            assert!(sabotage.apply(&text.unwrap()).is_some(), "{}", sabotage.about);
        }
    }
}
