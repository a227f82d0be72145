use crate::word::words;

words! {
    /// The stable part of a reason or a warning.
    Code {
        /// A field of the entry is missing, or has a type or value that the client refuses.
        InvalidEntry = "invalid_entry",
        /// The client does not read the file that holds the entry, because of its form or size.
        InvalidFile = "invalid_file",
        /// The client keeps this name for itself, or cannot use it.
        InvalidName = "invalid_name",
        /// The entry's address is empty, or an option that it needs is not set.
        NotConfigured = "not_configured",
        /// A stronger definition has the same name.
        SameName = "same_name",
        /// Another server starts the same command or has the same URL.
        SameEndpoint = "same_endpoint",
        /// Another skill is the same file.
        SameFile = "same_file",
        /// A project's server has not been approved, or a hook of Codex not reviewed.
        NeedsApproval = "needs_approval",
        /// The project has not been trusted.
        NeedsTrust = "needs_trust",
        /// A project's server was turned down.
        ApprovalRefused = "approval_refused",
        /// A switch in the entry or in settings is off.
        SwitchedOff = "switched_off",
        /// A deny list names it.
        DeniedByPolicy = "denied_by_policy",
        /// An allow list does not name it.
        NotAllowedByPolicy = "not_allowed_by_policy",
        /// Only the administrator's servers or hooks load.
        ManagedOnly = "managed_only",
        /// Only what plugins bring loads.
        PluginsOnly = "plugins_only",
        /// A fault in another file or entry stops the client.
        ClientCannotStart = "client_cannot_start",
        /// A server is in a settings file, where the client does not look for servers.
        InSettingsFile = "in_settings_file",
        /// The client never reads this file.
        FileNotRead = "file_not_read",
        /// The file is read, but not under this key.
        WrongKey = "wrong_key",
        /// The client looks the project up under another spelling or folder.
        WrongProjectKey = "wrong_project_key",
        /// The client does not look for skills in this folder.
        WrongFolder = "wrong_folder",
        /// A skill is too deep, loose, or in a file with another name.
        WrongLayout = "wrong_layout",
        /// It belongs to another project than the one asked about.
        OtherProject = "other_project",
        /// It belongs to another account than the one asked about.
        OtherAccount = "other_account",
        /// It was given to another client than the one asked about.
        OtherClient = "other_client",
        /// The plugin is not switched on.
        PluginDisabled = "plugin_disabled",
        /// The plugin has no install that applies here.
        PluginNotInstalled = "plugin_not_installed",
        /// The plugin's marketplace is unknown or gone, or no longer lists it.
        MarketplaceMissing = "marketplace_missing",
        /// The plugin needs another that does not load.
        DependencyMissing = "dependency_missing",
        /// The plugin's manifest is missing or refused.
        InvalidManifest = "invalid_manifest",
        /// A skill in a subfolder loads once a file there is touched.
        NestedSkill = "nested_skill",
        /// A skill with `paths` loads once a matching file is touched.
        ConditionalSkill = "conditional_skill",
        /// It is in a profile of Codex, which is read only with `--profile`.
        InProfile = "in_profile",
        /// A file that would settle the state could not be read.
        FileUnread = "file_unread",
        /// The client keeps the answer outside the files that heads reads, or its rule is unknown.
        RulesNotEstablished = "rules_not_established",
        /// A program, host or name was left out, since it may hold a secret.
        Withheld = "withheld",
        /// A variable that the entry uses is not set.
        UnsetVariable = "unset_variable",
        /// The entry refers to a variable in a syntax that this client does not expand.
        UnexpandedSyntax = "unexpanded_syntax",
        /// `command` seems to hold arguments, which the client does not split off.
        CommandHasArguments = "command_has_arguments",
        /// The entry has a field that does nothing in this client.
        IgnoredField = "ignored_field",
        /// One folder has several project records.
        DuplicateProject = "duplicate_project",
        /// Keys of the entry come from several files.
        Merged = "merged",
        /// The client accepts the frontmatter, but strict YAML parsers do not.
        LenientFrontmatter = "lenient_frontmatter",
        /// The frontmatter is broken or missing, so its fields are lost.
        BrokenFrontmatter = "broken_frontmatter",
        /// The frontmatter is over the limits, and was not parsed.
        FrontmatterTooLarge = "frontmatter_too_large",
        /// A field is a YAML alias, which heads does not expand.
        AliasNotExpanded = "alias_not_expanded",
        /// The name in the frontmatter cannot be used, so the folder's is.
        NameNotUsed = "name_not_used",
        /// Only the user, or only the model, can call the skill.
        LimitedInvocation = "limited_invocation",
        /// There are more bundled files than were counted.
        ManyFiles = "many_files",
        /// A setting has a value that the version which heads was checked against does not have.
        UnknownValue = "unknown_value",
        /// The list of skills is over its budget, so the model gets only this one's name, or nothing.
        DescriptionDropped = "description_dropped",
        /// The row has another state in some project than the one that is shown.
        DiffersByProject = "differs_by_project",
        /// The folder of the row's project does not exist.
        ProjectGone = "project_gone",
        /// It is defined in a subagent, and runs only with that.
        InSubagent = "in_subagent",
        /// It is a hook in a skill's frontmatter, and runs once that skill is used.
        InSkill = "in_skill",
        /// The folder that was asked about is a plugin, and this loads once that is installed.
        InPluginFolder = "in_plugin_folder",
        /// The plugin's files are not in the reviewed folder, so heads did not read them.
        ///
        /// Fetch the plugin's repository, and run `heads review` on that.
        FetchedFromElsewhere = "fetched_from_elsewhere",
        /// The editor keeps its own switch for the server in a database, which heads does not open.
        SwitchNotRead = "switch_not_read",
        /// The program is in no folder of `PATH`, or its path does not exist.
        ProgramNotFound = "program_not_found",
        /// `command` names a folder, or a file that cannot be run.
        ProgramNotExecutable = "program_not_executable",
        /// Only a version manager's folder has the program, and the client is a desktop app.
        ProgramOnlyInShell = "program_only_in_shell",
        /// A script or folder that an argument or `cwd` names does not exist.
        PathNotFound = "path_not_found",
        /// A path is still the placeholder from a guide.
        Placeholder = "placeholder",
        /// A path starts with a `~` that nothing expands.
        UnexpandedTilde = "unexpanded_tilde",
        /// A relative path depends on the folder in which the client runs.
        RelativePath = "relative_path",
        /// The entry has a `cwd`, which this client ignores.
        IgnoredCwd = "ignored_cwd",
        /// The program is `cmd`, and no argument is `/c`.
        CmdWithoutSwitch = "cmd_without_switch",
        /// The client ignores a field that was probably meant as another.
        MisnamedField = "misnamed_field",
        /// A hook of a project or a plugin names a script of that project or plugin, and there is no
        /// such file. Unlike `path_not_found` and `program_not_found`, this is so on every computer.
        ///
        /// Correct the path, add the script to the folder, or remove the hook.
        ScriptNotFound = "script_not_found",
        /// A hook of a project or a plugin runs a script of that project or plugin as a program, and
        /// the file has no execute bit.
        ///
        /// Run `chmod +x` on the file and commit that, or put its interpreter before it in the command.
        ScriptNotExecutable = "script_not_executable",
        /// The client loads the hook and never runs it, or never for one of the names in its matcher.
        ///
        /// Correct the matcher, the `if` or the type, as the message says.
        HookNeverFires = "hook_never_fires",
        /// A command line has a syntax error or is over a limit, so it may run anything.
        CommandNotRead = "command_not_read",
        /// A command starts a program whose name the entry does not show.
        ProgramNotKnown = "program_not_known",
        /// The plugin's marketplace has a newer version.
        PluginOutdated = "plugin_outdated",
        /// A link leads to the skill. Only `why` says so.
        Linked = "linked",
    }
}

impl Code {
    /// Whether a server or hook with this warning loads, but is unlikely to start or to work. The
    /// warning's message names the cause and says what to change.
    pub const fn may_stop_server(self) -> bool {
        matches!(
            self,
            Self::InvalidEntry
                | Self::UnsetVariable
                | Self::UnexpandedSyntax
                | Self::CommandHasArguments
                | Self::ProgramNotFound
                | Self::ProgramNotExecutable
                | Self::ProgramOnlyInShell
                | Self::PathNotFound
                | Self::Placeholder
                | Self::UnexpandedTilde
                | Self::RelativePath
                | Self::IgnoredCwd
                | Self::CmdWithoutSwitch
                | Self::MisnamedField
                | Self::ScriptNotFound
                | Self::ScriptNotExecutable
                | Self::HookNeverFires
        )
    }

    /// Whether this warning is about something to correct, and not merely worth knowing. A row
    /// that has one never gets a plain ✓.
    pub const fn needs_attention(self) -> bool {
        self.may_stop_server()
            || matches!(
                self,
                Self::BrokenFrontmatter
                    | Self::CommandNotRead
                    | Self::PluginOutdated
                    | Self::DescriptionDropped
            )
    }
}
