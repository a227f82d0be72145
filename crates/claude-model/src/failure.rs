//! The fixed reasons that stand in for a CLI's or a server's error text.

use alloc::boxed::Box;

use crate::word::words;
use crate::{Diagnosis, KeyName, Runner, Sentence, say};

/// Why a server is not connected.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The entry uses this variable, and it is not set; `None` where its name is withheld.
    MissingVariable(Option<KeyName>),
    /// The entry uses this variable, which heads does not pass to this account's CLI because it is
    /// an account's credential.
    WithheldVariable(KeyName),
    /// The command names no program.
    ProgramNotFound,
    /// The operating system would not run the program.
    PermissionDenied,
    /// The server ended, or hung up, before it had answered.
    Closed,
    /// The server did not start, and this is what its stderr says.
    Diagnosed(Box<Diagnosis>),
    /// The server answered the first request with an error.
    HandshakeRefused,
    /// Nothing listens at the address.
    ConnectionRefused,
    /// The host's name does not resolve.
    HostNotFound,
    /// The request did not arrive, and the client does not say why.
    Unreachable,
    /// The server's certificate was not accepted.
    Certificate,
    /// The server turned down the token or key that it was sent.
    TokenRejected,
    /// The server asked for a token or key, and the entry sends none.
    NoCredential,
    /// The command that makes the entry's headers failed.
    HeadersHelperFailed,
    /// The server answered with an HTTP error, whose status the client may not pass on.
    Http(Option<u16>),
    /// The entry's URL is not valid.
    InvalidUrl,
    /// The client's own timeout for the server expired.
    Timeout,
    /// The client did not try, because it remembers an earlier failure.
    RememberedFailure,
    /// heads does not recognise the client's reason.
    Unrecognized,
    /// The probe's deadline passed before the server answered.
    StillPending,
    /// The client listed the server without trying it.
    NotChecked,
    /// The client says that the server is not approved, although the files seem to approve it.
    NotApproved,
    /// heads does not recognise the state that the client gives.
    UnknownState,
    /// The files have the server, but the client's answer does not.
    NotListed,
    /// The server was not started, since the client says that it does not trust the folder.
    FolderUntrusted,
    /// The server was not started, since this version of the client cannot be asked about trust.
    TrustCannotBeAsked,
    /// The server was not started, since the client did not answer the question about trust.
    TrustUnknown,
}

impl Detail {
    /// The reason's code, which programs can rely on.
    pub fn code(&self) -> DetailCode {
        match self {
            Self::MissingVariable(_) => DetailCode::MissingVariable,
            Self::WithheldVariable(_) => DetailCode::WithheldVariable,
            Self::ProgramNotFound => DetailCode::ProgramNotFound,
            Self::PermissionDenied => DetailCode::PermissionDenied,
            Self::Closed => DetailCode::ConnectionClosed,
            Self::Diagnosed(diagnosis) => diagnosis.code(),
            Self::NoCredential => DetailCode::NoCredential,
            Self::HeadersHelperFailed => DetailCode::HeadersHelperFailed,
            Self::HandshakeRefused => DetailCode::HandshakeRefused,
            Self::ConnectionRefused => DetailCode::ConnectionRefused,
            Self::HostNotFound => DetailCode::HostNotFound,
            Self::Unreachable => DetailCode::Unreachable,
            Self::Certificate => DetailCode::CertificateRejected,
            Self::TokenRejected => DetailCode::TokenRejected,
            Self::Http(_) => DetailCode::HttpError,
            Self::InvalidUrl => DetailCode::InvalidUrl,
            Self::Timeout => DetailCode::TimedOut,
            Self::RememberedFailure => DetailCode::FailedEarlier,
            Self::Unrecognized => DetailCode::UnrecognizedError,
            Self::StillPending => DetailCode::NoAnswer,
            Self::NotChecked | Self::NotApproved => DetailCode::NotChecked,
            Self::UnknownState => DetailCode::UnknownState,
            Self::NotListed => DetailCode::NotListed,
            Self::FolderUntrusted => DetailCode::FolderUntrusted,
            Self::TrustCannotBeAsked => DetailCode::CliTooOld,
            Self::TrustUnknown => DetailCode::TrustUnknown,
        }
    }

