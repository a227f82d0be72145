//! `schemas/` describes each JSON document. After a change to a view, write the files anew with
//! `UPDATE_SCHEMAS=1 cargo test schemas`, and check in the difference that fields were only added.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use heads::view;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

fn schema<T: JsonSchema>(name: &str) -> (String, Value) {
    let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    (format!("{name}.json"), generator.into_root_schema_for::<T>().into())
}

#[test]
fn committed_schemas_are_those_of_the_views() {
    let schemas = BTreeMap::from([
        schema::<view::Account>("account"),
        schema::<view::AccountCounts>("account-counts"),
        schema::<view::Accounts>("accounts"),
        schema::<view::Check>("check"),
        schema::<view::Diff>("diff"),
        schema::<view::Context>("context"),
        schema::<view::Doctor>("doctor"),
        schema::<view::DoctorCounts>("doctor-counts"),
        schema::<view::Health>("health"),
        schema::<view::SharedHealth>("health-shared"),
        schema::<view::Listing>("list"),
        schema::<view::Review>("review"),
        schema::<view::Secrets>("secrets"),
        schema::<view::Snapshot>("snapshot"),
        schema::<view::Overview>("status"),
        schema::<view::Summary>("summary"),
        schema::<view::Why>("why"),
    ]);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schemas");
    for (name, schema) in &schemas {
        let path = folder.join(name);
        if env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(&path, format!("{schema:#}\n")).unwrap();
        }
        let committed = fs::read_to_string(path).unwrap_or_default().parse::<Value>().ok();
        assert!(
            committed.as_ref() == Some(schema),
            "schemas/{name} is out of date: run `UPDATE_SCHEMAS=1 cargo test schemas`"
        );
    }
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let stale = files.filter(|name| !schemas.contains_key(&*name.to_string_lossy()));
    assert_eq!(Vec::from_iter(stale), [""; 0], "no view has these schemas");
}
