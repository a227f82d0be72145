/// The places of one client that the whole scan needs to know.
pub(crate) struct Places {
    /// Skills folders below the home, weakest first.
    pub(crate) skills: &'static [&'static str],
    /// Skills folders in a project, weakest first.
    pub(crate) project_skills: &'static [&'static str],
    /// Names in a project that only this client uses.
    pub(crate) project_marks: &'static [&'static str],
}