    /// The reason, in heads' own words.
    pub fn sentence(&self) -> Sentence {
        match self {
            Self::MissingVariable(Some(name)) => say!("variable {} not set", name),
            Self::MissingVariable(None) => say!("a variable is not set (its name is withheld)"),
            Self::WithheldVariable(name) => say!("variable {} withheld by heads", name),
            Self::ProgramNotFound => say!("program not found"),
            Self::PermissionDenied => say!("program cannot be run: permission denied"),
            Self::Closed => say!("server exited or closed the connection"),
            Self::Diagnosed(diagnosis) => diagnosis.sentence(),
            Self::NoCredential => say!("the server wants credentials, and the entry sends none"),
            Self::HeadersHelperFailed => say!("the command that makes its headers failed"),
            Self::NotApproved => say!("the client says that it is not approved"),
            Self::HandshakeRefused => say!("server refused the handshake"),
            Self::ConnectionRefused => say!("connection refused"),
            Self::HostNotFound => say!("host not found"),
            Self::Unreachable => say!("connection refused or host unreachable"),
            Self::Certificate => say!("TLS certificate not accepted"),
            Self::TokenRejected => say!("token rejected"),
            Self::Http(Some(status)) => say!("HTTP {}", status),
            Self::Http(None) => say!("HTTP error"),
            Self::InvalidUrl => say!("URL not valid"),
            Self::Timeout => say!("timed out"),
            Self::RememberedFailure => say!("failed earlier; the client skips it for 15 minutes"),
            Self::Unrecognized => say!("error text withheld"),
            Self::StillPending => say!("no answer before the deadline"),
            Self::NotChecked => say!("listed by the CLI, but not checked"),
            Self::UnknownState => say!("listed in a state that heads does not know"),
            Self::NotListed => say!("the CLI does not list it"),
            Self::FolderUntrusted => say!("not started, since this folder is not trusted"),
            Self::TrustCannotBeAsked => say!(
                "not started, since this version of the CLI cannot be asked whether it trusts \
                 this folder"
            ),
            Self::TrustUnknown => {
                say!("not started, since the CLI did not say whether it trusts this folder")
            }
        }
    }
}

/// Why a probe has no answer, or only a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProbeError {
    /// The CLI is not on `PATH`.
    NotInstalled,
    /// The account's folder does not exist.
    FolderMissing,
    /// A file or a broken link stands where the account's folder, or one above it, should be.
    FolderObstructed,
    /// The variable that holds the account's token is not set.
    MissingToken,
    /// No empty folder could be made to start the CLI in.
    NoScratchFolder,
    /// The CLI would have started the servers of a `.mcp.json` above the empty folder.
    ProjectAboveScratch,
    /// The operating system would not start the CLI.
    CannotStart,
    /// The CLI ended before it had answered, with this status if it was not killed.
    Exited(Option<u16>),
    /// The CLI does not accept the account's configuration.
    InvalidConfiguration,
    /// The CLI does not know the command, a flag or the request.
    Unsupported,
    /// The CLI answered with an error.
    Refused,
    /// The CLI's output cannot be read as an answer.
    Garbage,
    /// The CLI's output is over the limits.
    TooMuchOutput,
    /// The CLI had not answered by the deadline.
    Timeout,
    /// A part of the answer came, but the CLI's listing failed, with this status if not killed.
    ListingExited(Option<u16>),
    /// A part of the answer came, but the CLI's listing had not ended by the deadline.
    ListingLate,
    /// The CLI was still fetching connectors at the deadline.
    ConnectorsLate,
    /// The user, or the calling program, stopped the probe.
    Cancelled,
    /// Nothing was started, since an administrator makes the CLI save the environment in a file.
    WouldSaveEnvironment,
    /// The named server was not started, since other servers might have started with it.
    NotAlone(Obstacle),
}

/// What keeps heads from switching off the servers that were not asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// An administrator's settings keep the other servers switched on.
    Administrator,
    /// This version of the CLI starts the other servers even if they are switched off.
    OldVersion,
    /// The other servers must be switched off by name, and heads could not read every name.
    UnknownNames,
}

