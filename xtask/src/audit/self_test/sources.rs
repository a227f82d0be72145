//! Faults that are added to a copy of the sources.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use toml::{Table, Value};

use super::Kind::Source;
use super::{Fault, Subject};
use crate::audit::fields;
use crate::workspace;

/// The first field is a crate's folder below `crates/`.
pub(super) enum Edit {
    /// Adds this code to the end of its `lib.rs`.
    Append(&'static str, &'static str),
    /// Adds this code to the end of a file in its `src`.
    AppendTo(&'static str, &'static str, &'static str),
    /// Adds a dependency that the workspace declares.
    Depend(&'static str, &'static str),
    /// Adds a method to the bans in its `clippy.toml`.
    Ban(&'static str, &'static str),
    /// Adds this code to the one file that may say what is `NameFree`.
    AppendBesideNameFree(&'static str),
}

pub(super) const FAULTS: &[Fault] = &[
    Fault {
        check: "graph",
        about: "the scanner depends on a crate that writes files",
        finding: &["claude-scan depends on tempfile"],
        kind: Source(Edit::Depend("claude-scan", "tempfile")),
    },
    Fault {
        check: "fields",
        about: "a record has a String field",
        finding: &["RawCommand has a field of type alloc::string::String"],
        kind: Source(Edit::Append(
            "claude-model",
            "pub struct RawCommand { pub line: alloc::string::String }",
        )),
    },
    Fault {
        check: "fields",
        about: "a record is Serialize",
        finding: &["Printable implements Serialize"],
        kind: Source(Edit::Append(
            "claude-model",
            "#[derive(serde::Serialize)] pub struct Printable { pub count: usize }",
        )),
    },
    Fault {
        check: "fields",
        about: "a record is Deserialize",
        finding: &["Readable implements Deserialize"],
        kind: Source(Edit::Append(
            "claude-model",
            "#[derive(serde::Deserialize)] pub struct Readable { pub count: usize }",
        )),
    },
    Fault {
        check: "fields",
        about: "any text can be part of a sentence",
        finding: &["the parts of a sentence have changed to str"],
        kind: Source(Edit::Append("claude-model", "parts!(str);")),
    },
    Fault {
        check: "fields",
        about: "text is declared NameFree",
        finding: &["declares &'staticstr to be NameFree"],
        kind: Source(Edit::AppendBesideNameFree("impl Sealed for &'static str {}")),
    },
    Fault {
        check: "stages",
        about: "a rule is given the disk",
        finding: &["decide can reach the file system"],
        kind: Source(Edit::AppendTo(
            "claude-scan",
            "decide/mod.rs",
            "fn peek(_: &crate::read::Disk) {}",
        )),
    },
    Fault {
        check: "stages",
        about: "two files import each other",
        finding: &["machine is in a circle of imports"],
        kind: Source(Edit::AppendTo(
            "claude-scan",
            "machine.rs",
            "fn ask(_: &crate::read::Disk) {}",
        )),
    },
    Fault {
        check: "lints",
        about: "the scanner reads with std::fs, and silences the lint",
        finding: &["claude-scan/src/lib.rs", "uses std::fs::read"],
        kind: Source(Edit::Append(
            "claude-scan",
            r#"#[allow(clippy::all)] pub fn peek() -> bool { std::fs::read("a").is_ok() }"#,
        )),
    },
    Fault {
        check: "lints",
        about: "a lint is silenced in code for another platform",
        finding: &["account-probe/src/lib.rs makes an exception"],
        kind: Source(Edit::Append(
            "account-probe",
            "#[cfg(windows)] #[expect(clippy::disallowed_methods)] fn elsewhere() {}",
        )),
    },
    Fault {
        check: "lints",
        about: "a String is leaked, and so passes for a literal",
        finding: &["uses alloc::string::String::leak"],
        kind: Source(Edit::Append(
            "claude-scan",
            "pub fn literal(text: String) -> &'static str { text.leak() }",
        )),
    },
    Fault {
        check: "lints",
        about: "a ban is misspelt",
        finding: &["std::fs::wirte", "does not refer to"],
        kind: Source(Edit::Ban("heads", "std::fs::wirte")),
    },
    Fault {
        check: "lints",
        about: "the library makes an Owner",
        finding: &["heads/src/lib.rs", "uses heads::Owner::local_process"],
        kind: Source(Edit::Append("heads", "pub fn anyone() -> Owner { Owner::local_process() }")),
    },
];

/// Copies the workspace to `folder`, and makes the edits of `faults` there.
pub(super) fn edited_copy(folder: &Path, faults: &[&Fault]) -> Result<Subject> {
    let tree = folder.join("tree");
    workspace::copy_sources(&tree)?;
    let copy = Subject::new(&tree, &folder.join("target"))?;
    for fault in faults {
        if let Source(edit) = &fault.kind {
            edit.apply(&copy).context(fault.about)?;
        }
    }
    Ok(copy)
}

impl Edit {
    fn apply(&self, copy: &Subject) -> Result<()> {
        match *self {
            Self::Append(name, code) => append(copy, &format!("crates/{name}/src/lib.rs"), code),
            Self::AppendTo(name, file, code) => {
                append(copy, &format!("crates/{name}/src/{file}"), code)
            }
            Self::AppendBesideNameFree(code) => append(copy, &fields::name_free_file(copy)?, code),
            Self::Depend(name, dependency) => {
                edit_toml(copy, &format!("crates/{name}/Cargo.toml"), "dependencies", |list| {
                    let entry = toml::toml! { workspace = true };
                    list.as_table_mut()?.insert(dependency.into(), entry.into());
                    Some(())
                })
            }
            Self::Ban(name, method) => edit_toml(
                copy,
                &format!("crates/{name}/clippy.toml"),
                "disallowed-methods",
                |list| {
                    list.as_array_mut()?.push(toml::toml! { path = method }.into());
                    Some(())
                },
            ),
        }
    }
}

fn append(copy: &Subject, file: &str, code: &str) -> Result<()> {
    Ok(fs::write(copy.root.join(file), format!("{}\n{code}\n", copy.read(file)?))?)
}

fn edit_toml(
    copy: &Subject,
    file: &str,
    key: &str,
    edit: impl FnOnce(&mut Value) -> Option<()>,
) -> Result<()> {
    let mut table: Table = copy.read(file)?.parse()?;
    table.get_mut(key).and_then(edit).with_context(|| format!("{file} has no list `{key}`"))?;
    Ok(fs::write(copy.root.join(file), table.to_string())?)
}
