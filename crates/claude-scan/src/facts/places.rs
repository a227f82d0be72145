/// The places of one client that the whole scan needs to know. Paths are written with `/`.
pub(crate) struct Places {
    /// Skills folders below the home, weakest first.
    pub(crate) skills: &'static [&'static str],
    /// Skills folders in a project, weakest first.
    pub(crate) project_skills: &'static [&'static str],
    /// Paths in a project that only this client uses. A folder that it shares with another product,
    /// such as its maker's reviewer of pull requests, is no mark: name what the client reads in it.
    pub(crate) project_marks: &'static [&'static str],
    /// The client's files and folders in a project. All that is in them is accounted for.
    pub(crate) in_project: &'static [&'static str],
    /// The instructions that the client takes from a project, and from the folders above it.
    pub(crate) instructions: &'static [&'static str],
    /// The configuration in the user's folder, beyond the names that every client's may have.
    pub(crate) in_account: &'static [&'static str],
    /// The files and folders among those that the client writes as it runs. `*` is any text.
    pub(crate) left_out: &'static [&'static str],
    /// The keys that are no settings: the switches of single items, which show in those items'
    /// states, and what the client writes as it runs. `*` is any text.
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
