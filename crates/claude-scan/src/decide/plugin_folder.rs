//! The rows of a plugin that is one folder of servers and skills.

use claude_model::{Code, Label, Sentence, State, Verdict, say};

use super::row::{Check, Row, is_objection};
use super::rows::{Plugin, Rows};
use super::server::Server;
use super::skill::NamedSkill;
use super::verdicts;
use crate::facts::{Entry, PluginFolder, Skill};
use crate::format::Node;

impl PluginFolder {
    /// The plugin's own row and the rows of its contents. The result `check` is applied to all of
    /// them.
    pub(crate) fn rows(
        &self,
        check: &Check,
        server: impl Fn(&Entry) -> Row<Server>,
        skill: impl Fn(&Skill) -> Row<NamedSkill>,
    ) -> Rows {
        let version = self.manifest.valid().and_then(|it| it.root.get("version")?.printed());
        let version = version.map(|version| Label::new(&version));
        let item = Plugin::new(
            self.provenance.clone(),
            self.location.clone(),
            version,
            self.files.clone(),
        );
        let mut rows = Rows {
            servers: self.servers.iter().map(server).collect(),
            skills: self.skills.iter().map(skill).collect(),
            plugins: vec![Row::new(item, self.id.clone())],
            ..Rows::default()
        };
        rows.apply(check);
        rows.set_plugin_folder(&self.path);
        rows
    }

    /// The result for any server that this plugin could shadow, given the plugin's own result
    /// `check`. It is `unknown` if the plugin may load and its servers could not be read.
    pub(crate) fn check_weaker_server(&self, check: &Check) -> Check {
        if is_objection(check) {
            return Ok(());
        }
        Ok(self.servers_were_read()?)
    }

    /// Checks the manifest, for a client that requires one. It must exist and pass `validate`.
    pub(crate) fn check_manifest(&self, validate: fn(&Node) -> Result<(), Sentence>) -> Check {
        let invalid = |reason| Verdict::new(State::Invalid, Code::InvalidManifest, reason);
        self.manifest.was_read()?;
        if let Some(fault) = self.manifest.fault() {
            let reason = say!("Its manifest, {}, is broken.", fault.path);
            return Err(invalid(reason).fix(verdicts::correct(fault)));
        }
        let Some(manifest) = self.manifest.valid() else {
            let reason = say!("{} has no manifest.", self.location);
            return Err(invalid(reason).fix(say!("Install it again, or remove {}.", self.location)));
        };
        validate(&manifest.root).map_err(|complaint| {
            let reason = say!("Its manifest is invalid: {}.", complaint);
            invalid(reason).fix(say!("Correct {}.", manifest.file.location))
        })
    }
}
