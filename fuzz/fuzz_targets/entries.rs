//! The JSON and TOML readers, the reduction of an entry, and the search for secrets in it.

#![no_main]

use heads_fuzz::{assert_clean, assert_origin, assert_program};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in claude_scan::fuzzing::secrets(bytes).iter().flat_map(|place| &place.name) {
        assert!(!name.as_str().contains(['=', ':', ' ']));
    }
    for (shape, spots) in claude_scan::fuzzing::entries(bytes) {
        shape.program.iter().for_each(assert_program);
        shape.origin.iter().for_each(assert_origin);
        let keys = shape.variables.iter().chain(&shape.headers).map(|key| key.as_str());
        for name in keys.chain(spots.iter().flat_map(|spot| &spot.name).map(|it| it.as_str())) {
            assert_clean(name, 80);
            assert!(!name.contains(['=', ':', ' ']));
        }
    }
});
