//! `cargo xtask python-types`: the Python module's `TypedDict`s, written from `schemas/`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::workspace;

const FILE: &str = "crates/heads/python/python/heads/_documents.py";
const HEADER: &str = r#""""The shapes of the results, for type checkers. An enum is a `str`, since values may be added.

`cargo xtask python-types` writes this file from `schemas/`, which describes each field.
"""

from __future__ import annotations

from typing import TypedDict
"#;

#[derive(Clone, PartialEq)]
struct Class {
    /// Each is `name: type`.
    required: Vec<String>,
    optional: Vec<String>,
}

pub(crate) fn run() -> Result<()> {
    Ok(fs::write(workspace::root().join(FILE), source()?)?)
}

fn source() -> Result<String> {
    let mut source = String::from(HEADER);
    for (name, Class { required, optional }) in classes()? {
        // Python 3.10 has no `NotRequired`, so the fields that may be missing go in a base class.
        let mut base = String::from("TypedDict");
        if !optional.is_empty() {
            base = format!("_{name}Optional");
            let fields = optional.join("\n    ");
            write!(source, "\n\nclass {base}(TypedDict, total=False):\n    {fields}\n")?;
        }
        write!(source, "\n\nclass {name}({base}):\n    {}\n", required.join("\n    "))?;
    }
    Ok(source)
}

fn classes() -> Result<BTreeMap<String, Class>> {
    let mut classes = BTreeMap::new();
    for file in fs::read_dir(workspace::root().join("schemas"))? {
        let root: Value = fs::read_to_string(file?.path())?.parse()?;
        let title = root["title"].as_str().context("a schema has no title")?.to_owned();
        let inner = root["$defs"].as_object().into_iter().flatten();
        for (name, schema) in inner.chain([(&title, &root)]) {
            let class = class(schema).with_context(|| format!("in the schema of {name}"))?;
            let earlier = classes.insert(name.clone(), class.clone());
            ensure!(earlier.is_none_or(|it| it == class), "two schemas disagree about {name}");
        }
    }
    Ok(classes)
}

fn class(schema: &Value) -> Result<Class> {
    let mut fields = schema["properties"].as_object().context("it is not an object")?.clone();
    let mut class = Class { required: Vec::new(), optional: Vec::new() };
    for name in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        let field = fields.remove(name).with_context(|| format!("{name} is not described"))?;
        class.required.push(format!("{name}: {}", annotation(&field)?));
    }
    for (name, field) in fields {
        // Such a field is left out where it would be null.
        class.optional.push(format!("{name}: {}", annotation(&field)?.trim_end_matches(" | None")));
    }
    Ok(class)
}

fn annotation(schema: &Value) -> Result<String> {
    if let Some(reference) = schema["$ref"].as_str() {
        return Ok(reference.trim_start_matches("#/$defs/").into());
    }
    let choices: Result<Vec<_>> = match (&schema["anyOf"], &schema["type"]) {
        (Value::Array(schemas), _) => schemas.iter().map(annotation).collect(),
        (_, Value::Array(types)) => types.iter().map(|name| python_type(name, schema)).collect(),
        (_, name) => return python_type(name, schema),
    };
    Ok(choices?.join(" | "))
}

fn python_type(name: &Value, schema: &Value) -> Result<String> {
    Ok(match name.as_str() {
        Some("string") => "str".into(),
        Some("integer") => "int".into(),
        Some("boolean") => "bool".into(),
        Some("null") => "None".into(),
        Some("array") => format!("list[{}]", annotation(&schema["items"])?),
        Some("object") => format!("dict[str, {}]", annotation(&schema["additionalProperties"])?),
        _ => bail!("there is no Python type for {schema}"),
    })
}

#[test]
fn committed_types_are_those_of_the_schemas() {
    let committed = fs::read_to_string(workspace::root().join(FILE)).unwrap();
    assert!(committed == source().unwrap(), "{FILE} is stale: run `cargo xtask python-types`");
}
