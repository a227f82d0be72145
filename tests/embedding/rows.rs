//! Follows the pointers in a listing's rows as an embedder would, with parsers of its own.

use std::fs;
use std::io::{Cursor, read_to_string};

use serde_json::Value;

use crate::support::Home;

/// The value that `locator` leads to.
pub(super) fn follow(home: &Home, locator: &Value) -> Result<Value, Box<dyn std::error::Error>> {
    let file = locator["file"].as_str().ok_or("there is no locator")?;
    let path = file.strip_prefix("~/").map_or(file.into(), |rest| home.path.join(rest));
    let text = || fs::read(&path).map(|bytes| decode(&bytes));
    let mut value: Value = match locator["format"].as_str().unwrap() {
        "json" => json(text()?)?,
        "toml" => from_toml(
            &text()?.parse::<toml_edit::DocumentMut>()?.into_table().into_inline_table().into(),
        ),
        "frontmatter" => serde_yaml::from_str(text()?.split("---").nth(1).unwrap())?,
        "bundle" => {
            let mut archive = zip::ZipArchive::new(Cursor::new(fs::read(&path)?))?;
            json(read_to_string(archive.by_name("manifest.json")?)?)?
        }
        "variable" => json(home.variables.iter().find(|it| file[1..] == it.0).unwrap().1.clone())?,
        other => panic!("the format {other} is not known"),
    };
    for key in locator["keys"].as_array().unwrap() {
        let inner = match key.as_str() {
            Some(name) => value.get(name),
            None => value.get(key.as_u64().unwrap() as usize),
        };
        value = inner.ok_or(format!("there is no {key}"))?.clone();
    }
    Ok(value)
}

fn from_toml(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::InlineTable(table) => {
            table.iter().map(|(key, value)| (key, from_toml(value))).collect()
        }
        toml_edit::Value::Array(items) => items.iter().map(from_toml).collect(),
        other => other.as_str().map_or_else(|| other.to_string(), String::from).into(),
    }
}

fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into()
}

fn json(mut text: String) -> Result<Value, Box<dyn std::error::Error>> {
    json_strip_comments::strip(&mut text)?;
    Ok(text.parse()?)
}

/// What is wrong with the locators and the winners in `listing`.
pub(crate) fn faults(home: &Home, listing: &Value) -> Vec<String> {
    let mut faults = Vec::new();
    for server in listing["servers"].as_array().unwrap() {
        if let Err(fault) = check_locator(home, server) {
            faults.push(format!("the locator of {}: {fault}", server["id"]));
        }
    }
    let kinds = ["servers", "skills", "plugins", "hooks", "agents"];
    let rows: Vec<_> = kinds.iter().flat_map(|kind| listing[kind].as_array().unwrap()).collect();
    for row in &rows {
        let is_winner = |other: &&Value| other["id"] == row["shadowed_by"] && other != row;
        let is_right = match row["state"].as_str() {
            Some("shadowed") => rows.iter().any(is_winner),
            _ => row["shadowed_by"].is_null(),
        };
        if !is_right {
            faults.push(format!("{} is {} by {}", row["id"], row["state"], row["shadowed_by"]));
        }
    }
    faults
}

/// The entry must have the program, the variables and the headers that the row shows.
fn check_locator(home: &Home, server: &Value) -> Result<(), Box<dyn std::error::Error>> {
    let mut text = follow(home, &server["locator"])?.to_string();
    for part in server["merged_from"].as_array().into_iter().flatten() {
        text += &follow(home, part)?.to_string();
    }
    let names = ["env_keys", "header_keys"].map(|key| server[key].as_array().unwrap());
    for word in names.into_iter().flatten().chain([&server["command"]]).filter_map(Value::as_str) {
        if !text.contains(word) {
            return Err(format!("it leads to {text}, which has no {word}").into());
        }
    }
    Ok(())
}
