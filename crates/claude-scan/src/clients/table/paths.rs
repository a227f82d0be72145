//! The clients that are a row in a table. `docs/contributing.md` says how to add one.

use std::path::Path;

use claude_model::{Client, Sentence, say};

use crate::decide::Dialect;
use crate::facts::Places;

pub(crate) struct Paths {
    pub(crate) client: Client,
    /// Where the client keeps the user's files. That one exists shows that the client is in use.
    pub(crate) homes: &'static [Home],
    pub(crate) project_files: &'static [File],
    /// Other clients' files that it reads too, in the home and in a project. They do not show that
    /// it is in use.
    pub(super) borrowed_in_home: &'static [File],
    pub(super) borrowed_in_project: &'static [File],
    /// Whether it finds a skill at any depth of a skills folder.
    pub(super) has_nested_skills: bool,
    pub(crate) places: Places,
    pub(crate) dialect: Dialect,
    /// The field, and its value, that switch an entry off.
    pub(super) entry_switch: Option<(&'static str, bool)>,
    /// The setting, and its value, that switch all servers off.
    pub(super) main_switch: Option<(&'static str, &'static str)>,
    pub(super) known: Known,
}

/// What is known of the user's own items. Whether any other loads is `unknown`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Known {
    Nothing,
    /// A valid server is on, unless a switch in the editor's database says otherwise.
    ServersButForDatabase,
    /// A valid server or skill is on, unless a switch in the files says otherwise.
    ServersAndSkills,
}

pub(crate) struct Home {
    pub(crate) base: Base,
    /// Below `base`.
    pub(crate) folder: &'static str,
    pub(crate) files: &'static [File],
}

pub(crate) enum Base {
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
    /// `*` stands for each folder.
    pub(crate) path: &'static str,
    /// The ways to the map of servers, the usual one first.
    pub(super) keys: &'static [&'static [&'static str]],
}

impl Paths {
    /// The user's usual file of servers, given this system's folder for `applications`.
    pub(crate) fn usual_user_file(&self, applications: &'static str) -> Option<Sentence> {
        let is_for_windows = |home: &&Home| matches!(home.base, Base::Movable("APPDATA", _));
        let for_windows = self.homes.iter().find(is_for_windows).filter(|_| cfg!(windows));
        let home = for_windows.or(self.homes.first())?;
        let base = match home.base {
            Base::Home => say!("~"),
            Base::Applications => say!("{}", applications),
            Base::Movable(_, default) => say!("~/{}", default),
            Base::Variable(_) => return None,
        };
        let strongest = home.files.iter().rfind(|file| !file.path.contains('*'))?;
        Some(say!("{}/{}/{}", base, home.folder, strongest.path))
    }

