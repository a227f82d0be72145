//! What the types can hold, read from the sources with `syn`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use quote::ToTokens;
use syn::visit::{self, Visit};

use super::{Report, Subject};

/// The types that hold text. Each has private fields, and a constructor that reduces.
const TEXT: &str =
    "Description KeyName Label Location Origin PackageName PackageVersion Program Sentence";
/// What else a field may be made of, besides the model's own types.
const PLAIN: &str = "bool u16 u64 usize Box Option Vec alloc sync Arc";
/// Fields that are neither: a hash of reduced fields, a keyed digest, a wrapper around a part of
/// a sentence, and a literal.
const SPECIAL: [(&str, &str); 4] = [
    ("Digest", "[u8;16]"),
    ("Fingerprint", "[u8;8]"),
    ("Quoted", "T"),
    ("SecretKind", "&'staticstr"),
];
/// The arguments of a question. They borrow their text, and a field with a lifetime is refused, so no
/// record can keep one.
const QUESTIONS: &str = "Loads Missing";
/// What may stand in a sentence, besides another sentence.
const PARTS: &str = "&'staticstr,u16,u64,usize,KeyName,Label,Location,Origin,Program";
/// The model's macros. Any other could declare a type unseen.
const MACROS: &str = "macro_rules parts readable words";
/// The types that may be declared `NameFree`, and only in the file that declares that trait.
const NAME_FREE: &str = "bool u32 usize Option<T> Tally<K> Bounded<T> T Source crate::NotProbed \
    Client ItemKind Level Scope crate::view::ProblemCode crate::view::Platform \
    crate::serving::Refusal crate::http::OpenApi";
/// Types that hold raw values, and so must have no way to be printed.
const UNPRINTABLE: &[(&str, &str)] = &[
    ("crates/claude-scan/src", "DigestKey"),
    ("crates/claude-scan/src", "GivenValues"),
    ("crates/claude-scan/src", "Hashes"),
    ("crates/claude-scan/src", "Node"),
    ("crates/claude-scan/src", "OwnedFile"),
    ("crates/claude-scan/src", "Machine"),
    ("crates/account-probe/src", "Excerpt"),
    ("crates/account-probe/src", "Message"),
    ("crates/account-probe/src", "Object"),
    ("crates/account-probe/src", "Stderr"),
    ("crates/account-probe/src", "Text"),
];

pub(super) fn check(subject: &Subject) -> Result<Report> {
    let model = Items::read(subject, "crates/claude-model/src")?;
    let mut findings = [field_types(&model), ways_in_and_out(&model)].concat();
    if !subject.read("crates/claude-model/src/lib.rs")?.lines().any(|line| line == "#![no_std]") {
        findings.push("claude-model is not no_std".into());
    }
    findings.extend(name_free(subject)?);
    for (folder, name) in UNPRINTABLE {
        findings.extend(printable(&Items::read(subject, folder)?, name)?);
    }
    let covered = format!(
        "{} fields of the model, what is Serialize, and what is NameFree",
        model.fields.len()
    );
    Ok(Report { covered, findings })
}

fn field_types(model: &Items) -> Vec<String> {
    let mut findings = Vec::new();
    for Field { owner, kind, is_public } in &model.fields {
        let is_known = |word| has(PLAIN, word) || model.public.contains(word);
        let fits = match has(TEXT, owner) {
            true => has("String Box<str> bool", kind) && !is_public,
            false => words(kind).all(is_known) || SPECIAL.contains(&(owner, kind)),
        };
        if !fits && !has(QUESTIONS, owner) {
            findings.push(format!("{owner} has a field of type {kind}, which could hold a secret"));
        }
    }
    let outside = model.mentions_string.iter().filter(|file| !file.contains("/text/"));
    findings.extend(outside.map(|file| format!("{file} names String outside text/")));
    let gone = words(TEXT).filter(|name| !model.fields.iter().any(|field| field.owner == *name));
    findings.extend(gone.map(|name| format!("the text type {name} is gone")));
    findings.extend(model.aliases.iter().map(|name| format!("the alias {name} hides a type")));
    findings
}

fn ways_in_and_out(model: &Items) -> Vec<String> {
    let mut findings = Vec::new();
    let is_source_copy = model.impls.iter().any(|it| it.name == "Copy" && it.kind == "Source");
    for Impl { name, kind, .. } in &model.impls {
        let is_refused = match name.as_str() {
            // `Source` is two enums, and `Copy`, so it cannot keep any text.
            "Serialize" | "Deserialize" | "FromStr" => kind != "Source" || !is_source_copy,
            "From" | "DerefMut" | "AsMut" => true,
            "Write" => {
                !["&T", "Sentence", "alloc::vec::Vec<T>", "Quoted<&Label>", "Quoted<&Location>"]
                    .contains(&kind.as_str())
            }
            _ => false,
        };
        if is_refused {
            findings.push(format!("{kind} implements {name}"));
        }
    }
    for (name, input) in &model.macros {
        if !has(MACROS, name) {
            findings.push(format!("the model calls {name}!, which is not known"));
        } else if name == "parts" && input != PARTS {
            findings.push(format!("the parts of a sentence have changed to {input}"));
        }
    }
    findings
}

