//! Links stay inside.

use std::fs;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering};

use heads::SkipCode;
use proptest::prelude::*;
use safe_fs::{Limit, Root};
use serde_json::json;

use super::generate::client_file;
use super::{list, seeded};
use crate::support::{Home, skill};

/// The root is `home`. `home-2` lies beside it, and has the same files.
const FOLDERS: [&str; 4] = [".", "sub", "../home-2", "../home-2/sub"];

/// A path made of the tree's names, from the folder at hand or from the top.
const PATH: &str = r"(\{\{HOME\}\}/|\{\{HOME\}\}-2/|\.\./home-2/|\.\./home/)?((\.\.|sub|a|b)/){0,2}(file|a|b|sub|\.\.)";

/// Each `file` says which side it is on.
fn tree() -> Home {
    FOLDERS.iter().fold(Home::new(), |home, folder| {
        home.file(
            &format!("{folder}/file"),
            if folder.contains("-2") { "outside" } else { "inside" },
        )
    })
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn tree_of_links_is_never_read_outside_its_root(
        targets in prop::collection::vec(PATH, 8), paths in prop::collection::vec(PATH, 32),
    ) {
        let links = FOLDERS.iter().flat_map(|it| [format!("{it}/a"), format!("{it}/b")]);
        let home = links.zip(&targets).fold(tree(), |home, (link, target)| home.link(&link, target));
        let root = Root::open_ambient(&home.path).unwrap();
        for name in ["a", "b", "sub/a", "sub/b", "file"] {
            // A link that ends inside is followed, whichever way it takes.
            let is_inside = fs::read(home.path.join(name)).is_ok_and(|it| it == b"inside");
            prop_assert_eq!(root.read(name, Limit::CONFIG).is_ok(), is_inside, "{}", name);
        }
        for path in paths.iter().map(|path| home.fill(path)) {
            if let Ok(contents) = root.read(&path, Limit::CONFIG) {
                prop_assert_eq!(contents.bytes(), b"inside", "{}", path);
            }
            if let Ok(folder) = root.enter(&path) {
                prop_assert!(folder.real_path().starts_with(&home.path), "{}", path);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn link_out_is_skipped_until_its_folder_is_allowed(
        file in client_file(), is_skill: bool, depth in any::<prop::sample::Index>(),
    ) {
        let (path, text) = match is_skill {
            true => (".claude/skills/elsewhere/SKILL.md", skill("elsewhere")),
            false => (file.path, file.holding(&json!({"elsewhere": {"command": "npx"}}))),
        };
        // The link stands for the file, or for any folder on the way to it.
        let parts: Vec<_> = path.split('/').collect();
        let link = parts[..=depth.index(parts.len())].join("/");
        let home = Home::new().file(&format!("../outside/{path}"), text);
        let home = home.link(&link, &format!("{{{{HOME}}}}/../outside/{link}"));

        let listing = list(&home);
        prop_assert_eq!(listing.servers.len() + listing.skills.len(), 0, "{}", link);
        prop_assert!(listing.skipped.iter().any(|it| it.code == SkipCode::LinkLeaves), "{}", link);
        let allowed = home.json(&["list", "--allow-links-into", "{{HOME}}/../outside"]);
        prop_assert_eq!(&allowed[if is_skill { "skills" } else { "servers" }][0]["name"], "elsewhere");
    }
}

/// A reader that resolves a path and then opens it loses this race.
#[test]
fn folder_swapped_for_a_link_during_reads_is_never_followed_out() {
    const EACH_WAY: usize = 20_000;
    let home = tree().link("through", "{{HOME}}/sub/file");
    let [folder, parked, link] = ["sub", "parked", "link"].map(|name| home.path.join(name));
    symlink("../home-2/sub", &link).unwrap();
    let (root, done) = (Root::open_ambient(&home.path).unwrap(), AtomicBool::new(false));
    let (mut inside, mut refused, mut outside) = (0, 0, 0);
    std::thread::scope(|scope| {
        let swapper = scope.spawn(|| {
            let steps =
                [(&folder, &parked), (&link, &folder), (&folder, &link), (&parked, &folder)];
            while !done.load(Ordering::Relaxed) {
                steps.iter().for_each(|(from, to)| fs::rename(from, to).unwrap());
            }
        });
        while inside.min(refused) < EACH_WAY && outside == 0 && !swapper.is_finished() {
            for path in ["sub/file", "through"] {
                match root.read(path, Limit::CONFIG) {
                    Ok(contents) if contents.bytes() == b"inside" => inside += 1,
                    Ok(_) => outside += 1,
                    Err(_) => refused += 1,
                }
            }
        }
        done.store(true, Ordering::Relaxed);
    });
    assert_eq!(outside, 0, "after {inside} reads inside and {refused} refusals");
}
