//! Whether this process was started to outlive its terminal, as by `nohup`.

/// Whether `SIGHUP` is ignored; `None` where the system does not say.
#[cfg(target_os = "linux")]
pub fn ignores_hangup() -> Option<bool> {
    /// The mask of ignored signals is the 33rd field, and the name is the second.
    const AFTER_NAME: usize = 30;
    let own = format!("{} (", std::process::id());
    let stat = safe_fs::process_stats_ambient().into_iter().find(|it| it.starts_with(&own))?;
    let (_, after_name) = stat.rsplit_once(')')?;
    let mask: u64 = after_name.split_whitespace().nth(AFTER_NAME)?.parse().ok()?;
    Some(mask & 1 == 1)
}

/// Whether `SIGHUP` is ignored; `None` where the system does not say.
#[cfg(not(target_os = "linux"))]
pub fn ignores_hangup() -> Option<bool> {
    None
}
