//! A plugin's own variables: its folders, and `${user_config.key}` from `pluginConfigs`.

use std::rc::Rc;

use claude_model::{Code, KeyName, Label, State, Verdict, say};

use super::contents::{Contents, Server};
use crate::clients::claude_code::rules::variables::{expanded_texts, references};
use crate::clients::claude_code::settings::{Settings, strongest};
use crate::format::Node;

pub(super) struct Options<'a> {
    settings: &'a Settings<'a>,
    id: &'a str,
    contents: &'a Contents,
}

impl<'a> Options<'a> {
    pub(super) fn new(settings: &'a Settings<'a>, id: &'a str, contents: &'a Contents) -> Self {
        Self { settings, id, contents }
    }

    /// What tells this plugin's endpoints from another's that are written the same.
    pub(super) fn variables(&self) -> Rc<[(String, String)]> {
        let root = self.contents.path.to_string_lossy().into_owned();
        let folders = [
            ("CLAUDE_PLUGIN_ROOT".into(), root),
            ("CLAUDE_PLUGIN_DATA".into(), format!("data/{}", self.id)),
        ];
        let options = self.contents.options.fields().filter_map(|(key, option)| {
            let value = self.value(None, key).or(option.get("default"))?.text()?;
            Some((format!("user_config.{key}"), value.to_owned()))
        });
        folders.into_iter().chain(options).collect()
    }

    /// The verdict on a server that lacks an option. A bundle needs all of its required ones.
    pub(super) fn missing(&self, server: &Server) -> Option<Verdict> {
        let used = expanded_texts(&server.definition.node).flat_map(|(text, _)| references(text));
        let used = used.filter_map(|inside| inside.strip_prefix("user_config."));
        let of_bundle = server.bundle_options.iter().flat_map(Node::fields).map(|(key, _)| key);
        let declared = server.bundle_options.as_ref().unwrap_or(&self.contents.options);
        let bundle = server.bundle_options.as_ref().map(|_| &*server.definition.name);
        let key = used.chain(of_bundle).find(|key| {
            let is_needed =
                |it: &Node| it.flag_of("required") == Some(true) && it.get("default").is_none();
            declared.get(key).is_none_or(is_needed) && self.value(bundle, key).is_none()
        })?;

        let name = KeyName::header(key).filter(|_| declared.get(key).is_some());
        let name = name.map_or_else(|| say!("an option"), |name| say!("the option {}", name));
        let fix = say!("Type `/plugin` in Claude Code, and configure {}.", Label::new(self.id));
        Some(if declared.at(&[key, "sensitive"]).and_then(Node::flag) == Some(true) {
            let reason = say!(
                "It needs {}, which is kept in a credential store that heads never opens.",
                name
            );
            Verdict::new(State::Unknown, Code::NotConfigured, reason).fix(fix)
        } else {
            Verdict::new(
                State::Invalid,
                Code::NotConfigured,
                say!("It needs {}, which is not set.", name),
            )
            .fix(fix)
        })
    }

    fn value(&self, bundle: Option<&str>, key: &str) -> Option<&'a Node> {
        let at = |path: &[&str]| strongest(self.settings.all(), path).map(|(value, _)| value);
        let of_bundle =
            bundle.and_then(|name| at(&["pluginConfigs", self.id, "mcpServers", name, key]));
        of_bundle.or_else(|| at(&["pluginConfigs", self.id, "options", key]))
    }
}
