//! The manual names what the program has, and its links lead somewhere.

use std::fs;
use std::path::PathBuf;

use claude_model::Word;
use heads::{AttentionCode, Code, DetailCode, HealthCode, SkipCode};

use crate::support::repository;

fn pages() -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(repository("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.is_file() {
            pages.push(path);
        }
    }
    assert!(!pages.is_empty());
    pages
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    for line in page.lines().filter(|line| line.starts_with('#')) {
        let mut title = line.trim_start_matches('#').trim().to_lowercase();
        title.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
        anchors.push(title.replace(' ', "-"));
    }
    anchors
}

const CODES_INTRODUCTION: &str = "\
# Codes

Each problem, reason and warning has a code, such as `invalid_entry`. Programs can rely on the codes, while a message may be
reworded. The message and the fix that heads prints say more than this page, since they name your file and line.

This page is made from the comments in `crates/claude-model`. To change it, edit those and run `UPDATE_DOCS=1 cargo test manual`.
";

/// A table of codes. A code's comment has its meaning, an empty line, and what to do.
fn section<T: Word>(title: &str, place: &str) -> String {
    let mut text =
        format!("\n## {title}\n\n{place}\n\n| Code | Meaning | What to do |\n|---|---|---|\n");
    let mut codes = T::ALL.to_vec();
    codes.sort_by_key(|code| code.word());
    for code in codes {
        let parts = code.documentation().split_once("\n\n");
        let (meaning, action) =
            parts.unwrap_or_else(|| panic!("{} says nothing to do", code.word()));
        let cell = |text: &str| text.replace('\n', "").replace('|', "\\|").trim().to_owned();
        text += &format!("| `{}` | {} | {} |\n", code.word(), cell(meaning), cell(action));
    }
    text
}

#[test]
fn page_of_codes_is_made_from_the_source() {
    let page = [
        CODES_INTRODUCTION.into(),
        section::<Code>(
            "Items",
            "These are in an item's `reason` and `warnings`, and in the rows of `health`.",
        ),
        section::<SkipCode>(
            "Skipped files",
            "These are under `skipped`, and in the rows of `health`.",
        ),
        section::<AttentionCode>(
            "Accounts",
            "These are in an account's `attention`, and in the rows of `health`.",
        ),
        section::<HealthCode>("Other problems", "These are only in the rows of `health`."),
        section::<DetailCode>(
            "Servers that do not connect",
            "These are the `detail_code` of a server, after `heads check` or another probe.",
        ),
    ]
    .concat();
    let path = repository("docs/codes.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        committed == page,
        "docs/codes.md is out of date: run `UPDATE_DOCS=1 cargo test manual`"
    );
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages().into_iter().chain([repository("README.md"), repository("llms.txt")]) {
        for rest in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            if link.starts_with("https://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let headings = anchors(&fs::read_to_string(&target).unwrap_or_default());
            if !target.exists() || !anchor.is_empty() && !headings.contains(&anchor.to_owned()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn readme_and_llms_txt_name_each_page() {
    for index in ["README.md", "llms.txt"] {
        let text = fs::read_to_string(repository(index)).unwrap();
        for page in pages() {
            let link = format!("(docs/{})", page.file_name().unwrap().display());
            assert!(text.contains(&link), "{index} lacks {link}");
        }
    }
}

/// A wheel can take its licences only from its own folder.
#[test]
fn wheel_has_the_licences_of_the_project() {
    for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
        let copy = fs::read(repository(&format!("crates/heads/python/{name}"))).unwrap();
        assert!(copy == fs::read(repository(name)).unwrap(), "{name} differs");
    }
}
