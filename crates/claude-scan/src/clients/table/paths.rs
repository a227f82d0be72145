//! The clients that are a row in a table. `docs/other-clients.md` says how to add one.

use claude_model::Client;

use crate::decide::Dialect;

pub(crate) struct Paths {
    pub(crate) client: Client,
    /// Where the client keeps the user's files. That one exists shows that the client is in use.
    pub(super) homes: &'static [Home],
    /// Files in a project, weakest first.
    pub(crate) project_files: &'static [File],
    /// Names in a project that only this client uses.
    pub(crate) project_marks: &'static [&'static str],
    /// Whether project files are also taken from the parents, up to the repository's root.
    pub(super) looks_in_parents: bool,
    /// The administrator's folder on Linux, macOS and Windows.
    pub(super) system: Option<System>,
    /// Skills folders below the home, weakest first.
    pub(crate) skills: &'static [&'static str],
    /// Skills folders in a project, weakest first.
    pub(crate) project_skills: &'static [&'static str],
    /// A folder below the home with one folder for each extension, which may have `skills`.
    pub(super) extensions: Option<&'static str>,
    pub(super) dialect: Dialect,
    /// Whether comments and trailing commas are allowed.
    pub(super) comments: bool,
    pub(super) rules: Rules,
}

pub(super) struct Home {
    pub(super) base: Base,
    /// Below `base`; `*` stands for each folder.
    pub(super) folder: &'static str,
    /// Weakest first.
    pub(super) files: &'static [File],
}

pub(super) enum Base {
    /// The home.
    Home,
    /// `~/.config`, `~/Library/Application Support` or `%APPDATA%`.
    Applications,
    /// What the variable names, or else this folder in the home.
    Movable(&'static str, &'static str),
    /// What the variable names, if it is set.
    Variable(&'static str),
}

pub(crate) struct File {
    /// `*` stands for each folder. Empty where the home itself is the file.
    pub(crate) path: &'static str,
    /// The way to the map of servers.
    pub(super) key: &'static [&'static str],
    /// Another way that the client accepts.
    pub(super) other_key: Option<&'static [&'static str]>,
    /// Whether the servers may stand at the top of the file, without that key.
    pub(super) may_be_bare: bool,
    /// Whether it is an extension's file, and not the user's.
    pub(super) is_plugin: bool,
}

pub(super) struct System {
    pub(super) folder: [&'static str; 3],
    /// Weaker than the user's files.
    pub(super) defaults: &'static [File],
    /// Stronger than all others.
    pub(super) overrides: &'static [File],
}

/// What the vendor's documentation establishes. Whatever it does not leaves a row `unknown`.
pub(super) struct Rules {
    /// Whether the rules below are all there is to a server's state.
    pub(super) servers_settled: bool,
    /// Whether a skill in the client's folders loads, with a project's beating the user's.
    pub(super) skills_settled: bool,
    /// The field, and its value, that switch an entry off.
    pub(super) off_switch: Option<(&'static str, bool)>,
    pub(super) clash: Clash,
    /// Lists in the client's settings that switch servers and skills off.
    pub(super) lists: Option<Lists>,
}

#[derive(PartialEq, Eq)]
pub(super) enum Clash {
    NotEstablished,
    StrongestWins,
    MergedByKey,
}

pub(super) struct Lists {
    pub(super) allowed: &'static [&'static str],
    pub(super) excluded: &'static [&'static str],
    pub(super) disabled_skills: &'static [&'static str],
    /// A file in the client's folder that maps names to `{"enabled": false}`.
    pub(super) enablement_file: &'static str,
    /// A file in the client's folder that maps folders to a level of trust.
    pub(super) trust_file: &'static str,
}

