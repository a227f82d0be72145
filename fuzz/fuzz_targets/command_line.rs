//! A command gives a program's name or nothing, and never the value of a flag or a variable.

#![no_main]

use claude_model::Program;
use heads_fuzz::{PASSWORD, assert_program};

libfuzzer_sys::fuzz_target!(|text: &str| {
    Program::new(text).iter().for_each(assert_program);
    // The input is the password, with a known word at each end.
    let password = format!("{PASSWORD}{text}{PASSWORD}");
    for command in [
        format!("npx {password}"),
        format!("KEY={password} npx"),
        format!("/opt/tool --key {password}"),
        format!("/opt/tool KEY={password}"),
        format!("/opt/tool https://mcp.example.com/{password}"),
        format!(r"C:\Program Files\tool.exe /key:{password}"),
    ] {
        let program = Program::new(&command);
        assert!(
            program.is_none_or(|it| ["npx", "tool", "tool.exe"].contains(&it.as_str())),
            "{command}"
        );
    }
});