impl ProbeError {
    /// The reason's code, which programs can rely on.
    pub fn code(self) -> DetailCode {
        match self {
            Self::NotInstalled => DetailCode::CliNotInstalled,
            Self::FolderMissing | Self::FolderObstructed => DetailCode::AccountFolderMissing,
            Self::MissingToken => DetailCode::AccountTokenMissing,
            Self::NoScratchFolder | Self::ProjectAboveScratch => DetailCode::NoTemporaryFolder,
            Self::CannotStart => DetailCode::CliCannotStart,
            Self::Exited(_) | Self::ListingExited(_) => DetailCode::CliExited,
            Self::InvalidConfiguration => DetailCode::CliRejectsConfiguration,
            Self::Unsupported => DetailCode::CliTooOld,
            Self::Refused => DetailCode::CliError,
            Self::Garbage => DetailCode::CliOutputUnreadable,
            Self::TooMuchOutput => DetailCode::CliOutputTooLarge,
            Self::Timeout | Self::ListingLate | Self::ConnectorsLate => DetailCode::CliTimedOut,
            Self::Cancelled => DetailCode::Cancelled,
            Self::WouldSaveEnvironment => DetailCode::WouldSaveEnvironment,
            Self::NotAlone(_) => DetailCode::CannotStartAlone,
        }
    }

    /// The reason, in heads' own words.
    pub fn sentence(self, runner: Runner) -> Sentence {
        let cli = runner.as_str();
        match self {
            Self::NotInstalled => say!("{} is not installed, or not on PATH", cli),
            Self::FolderMissing => say!("the account's folder does not exist"),
            Self::FolderObstructed => {
                say!("a file or a broken link is in the way of the account's folder")
            }
            Self::MissingToken => say!("the account's token variable is not set"),
            Self::NoScratchFolder => say!("no temporary folder could be made to start {} in", cli),
            Self::ProjectAboveScratch => {
                say!("{} would start the servers of a .mcp.json above the temporary folder", cli)
            }
            Self::CannotStart => say!("{} could not be started", cli),
            Self::Exited(Some(status)) => {
                say!("{} exited with status {} before it answered", cli, status)
            }
            Self::Exited(None) => say!("{} was ended before it answered", cli),
            Self::InvalidConfiguration => {
                say!("{} does not accept the account's configuration", cli)
            }
            Self::Unsupported => say!("this version of {} cannot report its servers", cli),
            Self::Refused => say!("{} answered with an error", cli),
            Self::Garbage => say!("{} answered with output that heads cannot read", cli),
            Self::TooMuchOutput => say!("{} wrote too much output, and was stopped", cli),
            Self::Timeout => say!("{} timed out: no answer before the deadline", cli),
            Self::ListingExited(Some(status)) => {
                say!(
                    "{} mcp list exited with status {}, so the answer may not be whole",
                    cli,
                    status
                )
            }
            Self::ListingExited(None) => {
                say!("{} mcp list was ended, so the answer may not be whole", cli)
            }
            Self::ListingLate => {
                say!("{} mcp list timed out, so the answer may not be whole", cli)
            }
            Self::ConnectorsLate => say!("the connectors had not arrived by the deadline"),
            Self::Cancelled => say!("the probe was cancelled"),
            Self::WouldSaveEnvironment => say!(
                "not started, since an administrator keeps `features.shell_snapshot` on, with which \
                 {} would save all of your variables in a file",
                cli
            ),
            Self::NotAlone(Obstacle::Administrator) => {
                say!("not started, since an administrator makes {} start other servers too", cli)
            }
            Self::NotAlone(Obstacle::OldVersion) => {
                say!("not started, since this version of {} would start other servers too", cli)
            }
            Self::NotAlone(Obstacle::UnknownNames) => say!(
                "not started, since {} could start other servers too: they are switched off by \
                 name, and heads had to skip a file or withhold a name",
                cli
            ),
        }
    }
}

