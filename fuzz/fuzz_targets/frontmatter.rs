//! Any `SKILL.md` gives a clean description and clean keys.

#![no_main]

use heads_fuzz::assert_clean;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for file in [text, &format!("---\n{text}\n---\nBody.\n")] {
        for (description, keys) in claude_scan::fuzzing::skill(file) {
            assert_clean(description.as_str(), 400);
            keys.iter().for_each(|key| assert_clean(key.as_str(), 120));
        }
    }
});
