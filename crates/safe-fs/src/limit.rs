use std::path::Path;

const MIB: u64 = 1024 * 1024;

/// What a read accepts: a size, and for some kinds of file an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limit {
    bytes: u64,
    extension: Option<&'static str>,
}

impl Limit {
    /// A file that grows with use: `.claude.json` holds history, and people have 100 MB ones.
    pub const STATE: Self = Self { bytes: 256 * MIB, extension: None };
    /// A plugin's file or a script, which may be a compiled program.
    pub const PROGRAM: Self = Self { bytes: 256 * MIB, extension: None };
    /// Any other configuration file.
    pub const CONFIG: Self = Self { bytes: 16 * MIB, extension: None };
    /// A TOML file, whose parser can take over a hundred times the file's size in memory.
    pub const TOML: Self = Self { bytes: MIB, extension: None };
    /// Git's index. This is enough for half a million files.
    pub const GIT_INDEX: Self = Self { bytes: 64 * MIB, extension: None };
    /// The indexes of a repository's packs, together. This is enough for nine million objects.
    pub const GIT_PACK_INDEXES: Self = Self { bytes: 256 * MIB, extension: Some("idx") };
    /// A skill. Part of its text is shown, so a link must not turn any other file into one.
    pub const SKILL: Self = Self { bytes: MIB, extension: Some("md") };
    /// The settings that a skill has for Codex, none of whose text is shown.
    pub const SKILL_SETTINGS: Self = Self { bytes: MIB, extension: Some("yaml") };
    /// The entries of one folder.
    pub const ENTRIES: usize = 50_000;

    /// The largest size accepted, in bytes.
    pub const fn bytes(self) -> u64 {
        self.bytes
    }

    /// Whether a file whose resolved path is `real` may be opened at all.
    pub(crate) fn admits(self, real: &Path) -> bool {
        let ends_in = |wanted| real.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        self.extension.is_none_or(ends_in) && !is_credential_store(real)
    }
}

/// Whether `path` names a file that is never opened. A link or a plugin's manifest could point at one.
pub fn is_credential_store(path: &Path) -> bool {
    const NAMES: [&str; 6] = [
        ".credentials.json",
        "auth.json",
        "mcp-auth.json",
        "mcp-oauth-tokens.json",
        "oauth_creds.json",
        ".env",
    ];
    /// `.env.d.ts` is source code, and `.env.example` is a template that is meant to be shared.
    const ENDINGS_OF_CODE_AND_TEMPLATES: [&str; 22] = [
        "bash", "bat", "cjs", "cmd", "cts", "fish", "js", "mjs", "mts", "php", "ps1", "py", "rb",
        "sh", "ts", "zsh", "dist", "example", "sample", "template", "tmpl", "tpl",
    ];
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let ending = name.rsplit('.').next().unwrap_or_default();
    NAMES.contains(&name.as_str())
        || (name.starts_with(".env.") && !ENDINGS_OF_CODE_AND_TEMPLATES.contains(&ending))
        || [".keychain", ".keychain-db", ".keyring"].iter().any(|end| name.ends_with(end))
}