/// The file that declares the trait `NameFree`.
pub(super) fn name_free_file(subject: &Subject) -> Result<String> {
    let mut traits = Items::read(subject, "crates/heads/src")?.traits;
    traits.remove("NameFree").context("the trait NameFree is gone")
}

fn name_free(subject: &Subject) -> Result<Vec<String>> {
    let home = &name_free_file(subject)?;
    let impls = Items::read(subject, "crates/heads/src")?.impls;
    let impls: Vec<_> = impls.iter().filter(|it| has("NameFree Sealed Key", &it.name)).collect();
    anyhow::ensure!(!impls.is_empty(), "nothing is NameFree");
    let refused = impls.iter().filter(|it| it.file != *home || !has(NAME_FREE, &it.kind));
    let mut findings: Vec<_> =
        refused.map(|it| format!("{} declares {} to be NameFree", it.file, it.kind)).collect();
    // A macro's body is not parsed, so the seal must not even be named elsewhere.
    let sources = subject.sources("crates/heads/src")?;
    let others = sources.iter().filter(|(file, text)| file != home && text.contains("Sealed"));
    findings.extend(others.map(|(file, _)| format!("{file} names the seal of NameFree")));
    Ok(findings)
}

fn printable(items: &Items, name: &str) -> Result<Vec<String>> {
    anyhow::ensure!(items.declared.contains(name), "the type {name} is gone");
    let own = items.impls.iter().filter(|it| words(&it.kind).next() == Some(name));
    let printing = own.filter(|it| has("Debug Display Serialize", &it.name));
    Ok(printing.map(|it| format!("{name} holds raw values, and implements {}", it.name)).collect())
}

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty())
}

fn compact(tokens: impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace([' ', '\n'], "")
}

/// What a crate's product code declares. Types are kept as text without spaces.
#[derive(Default)]
struct Items {
    file: String,
    declared: BTreeSet<String>,
    public: BTreeSet<String>,
    /// The file of each trait, by its name.
    traits: BTreeMap<String, String>,
    /// Those of public types.
    fields: Vec<Field>,
    /// Written or derived.
    impls: Vec<Impl>,
    /// Each macro that is called for items, with its input.
    macros: Vec<(String, String)>,
    aliases: Vec<String>,
    mentions_string: BTreeSet<String>,
}

struct Field {
    owner: String,
    kind: String,
    is_public: bool,
}

struct Impl {
    file: String,
    name: String,
    kind: String,
}

impl Items {
    fn read(subject: &Subject, folder: &str) -> Result<Self> {
        let mut items = Self::default();
        for (file, text) in subject.sources(folder)? {
            let syntax = syn::parse_file(&text).with_context(|| format!("parsing {file}"))?;
            items.file = file;
            items.visit_file(&syntax);
        }
        Ok(items)
    }

    fn declare<'a>(
        &mut self,
        (attributes, visibility, name): (&[syn::Attribute], &syn::Visibility, &syn::Ident),
        fields: impl Iterator<Item = &'a syn::Field>,
    ) {
        let name = name.to_string();
        let lists = attributes.iter().filter(|it| !it.path().is_ident("doc")).map(compact);
        for derived in lists.filter(|list| list.contains("derive(")) {
            words(&derived).for_each(|word| self.implement(word.into(), name.clone()));
        }
        if matches!(visibility, syn::Visibility::Public(_)) {
            self.public.insert(name.clone());
            self.fields.extend(fields.map(|field| Field {
                owner: name.clone(),
                kind: compact(&field.ty),
                is_public: !matches!(field.vis, syn::Visibility::Inherited),
            }));
        }
        self.declared.insert(name);
    }

    fn implement(&mut self, name: String, kind: String) {
        self.impls.push(Impl { file: self.file.clone(), name, kind });
    }
}

impl Visit<'_> for Items {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Mod(it) if it.attrs.iter().any(|it| compact(it) == "#[cfg(test)]") => return,
            syn::Item::Struct(it) => {
                self.declare((&it.attrs, &it.vis, &it.ident), it.fields.iter())
            }
            syn::Item::Enum(it) => {
                let fields = it.variants.iter().flat_map(|variant| &variant.fields);
                self.declare((&it.attrs, &it.vis, &it.ident), fields);
            }
            syn::Item::Impl(it) => {
                if let Some(last) = it.trait_.as_ref().and_then(|it| it.1.segments.last()) {
                    self.implement(last.ident.to_string(), compact(&it.self_ty));
                }
            }
            syn::Item::Macro(syn::ItemMacro { mac, .. }) => {
                // The first bare word is the name of the fieldless enum that `words!` declares.
                let mut tokens = mac.tokens.clone().into_iter().map(|it| it.to_string());
                let first = tokens.find(|it| it.starts_with(char::is_alphabetic));
                self.public.extend(first.filter(|_| mac.path.is_ident("words")));
                self.macros.push((compact(&mac.path), compact(&mac.tokens)));
            }
            syn::Item::Trait(it) => _ = self.traits.insert(it.ident.to_string(), self.file.clone()),
            syn::Item::Type(it) => self.aliases.push(it.ident.to_string()),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_use_rename(&mut self, rename: &syn::UseRename) {
        self.aliases.push(rename.rename.to_string());
    }

    fn visit_ident(&mut self, ident: &syn::Ident) {
        if ident == "String" {
            self.mentions_string.insert(self.file.clone());
        }
    }
}
