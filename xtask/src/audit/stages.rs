//! The scanner's imports go one way: no rule can reach the file system, and no files import each
//! other in a circle. An import counts for the file that defines the name, behind any re-export.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use regex_lite::Regex;
use syn::visit::Visit;
use syn::{Item, UseTree};

use super::{Report, Subject};

const SOURCES: &str = "crates/claude-scan/src";

/// A module or a name, as the steps to it from the crate's root.
type Name = Vec<String>;

/// What one file names, and under which names it has imported.
#[derive(Default)]
struct Module {
    paths: Vec<Name>,
    imports: BTreeMap<String, Name>,
    uses_safe_fs: bool,
}

pub(super) fn check(subject: &Subject) -> Result<Report> {
    let mut modules = BTreeMap::new();
    for (path, text) in subject.sources(SOURCES)? {
        let steps = path[SOURCES.len()..].trim_end_matches(".rs").split('/');
        let name: Name =
            steps.filter(|it| !["", "mod", "lib"].contains(it)).map(String::from).collect();
        if name.last().is_none_or(|last| last != "tests") {
            modules.insert(name, Module::read(&text).with_context(|| path.clone())?);
        }
    }
    let mut edges = BTreeMap::<&Name, BTreeSet<&Name>>::new();
    for (name, module) in &modules {
        let targets = module.paths.iter().filter_map(|path| defining_file(&modules, name, path, 0));
        edges.insert(name, targets.filter(|target| *target != name).collect());
    }

    let mut findings = Vec::new();
    for name in modules.keys() {
        let reached = reachable(&edges, name);
        if reached.contains(name) {
            findings.push(format!("{} is in a circle of imports", name.join("::")));
        }
        let reader = reached.into_iter().chain([name]).find(|it| modules[*it].uses_safe_fs);
        if let Some(reader) = reader.filter(|_| !may_read(name)) {
            findings.push(format!(
                "{} can reach the file system, through {}",
                name.join("::"),
                reader.join("::")
            ));
        }
    }
    let pure = modules.keys().filter(|name| !may_read(name)).count();
    let covered = format!(
        "the imports of the scanner's {} files, of which {pure} must be pure",
        modules.len()
    );
    Ok(Report { covered, findings })
}

/// The readers, and the files that join a reader to its rules. All else must be pure.
fn may_read(name: &Name) -> bool {
    let steps: Vec<_> = name.iter().map(String::as_str).collect();
    steps.contains(&"read")
        || matches!(steps[..], [] | ["fuzzing"] | ["report", ..] | ["clients"] | ["clients", _])
}

fn reachable<'a>(
    edges: &BTreeMap<&'a Name, BTreeSet<&'a Name>>,
    from: &'a Name,
) -> BTreeSet<&'a Name> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![from]);
    while let Some(name) = pending.pop() {
        pending.extend(edges[name].iter().filter(|next| reached.insert(**next)));
    }
    reached
}

/// The file that defines what `path` names in the module `from`; `None` outside the crate.
fn defining_file<'a>(
    modules: &'a BTreeMap<Name, Module>,
    from: &Name,
    path: &[String],
    depth: usize,
) -> Option<&'a Name> {
    let mut here = from.clone();
    for (index, step) in path.iter().enumerate() {
        let child = [&here[..], std::slice::from_ref(step)].concat();
        match (step.as_str(), modules.get(&here)?.imports.get(step)) {
            ("crate", _) => here.clear(),
            ("super", _) => drop(here.pop()),
            ("self", _) => {}
            _ if modules.contains_key(&child) => here = child,
            // `use semver::{self}` imports a name as itself.
            (_, Some(import)) if depth < 16 => {
                return defining_file(
                    modules,
                    &here,
                    &[import, &path[index + 1..]].concat(),
                    depth + 1,
                );
            }
            _ if index == 0 => return None,
            _ => break,
        }
    }
    modules.get_key_value(&here).map(|(name, _)| name)
}

impl Module {
    fn read(text: &str) -> Result<Self> {
        let mut file = syn::parse_file(text)?;
        file.items.retain(|item| !matches!(item, Item::Mod(module) if module.ident == "tests"));
        let mut module = Self::default();
        module.visit_file(&file);
        // Tokens, so that a path in a macro's arguments counts too.
        file.items.retain(|item| !matches!(item, Item::Use(_)));
        let code = quote::ToTokens::to_token_stream(&file).to_string();
        let code = Regex::new(r#""(\\.|[^"\\])*""#)?
            .replace_all(&code.replace("'\"'", ""), "")
            .into_owned();
        for path in Regex::new(r"\w+( :: \w+)+")?.find_iter(&code) {
            module.paths.push(path.as_str().split(" :: ").map(String::from).collect());
        }
        module.uses_safe_fs = module.paths.iter().any(|path| path[0] == "safe_fs");
        Ok(module)
    }

    fn import(&mut self, before: &[String], tree: &UseTree) {
        let with = |step: &syn::Ident| [before, &[step.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(path) => return self.import(&with(&path.ident), &path.tree),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.import(before, it));
            }
            UseTree::Name(name) if name.ident == "self" => {
                (before.last().cloned(), before.to_vec())
            }
            UseTree::Name(name) => (Some(name.ident.to_string()), with(&name.ident)),
            UseTree::Rename(rename) => (Some(rename.rename.to_string()), with(&rename.ident)),
            UseTree::Glob(_) => (None, before.to_vec()),
        };
        // A module counts only for the names that are taken from it.
        if !matches!(tree, UseTree::Name(name) if name.ident == "self") {
            self.paths.push(path.clone());
        }
        self.imports.extend(name.map(|name| (name, path)));
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&[], &item.tree);
    }
}
