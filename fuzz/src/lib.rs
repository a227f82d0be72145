//! What must hold for any input, besides that nothing panics, hangs or fills the memory.

use claude_model::{Origin, ProbedServer, Program};

/// A word that does not look generated, so that only its place can keep it from being shown.
pub const PASSWORD: &str = "hunter";

/// One line of at most `most` characters, without a control or a bidirectional character.
pub fn assert_clean(text: &str, most: usize) {
    assert!(text.chars().count() <= most);
    assert!(!text.contains(|it: char| it.is_control() || ('\u{2028}'..='\u{202e}').contains(&it)));
}

/// A file's name, and nothing that could be an argument or an assignment.
pub fn assert_program(program: &Program) {
    assert_clean(program.as_str(), 64);
    assert!(program.as_str().chars().all(|it| it.is_ascii_alphanumeric() || "._-+".contains(it)));
}

/// A scheme, a host and a port, and nothing that could be a user, a path or a query.
pub fn assert_origin(origin: &Origin) {
    let (scheme, rest) = origin.as_str().split_once("://").expect("an origin has a scheme");
    assert!(["http", "https", "ws", "wss"].contains(&scheme));
    assert!(rest.chars().all(|it| it.is_ascii_alphanumeric() || "._-*:[]${}".contains(it)));
}

/// A row of a CLI's answer keeps no more than a scan would.
pub fn assert_probed(server: &ProbedServer) {
    assert_clean(server.name.as_str(), 120);
    server.program.iter().for_each(assert_program);
    server.origin.iter().for_each(assert_origin);
    server.detail.iter().for_each(|detail| assert_clean(detail.sentence().as_str(), 120));
}
