//! A launcher's arguments give a package or nothing, and never the value of an option.

#![no_main]

use claude_scan::fuzzing::launch;
use heads_fuzz::{PASSWORD, assert_clean, assert_origin};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let words: Vec<_> = text.split('\n').collect();
    let (package, origin) = launch(&words);
    origin.iter().for_each(assert_origin);
    if let Some(package) = package {
        let name = package.name.as_str();
        assert_clean(name, 214);
        let fits =
            |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || "@/:._-".contains(it);
        assert!(name.chars().all(fits) && !name[1..].contains('@'));
        let version = package.version.as_ref().map_or("", |version| version.as_str());
        assert!(version == "latest" || version.chars().all(|it| "v.0123456789".contains(it)));
    }
    // Whatever stands before it, the value of an option that no launcher knows is not shown. Only
    // an option that takes a value can swallow the first of the two.
    if !text.contains(PASSWORD) {
        let (package, _) = launch(&[&words[..], &["--key", "--key", PASSWORD]].concat());
        assert!(package.is_none_or(|it| it.name.as_str() != PASSWORD));
    }
});
