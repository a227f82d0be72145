/// The places of one client that the whole scan needs to know. Paths are written with `/`.
pub(crate) struct Places {
    /// Skills folders below the home, weakest first.
    pub(crate) skills: &'static [&'static str],
    /// Skills folders in a project, weakest first.
    pub(crate) project_skills: &'static [&'static str],
    /// The paths that show that a project uses this client. Do not list a folder that the client
    /// shares with another product, such as its vendor's pull request reviewer. List the files that
    /// the client reads in that folder instead.
    pub(crate) project_marks: &'static [&'static str],
    /// The client's files and folders in a project. All that is in them is accounted for.
    pub(crate) in_project: &'static [&'static str],
    /// The instructions that the client takes from a project, and from the folders above it.
    pub(crate) instructions: &'static [&'static str],
    /// The configuration in the user's folder, beyond the names that every client's may have.
    pub(crate) in_account: &'static [&'static str],
    /// The files and folders among those that the client writes as it runs. `*` is any text.
    pub(crate) left_out: &'static [&'static str],
    /// The keys that are not listed as settings: those that enable or disable single items, which
    /// already show in those items' states, and those that the client writes as it runs. `*`
    /// matches any text.
    pub(crate) left_out_keys: &'static [&'static str],
}

impl Places {
    pub(crate) const NONE: Self = Self {
        skills: &[],
        project_skills: &[],
        project_marks: &[],
        in_project: &[],
        instructions: &[],
        in_account: &[],
        left_out: &[],
        left_out_keys: &[],
    };
}
