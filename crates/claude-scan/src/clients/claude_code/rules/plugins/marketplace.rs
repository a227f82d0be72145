//! What a plugin needs of its marketplace: that policy allows it, its catalogue lists the plugin,
//! and an install applies.

use claude_model::{Code, Label, Quoted, State, Verdict, say};

use crate::clients::claude_code::facts::{Catalogue, Install, Listing, Plugin, is_folder_source};
use crate::clients::claude_code::settings::Settings;
use crate::decide::{Check, Layer, verdicts};
use crate::format::Node;

pub(super) fn check_catalogue(
    settings: &Settings<'_>,
    plugin: &Plugin,
    listing: &Listing,
) -> Check {
    let (marketplace, cli) = (Label::new(plugin.marketplace()), &settings.account.cli);
    let update = || say!("Run `{} plugin marketplace update {}`.", cli, Quoted(&marketplace));
    let (fault, fix) = match &listing.catalogue {
        Catalogue::ListsPlugin => return Ok(()),
        Catalogue::Unread(unread) => return Err(unread.clone().into()),
        Catalogue::Broken(fault) => ("has a broken catalogue", verdicts::correct(fault)),
        Catalogue::OmitsPlugin => ("does not list it", update()),
        Catalogue::Absent if listing.source.is_some() => {
            ("has no catalogue on this computer", update())
        }
        Catalogue::Absent => (
            "is not known here",
            say!("Add the marketplace with `{} plugin marketplace add`.", cli),
        ),
    };
    let id = Label::new(&plugin.id);
    let reason =
        say!("The plugin {} does not load: its marketplace {} {}.", id, marketplace, fault);
    Err(Verdict::new(State::Invalid, Code::MarketplaceMissing, reason).fix(fix))
}

pub(super) fn check_install(settings: &Settings<'_>, plugin: &Plugin, listing: &Listing) -> Check {
    let fault = match (&listing.install, &listing.catalogue) {
        // An unread marketplace may be a folder, whose plugins need no install.
        (Install::Found, _) | (_, Catalogue::Unread(_)) => return Ok(()),
        (Install::Unread(unread), _) => return Err(unread.clone().into()),
        (Install::FolderGone, _) => say!("has a folder that is gone"),
        (Install::None(projects), _) if projects.is_empty() => say!("is not installed"),
        (Install::None(projects), _) => say!("is installed only for {}", projects),
    };
    let id = Label::new(&plugin.id);
    let fix = say!("Run `{} plugin install {}`.", settings.account.cli, Quoted(&id));
    let reason = say!("The plugin {} {}.", id, fault);
    Err(Verdict::new(State::Invalid, Code::PluginNotInstalled, reason).fix(fix))
}

/// What the administrator's lists of marketplaces say of `source`.
pub(super) fn check_policy(settings: &Settings<'_>, source: &Node, name: &str) -> Check {
    const BLOCKED: &str = "blockedMarketplaces";
    const ALLOWED: &str = "strictKnownMarketplaces";
    let rule_out = |code, key: &'static str, layer: &Layer| {
        let name = Label::new(name);
        let reason = say!("`{}` in {} rules out plugins from {}.", key, layer.location, name);
        Err(verdicts::blocked(code, reason))
    };
    let managed = &settings.managed;
    if let Some(layer) = managed.find(&[BLOCKED], |rule| covers(rule, source))? {
        return rule_out(Code::DeniedByPolicy, BLOCKED, layer);
    }
    if let Some((_, layer)) = managed.strongest(&[ALLOWED])?
        && managed.find(&[ALLOWED], |rule| covers(rule, source))?.is_none()
    {
        return rule_out(Code::NotAllowedByPolicy, ALLOWED, layer);
    }
    Ok(())
}

fn covers(rule: &Node, source: &Node) -> bool {
    let fits = |key, text: Option<&str>| {
        let pattern = rule.text_of(key).and_then(|pattern| regex_lite::Regex::new(pattern).ok());
        pattern.zip(text).is_some_and(|(pattern, text)| pattern.is_match(text))
    };
    match rule.text_of("source") {
        Some("hostPattern") => fits("hostPattern", host(source)),
        Some("pathPattern") => {
            is_folder_source(source) && fits("pathPattern", source.text_of("path"))
        }
        _ => ["source", "repo", "url", "path", "ref", "package"]
            .iter()
            .all(|key| rule.get(key) == source.get(key)),
    }
}

fn host(source: &Node) -> Option<&str> {
    if source.text_of("source") == Some("github") {
        return Some("github.com");
    }
    let url = source.text_of("url")?;
    let authority = url.split_once("://").map_or(url, |it| it.1).split('/').next()?;
    authority.rsplit('@').next()?.split(':').next()
}