const fn file(path: &'static str, key: &'static [&'static str]) -> File {
    File { path, key, other_key: None, may_be_bare: false, is_plugin: false }
}

const MCP_SERVERS: &[&str] = &["mcpServers"];

const NOT_ESTABLISHED: Rules = Rules {
    servers_settled: false,
    skills_settled: false,
    off_switch: None,
    clash: Clash::NotEstablished,
    lists: None,
};

const PLAIN: Paths = Paths {
    client: Client::Cursor,
    homes: &[],
    project_files: &[],
    project_marks: &[],
    looks_in_parents: false,
    system: None,
    skills: &[],
    project_skills: &[],
    extensions: None,
    dialect: Dialect::COMMON,
    comments: true,
    rules: NOT_ESTABLISHED,
};

const VS_CODE_SETTINGS: File =
    File { other_key: Some(&["mcp.servers"]), ..file("settings.json", &["mcp", "servers"]) };
const VS_CODE_FILES: &[File] =
    &[VS_CODE_SETTINGS, file("mcp.json", &["servers"]), file("profiles/*/mcp.json", &["servers"])];
const OPENCODE_FILES: &[File] =
    &[file("opencode.json", &["mcp"]), file("opencode.jsonc", &["mcp"])];
const ZED_FILES: &[File] = &[file("settings.json", &["context_servers"])];
const CLINE_FILES: &[File] = &[file("settings/cline_mcp_settings.json", MCP_SERVERS)];

pub(crate) const TABLE: &[Paths] = &[
    Paths {
        client: Client::Cursor,
        homes: &[Home {
            base: Base::Home,
            folder: ".cursor",
            files: &[file("mcp.json", MCP_SERVERS)],
        }],
        project_files: &[file(".cursor/mcp.json", MCP_SERVERS)],
        project_marks: &[".cursor"],
        dialect: Dialect { reference: Some("${env:"), ..Dialect::COMMON },
        skills: &[".codex/skills", ".claude/skills", ".agents/skills", ".cursor/skills"],
        project_skills: &[".codex/skills", ".claude/skills", ".agents/skills", ".cursor/skills"],
        ..PLAIN
    },
    Paths {
        client: Client::VsCode,
        homes: &[
            Home { base: Base::Applications, folder: "Code/User", files: VS_CODE_FILES },
            Home { base: Base::Applications, folder: "Code - Insiders/User", files: VS_CODE_FILES },
            Home { base: Base::Home, folder: ".vscode-server/data/User", files: VS_CODE_FILES },
            Home {
                base: Base::Variable("VSCODE_PORTABLE"),
                folder: "user-data/User",
                files: VS_CODE_FILES,
            },
        ],
        project_files: &[
            file(
                ".devcontainer/devcontainer.json",
                &["customizations", "vscode", "mcp", "servers"],
            ),
            File { path: ".vscode/settings.json", ..VS_CODE_SETTINGS },
            file(".vscode/mcp.json", &["servers"]),
        ],
        project_marks: &[".vscode"],
        dialect: Dialect { reference: Some("${env:"), ..Dialect::COMMON },
        skills: &[".agents/skills", ".claude/skills", ".copilot/skills"],
        project_skills: &[".agents/skills", ".claude/skills", ".github/skills"],
        ..PLAIN
    },
    Paths {
        client: Client::Windsurf,
        homes: &[Home {
            base: Base::Home,
            folder: ".codeium",
            files: &[
                file("mcp_config.json", MCP_SERVERS),
                file("windsurf/mcp_config.json", MCP_SERVERS),
            ],
        }],
        project_marks: &[".windsurf"],
        skills: &[".claude/skills", ".agents/skills", ".codeium/windsurf/skills"],
        project_skills: &[".claude/skills", ".agents/skills", ".windsurf/skills"],
        dialect: Dialect {
            addresses: &["serverUrl", "url"],
            reference: Some("${env:"),
            ..Dialect::COMMON
        },
        ..PLAIN
    },
    Paths {
        client: Client::Gemini,
        homes: &[Home {
            base: Base::Movable("GEMINI_CLI_HOME", "."),
            folder: ".gemini",
            files: &[
                File { is_plugin: true, ..file("extensions/*/gemini-extension.json", MCP_SERVERS) },
                file("settings.json", MCP_SERVERS),
            ],
        }],
        project_files: &[file(".gemini/settings.json", MCP_SERVERS)],
        project_marks: &[".gemini"],
        system: Some(System {
            folder: [
                "/etc/gemini-cli",
                "/Library/Application Support/GeminiCli",
                "C:/ProgramData/gemini-cli",
            ],
            defaults: &[file("system-defaults.json", MCP_SERVERS)],
            overrides: &[file("settings.json", MCP_SERVERS)],
        }),
        skills: &[".gemini/skills", ".agents/skills"],
        project_skills: &[".gemini/skills", ".agents/skills"],
        extensions: Some(".gemini/extensions"),
        dialect: Dialect {
            addresses: &["httpUrl", "url"],
            reference: Some("${"),
            ..Dialect::COMMON
        },
        rules: Rules {
            servers_settled: true,
            skills_settled: true,
            clash: Clash::StrongestWins,
            lists: Some(Lists {
                allowed: &["mcp", "allowed"],
                excluded: &["mcp", "excluded"],
                disabled_skills: &["skills", "disabled"],
                enablement_file: "mcp-server-enablement.json",
                trust_file: "trustedFolders.json",
            }),
            ..NOT_ESTABLISHED
        },
        ..PLAIN
    },
    Paths {
        client: Client::Zed,
        homes: &[
            Home { base: Base::Applications, folder: "zed", files: ZED_FILES },
            Home { base: Base::Applications, folder: "Zed", files: ZED_FILES },
        ],
        project_files: &[file(".zed/settings.json", &["context_servers"])],
        project_marks: &[".zed"],
        skills: &[".agents/skills"],
        project_skills: &[".agents/skills"],
        rules: Rules {
            servers_settled: true,
            skills_settled: true,
            off_switch: Some(("enabled", false)),
            ..NOT_ESTABLISHED
        },
        ..PLAIN
    },
    Paths {
        client: Client::OpenCode,
        homes: &[
            Home {
                base: Base::Movable("XDG_CONFIG_HOME", ".config"),
                folder: "opencode",
                files: OPENCODE_FILES,
            },
            Home {
                base: Base::Variable("OPENCODE_CONFIG"),
                folder: "",
                files: &[file("", &["mcp"])],
            },
            Home { base: Base::Variable("OPENCODE_CONFIG_DIR"), folder: "", files: OPENCODE_FILES },
        ],
        project_files: &[
            file("opencode.json", &["mcp"]),
            file("opencode.jsonc", &["mcp"]),
            file(".opencode/opencode.json", &["mcp"]),
            file(".opencode/opencode.jsonc", &["mcp"]),
        ],
        project_marks: &["opencode.json", "opencode.jsonc", ".opencode"],
        looks_in_parents: true,
        system: Some(System {
            folder: [
                "/etc/opencode",
                "/Library/Application Support/opencode",
                "C:/ProgramData/opencode",
            ],
            defaults: &[],
            overrides: OPENCODE_FILES,
        }),
        skills: &[
            ".agents/skills",
            ".claude/skills",
            ".config/opencode/skill",
            ".config/opencode/skills",
        ],
        project_skills: &[
            ".agents/skills",
            ".claude/skills",
            ".opencode/skill",
            ".opencode/skills",
        ],
        dialect: Dialect {
            variables: &["environment"],
            reference: Some("{env:"),
            ..Dialect::COMMON
        },
        rules: Rules {
            servers_settled: true,
            off_switch: Some(("enabled", false)),
            clash: Clash::MergedByKey,
            ..NOT_ESTABLISHED
        },
        ..PLAIN
    },
    Paths {
        client: Client::Copilot,
        homes: &[Home {
            base: Base::Movable("COPILOT_HOME", ".copilot"),
            folder: "",
            files: &[file("mcp-config.json", MCP_SERVERS)],
        }],
        project_files: &[
            File { may_be_bare: true, ..file(".github/mcp.json", MCP_SERVERS) },
            File { may_be_bare: true, ..file(".mcp.json", MCP_SERVERS) },
        ],
        project_marks: &[".github/mcp.json"],
        dialect: Dialect { reference: Some("${"), ..Dialect::COMMON },
        looks_in_parents: true,
        skills: &[".agents/skills", ".copilot/skills"],
        project_skills: &[".agents/skills", ".claude/skills", ".github/skills"],
        comments: false,
        ..PLAIN
    },
    Paths {
        client: Client::Cline,
        homes: &[
            Home {
                base: Base::Applications,
                folder: "Code/User/globalStorage/saoudrizwan.claude-dev",
                files: CLINE_FILES,
            },
            Home {
                base: Base::Home,
                folder: ".cline",
                files: &[file("data/settings/cline_mcp_settings.json", MCP_SERVERS)],
            },
            Home {
                base: Base::Variable("CLINE_MCP_SETTINGS_PATH"),
                folder: "",
                files: &[file("", MCP_SERVERS)],
            },
        ],
        project_marks: &[".cline"],
        skills: &[".agents/skills", ".cline/skills"],
        project_skills: &[".agents/skills", ".cline/skills"],
        comments: false,
        rules: Rules { off_switch: Some(("disabled", true)), ..NOT_ESTABLISHED },
        ..PLAIN
    },
];
