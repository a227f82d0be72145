//! A project's `.git/index` may come from an archive, and so from anybody.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A checksum of zeros is one that git did not compute, so changed bytes are still read.
    for index in [bytes, &[bytes, &[0; 20]].concat()] {
        claude_scan::fuzzing::git_index(index);
    }
});
