//! Linux's table of processes, so that a caller can find those that it is responsible for.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// The line of `/proc/ID/stat` for each process that exists now.
pub fn process_stats_ambient() -> Vec<String> {
    let stat = |entry: fs::DirEntry| {
        entry.file_name().to_str()?.parse::<u32>().ok()?;
        Some(String::from_utf8_lossy(&fs::read(entry.path().join("stat")).ok()?).into())
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(stat).collect()
}

/// Whether the process was started with `folder` on its `PATH`. No variable leaves this function.
pub fn process_has_in_path_ambient(id: i32, folder: &Path) -> bool {
    let variables = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
    let path = variables.split(|byte| *byte == 0).find_map(|it| it.strip_prefix(b"PATH="));
    path.is_some_and(|path| std::env::split_paths(OsStr::from_bytes(path)).any(|it| it == folder))
}
