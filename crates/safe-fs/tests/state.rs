//! What the write capability and the helpers for starting programs do to real folders.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use safe_fs::{Refusal, Root, Scratch, StateDir, find_program_ambient};

fn append(folder: &Path, others: &[Root]) -> Result<(), Refusal> {
    let edit = StateDir::create_ambient(folder, others)?.edit("config.toml")?;
    let mut bytes = edit.current()?.map(|it| it.into_bytes()).unwrap_or_default();
    bytes.push(b'x');
    edit.replace(&bytes)
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn edits_at_once_lose_nothing_and_leave_one_private_file() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("config/heads");
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| append(&folder, &[]).unwrap());
        }
    });
    let file = folder.join("config.toml");
    assert_eq!(fs::read(&file).unwrap(), [b'x'; 16]);
    assert_eq!((mode(&file), mode(&folder)), (0o600, 0o700));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn link_stays_a_link_and_must_end_within_the_bounds() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, dotfiles) = (scratch.path().join("heads"), scratch.path().join("dotfiles"));
    fs::create_dir(&folder).unwrap();
    fs::create_dir(&dotfiles).unwrap();
    symlink(dotfiles.join("heads.toml"), folder.join("config.toml")).unwrap();
    let bounds = [Root::open_ambient(&dotfiles).unwrap()];
    assert_eq!(append(&folder, &bounds), Err(Refusal::BrokenLink));

    fs::write(dotfiles.join("heads.toml"), "a").unwrap();
    assert_eq!(append(&folder, &[]), Err(Refusal::LeavesRoot));
    append(&folder, &bounds).unwrap();
    assert!(folder.join("config.toml").is_symlink());
    assert_eq!(fs::read(dotfiles.join("heads.toml")).unwrap(), b"ax");
}

#[test]
fn read_only_file_is_not_replaced() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("config.toml");
    fs::write(&file, "a").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o400)).unwrap();
    assert!(append(scratch.path(), &[]).is_err());
    assert_eq!(fs::read(file).unwrap(), b"a");
}

#[test]
fn program_must_be_runnable_and_in_an_absolute_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let program = scratch.path().join("demo");
    fs::write(&program, "").unwrap();
    assert_eq!(find_program_ambient("demo", scratch.path().as_os_str()), None);
    fs::set_permissions(&program, fs::Permissions::from_mode(0o700)).unwrap();
    assert_eq!(find_program_ambient("demo", scratch.path().as_os_str()), Some(program));

    let relative = Path::new(&"../".repeat(32)).join(scratch.path().strip_prefix("/").unwrap());
    assert!(relative.join("demo").exists());
    assert_eq!(find_program_ambient("demo", relative.as_os_str()), None);
}

#[test]
fn scratch_folder_is_private_and_goes_with_its_contents() {
    let scratch = Scratch::create_ambient(None).unwrap();
    let path = scratch.path().to_owned();
    assert_eq!(mode(&path), 0o700);
    fs::write(path.join("left"), "").unwrap();
    drop(scratch);
    assert!(!path.exists());
}
