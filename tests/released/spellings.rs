//! How each released enum value is written in JSON and on the command line.

use heads::{Client, Scope, Source};
use serde_json::json;

macro_rules! assert_spellings {
    ($($name:ident { $($variant:ident = $spelling:literal,)+ })+) => {$($(
        let value = heads::$name::$variant;
        assert_eq!(json!(value), $spelling);
        assert_eq!(value.as_str(), $spelling);
        assert_eq!(value.to_string(), $spelling);
    )+)+};
}

#[test]
fn enum_values_keep_their_spelling() {
    assert_spellings! {
        AccountKind {
            Login = "login", Token = "token",
        }
        AttentionCode {
            DirMissing = "dir_missing", NotInstalled = "not_installed",
            MissingSecret = "missing_secret", ProbeFailed = "probe_failed",
            NotLoggedIn = "not_logged_in", McpNeedsAuth = "mcp_needs_auth",
            McpFailed = "mcp_failed", McpNoAnswer = "mcp_no_answer", McpMissing = "mcp_missing",
            LoginExpired = "login_expired",
        }
        Auth {
            Header = "header", Url = "url", Keychain = "keychain", Env = "env",
            NoneOrOauth = "none-or-oauth", None = "none",
        }
        BudgetUnit {
            Characters = "characters", Tokens = "tokens",
        }
        BundleKind {
            Scripts = "scripts", References = "references", Resources = "resources",
            Assets = "assets", Templates = "templates",
        }
        ChangeKind {
            Added = "added", Removed = "removed", Changed = "changed",
        }
        Client {
            ClaudeCode = "claude-code", ClaudeDesktop = "claude-desktop", Codex = "codex",
            Cursor = "cursor", VsCode = "vscode", Windsurf = "windsurf", Gemini = "gemini",
            Zed = "zed", OpenCode = "opencode", Copilot = "copilot", Cline = "cline",
            Kiro = "kiro", Roo = "roo", Amp = "amp", Antigravity = "antigravity",
        }
        Code {
            InvalidEntry = "invalid_entry", InvalidFile = "invalid_file",
            InvalidName = "invalid_name", NotConfigured = "not_configured", SameName = "same_name",
            SameEndpoint = "same_endpoint", SameFile = "same_file",
            NeedsApproval = "needs_approval", NeedsTrust = "needs_trust",
            ApprovalRefused = "approval_refused", SwitchedOff = "switched_off",
            DeniedByPolicy = "denied_by_policy", NotAllowedByPolicy = "not_allowed_by_policy",
            ManagedOnly = "managed_only", PluginsOnly = "plugins_only",
            ClientCannotStart = "client_cannot_start", InSettingsFile = "in_settings_file",
            FileNotRead = "file_not_read", WrongKey = "wrong_key",
            WrongProjectKey = "wrong_project_key", WrongFolder = "wrong_folder",
            WrongLayout = "wrong_layout", OtherProject = "other_project",
            OtherAccount = "other_account", OtherClient = "other_client",
            PluginDisabled = "plugin_disabled", PluginNotInstalled = "plugin_not_installed",
            MarketplaceMissing = "marketplace_missing", DependencyMissing = "dependency_missing",
            InvalidManifest = "invalid_manifest", NestedSkill = "nested_skill",
            ConditionalSkill = "conditional_skill", InProfile = "in_profile",
            FileUnread = "file_unread", RulesNotEstablished = "rules_not_established",
            Withheld = "withheld", UnsetVariable = "unset_variable",
            UnexpandedSyntax = "unexpanded_syntax", CommandHasArguments = "command_has_arguments",
            IgnoredField = "ignored_field", DuplicateProject = "duplicate_project",
            Merged = "merged", LenientFrontmatter = "lenient_frontmatter",
            BrokenFrontmatter = "broken_frontmatter", FrontmatterTooLarge = "frontmatter_too_large",
            AliasNotExpanded = "alias_not_expanded", NameNotUsed = "name_not_used",
            LimitedInvocation = "limited_invocation", ManyFiles = "many_files",
            UnknownValue = "unknown_value", DescriptionDropped = "description_dropped",
            DiffersByProject = "differs_by_project", ProjectGone = "project_gone",
            InSubagent = "in_subagent", InSkill = "in_skill", InPluginFolder = "in_plugin_folder",
            SwitchNotRead = "switch_not_read", ProgramNotFound = "program_not_found",
            ProgramNotExecutable = "program_not_executable",
            ProgramOnlyInShell = "program_only_in_shell", PathNotFound = "path_not_found",
            Placeholder = "placeholder", UnexpandedTilde = "unexpanded_tilde",
            RelativePath = "relative_path", IgnoredCwd = "ignored_cwd",
            CmdWithoutSwitch = "cmd_without_switch", MisnamedField = "misnamed_field",
            PluginOutdated = "plugin_outdated", Linked = "linked",
        }
        Connection {
            Connected = "connected", NeedsAuth = "needs_auth", Failed = "failed",
            Disabled = "disabled", Unknown = "unknown",
        }
        DetailCode {
            MissingVariable = "missing_variable", WithheldVariable = "withheld_variable",
            ProgramNotFound = "program_not_found", PermissionDenied = "permission_denied",
            ConnectionClosed = "connection_closed", HandshakeRefused = "handshake_refused",
            ConnectionRefused = "connection_refused", HostNotFound = "host_not_found",
            Unreachable = "unreachable", CertificateRejected = "certificate_rejected",
            TokenRejected = "token_rejected", HttpError = "http_error", InvalidUrl = "invalid_url",
            TimedOut = "timed_out", FailedEarlier = "failed_earlier",
            UnrecognizedError = "unrecognized_error", NoAnswer = "no_answer",
            NotChecked = "not_checked", UnknownState = "unknown_state", NotListed = "not_listed",
            FolderUntrusted = "folder_untrusted", CliNotInstalled = "cli_not_installed",
            AccountFolderMissing = "account_folder_missing",
            AccountTokenMissing = "account_token_missing",
            NoTemporaryFolder = "no_temporary_folder", CliCannotStart = "cli_cannot_start",
            CliExited = "cli_exited", CliRejectsConfiguration = "cli_rejects_configuration",
            CliTooOld = "cli_too_old", CliError = "cli_error",
            CliOutputUnreadable = "cli_output_unreadable",
            CliOutputTooLarge = "cli_output_too_large", CliTimedOut = "cli_timed_out",
            Cancelled = "cancelled",
        }
        HookType {
            Command = "command", Http = "http", Prompt = "prompt", Agent = "agent",
            McpTool = "mcp_tool", Unknown = "unknown",
        }
        ItemKind {
            Server = "server", Skill = "skill", Plugin = "plugin", Hook = "hook", Agent = "agent",
        }
        Level {
            Ok = "ok", Info = "info", Warn = "warn", Fail = "fail",
        }
        Place {
            Env = "env", Header = "header", Argument = "argument", Url = "url", Command = "command",
            Oauth = "oauth", Other = "other",
            Comment = "comment", Text = "text", CredentialStore = "credential_store",
        }
        Registry {
            Npm = "npm", Pypi = "pypi", Oci = "oci",
        }
        Runner {
            Claude = "claude", Codex = "codex",
        }
        Scope {
            User = "user", Local = "local", Project = "project", Plugin = "plugin",
            Extension = "extension", Managed = "managed",
        }
        ServerSource {
            User = "user", Local = "local", Project = "project", Managed = "managed",
            Plugin = "plugin", Connector = "connector", Other = "other",
        }
        SkillKind {
            Skill = "skill", Command = "command",
        }
        SkipCode {
            LinkLeaves = "link_leaves", BrokenLink = "broken_link", NotRegular = "not_regular",
            TooLarge = "too_large", TooMany = "too_many", Unreadable = "unreadable",
            Invalid = "invalid",
            Protected = "protected",
        }
        State {
            Active = "active", Disabled = "disabled", Pending = "pending", Rejected = "rejected",
            Blocked = "blocked", Shadowed = "shadowed", Ignored = "ignored", Invalid = "invalid",
            OnDemand = "on-demand", Unknown = "unknown",
        }
        Status {
            Found = "found", Itself = "self",
        }
        Transport {
            Stdio = "stdio", Http = "http", Sse = "sse", Ws = "ws", Unknown = "unknown",
        }
        Via {
            Status = "status", List = "list",
        }
    }
}

#[test]
fn sources_keep_their_spelling() {
    let check = |client, scope, spelling: &str| {
        let source = Source::new(client, scope);
        assert_eq!(json!(source), spelling);
        assert_eq!(source.to_string(), spelling);
    };
    check(Client::ClaudeDesktop, Scope::User, "desktop");
    check(Client::ClaudeDesktop, Scope::Extension, "desktop-extension");
    for scope in [Scope::User, Scope::Local, Scope::Project, Scope::Plugin, Scope::Managed] {
        check(Client::ClaudeCode, scope, &format!("code-{scope}"));
        for client in [
            Client::Codex,
            Client::Cursor,
            Client::VsCode,
            Client::Windsurf,
            Client::Gemini,
            Client::Zed,
            Client::OpenCode,
            Client::Copilot,
            Client::Cline,
            Client::Kiro,
            Client::Roo,
            Client::Amp,
            Client::Antigravity,
        ] {
            check(client, scope, &format!("{client}-{scope}"));
        }
    }
}