    pub(crate) fn borrows(&self, path: &Path) -> bool {
        let mut files = self.borrowed_in_home.iter().chain(self.borrowed_in_project);
        files.any(|file| path.ends_with(file.path))
    }
}

pub(crate) const fn file(path: &'static str) -> File {
    File { path, keys: &[&["mcpServers"]] }
}

const PLAIN: Paths = Paths {
    client: Client::Cursor,
    homes: &[],
    project_files: &[],
    borrowed_in_home: &[],
    borrowed_in_project: &[],
    has_nested_skills: false,
    places: Places::NONE,
    dialect: Dialect::COMMON,
    entry_switch: None,
    main_switch: None,
    known: Known::Nothing,
};

const VS_CODE_SERVERS: &[&[&str]] = &[&["servers"]];
const VS_CODE_SETTINGS: &[&[&str]] = &[&["mcp", "servers"], &["mcp.servers"]];
const VS_CODE_FILES: &[File] = &[
    File { path: "settings.json", keys: VS_CODE_SETTINGS },
    File { path: "mcp.json", keys: VS_CODE_SERVERS },
    File { path: "profiles/*/mcp.json", keys: VS_CODE_SERVERS },
];
const DEV_CONTAINER_SERVERS: &[&[&str]] = &[&["customizations", "vscode", "mcp", "servers"]];
const AMP_SERVERS: &[&[&str]] = &[&["amp.mcpServers"]];
const ZED_SERVERS: &[&[&str]] = &[&["context_servers"]];
const ZED_FILES: &[File] = &[File { path: "settings.json", keys: ZED_SERVERS }];

pub(crate) const TABLE: &[Paths] = &[
    Paths {
        client: Client::Cursor,
        homes: &[Home { base: Base::Home, folder: ".cursor", files: &[file("mcp.json")] }],
        project_files: &[file(".cursor/mcp.json")],
        has_nested_skills: true,
        places: Places {
            skills: &[".codex/skills", ".claude/skills", ".agents/skills", ".cursor/skills"],
            project_skills: &[
                ".codex/skills",
                ".claude/skills",
                ".agents/skills",
                ".cursor/skills",
            ],
            // `.cursor/BUGBOT.md` is for reviews of pull requests, and `environment.json` for cloud agents.
            project_marks: &[
                ".cursor/mcp.json",
                ".cursor/skills",
                ".cursor/rules",
                ".cursor/commands",
                ".cursor/agents",
                ".cursor/hooks.json",
                ".cursor/cli.json",
            ],
            in_project: &[".cursor", ".cursorrules", ".cursorignore"],
            in_account: &["permissions.json"],
            left_out: &[
                ".cursor/chats",
                ".cursor/extensions",
                ".cursor/projects",
                ".cursor/worktrees",
            ],
            ..Places::NONE
        },
        dialect: Dialect { reference: Some("${env:"), ..Dialect::COMMON },
        known: Known::ServersButForDatabase,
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
            File { path: ".devcontainer.json", keys: DEV_CONTAINER_SERVERS },
            File { path: ".devcontainer/devcontainer.json", keys: DEV_CONTAINER_SERVERS },
            File { path: ".vscode/settings.json", keys: VS_CODE_SETTINGS },
            File { path: ".vscode/mcp.json", keys: VS_CODE_SERVERS },
        ],
        borrowed_in_home: &[file(".copilot/mcp-config.json")],
        borrowed_in_project: &[file(".mcp.json")],
        places: Places {
            skills: &[".agents/skills", ".claude/skills", ".copilot/skills"],
            project_skills: &[".agents/skills", ".claude/skills", ".github/skills"],
            project_marks: &[".vscode"],
            in_project: &[".vscode", ".devcontainer/devcontainer.json", ".devcontainer.json"],
            in_account: &["tasks.json"],
            left_out: &[".vscode/extensions"],
            ..Places::NONE
        },
        dialect: Dialect { reference: Some("${env:"), ..Dialect::COMMON },
        main_switch: Some(("chat.mcp.access", "none")),
        known: Known::ServersButForDatabase,
        ..PLAIN
    },
    Paths {
        client: Client::Windsurf,
        homes: &[
            Home {
                base: Base::Home,
                folder: ".codeium",
                files: &[file("mcp_config.json"), file("windsurf/mcp_config.json")],
            },
            Home { base: Base::Applications, folder: "devin", files: &[file("mcp_config.json")] },
        ],
        project_files: &[file(".devin/mcp_config.json"), file(".devin/mcp_config.local.json")],
        places: Places {
            skills: &[
                ".claude/skills",
                ".agents/skills",
                ".codeium/windsurf/skills",
                ".config/devin/skills",
            ],
            project_skills: &[
                ".claude/skills",
                ".agents/skills",
                ".windsurf/skills",
                ".devin/skills",
            ],
            // `.devin/wiki.json` is for DeepWiki.
            project_marks: &[
                ".windsurf",
                ".devin/mcp_config.json",
                ".devin/mcp_config.local.json",
                ".devin/skills",
                ".devin/rules",
            ],
            in_project: &[".windsurf", ".windsurfrules", ".devin"],
            in_account: &[
                "windsurf/global_workflows",
                "windsurf/hooks.json",
                "windsurf/memories/global_rules.md",
                "windsurf/skills",
            ],
            ..Places::NONE
        },
        dialect: Dialect {
            addresses: &["serverUrl", "url"],
            reference: Some("${env:"),
            ..Dialect::COMMON
        },
        entry_switch: Some(("disabled", true)),
        ..PLAIN
    },
    Paths {
        client: Client::Zed,
        homes: &[
            Home {
                base: Base::Movable("XDG_CONFIG_HOME", ".config"),
                folder: "zed",
                files: ZED_FILES,
            },
            Home {
                base: Base::Movable("APPDATA", "AppData/Roaming"),
                folder: "Zed",
                files: ZED_FILES,
            },
        ],
        project_files: &[File { path: ".zed/settings.json", keys: ZED_SERVERS }],
        places: Places {
            skills: &[".agents/skills"],
            project_skills: &[".agents/skills"],
            project_marks: &[".zed"],
            in_project: &[".zed", ".rules"],
            in_account: &["tasks.json"],
            // Zed keeps its library of prompts in a database.
            left_out: &["prompts/*.mdb"],
            ..Places::NONE
        },
        entry_switch: Some(("enabled", false)),
        main_switch: Some(("disable_ai", "true")),
        known: Known::ServersAndSkills,
        ..PLAIN
    },
    Paths {
        client: Client::Kiro,
        homes: &[Home { base: Base::Home, folder: ".kiro", files: &[file("settings/mcp.json")] }],
        project_files: &[file(".kiro/settings/mcp.json")],
        places: Places {
            skills: &[".kiro/skills"],
            project_skills: &[".kiro/skills"],
            project_marks: &[".kiro"],
            in_project: &[".kiro"],
            ..Places::NONE
        },
        dialect: Dialect { reference: Some("${"), ..Dialect::COMMON },
        entry_switch: Some(("disabled", true)),
        ..PLAIN
    },
    Paths {
        client: Client::Roo,
        homes: &[Home {
            base: Base::Applications,
            folder: "Code/User/globalStorage/rooveterinaryinc.roo-cline",
            files: &[file("settings/mcp_settings.json")],
        }],
        project_files: &[file(".roo/mcp.json")],
        places: Places {
            skills: &[".roo/skills"],
            project_skills: &[".roo/skills"],
            project_marks: &[".roo"],
            in_project: &[".roo", ".roomodes", ".roorules", ".rooignore"],
            in_account: &["settings/custom_modes.yaml"],
            ..Places::NONE
        },
        ..PLAIN
    },
    Paths {
        client: Client::Amp,
        homes: &[Home {
            base: Base::Applications,
            folder: "amp",
            files: &[
                File { path: "settings.jsonc", keys: AMP_SERVERS },
                File { path: "settings.json", keys: AMP_SERVERS },
            ],
        }],
        project_files: &[
            File { path: ".amp/settings.jsonc", keys: AMP_SERVERS },
            File { path: ".amp/settings.json", keys: AMP_SERVERS },
        ],
        places: Places {
            project_marks: &[".amp"],
            in_project: &[".amp", "AGENT.md"],
            in_account: &["plugins", "tools"],
            ..Places::NONE
        },
        ..PLAIN
    },
    Paths {
        client: Client::Antigravity,
        homes: &[
            Home { base: Base::Home, folder: ".gemini/config", files: &[file("mcp_config.json")] },
            // Before version 2.0.
            Home {
                base: Base::Home,
                folder: ".gemini/antigravity",
                files: &[file("mcp_config.json")],
            },
        ],
        project_files: &[file(".agents/mcp_config.json")],
        places: Places {
            in_project: &[".agent"],
            in_account: &["global_workflows"],
            ..Places::NONE
        },
        dialect: Dialect { addresses: &["serverUrl", "url"], ..Dialect::COMMON },
        ..PLAIN
    },
];
