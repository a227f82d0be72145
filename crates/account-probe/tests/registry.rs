//! Reading and editing the configuration, on real files.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use account_probe::{Config, ConfigFile, EditError};
use claude_model::{Runner, SkipCode, Skipped};

struct Home(tempfile::TempDir);

impl Home {
    fn with(text: &str) -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        fs::create_dir(home.path().parent().unwrap()).unwrap();
        fs::write(home.path(), text).unwrap();
        home
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("heads/config.toml")
    }

    fn file(&self) -> ConfigFile {
        ConfigFile::new(&self.path(), self.0.path())
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }

    fn add(&self, name: &str, variable: Option<&str>) -> Result<(), EditError> {
        self.file().add(name, Runner::Claude, &Path::new("~").join(name), variable).map(drop)
    }

    fn names(&self) -> Vec<String> {
        self.file().load().unwrap().accounts.iter().map(|it| it.name.to_string()).collect()
    }
}

const WORK: &str = "[accounts.work]\nrunner = 'codex'\ndir = '~/work'\n";

#[test]
fn no_file_is_the_default_and_removing_creates_none() {
    let home = Home(tempfile::tempdir().unwrap());
    assert_eq!(home.file().load(), Ok(Config::default()));
    assert_eq!(home.file().remove("work"), Err(EditError::NotRegistered));
    assert_eq!(fs::read_dir(home.0.path()).unwrap().count(), 0);
}

#[test]
fn every_setting_is_read() {
    let settings = "version = 1\nallow_links_into = ['~/dotfiles']\nprobe_timeout_seconds = 8\n";
    let home = Home::with(&format!("{settings}{WORK}token_env = 'WORK_TOKEN'\n"));
    let config = home.file().load().unwrap();
    assert_eq!(config.faults, []);
    assert_eq!(config.allow_links_into, [home.0.path().join("dotfiles")]);
    assert_eq!(config.probe_timeout, Some(Duration::from_secs(8)));
    let work = &config.accounts[0];
    assert_eq!((work.runner, &work.dir), (Runner::Codex, &home.0.path().join("work")));
    assert_eq!(work.token_variable.as_ref().unwrap().as_str(), "WORK_TOKEN");
}

#[test]
fn broken_or_newer_file_is_reported_by_position_and_never_overwritten() {
    for (text, line) in [("version = 1\nkey = CANARY\n", 2), ("version = 2\n", 1)] {
        let home = Home::with(text);
        let error = home.file().load().unwrap_err();
        assert!(!format!("{error} {error:?}").contains("CANARY"));
        let skipped = Skipped::from(error);
        assert_eq!((skipped.code, skipped.position.unwrap().line), (SkipCode::Invalid, line));
        assert!(matches!(home.add("new", None), Err(EditError::Config(_))));
        assert_eq!(home.text(), text);
    }
}

#[test]
fn bad_entry_costs_that_entry_alone() {
    for bad in [
        "[accounts.x]\nrunner = 'CANARY'\ndir = '~/x'",
        "[accounts.x]\nrunner = 'claude'\ndir = 'CANARY'",
        "[accounts.x]\nrunner = 'claude'\ndir = '~/x'\nCANARY = 1",
        "[accounts.x]\nrunner = 'claude'\ndir = '~/x'\ntoken_env = 'sk-CANARY'",
        "[accounts.x]\nrunner = 'claude'\ndir = '~/./work/'",
        "[accounts.'CANARY x']\nrunner = 'claude'\ndir = '~/x'",
        "[CANARY]",
    ] {
        let home = Home::with(&format!("{WORK}{bad}"));
        let config = home.file().load().unwrap();
        assert_eq!((config.accounts.len(), config.faults.len()), (1, 1), "{bad}");
        assert!(Skipped::from(config.faults[0].clone()).position.unwrap().line > 3);
        assert!(!format!("{config:?}").contains("CANARY"));
        assert!(matches!(home.file().remove("work"), Err(EditError::Config(_))));
    }
}

#[test]
fn edits_keep_comments_in_every_layout() {
    for text in [
        format!("# first\nversion = 1 # second\n\n# third\n{WORK}# fourth\n"),
        format!("# first\n# second\n# third\n{WORK}# fourth").replace('\n', "\r\n"),
        "# first\n[accounts] # second\n# third\nwork = { runner = 'codex', dir = '~/w' }\n# fourth"
            .into(),
        "# first\n# second\naccounts = { work = { runner = 'codex', dir = '~/w' } } # third\n# fourth"
            .into(),
    ] {
        let home = Home::with(&text);
        home.add("new", Some("NEW_TOKEN")).unwrap();
        assert_eq!(home.names(), ["work", "new"]);
        home.file().remove("work").unwrap();
        assert_eq!(home.names(), ["new"]);
        for kept in ["# first", "# second", "# third", "# fourth", "version = 1"] {
            assert!(home.text().contains(kept), "{kept} is not in {}", home.text());
        }
    }
}

#[test]
fn name_and_folder_are_each_registered_once() {
    let home = Home::with(WORK);
    assert!(matches!(home.add("work", None), Err(EditError::NameTaken(_))));
    assert!(matches!(home.add("codex", None), Err(EditError::ReservedName(_))));
    assert_eq!(home.add("a b", None), Err(EditError::BadName));
    let again = home.file().add("twin", Runner::Codex, &home.0.path().join("work"), None);
    assert!(matches!(again, Err(EditError::FolderTaken(name)) if name.as_str() == "work"));
    assert_eq!(home.text(), WORK);
}

#[test]
fn token_in_place_of_its_variable_is_neither_saved_nor_repeated() {
    let home = Home::with("");
    for token in ["sk-ant-oat01-madeup", "ghp_madeupmadeup", "MadeUpPassword", "A=b", "$A", ""] {
        assert_eq!(home.add("work", Some(token)), Err(EditError::BadVariable), "{token}");
    }
    assert_eq!(home.text(), "");
    home.add("upper", Some("CLAUDE_TOKEN_2")).unwrap();
    home.add("lower", Some("work_token")).unwrap();
}
