//! A skill's `agents/openai.yaml` may keep it for other products, or from the model. [skill-products]

use crate::facts::{Layout, Skill};
use crate::read::Folder;
use crate::read::skills::SkillReader;

/// A list with any other word in it has no effect.
const OTHER_PRODUCTS: [&str; 2] = ["chatgpt", "atlas"];

/// `skills` were found in `folder`.
pub(super) fn apply_policies(reader: SkillReader<'_>, folder: &Folder, skills: &mut [Skill]) {
    for skill in skills {
        if !skill.file.has_agents_folder || skill.layout != Layout::Usual {
            continue;
        }
        let settings = reader.settings(folder, skill, "agents/openai.yaml");
        if let Err(unread) = settings {
            skill.layout = Layout::SettingsUnread(unread);
        } else if let Ok(Some(settings)) = settings
            && let Some(policy) = settings.get("policy")
        {
            skill.is_only_by_name = policy.flag_of("allow_implicit_invocation") == Some(false);
            let is_other = |product: &str| OTHER_PRODUCTS.contains(&&*product.to_lowercase());
            if !policy.items_of("products").is_empty() && policy.texts_of("products").all(is_other)
            {
                skill.layout = Layout::ForOtherProduct;
            }
        }
    }
}
