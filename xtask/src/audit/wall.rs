//! The lint wall as it should be: what each crate is denied, and the exceptions.

/// A module or type, and the names in it that are banned.
type Bans = &'static [(&'static str, &'static str)];

const FILES: Bans = &[
    (
        "std::fs",
        "DirBuilder File OpenOptions canonicalize copy create_dir create_dir_all exists hard_link \
         metadata read read_dir read_link read_to_string remove_dir remove_dir_all remove_file \
         rename set_permissions soft_link symlink_metadata write",
    ),
    (
        "std::path::Path",
        "canonicalize exists is_dir is_file is_symlink metadata read_dir read_link \
         symlink_metadata try_exists",
    ),
    ("std::os::unix::fs", "chown chroot lchown symlink"),
];
/// The ways in which the scanner's dependencies take a path.
const FILES_THROUGH_PARSERS: Bans = &[
    ("filetime", "set_file_atime set_file_mtime set_file_times set_symlink_file_times"),
    ("gix_index", "File"),
    ("zip::read::ZipArchive", "extract extract_unwrapped_root_dir"),
];
const ROOTS_AND_WRITING: Bans = &[("safe_fs::Root", "open_ambient"), ("safe_fs", "StateDir")];
const LAUNCHING: Bans = &[(
    "safe_fs",
    "Scratch find_program_ambient kind_ambient process_has_in_path_ambient process_stats_ambient",
)];
const PROCESSES: Bans = &[
    ("std::process::Command", "new output spawn status"),
    ("std::os::unix::process::CommandExt", "exec"),
];
const WRAPPED_PROCESSES: Bans = &[("process_wrap::std::CommandWrap", "spawn spawn_with with_new")];
const SOCKETS: Bans = &[
    ("std::net", "TcpListener::bind TcpStream ToSocketAddrs::to_socket_addrs UdpSocket"),
    ("std::os::unix::net", "UnixDatagram UnixListener UnixStream"),
];
const ASYNC_SOCKETS: Bans =
    &[("tokio::net", "TcpListener::bind TcpSocket TcpStream::connect UdpSocket lookup_host")];
const ENVIRONMENT: Bans = &[
    (
        "std::env",
        "args args_os current_dir current_exe home_dir set_current_dir temp_dir var var_os vars \
         vars_os",
    ),
    ("std::path", "absolute"),
];
const LEAKS: Bans = &[("alloc", "boxed::Box::leak string::String::leak vec::Vec::leak")];
const PATH_LEAKS: Bans = &[("std", "ffi::OsString::leak path::PathBuf::leak")];
const PRINTING: Bans = &[("std::io", "stderr stdout")];
const OWNER: Bans = &[("heads::Owner", "local_process")];

/// What every crate with `std` is denied.
const ALWAYS: [Bans; 5] = [PROCESSES, SOCKETS, LEAKS, PATH_LEAKS, PRINTING];

/// Each crate's folder, with the paths that its `clippy.toml` must ban.
pub(super) fn crates() -> Vec<(&'static str, Vec<String>)> {
    let paths = |groups: &[Bans]| -> Vec<String> {
        let each = |(parent, names): &(&'static str, &'static str)| {
            names.split_whitespace().map(|name| format!("{parent}::{name}")).collect::<Vec<_>>()
        };
        groups.iter().copied().flatten().flat_map(each).collect()
    };
    let with_std = |groups: &[Bans]| paths(&[groups, &ALWAYS].concat());
    vec![
        ("crates/claude-model", paths(&[LEAKS])),
        ("crates/safe-fs", with_std(&[ENVIRONMENT])),
        (
            "crates/claude-scan",
            with_std(&[FILES, FILES_THROUGH_PARSERS, ROOTS_AND_WRITING, LAUNCHING, ENVIRONMENT]),
        ),
        (
            "crates/account-probe",
            with_std(&[FILES, ROOTS_AND_WRITING, WRAPPED_PROCESSES, ENVIRONMENT]),
        ),
        ("crates/heads", with_std(&[FILES, ROOTS_AND_WRITING, LAUNCHING, ASYNC_SOCKETS, OWNER])),
        ("crates/heads/python", with_std(&[FILES, OWNER])),
    ]
}

/// Every use of something banned, once for each use: the file or folder below `crates/` that it is
/// in, and what it uses.
pub(super) const EXCEPTIONS: &[(&str, &str)] = &[
    ("claude-scan/src/read/accounts.rs", "std::path::absolute"),
    ("claude-scan/src/read/disk.rs", "safe_fs::Root::open_ambient"),
    ("account-probe/src/child/mod.rs", "process_wrap::std::CommandWrap::spawn"),
    ("account-probe/src/environment.rs", "std::process::Command::new"),
    ("account-probe/src/registry/edit.rs", "safe_fs::StateDir"),
    ("account-probe/src/registry/mod.rs", "safe_fs::Root::open_ambient"),
    ("heads/src/changes/store.rs", "safe_fs::Root::open_ambient"),
    ("heads/src/changes/store.rs", "safe_fs::StateDir"),
    ("heads/src/http/mod.rs", "std::net::TcpListener::bind"),
    ("heads/src/cli/accounts.rs", "std::os::unix::process::CommandExt::exec"),
    ("heads/src/cli/mod.rs", "heads::Owner::local_process"),
    ("heads/src/cli/failure.rs", "std::io::stderr"),
    ("heads/src/cli/output.rs", "std::io::stdout"),
    ("heads/src/cli/page.rs", "std::io::stdout"),
    ("heads/src/cli/probing.rs", "std::io::stderr"),
    ("heads/python/src/lib.rs", "heads::Owner::local_process"),
];
