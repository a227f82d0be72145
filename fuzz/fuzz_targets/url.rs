//! A URL gives its own origin or nothing, whatever its password, path or query holds.

#![no_main]

use claude_model::Origin;
use heads_fuzz::{PASSWORD, assert_origin};

libfuzzer_sys::fuzz_target!(|text: &str| {
    Origin::new(text).iter().for_each(assert_origin);
    for url in [
        format!("https://app:{text}@mcp.example.com/"),
        format!("https://{PASSWORD}:{text}@mcp.example.com"),
        format!("https://jo.doe:{PASSWORD}{text}@mcp.example.com"),
        format!("https://mcp.example.com/{text}"),
        format!("https://mcp.example.com?{text}"),
    ] {
        assert!(
            Origin::new(&url).is_none_or(|it| it.as_str() == "https://mcp.example.com"),
            "{url}"
        );
    }
});
