//! Looking changes nothing. `cargo xtask audit` shows the same from the system calls.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::generate::{any_json, client_file};
use super::{every_view, list, seeded};
use crate::support::{Home, fakes, skill};

const SCANS: [&str; 7] = ["list", "why db", "summary", "doctor", "secrets", "accounts", "health"];
const STORES: &str = r"\.credentials\.json|auth\.json|AUTH\.JSON|mcp-oauth-tokens\.json|\.env(\.local)?|login\.keychain-db";

/// Each path below `path`, with the time of its last change.
fn times(path: &Path) -> Vec<(PathBuf, SystemTime)> {
    let metadata = path.symlink_metadata().unwrap();
    let entries = fs::read_dir(path).into_iter().flatten().filter(|_| metadata.is_dir());
    let mut times: Vec<_> = entries.flat_map(|entry| times(&entry.unwrap().path())).collect();
    times.push((path.into(), metadata.modified().unwrap()));
    times.sort();
    times
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn scan_writes_nothing_and_starts_nothing(
        file in client_file(), other in any_json(), scan in select(&SCANS[..]),
    ) {
        // The server and both CLIs would each leave a file if they were started.
        let server = json!({"command": "/usr/bin/touch", "args": ["{{HOME}}/started"]});
        let script = json!({"log": "{{HOME}}/started"});
        let home = Home::new()
            .file(file.path, file.holding(&json!({"db": server, "other": other})))
            .file(".claude/skills/tidy/SKILL.md", skill("tidy"))
            .file(".claude/fake.json", &script)
            .file(".codex/fake.json", &script)
            .variable("PATH", "{{HOME}}/bin")
            .variable("TMPDIR", "{{HOME}}");
        fakes::install(&home.path.join("bin"));
        let before = times(home.path.parent().unwrap());
        prop_assert_eq!(list(&home).servers.len(), 2);
        prop_assert!(home.run(&Vec::from_iter(scan.split(' '))).status < 2);
        prop_assert_eq!(times(home.path.parent().unwrap()), before);
    }

    #[test]
    fn credential_store_is_not_read_even_through_a_link(file in client_file(), store in STORES) {
        let text = file.holding(&json!({"stored": {"command": "npx"}}));
        let linked = |name: &str| {
            Home::new().file(name, &text).link(file.path, &format!("{{{{HOME}}}}/{name}"))
        };
        prop_assert_eq!(list(&linked("ordinary")).servers.len(), 1);
        let home = linked(&store);
        prop_assert_eq!(list(&home).skipped.len(), 1);
        prop_assert!(!every_view(&home, "db").contains("stored"));
    }
}