words! {
    /// Why a server is not connected, or a CLI gave no whole answer.
    DetailCode {
        /// The entry uses a variable that is not set.
        ///
        /// Set the variable in the environment in which you start the client.
        MissingVariable = "missing_variable",
        /// The entry uses a credential of another account, which heads does not pass to this
        /// account's CLI.
        ///
        /// Give the server a variable of its own for the token.
        WithheldVariable = "withheld_variable",
        /// The command names no program.
        ///
        /// Install the program, or put its absolute path in `command`.
        ProgramNotFound = "program_not_found",
        /// The operating system would not run the program.
        ///
        /// Make the file executable, or put its interpreter in `command`.
        PermissionDenied = "permission_denied",
        /// The server ended or hung up before it had answered, and what it printed fits no known
        /// cause.
        ///
        /// Read its own message with the command in the fix. That text may hold secrets.
        ConnectionClosed = "connection_closed",
        /// The server answered the first request with an error.
        ///
        /// Update the server, or read its own message with the command in the fix.
        HandshakeRefused = "handshake_refused",
        /// Nothing listens at the address.
        ///
        /// Start the server, or correct the host and port in `url`.
        ConnectionRefused = "connection_refused",
        /// The host's name does not resolve.
        ///
        /// Correct `url`, or connect to the network or VPN that has the host.
        HostNotFound = "host_not_found",
        /// The request did not arrive, and the client does not say why.
        ///
        /// Check `url`, your network and your proxy.
        Unreachable = "unreachable",
        /// The server's certificate was not accepted.
        ///
        /// Give the client your organisation's certificate, or tell whoever runs the server.
        CertificateRejected = "certificate_rejected",
        /// The server turned down the token or key.
        ///
        /// Put a valid token in the header or the variable that the entry names.
        TokenRejected = "token_rejected",
        /// The server answered with an HTTP error.
        ///
        /// Check the path in `url`. For a status of 500 or more, tell whoever runs the server.
        HttpError = "http_error",
        /// The URL is not valid.
        ///
        /// Correct `url`. It must start with `http://` or `https://`.
        InvalidUrl = "invalid_url",
        /// The client's own time limit for the server ran out.
        ///
        /// If the server is only slow, raise the client's limit as the fix says. heads' `--timeout`
        /// does not change it.
        TimedOut = "timed_out",
        /// The client did not try, because it remembers a failure.
        ///
        /// Wait 15 minutes, or reconnect the server with `/mcp` in Claude Code.
        FailedEarlier = "failed_earlier",
        /// heads does not recognise the client's reason.
        ///
        /// Read the client's own message with the command in the fix. That text may hold secrets.
        UnrecognizedError = "unrecognized_error",
        /// The server had not answered by heads' deadline.
        ///
        /// Check again with a longer `--timeout`. If it is still silent, follow the fix.
        NoAnswer = "no_answer",
        /// The client listed the server without trying it.
        ///
        /// Run `heads check NAME` in a folder that the client trusts.
        NotChecked = "not_checked",
        /// heads does not recognise the state that the client gives.
        ///
        /// Look at the server in the client itself. The client may be newer than heads.
        UnknownState = "unknown_state",
        /// The files have the server, but the CLI does not list it.
        ///
        /// Run `heads why NAME`, and look at what the client says of its own files in the same
        /// answer.
        NotListed = "not_listed",
        /// The server was not started, since the client does not trust the folder.
        ///
        /// Read the folder with `heads review`. If you want it, start the client there and trust
        /// it.
        FolderUntrusted = "folder_untrusted",
        /// The CLI is not on `PATH`.
        ///
        /// Install the CLI, or add its folder to `PATH`.
        CliNotInstalled = "cli_not_installed",
        /// The account's folder does not exist.
        ///
        /// Create the folder by logging in, or remove the account.
        AccountFolderMissing = "account_folder_missing",
        /// The variable that holds the account's token is not set.
        ///
        /// Set that variable.
        AccountTokenMissing = "account_token_missing",
        /// There is no safe temporary folder to start the CLI in.
        ///
        /// Set `TMPDIR` to a folder that you can write to, and that is in no project.
        NoTemporaryFolder = "no_temporary_folder",
        /// The operating system would not start the CLI.
        ///
        /// Run the CLI yourself to see why, or install it again.
        CliCannotStart = "cli_cannot_start",
        /// The CLI ended before its answer was whole.
        ///
        /// Run the CLI yourself to see its message.
        CliExited = "cli_exited",
        /// The CLI does not accept its configuration.
        ///
        /// Run `heads doctor`, and correct the file that it names.
        CliRejectsConfiguration = "cli_rejects_configuration",
        /// The CLI does not know the command, an option or the request.
        ///
        /// Update the CLI.
        CliTooOld = "cli_too_old",
        /// The CLI answered with an error.
        ///
        /// Run the CLI yourself to see its message.
        CliError = "cli_error",
        /// The CLI's output cannot be read as an answer.
        ///
        /// Check that the program on `PATH` is the real CLI, and that no wrapper prints text before
        /// it.
        CliOutputUnreadable = "cli_output_unreadable",
        /// The CLI's output is over the limits.
        ///
        /// Check one server at a time with `heads check NAME`.
        CliOutputTooLarge = "cli_output_too_large",
        /// The CLI's answer was not whole by the deadline.
        ///
        /// Try again with a longer `--timeout`.
        CliTimedOut = "cli_timed_out",
        /// The probe was stopped.
        ///
        /// Run it again if you want the answer.
        Cancelled = "cancelled",
        /// Nothing was started, since the CLI would have saved the environment in a file.
        ///
        /// A setting that heads cannot override has Codex save the environment. Ask your
        /// administrator to switch off `features.shell_snapshot`.
        WouldSaveEnvironment = "would_save_environment",
        /// The named server was not started, since others might have started with it.
        ///
        /// Run `heads check` without a name to start all the servers.
        CannotStartAlone = "cannot_start_alone",
        /// The server was not started, since the client did not say whether it trusts the folder.
        ///
        /// Start the client in that folder, and look at the server with `/mcp`.
        TrustUnknown = "trust_unknown",
        /// The server says that it lacks a variable.
        ///
        /// Give it the variable: in `env` of its entry, in `env_vars` for Codex, or in the shell
        /// that starts Claude Code.
        NeedsVariable = "needs_variable",
        /// The server says that it lacks an argument, or prints its usage.
        ///
        /// Add the argument to `args`. The server's `--help` or its documentation lists them.
        NeedsArgument = "needs_argument",
        /// The server says that it lacks a key or a setting, and names no variable or option.
        ///
        /// Look up in its documentation how to give it, or read its own message with the command in
        /// the fix.
        NeedsSetting = "needs_setting",
        /// The server does not know one of its options or arguments.
        ///
        /// Correct or remove it in `args`. A newer version of the server may have renamed it.
        UnknownArgument = "unknown_argument",
        /// The server says that the value of an argument or a variable is invalid.
        ///
        /// Correct that value in `args` or `env`.
        ValueRejected = "value_rejected",
        /// A service that the local server calls turned down its key or password.
        ///
        /// Give the server a valid one.
        CredentialRejected = "credential_rejected",
        /// The server's interpreter cannot find a module that the server imports.
        ///
        /// Install the server's dependencies, or put the interpreter that has them in `command`.
        ModuleMissing = "module_missing",
        /// The entry's command starts, but cannot find the program that it should run in turn.
        ///
        /// Install that program, or correct its name in `args`.
        InnerProgramMissing = "inner_program_missing",
        /// The server, or its interpreter, cannot find a file or a folder.
        ///
        /// Create it, or correct the path in `args` or `env`. Write it as an absolute path.
        FileMissing = "file_missing",
        /// The server was not allowed to open a file or a socket.
        ///
        /// Give your user access to it. For Docker's socket, join the group `docker`.
        AccessDenied = "access_denied",
        /// The server needs a newer Node.js, Python or Java than the one that ran it.
        ///
        /// Install a newer one, and put its full path in `command`.
        RuntimeTooOld = "runtime_too_old",
        /// The registry does not have the package, the image or that version of it.
        ///
        /// Correct its name or version in `args`, or sign in to the registry if it is private.
        PackageNotFound = "package_not_found",
        /// The launcher could not download the package.
        ///
        /// Check the network, the proxy and the sign-in to the registry, and remove any option that
        /// keeps the launcher offline.
        PackageNotFetched = "package_not_fetched",
        /// The server runs in a container, and the daemon of Docker or Podman is not running.
        ///
        /// Start the daemon. The entry needs no change.
        DaemonNotRunning = "daemon_not_running",
        /// The local server cannot connect to something that it needs, such as its database.
        ///
        /// Start that service, or check the network and the address that the server is given.
        ServiceUnreachable = "service_unreachable",
        /// The server opens a port that another process has.
        ///
        /// End that process, which is often a copy of the server in another client, or give the
        /// server another port.
        PortInUse = "port_in_use",
        /// The server listens on a port, and the client waits for it on stdio.
        ///
        /// Add the server's option for stdio to `args`, or start it yourself and give the client
        /// its `url`.
        ServesHttp = "serves_http",
        /// The server ended with an exception in its own code.
        ///
        /// Try another version of it or of its dependencies, or report it to its authors.
        ServerCrashed = "server_crashed",
        /// The remote server asks for a token or a key, and the entry sends none.
        ///
        /// Add the header that its documentation names, usually `Authorization`.
        NoCredential = "no_credential",
        /// The command that makes the entry's headers failed.
        ///
        /// Run that command in a terminal. It must exit 0 and print a JSON object of headers.
        HeadersHelperFailed = "headers_helper_failed",
    }
}
