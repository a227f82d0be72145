//! A command gives a program's name or nothing, and never the value of a flag or a variable.
//! A line for a shell gives only words that fit their places, however deeply it is nested.

#![no_main]

use claude_model::Program;
use claude_scan::fuzzing::command_line;
use heads_fuzz::{PASSWORD, assert_clean, assert_origin, assert_program};

/// Around the input, these nest it further than a fuzzer would by itself.
const NESTINGS: [(&str, &str); 8] = [
    ("$(", ")"),
    ("( ", " )"),
    ("{ ", "; }"),
    ("${A:-", "}"),
    ("\"`", "`\""),
    ("$((", "))"),
    ("if ", "; then :; fi"),
    ("env ", ""),
];

fn assert_fits(line: &str) {
    let (runs, _) = command_line(line);
    runs.programs.iter().for_each(assert_program);
    runs.hosts.iter().for_each(assert_origin);
    runs.variables.iter().for_each(|name| assert_clean(name.as_str(), 80));
    runs.packages.iter().for_each(|package| assert_clean(package.name.as_str(), 214));
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    Program::new(text).iter().for_each(assert_program);
    assert_fits(text);
    let (opening, closing) = NESTINGS[text.len() % NESTINGS.len()];
    for depth in [3, 12, 2000] {
        assert_fits(&format!("{}{text}{}", opening.repeat(depth), closing.repeat(depth)));
    }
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
    let quoted = format!("'{}'", password.replace('\'', r"'\''"));
    for line in [format!("KEY={quoted} tool"), format!("tool {quoted} >{quoted} <<<{quoted}")] {
        let (runs, _) = command_line(&line);
        assert!(runs.programs.iter().all(|it| it.as_str() == "tool"), "{line}");
    }
});
