//! What a plugin needs of its marketplace: that policy allows it, its catalogue lists the plugin,
//! and an install applies.

use claude_model::{Code, Label, Note, Quoted, Sentence, State, Verdict, command, say, shell};

use crate::clients::claude_code::facts::{
    Catalogue, DECLARED_MARKETPLACES, Install, Listing, Plugin, is_folder_source,
};
use crate::clients::claude_code::settings::Settings;
use crate::decide::{Check, Layer, verdicts};
use crate::format::{Node, git_url};

pub(super) fn check_catalogue(
    settings: &Settings<'_>,
    plugin: &Plugin,
    listing: &Listing,
) -> Check {
    let (marketplace, cli) = (Label::new(plugin.marketplace()), &settings.account.cli);
    let update =
        say!("Run `{}`.", command!("{} plugin marketplace update {}", cli, Quoted(&marketplace)));
    // A fault of the marketplace is worded without the plugin's name, so that it is one problem.
    let of_marketplace = |fault: &'static str| {
        say!("The marketplace {} {}, so its plugins do not load.", marketplace, fault)
    };
    let (reason, fix) = match &listing.catalogue {
        Catalogue::ListsPlugin => return Ok(()),
        Catalogue::Unread(unread) => return Err(unread.clone().into()),
        Catalogue::Broken(fault) => {
            (of_marketplace("has a broken catalogue"), verdicts::correct(fault))
        }
        Catalogue::OmitsPlugin => {
            let id = Label::new(&plugin.id);
            (
                say!(
                    "The plugin {} does not load: its marketplace {} does not list it.",
                    id,
                    marketplace
                ),
                update,
            )
        }
        Catalogue::Absent if listing.source.is_some() => {
            (of_marketplace("has no catalogue on this computer"), update)
        }
        Catalogue::Absent => {
            check_declared(settings, plugin.marketplace())?;
            (
                of_marketplace("is not known here"),
                say!(
                    "Add the marketplace with `{} plugin marketplace add`, followed by its repository or folder.",
                    cli
                ),
            )
        }
    };
    Err(Verdict::new(State::Invalid, Code::MarketplaceMissing, reason).fix(fix))
}

/// For a marketplace of which Claude Code has no record. If the settings declare it, Claude Code
/// fetches it at its next start.
fn check_declared(settings: &Settings<'_>, name: &str) -> Check {
    for key in DECLARED_MARKETPLACES {
        let path = [key, name, "source"];
        let Some((source, layer)) = settings.trusted.strongest(&path)? else {
            if settings.all.strongest(&path)?.is_some() {
                settings.check_trust()?;
            }
            continue;
        };
        check_policy(settings, source, name)?;
        let reason = say!(
            "`{}` in {} declares the marketplace {}, but Claude Code has not fetched it yet.",
            key,
            layer.location,
            Label::new(name)
        );
        let start = match settings.project.filter(|_| layer.is_in_project()) {
            Some(project) => shell::in_folder(&project.key, &settings.account.cli),
            None => say!("`{}`", command!("{}", settings.account.cli)),
        };
        let fix = say!("Run {}, which fetches the marketplace at its next start.", start);
        return Err(Verdict::new(State::Invalid, Code::MarketplaceMissing, reason).fix(fix));
    }
    Ok(())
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
    let fix = install(settings, &id);
    let reason = say!("The plugin {} {}.", id, fault);
    Err(Verdict::new(State::Invalid, Code::PluginNotInstalled, reason).fix(fix))
}

pub(super) fn only_offered(settings: &Settings<'_>, plugin: &Plugin) -> Verdict {
    let id = Label::new(&plugin.id);
    let fix = install(settings, &id);
    verdicts::only_offered(plugin.marketplace(), fix)
}

fn install(settings: &Settings<'_>, id: &Label) -> Sentence {
    say!("Run `{}`.", command!("{} plugin install {}", settings.account.cli, Quoted(id)))
}

pub(super) fn outdated(
    settings: &Settings<'_>,
    plugin: &Plugin,
    listing: &Listing,
) -> Option<Note> {
    let message = say!(
        "Version {} is installed, and its marketplace has the newer {}. Run `{}`.",
        plugin.version.as_ref()?,
        listing.newer_version.as_ref()?,
        command!("{} plugin update {}", settings.account.cli, Quoted(&Label::new(&plugin.id)))
    );
    Some(Note::new(Code::PluginOutdated, message))
}

/// What the administrator's lists of marketplaces say of `source`.
pub(super) fn check_policy(settings: &Settings<'_>, source: &Node, name: &str) -> Check {
    const BLOCKED: &str = "blockedMarketplaces";
    const ALLOWED: [&str; 2] = ["strictKnownMarketplaces", "allowedMarketplaces"];
    let rule_out = |code, key: &'static str, layer: &Layer| {
        let name = Label::new(name);
        let reason = say!("`{}` in {} rules out plugins from {}.", key, layer.location, name);
        Err(verdicts::blocked(code, reason, &layer.location))
    };
    let managed = &settings.managed;
    if let Some(layer) = managed.find(&[BLOCKED], |rule| blocks(rule, source))? {
        return rule_out(Code::DeniedByPolicy, BLOCKED, layer);
    }
    // The second name is used only without the first.
    for key in ALLOWED {
        if let Some((_, layer)) = managed.strongest(&[key])? {
            return match managed.find(&[key], |rule| covers(rule, source))? {
                Some(_) => Ok(()),
                None => rule_out(Code::NotAllowedByPolicy, key, layer),
            };
        }
    }
    Ok(())
}

/// Whether a rule in `blockedMarketplaces` matches `source`. The repository may be spelled in any
/// way, and a rule without a `ref` or `path` matches every ref or path.
fn blocks(rule: &Node, source: &Node) -> bool {
    let (Some(blocked), Some(own)) = (repository(rule), repository(source)) else {
        return covers(rule, source);
    };
    let fits = |key| rule.get(key).is_none_or(|value| Some(value) == source.get(key));
    names_repository(&blocked, &own) && fits("ref") && fits("path")
}

/// Whether a rule in an allow list matches `source`. The match must be exact, except for `owner/*`
/// and for host and path patterns.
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
        _ => {
            let has_repository = match (rule.text_of("repo"), source.text_of("repo")) {
                (Some(pattern), Some(own)) => names_repository(pattern, own),
                (pattern, own) => pattern == own,
            };
            let others = ["source", "url", "path", "ref", "package"];
            has_repository && others.iter().all(|key| rule.get(key) == source.get(key))
        }
    }
}

fn names_repository(pattern: &str, repository: &str) -> bool {
    match pattern.strip_suffix("/*") {
        Some(owner) => repository.rsplit_once('/').is_some_and(|(own, _)| own == owner),
        None => pattern == repository,
    }
}

/// `host/path` in lower case, for a source that is a git repository.
fn repository(source: &Node) -> Option<String> {
    let (host, path) = match source.text_of("source")? {
        "github" => ("github.com", source.text_of("repo")?),
        "git" => git_url::host_and_path(source.text_of("url")?),
        _ => return None,
    };
    Some(format!("{host}/{path}").to_lowercase())
}

fn host(source: &Node) -> Option<&str> {
    if source.text_of("source") == Some("github") {
        return Some("github.com");
    }
    Some(git_url::host_and_path(source.text_of("url")?).0)
}
