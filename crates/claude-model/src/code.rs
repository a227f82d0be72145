use crate::word::words;

words! {
    /// The stable part of a reason or a warning.
    Code {
        /// A field of the entry is missing, or has a type or value that the client refuses.
        ///
        /// Correct the field that the message names, at the file and line that heads gives.
        InvalidEntry = "invalid_entry",
        /// The client does not read the file that holds the entry, because of its form or size.
        ///
        /// Correct the file. `heads doctor` gives the line and the cause.
        InvalidFile = "invalid_file",
        /// The client keeps the item's name for itself, or cannot use it.
        ///
        /// Rename the item.
        InvalidName = "invalid_name",
        /// The entry's address is empty, or an option that it needs is not set.
        ///
        /// Fill in the address, or set the plugin's option in the client.
        NotConfigured = "not_configured",
        /// Another item has the same name and takes precedence, so this item does not load.
        ///
        /// Do nothing if that is what you want. Otherwise rename or remove one of the two.
        /// `shadowed_by` names the winner.
        SameName = "same_name",
        /// Another server starts the same command or has the same URL, so the client drops this
        /// server.
        ///
        /// Remove one of the two, or do nothing.
        SameEndpoint = "same_endpoint",
        /// The client has already loaded the same file as another skill.
        ///
        /// Nothing needs to be done.
        SameFile = "same_file",
        /// A project's server has not been approved, or a hook of Codex has not been reviewed.
        ///
        /// Read what it runs with `heads review`. If you want it, start the client in the project
        /// and approve it.
        NeedsApproval = "needs_approval",
        /// The item is in a project that has not been trusted.
        ///
        /// Read what the project runs with `heads review`. If you want that, start the client there
        /// and accept its question about trust.
        NeedsTrust = "needs_trust",
        /// A project's server was turned down when the client asked.
        ///
        /// If you want the server after all, follow the fix that heads prints, and approve it when
        /// the client asks again.
        ApprovalRefused = "approval_refused",
        /// The item is switched off, in its entry or in the settings.
        ///
        /// If you want the item, switch it on in the file that the message names.
        SwitchedOff = "switched_off",
        /// A deny list names the item.
        ///
        /// Take it off the list. If the list is in managed settings, ask your administrator.
        DeniedByPolicy = "denied_by_policy",
        /// There is an allow list, and it does not name the item.
        ///
        /// Add it to the list. If the list is in managed settings, ask your administrator.
        NotAllowedByPolicy = "not_allowed_by_policy",
        /// Managed settings let only the administrator's servers or hooks load.
        ///
        /// Ask your administrator to add the item.
        ManagedOnly = "managed_only",
        /// Managed settings let only the items of plugins load.
        ///
        /// Put the item into a plugin, or ask your administrator.
        PluginsOnly = "plugins_only",
        /// A fault in another file or entry stops the client, so this item does not load either.
        ///
        /// Correct the file that the message names.
        ClientCannotStart = "client_cannot_start",
        /// A server is in a settings file, where the client does not look for servers.
        ///
        /// Move the entry to the file that the fix names.
        InSettingsFile = "in_settings_file",
        /// The item is in a file that the client never reads.
        ///
        /// Move it to the file that the fix names.
        FileNotRead = "file_not_read",
        /// The client reads the file, but does not look under the key that holds the entry.
        ///
        /// Rename the key, or move the entry, as the fix says.
        WrongKey = "wrong_key",
        /// The entry is in a project's record, but the client looks the project up under another
        /// spelling or folder.
        ///
        /// Add the server again from inside the project.
        WrongProjectKey = "wrong_project_key",
        /// The item is in a folder in which the client does not look.
        ///
        /// Move it to the folder that the fix names.
        WrongFolder = "wrong_folder",
        /// A skill is nested too deep, is a loose file, or is in a file that is not called
        /// `SKILL.md`.
        ///
        /// Put it in `skills/NAME/SKILL.md`.
        WrongLayout = "wrong_layout",
        /// The item belongs to another project than the one that you asked about.
        ///
        /// Work in that project, or add the item here as the fix says.
        OtherProject = "other_project",
        /// The item belongs to another account than the one that you asked about.
        ///
        /// Use that account, or add the item to this account. `heads diff A B` prints the command
        /// for a server.
        OtherAccount = "other_account",
        /// The item was given to another client than the one that you asked about.
        ///
        /// Add it to the file or folder that the fix names.
        OtherClient = "other_client",
        /// The plugin is not switched on.
        ///
        /// Switch the plugin on with the command in the fix.
        PluginDisabled = "plugin_disabled",
        /// The plugin is not installed, or is installed only for another project.
        ///
        /// Install it with the command in the fix.
        PluginNotInstalled = "plugin_not_installed",
        /// The plugin's marketplace is unknown or gone, or no longer lists it.
        ///
        /// Add or update the marketplace, or uninstall the plugin.
        MarketplaceMissing = "marketplace_missing",
        /// The plugin needs another plugin, which does not load.
        ///
        /// Install that plugin, or switch it on.
        DependencyMissing = "dependency_missing",
        /// The plugin's manifest is missing, or the client refuses it.
        ///
        /// Correct the manifest if the plugin is yours. Otherwise update the plugin, or tell its
        /// author.
        InvalidManifest = "invalid_manifest",
        /// The skill is in a subfolder of the project, and loads once a file there is touched.
        ///
        /// Do nothing, or move the skill to the top of the project to have it load at the start.
        NestedSkill = "nested_skill",
        /// The skill has `paths`, and loads once a matching file is touched.
        ///
        /// Do nothing, or remove `paths` to have it load at the start.
        ConditionalSkill = "conditional_skill",
        /// The item is in a profile of Codex, which is read only with `--profile`.
        ///
        /// Start Codex with that profile, or move the entry to `config.toml`.
        InProfile = "in_profile",
        /// heads could not read a file that decides whether the item loads.
        ///
        /// `heads doctor` names the file, and says how to have it read.
        FileUnread = "file_unread",
        /// heads cannot tell whether the item loads. The client keeps the answer outside the files
        /// that heads reads, or its rule is not known.
        ///
        /// Look in the client itself. For a server, try `heads check NAME`.
        RulesNotEstablished = "rules_not_established",
        /// heads left out a program, a host or a name, since it may hold a secret.
        ///
        /// Open the file to see it. If it is a secret, move it into a variable.
        Withheld = "withheld",
        /// The entry uses a variable that is not set.
        ///
        /// Set the variable in the environment in which you start the client.
        UnsetVariable = "unset_variable",
        /// The entry refers to a variable in a syntax that this client does not expand.
        ///
        /// Write the reference in the client's own syntax, or write the value itself.
        UnexpandedSyntax = "unexpanded_syntax",
        /// `command` seems to hold arguments, which the client does not split off.
        ///
        /// Put the program alone in `command`, and each argument in `args`.
        CommandHasArguments = "command_has_arguments",
        /// The entry has a field that does nothing in this client.
        ///
        /// Remove the field, or do nothing.
        IgnoredField = "ignored_field",
        /// One folder has several records among the client's projects, and the client uses only
        /// one.
        ///
        /// Add what you miss again from inside the project.
        DuplicateProject = "duplicate_project",
        /// The client puts the entry together from several files.
        ///
        /// Nothing needs to be done. `merged_from` names the files.
        Merged = "merged",
        /// The client accepts the frontmatter, but strict YAML parsers do not.
        ///
        /// Put the value in quotes if other clients should read the skill too.
        LenientFrontmatter = "lenient_frontmatter",
        /// The frontmatter is broken or missing, so its fields are lost.
        ///
        /// Correct the YAML between the two `---` lines at the top of the file.
        BrokenFrontmatter = "broken_frontmatter",
        /// The frontmatter is over heads' limits, and was not parsed.
        ///
        /// Move long text from the frontmatter into the body.
        FrontmatterTooLarge = "frontmatter_too_large",
        /// A field is a YAML alias, which heads does not expand.
        ///
        /// Write the value out if heads should judge it.
        AliasNotExpanded = "alias_not_expanded",
        /// The client cannot use the name in the frontmatter, and uses the folder's name.
        ///
        /// Correct `name`, or call the skill by its folder's name.
        NameNotUsed = "name_not_used",
        /// Only the user, or only the model, can call the skill.
        ///
        /// If both should be able to, remove the key that limits it from the frontmatter.
        LimitedInvocation = "limited_invocation",
        /// The skill has more bundled files than heads counts.
        ///
        /// Nothing needs to be done. Folders such as `node_modules` are the usual cause.
        ManyFiles = "many_files",
        /// A setting has a value that is not known to the version of the client that heads was
        /// checked against.
        ///
        /// Check its spelling. If your client is newer, the value may be right.
        UnknownValue = "unknown_value",
        /// The list of skills is over its budget, so the model gets only this skill's name, or
        /// nothing of it.
        ///
        /// Run `heads context`, which says what to shorten or switch off.
        DescriptionDropped = "description_dropped",
        /// In some project, the item has another state than the one that is shown.
        ///
        /// Pass `--in DIR` to see its state in that project.
        DiffersByProject = "differs_by_project",
        /// The folder of the item's project does not exist.
        ///
        /// Remove the project's record from the client's file, or do nothing.
        ProjectGone = "project_gone",
        /// The item is defined in a subagent, and runs only while that subagent does.
        ///
        /// Do nothing, or move it to the settings to have it in every session.
        InSubagent = "in_subagent",
        /// The hook is in a skill's frontmatter, and runs once that skill is used.
        ///
        /// Do nothing, or move it to the settings to have it in every session.
        InSkill = "in_skill",
        /// The folder that you asked about is a plugin, and the item loads once that plugin is
        /// installed.
        ///
        /// Run `heads review` to see what the plugin would run.
        InPluginFolder = "in_plugin_folder",
        /// The editor keeps its own switch for the server in a database, which heads does not open.
        ///
        /// Look in the editor to see whether the server is switched on.
        SwitchNotRead = "switch_not_read",
        /// The program is in no folder of `PATH`, or its path does not exist.
        ///
        /// Install the program, or put its absolute path in `command`.
        ProgramNotFound = "program_not_found",
        /// `command` names a folder, or a file that cannot be run.
        ///
        /// Name the program itself, or make the file executable with `chmod +x`.
        ProgramNotExecutable = "program_not_executable",
        /// The program is only in a version manager's folder, and a desktop app does not have your
        /// shell's `PATH`.
        ///
        /// Put the program's absolute path in `command`.
        ProgramOnlyInShell = "program_only_in_shell",
        /// A script or folder that an argument or `cwd` names does not exist.
        ///
        /// Correct the path, or create or build what it names.
        PathNotFound = "path_not_found",
        /// A value is still the placeholder from a guide, or a blank such as `<value>`.
        ///
        /// Put the real value in its place.
        Placeholder = "placeholder",
        /// A path starts with a `~` that nothing expands.
        ///
        /// Write the absolute path.
        UnexpandedTilde = "unexpanded_tilde",
        /// A relative path depends on the folder in which the client runs.
        ///
        /// Write the absolute path. In a plugin of Claude Code, start it with
        /// `${CLAUDE_PLUGIN_ROOT}/`.
        RelativePath = "relative_path",
        /// The entry has a `cwd`, which this client ignores.
        ///
        /// Remove `cwd`, and make each path absolute.
        IgnoredCwd = "ignored_cwd",
        /// The program is `cmd`, and no argument is `/c`.
        ///
        /// Make `/c` the first argument.
        CmdWithoutSwitch = "cmd_without_switch",
        /// The client ignores a field that was probably meant as another.
        ///
        /// Rename the field as the message says.
        MisnamedField = "misnamed_field",
        /// The plugin's marketplace has a newer version.
        ///
        /// Update the plugin with the command in the message.
        PluginOutdated = "plugin_outdated",
        /// A link leads to the skill. Only `why` says so.
        ///
        /// Nothing needs to be done.
        Linked = "linked",
        /// The plugin's files are not in the reviewed folder, so heads did not read them.
        ///
        /// Fetch the plugin's repository, and run `heads review` on that.
        FetchedFromElsewhere = "fetched_from_elsewhere",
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
        /// A setting has a value that the client does not accept. It drops that value, and uses the
        /// rest of the file.
        ///
        /// Give the setting a value of the kind that the message names.
        ValueDropped = "value_dropped",
        /// The name of a file or folder is one letter away from one that the client reads.
        ///
        /// Rename it as the message says.
        MisspeltName = "misspelt_name",
        /// A plugin's manifest names a file or folder that the plugin lacks. The rest of it loads.
        ///
        /// Update or reinstall the plugin, or have its author correct the manifest.
        PluginPartMissing = "plugin_part_missing",
        /// nvm holds several versions of Node.js, and Claude Desktop is reported to take the oldest.
        ///
        /// Put the absolute path of the newer program in `command`, or uninstall the old version.
        OldestNodeFirst = "oldest_node_first",
        /// A command line has a syntax error or is over a limit, so heads cannot say what it runs.
        ///
        /// Read the line in the file, and correct it if it is wrong.
        CommandNotRead = "command_not_read",
        /// A command starts a program whose name the entry does not show.
        ///
        /// Read the line in the file to see what it starts.
        ProgramNotKnown = "program_not_known",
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
                | Self::OldestNodeFirst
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
                    | Self::PluginPartMissing
                    | Self::ValueDropped
                    | Self::MisspeltName
                    | Self::DescriptionDropped
            )
    }
}
