//! The figures that move with the clients' versions. `cargo xtask e2e context` tries them on the
//! real clients.

/// Measured on Claude Code 2.1.358, signed out.
pub(super) mod claude_code {
    /// The share of the window that the list of skills may take.
    pub(crate) const FRACTION: f64 = 0.01;
    /// In characters, with `when_to_use`.
    pub(crate) const LONGEST_DESCRIPTION: usize = 1_536;

    /// The characters of the built-in skills, which keep their descriptions up to the `longest`.
    pub(crate) fn built_in(has_bundled: bool, longest: usize) -> usize {
        const ALL: usize = 6_316;
        const WITHOUT_BUNDLED: usize = 280;
        const DESCRIPTIONS: [usize; 11] =
            [1436, 1172, 1060, 690, 361, 336, 255, 230, 228, 176, 163];
        let cut: usize = DESCRIPTIONS.iter().map(|length| length.saturating_sub(longest)).sum();
        if has_bundled { ALL - cut } else { WITHOUT_BUNDLED }
    }

    /// The window in tokens, and the characters in a token, of the default model and all aliases.
    pub(crate) const CURRENT: (usize, usize) = (1_000_000, 3);
    pub(crate) const EARLIER: (usize, usize) = (200_000, 4);
    pub(crate) const ALIASES: [&str; 7] =
        ["best", "default", "fable", "haiku", "opus", "opusplan", "sonnet"];

    pub(crate) fn is_earlier(model: &str) -> bool {
        let has_any = |parts: &[&str]| parts.iter().any(|part| model.contains(part));
        has_any(&["claude-3", "haiku-4", "sonnet-4", "opus-4"])
            && !has_any(&["opus-4-7", "opus-4-8"])
    }

    /// A use counts half after this many days, but never less than [`LEAST_WEIGHT`].
    pub(crate) const HALF_LIFE: f64 = 7.0;
    pub(crate) const LEAST_WEIGHT: f64 = 0.1;
}

/// Measured on Codex 0.177.3, signed out. All but the first are in tokens.
pub(super) mod codex {
    pub(crate) const BYTES_PER_TOKEN: usize = 4;
    /// The list of skills may take 2% of the window.
    pub(crate) const SHARE: usize = 50;
    /// A higher `skills.max_context_tokens` counts as this.
    pub(crate) const LARGEST_BUDGET: usize = 10_000;
    /// The lines of the built-in skills.
    pub(crate) const BUILT_IN: usize = 50;
    /// This much of the table of skills folders is not charged.
    pub(crate) const FREE: usize = 35;

    pub(crate) const USUAL_WINDOW: usize = 272_000;
    pub(crate) const OTHER_WINDOWS: [(&str, usize); 4] = [
        ("gpt-6.1-sol", 500_000),
        ("gpt-6.1-terra", 500_000),
        ("gpt-6.2-sol", 500_000),
        ("gpt-daybreak-red-latest", 372_000),
    ];
}
