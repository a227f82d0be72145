//! `json-fields.txt` has a line for each released field of each JSON document, with its type.

use std::collections::BTreeSet;
use std::{env, fs};

use serde_json::Value;

use crate::support::repository;

const RECORD: &str = "tests/released/json-fields.txt";

/// `schemas.rs` checks that `schemas/` is true of the code.
#[test]
fn fields_keep_their_names_and_types() {
    let mut current = BTreeSet::new();
    for entry in fs::read_dir(repository("schemas")).unwrap() {
        let path = entry.unwrap().path();
        let schema: Value = fs::read_to_string(&path).unwrap().parse().unwrap();
        describe(&path.file_stem().unwrap().to_string_lossy(), &schema, &schema, &mut current);
    }
    let released = record();
    let gone: Vec<_> = released.difference(&current).collect();
    assert!(gone.is_empty(), "these released fields are gone or have changed: {gone:#?}");
    if env::var_os("RECORD_RELEASE").is_some() {
        fs::write(repository(RECORD), Vec::from_iter(current).join("\n") + "\n").unwrap();
    }
}

/// Checks that `answer` is that document, by the fields that it must always have.
#[track_caller]
pub(super) fn assert_is_document(name: &str, answer: &Value) {
    let mut checked = 0;
    for line in record() {
        let (path, kind) = line.split_once(": ").unwrap();
        if let Some(field) = path.strip_prefix(&format!("{name}."))
            && !field.contains(['.', '[', '*'])
            && !kind.ends_with("optional")
        {
            assert!(answer.get(field).is_some(), "{path} is not in {answer}");
            checked += 1;
        }
    }
    assert_ne!(checked, 0, "no document is called {name}");
}

fn record() -> BTreeSet<String> {
    fs::read_to_string(repository(RECORD)).unwrap().lines().map(String::from).collect()
}

/// Adds a line for each value inside the one at `path`.
fn describe(path: &str, schema: &Value, root: &Value, lines: &mut BTreeSet<String>) {
    for schema in alternatives(schema, root) {
        let mut inner = Vec::new();
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            let required =
                schema["required"].as_array().is_some_and(|all| all.contains(&name[..].into()));
            inner.push((format!("{path}.{name}"), field, if required { "" } else { ", optional" }));
        }
        inner.push((format!("{path}[]"), &schema["items"], ""));
        inner.push((format!("{path}.*"), &schema["additionalProperties"], ""));
        for (path, schema, note) in inner {
            if schema.is_object() {
                lines.insert(format!("{path}: {}{note}", types(schema, root)));
                describe(&path, schema, root, lines);
            }
        }
    }
}

/// Such as "string or null".
fn types(schema: &Value, root: &Value) -> String {
    let mut names = Vec::new();
    for schema in alternatives(schema, root) {
        match &schema["type"] {
            Value::Array(several) => names.extend(several.iter().filter_map(Value::as_str)),
            one => names.push(one.as_str().unwrap_or("any")),
        }
    }
    names.join(" or ")
}

/// The schemas that `schema` stands for, through `$ref` and `anyOf`.
fn alternatives<'a>(schema: &'a Value, root: &'a Value) -> Vec<&'a Value> {
    if let Some(reference) = schema["$ref"].as_str() {
        return alternatives(root.pointer(&reference[1..]).unwrap(), root);
    }
    match schema["anyOf"].as_array() {
        Some(choices) => choices.iter().flat_map(|choice| alternatives(choice, root)).collect(),
        None => vec![schema],
    }
}
