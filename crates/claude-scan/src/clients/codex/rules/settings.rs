//! Which `config.toml` files count in a folder.

use claude_model::{Code, State, Verdict, say, shell};

use crate::clients::codex::facts::{AccountFiles, Config, Project, TrustKey};
use crate::decide::{Check, Layers};

pub(super) struct Settings<'a> {
    pub(super) account: &'a AccountFiles,
    pub(super) project: Option<&'a Project>,
    /// The project's files that count, weakest first.
    pub(super) trusted: Vec<&'a Config>,
    /// Those that do not, each with the verdict on what it holds.
    pub(super) untrusted: Vec<(&'a Config, Verdict)>,
    /// The files of [`Self::in_force`].
    pub(super) layers: Layers<'a>,
}

impl<'a> Settings<'a> {
    pub(super) fn new(account: &'a AccountFiles, project: Option<&'a Project>) -> Self {
        let (mut trusted, mut untrusted) = (Vec::new(), Vec::new());
        if let Some(project) = project {
            for (config, folder) in &project.configs {
                match check_trust(account, project, folder) {
                    Ok(()) => trusted.push(config),
                    Err(verdict) => untrusted.push((config, verdict)),
                }
            }
        }
        let mut settings = Self { account, project, trusted, untrusted, layers: Layers::new([]) };
        settings.layers = Layers::new(settings.in_force().map(|config| &config.layer));
        settings
    }

    /// Weakest first.
    pub(super) fn in_force(&self) -> impl Iterator<Item = &'a Config> {
        self.account.below.iter().chain(self.trusted.iter().copied()).chain(&self.account.above)
    }
}

/// The first of the folder, the project's root and the main checkout that has an entry decides.
pub(super) fn check_trust(account: &AccountFiles, project: &Project, folder: &TrustKey) -> Check {
    if project.is_assumed_trusted {
        return Ok(());
    }
    let layers = Layers::new(account.layers());
    let main_checkout = project.main_checkout.iter().flatten();
    let mut untrusted = None;
    for folder in [folder, &project.root].into_iter().chain(main_checkout) {
        if let Some((level, _)) = layers.strongest(&["projects", &folder.key, "trust_level"])? {
            if level.text() == Some("trusted") {
                return Ok(());
            }
            untrusted = Some(folder);
            break;
        }
    }
    let (named, fault) = match (untrusted, &project.main_checkout) {
        (Some(folder), _) => (folder, "is marked untrusted"),
        (None, Ok(_)) => (&project.root, "has no trust entry"),
        (None, Err(unread)) => return Err(unread.clone().into()),
    };
    let reason = say!(
        "Codex reads a project's config.toml only when it is trusted, and {} {}.",
        named.location,
        fault
    );
    let fix = say!(
        "Run {} and trust the folder, or set `trust_level = \"trusted\"` for its full path under `[projects]` in {}/config.toml.",
        shell::in_folder(&named.location, &account.folder.cli()),
        account.folder.account.dir
    );
    Err(Verdict::new(State::Pending, Code::NeedsTrust, reason).fix(fix))
}
