//! What a root opens and refuses, on real folders.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use safe_fs::{Kind, Limit, Refusal, Root};

struct Tree(tempfile::TempDir);

impl Tree {
    fn new(files: &[&str], links: &[(&str, &str)]) -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        fs::create_dir(tree.path("home")).unwrap();
        for file in files {
            fs::create_dir_all(tree.path(file).parent().unwrap()).unwrap();
            fs::write(tree.path(file), file).unwrap();
        }
        for (name, target) in links {
            let target = target.strip_prefix('/').map_or(target.into(), |it| tree.path(it));
            symlink(target, tree.path(name)).unwrap();
        }
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn root(&self, name: &str) -> Root {
        Root::open_ambient(&self.path(name)).unwrap()
    }
}

fn text(root: &Root, path: &str) -> Result<String, Refusal> {
    root.read(path, Limit::CONFIG).map(|it| String::from_utf8(it.into_bytes()).unwrap())
}

#[test]
fn links_that_end_inside_are_followed() {
    let links =
        [("home/abs", "/home/dot/f"), ("home/round", "../home/dot/f"), ("home/d", "/home/dot")];
    let tree = Tree::new(&["home/dot/f"], &links);
    for path in ["abs", "round", "d/f", "./dot/../dot/f"] {
        assert_eq!(text(&tree.root("home"), path).unwrap(), "home/dot/f", "{path}");
    }
}

#[test]
fn links_that_leave_are_refused_until_their_folder_is_allowed() {
    let tree = Tree::new(&["out/f"], &[("home/file", "../out/f"), ("home/folder", "/out")]);
    let home = tree.root("home");
    for path in ["file", "folder/f", "../out/f"] {
        assert_eq!(text(&home, path), Err(Refusal::LeavesRoot), "{path}");
        assert_eq!(text(&home.widen(&[tree.root("out")]), path).unwrap(), "out/f");
    }
}

#[test]
fn sibling_with_the_roots_name_as_prefix_is_outside() {
    let tree = Tree::new(&["home2/f"], &[("home/f", "../home2/f")]);
    assert_eq!(text(&tree.root("home"), "f"), Err(Refusal::LeavesRoot));
}

#[test]
fn narrowing_drops_the_wider_bound_and_entering_keeps_it() {
    let tree = Tree::new(&["home/f", "home/skills/x"], &[("home/skills/up", "../f")]);
    let home = tree.root("home");
    assert_eq!(text(&home.enter("skills").unwrap(), "up").unwrap(), "home/f");
    assert_eq!(text(&home.narrow("skills").unwrap(), "up"), Err(Refusal::LeavesRoot));
}

#[test]
fn dangling_and_looping_links_are_not_absent_files() {
    let tree = Tree::new(&["home/file"], &[("home/dead", "gone"), ("home/loop", "loop")]);
    let home = tree.root("home");
    for path in ["dead", "loop", "dead/f", "loop/f"] {
        assert_eq!(text(&home, path), Err(Refusal::BrokenLink), "{path}");
    }
    for path in ["gone", "gone/f", "file/f"] {
        assert_eq!(text(&home, path), Err(Refusal::Absent), "{path}");
    }
}

#[test]
fn only_regular_files_within_the_limit_are_read() {
    let tree = Tree::new(&["home/dir/f", "home/big.md"], &[]);
    let _socket = std::os::unix::net::UnixListener::bind(tree.path("home/socket")).unwrap();
    let home = tree.root("home");
    assert_eq!(text(&home, "dir"), Err(Refusal::NotRegular));
    assert_eq!(text(&home, "socket"), Err(Refusal::NotRegular));

    let big = fs::File::options().write(true).open(tree.path("home/big.md")).unwrap();
    big.set_len(Limit::SKILL.bytes()).unwrap();
    assert_eq!(format!("{:?}", home.read("big.md", Limit::SKILL)), "Ok(Contents(1048576 bytes))");
    big.set_len(Limit::SKILL.bytes() + 1).unwrap();
    assert_eq!(home.read("big.md", Limit::SKILL).unwrap_err(), Refusal::TooLarge);
}

#[test]
fn credential_stores_are_never_opened_and_a_skill_is_markdown() {
    let files =
        ["home/.env", "home/.env.local", "home/.credentials.json", "home/auth.json", "home/key"];
    let tree = Tree::new(&files, &[("home/config", ".env"), ("home/SKILL.md", "key")]);
    let home = tree.root("home");
    for path in [".env", ".env.local", ".credentials.json", "auth.json", "config"] {
        assert_eq!(text(&home, path), Err(Refusal::Forbidden), "{path}");
    }
    assert_eq!(home.read("SKILL.md", Limit::SKILL).unwrap_err(), Refusal::Forbidden);
}

#[test]
fn source_code_and_templates_are_no_credential_stores() {
    for name in [".env.sh", ".env.d.ts", "lib/.ENV.JS", ".env.example", ".env.local.template"] {
        assert!(!safe_fs::is_credential_store(name.as_ref()), "{name}");
    }
    for name in [".env.test", ".env.production", ".env.json", ".env.sh.bak", ".env.example.local"] {
        assert!(safe_fs::is_credential_store(name.as_ref()), "{name}");
    }
}

#[test]
fn entries_are_sorted_and_do_not_follow_links() {
    let tree = Tree::new(&["home/b/f", "home/c"], &[("home/a", "b")]);
    let entries = tree.root("home").entries().unwrap();
    let found: Vec<_> = entries.iter().map(|it| (it.name.to_str().unwrap(), it.kind)).collect();
    assert_eq!(found, [("a", Kind::Link), ("b", Kind::Folder), ("c", Kind::File)]);
}

#[test]
fn folder_can_be_listed_again() {
    let tree = Tree::new(&["home/b/f"], &[]);
    let folder = tree.root("home").enter("b").unwrap();
    assert_eq!([(); 2].map(|()| folder.entries().unwrap().len()), [1, 1]);
}

#[test]
fn mode_tells_whether_others_can_read() {
    let tree = Tree::new(&["home/f"], &[]);
    for (mode, expected) in [(0o600, false), (0o640, true), (0o604, true)] {
        fs::set_permissions(tree.path("home/f"), fs::Permissions::from_mode(mode)).unwrap();
        let contents = tree.root("home").read("f", Limit::CONFIG).unwrap();
        assert_eq!(contents.readable_by_others(), expected, "{mode:o}");
    }
}

#[test]
fn escape_that_only_cap_std_sees_counts_as_leaving() {
    let tree = Tree::new(&["f"], &[]);
    let dir = cap_std::fs::Dir::open_ambient_dir(tree.path("home"), cap_std::ambient_authority());
    assert_eq!(Refusal::from(dir.unwrap().open("../f").unwrap_err()), Refusal::LeavesRoot);
}
