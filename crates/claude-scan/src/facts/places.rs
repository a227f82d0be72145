/// The places of one client that the whole scan needs to know.
pub(crate) struct Places {
    /// Skills folders below the home, weakest first.
    pub(crate) skills: &'static [&'static str],
    /// Skills folders in a project, weakest first.
    pub(crate) project_skills: &'static [&'static str],
    /// Paths in a project that only this client uses. A folder that it shares with another product,
    /// such as its maker's reviewer of pull requests, is no mark: name what the client reads in it.
    pub(crate) project_marks: &'static [&'static str],
}
