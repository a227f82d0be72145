//! Whatever Claude Code prints gives reduced rows.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    account_probe::fuzzing::claude(text).iter().for_each(heads_fuzz::assert_probed);
});
