/// The kernel's release, such as `6.8.0-generic`. No file is read for it. It is `None` on Windows.
pub fn kernel_release() -> Option<String> {
    #[cfg(unix)]
    return Some(rustix::system::uname().release().to_string_lossy().into_owned());
    #[cfg(not(unix))]
    None
}
