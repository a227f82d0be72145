//! However a command line is nested, reading it does not overflow the stack or show an argument,
//! and a program in it is either named or the line is said to be unread.

use heads::Code;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::{list, seeded};
use crate::support::Home;

/// What stands before and after a command that still runs.
const NESTINGS: &[(&str, &str)] = &[
    (" ( ", " )"),
    ("{ ", "; }"),
    ("a $(", ")"),
    ("a \"$(", ")\""),
    ("a <(", ")"),
    ("a \")\" $(", ")"),
    ("a ${A:-$(", ")}"),
    ("a $(( $(", ") ))"),
    ("if ", "; then a; fi"),
    ("while a; do ", "; done"),
    ("case a in a) ", ";; esac"),
    ("f() { ", "; }"),
    ("[[ $(", ") ]]"),
    ("a | ", ""),
];

/// Openings that make a parser recurse, whether or not they are ever closed.
const OPENINGS: &[&str] = &[
    "(", "((", "$((", "$((-", "${", "${A:-", "\"${", "\"`", "$(`", "{ ", "! ", "[[ ! ", "[[ ( ",
    "if ", "a=(", "$[", "{a,", "env ", "eval ", "sh -c ", "time ", "coproc ", "<<A ",
];

const COMMAND: &str = "K=hunter marker hunter >hunter";

/// Whether the line's marker was named, and whether the line was said to be unread.
fn read(line: &str) -> (bool, bool) {
    let settings = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": line}]}]}});
    let listing = list(&Home::new().file(".claude/settings.json", settings));
    assert!(!format!("{listing:?}").contains("hunter"), "{line}");
    let hook = &listing.hooks[0];
    let is_unread = hook.warnings.iter().any(|warning| warning.code == Code::CommandNotRead);
    (hook.runs.programs.iter().any(|program| program == "marker"), is_unread)
}

fn nested(nestings: &[(&str, &str)], depth: usize) -> String {
    let levels = Vec::from_iter(nestings.iter().cycle().take(depth));
    let before: String = levels.iter().map(|level| level.0).collect();
    let after: String = levels.iter().rev().map(|level| level.1).collect();
    before + COMMAND + &after
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn nested_command_is_named_or_its_line_is_unread(
        nestings in prop::collection::vec(select(NESTINGS), 1..4),
        depth in prop_oneof![1..4_usize, 4..40_usize, 1000..5000_usize],
    ) {
        let (is_named, is_unread) = read(&nested(&nestings, depth));
        prop_assert!(is_named || is_unread);
        prop_assert!(depth > 3 || (is_named && !is_unread));
    }
}

#[test]
fn thousands_of_openings_do_not_overflow_the_stack() {
    for opening in OPENINGS {
        // The longest line that is parsed in place, and the longest that is parsed at all.
        for length in [200, 16 * 1024] {
            read(&(opening.repeat((length - COMMAND.len()) / opening.len()) + COMMAND));
        }
    }
}
