//! The manual names what the program has, and its links lead somewhere.

use std::fs;
use std::path::PathBuf;

use claude_model::Word;
use heads::{AttentionCode, Code, DetailCode, SkipCode};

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

#[test]
fn each_code_is_listed() {
    fn check<T: Word>(page: &str) {
        for code in T::ALL {
            assert!(page.contains(&format!("`{}`", code.word())), "{}", code.word());
        }
    }
    let page = fs::read_to_string(repository("docs/json.md")).unwrap();
    check::<AttentionCode>(&page);
    check::<Code>(&page);
    check::<DetailCode>(&page);
    check::<SkipCode>(&page);
    check::<claude_model::HealthCode>(&page);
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
