//! Why one name does or does not load in a folder, and where else it turns up.

use std::collections::BTreeSet;
use std::path::Path;

use claude_model::{
    Code, Details, Holds, Inventory, Item, ItemKind, Label, Location, Program, Quoted, Sentence,
    Skipped, State, Verdict, Within, say,
};
use foldhash::HashSet;

use super::records::Wanted;
use super::scan::{Request, Scan};
use crate::clients::where_to_add;
use crate::facts::AccountFolder;
use crate::machine::Machine;
use crate::read::Reach;

/// The answer of [`why()`].
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The items of that name, those that load first, and the skipped files that may bear on it.
    pub found: Inventory,
    /// Whether anything of that name is known to load in the folder.
    pub active: bool,
    /// False if nothing of that name is known to load there, but something may.
    pub certain: bool,
    /// What to do, the likeliest step last.
    pub next: Vec<Sentence>,
}

/// Explains `name` for a client started in `folder`. The request's own folder is not used.
pub fn why(
    machine: &Machine,
    accounts: &[AccountFolder],
    request: &Request,
    folder: &Path,
    name: &Label,
) -> Explanation {
    let request = &Request { folder: Some(folder.into()), ..request.clone() };
    let here = Scan::new(machine, accounts, request, Reach::Misplaced, Wanted::AllRows);
    let mut found = here.in_folder(folder, true);
    let here_location = here.disk.locate(folder);
    let mut all_names = BTreeSet::new();
    let outdated = outdated_plugins(&found.items);
    found.leads.extend(outdated);
    keep_named(&mut found.items, name, &mut all_names);
    let active = found.items.iter().any(|item| item.verdict.is_active());
    let mut certain = active || found.items.iter().all(|item| item.verdict.state != State::Unknown);
    let skipped_here = found.skipped.clone();
    // Whoever asks for a package wants to know of everyone who runs it.
    let runs_it = |item: &Item| runs(item, name);
    if !active || found.items.iter().any(runs_it) {
        let disk = here.disk.reaching(Reach::SwitchedOff);
        let mut others =
            Scan { disk, request: &Request::default(), ..here }.everywhere(Some(folder));
        keep_named(&mut others.items, name, &mut all_names);
        others.items.retain(|item| !active || runs_it(item));
        let asked = Asked { request, accounts, folder: here_location.clone() };
        let seen: HashSet<_> = found.items.iter().map(|item| item.key.clone()).collect();
        // What a plugin's folder brings is, to the scan of all projects, a misplaced entry.
        let of_plugin: HashSet<_> = found
            .items
            .iter()
            .filter(|it| has_code(&it.verdict, Code::InPluginFolder))
            .map(|it| it.key.file.clone())
            .collect();
        others.items.retain(|item| !of_plugin.contains(&item.key.file));
        for mut item in others.items.into_iter().filter(|item| !seen.contains(&item.key)) {
            item.verdict = asked.belongs_elsewhere(&item);
            item.warnings
                .retain(|it| !matches!(it.code, Code::ProjectGone | Code::DiffersByProject));
            found.items.push(item);
        }
        found.skipped = others.skipped;
    }
    // That a marketplace offers a plugin of this name matters only if nothing else has it.
    if !found.items.iter().all(is_only_offered) {
        found.items.retain(|item| !is_only_offered(item));
    }
    found.items.sort_by_key(|item| (item.key.kind, rank(&item.verdict)));
    let is_found = !found.items.is_empty();
    let matters = |it: &Skipped| may_bear_on(it, name, is_found);
    let may_hide_it = |it: &Skipped| it.may_hide_items() && matters(it);
    if !active && certain && skipped_here.iter().any(may_hide_it) {
        // Only what a client reads at its start can hide something that loads.
        let loaded = Scan::new(machine, accounts, request, Reach::Loaded, Wanted::Listed);
        certain = !loaded.in_folder(folder, false).skipped.iter().any(may_hide_it);
    }
    found.skipped.retain(|it| is_named(it, name) || (!active && matters(it)));
    let next = if active {
        [corrections(&found), budget_fixes(&found)].concat()
    } else {
        let is_broken_here = skipped_here.iter().any(|it| it.code.is_fault() && matters(it));
        next_steps(&found, name, &all_names, &here_location, is_broken_here)
    };
    Explanation { found, active, certain, next }
}

fn outdated_plugins(items: &[Item]) -> Vec<Sentence> {
    let mut leads = Vec::new();
    for item in items {
        for warning in item.warnings.iter().filter(|it| it.code == Code::PluginOutdated) {
            leads.push(say!("It may be in a newer version of {}. {}", item.name, warning.message));
        }
    }
    leads
}

fn is_only_offered(item: &Item) -> bool {
    let code = item.verdict.reason.as_ref().map(|reason| reason.code);
    (item.verdict.state, code) == (State::Ignored, Some(Code::PluginNotInstalled))
}

/// Keeps the items called `name`, and notes the names of all in `all_names`.
fn keep_named(items: &mut Vec<Item>, name: &Label, all_names: &mut BTreeSet<String>) {
    // A skill is called as `/name`.
    let is_name = |it: &&str| *it == name.as_str() || Some(*it) == name.as_str().strip_prefix('/');
    items.retain(|item| {
        let names = names(item);
        all_names.extend(names.iter().map(|name| (*name).to_owned()));
        names.iter().any(is_name) || runs(item, name)
    });
}

/// What people may call an item.
fn names(item: &Item) -> Vec<&str> {
    let mut names = vec![item.name.as_str(), item.listed_as.as_str()];
    match &item.details {
        Details::Server(_) => {}
        Details::Skill(skill) => {
            names.extend(skill.declared_name.as_ref().map(Label::as_str));
            names.push(last_name(&item.key.file));
        }
        Details::Hook(hook) => {
            names.extend(hook.program.as_ref().map(Program::as_str));
        }
        Details::Agent(_) => {
            let file = item.key.file.as_str().rsplit(['/', '\\']).next();
            names.extend(file.and_then(|file| Some(file.rsplit_once('.')?.0)));
        }
        Details::Plugin(_) => names.extend(item.name.as_str().split('@').next()),
    }
    names.extend(package(item).map(|package| package.name.as_str()));
    names
}

/// Whether `name` is the item's package, alone or with the version that it runs.
fn runs(item: &Item, name: &Label) -> bool {
    let Some(package) = package(item) else { return false };
    let Some(rest) = name.as_str().strip_prefix(package.name.as_str()) else { return false };
    let version = ["@", "==", ":"].iter().find_map(|mark| rest.strip_prefix(mark));
    rest.is_empty() || package.version.as_ref().is_some_and(|it| Some(it.as_str()) == version)
}

fn package(item: &Item) -> Option<&claude_model::Package> {
    match &item.details {
        Details::Server(server) => server.package.as_ref(),
        Details::Hook(hook) => hook.package.as_ref(),
        _ => None,
    }
}

/// The name of the skill or command that a path would be.
fn last_name(path: &Location) -> &str {
    let last =
        path.as_str().rsplit(['/', '\\']).find(|part| *part != "SKILL.md").unwrap_or_default();
    last.strip_suffix(".md").unwrap_or(last)
}

/// The nearer a row is to loading here, the likelier it is the one that was meant.
fn rank(verdict: &Verdict) -> u8 {
    match verdict.state {
        State::Active => 0,
        _ if is_elsewhere(verdict) => 4,
        State::Unknown => 3,
        State::Shadowed => 2,
        // The client whose folder it is in has the better explanation.
        _ if has_code(verdict, Code::WrongFolder) => 2,
        _ => 1,
    }
}

fn has_code(verdict: &Verdict, code: Code) -> bool {
    verdict.reason.as_ref().is_some_and(|reason| reason.code == code)
}

fn is_elsewhere(verdict: &Verdict) -> bool {
    let code = verdict.reason.as_ref().map(|reason| reason.code);
    matches!(code, Some(Code::OtherProject | Code::OtherAccount | Code::OtherClient))
}

struct Asked<'a> {
    request: &'a Request,
    accounts: &'a [AccountFolder],
    folder: Location,
}

impl Asked<'_> {
    /// The verdict here on an item that was found elsewhere.
    fn belongs_elsewhere(&self, item: &Item) -> Verdict {
        let (code, mut reason, fix) = self.whose_it_is(item);
        if let Some(there) = &item.verdict.reason
            && item.verdict.state != State::Unknown
        {
            reason = say!("{} It does not load there either: {}", reason, there.message);
        }
        Verdict::new(State::Ignored, code, reason).fix(fix)
    }

    fn whose_it_is(&self, item: &Item) -> (Code, Sentence, Sentence) {
        let (provenance, client) = (&item.key.provenance, item.key.provenance.source.client);
        let named =
            self.accounts.iter().find(|it| self.request.account.as_ref() == Some(&it.account.name));
        let asked = self.request.client.or(named.map(|it| it.account.runner.client()));
        if let Some(asked) = asked.filter(|asked| *asked != client) {
            let reason =
                say!("This one was given to {}, not to {}.", client.title(), asked.title());
            let selected =
                self.accounts.iter().find(|it| it.selected && it.account.runner.client() == asked);
            let place =
                where_to_add(asked, item.key.kind, named.or(selected).map(|it| &*it.account));
            let place = place.unwrap_or_else(|| say!("{}", asked.title()));
            return (Code::OtherClient, reason, say!("Add it to {} as well.", place));
        }
        let selected =
            self.accounts.iter().find(|it| it.selected && it.account.runner.client() == client);
        if let (Some(owner), Some(in_use)) = (&provenance.account, named.or(selected))
            && owner.name != in_use.account.name
        {
            let place = where_to_add(client, item.key.kind, Some(&in_use.account));
            let in_use = &in_use.account.name;
            let reason = say!(
                "It belongs to the account {} ({}), and the one in use is {}.",
                owner.name,
                owner.dir,
                in_use
            );
            let fix = say!(
                "Run `heads accounts exec {} -- {}`, or add it to {} as well.",
                Quoted(&owner.name),
                owner.runner.as_str(),
                place.unwrap_or_else(|| say!("{}", in_use))
            );
            return (Code::OtherAccount, reason, fix);
        }
        let is_gone = item.warnings.iter().any(|warning| warning.code == Code::ProjectGone);
        let (reason, fix) = match &provenance.within {
            Some(Within::Project(project)) if is_gone => (
                say!(
                    "It belongs to the project {}, whose folder has been moved or removed.",
                    project
                ),
                say!("Add it again here, with `claude mcp add`."),
            ),
            Some(Within::Project(project)) => (
                say!("It belongs to the project {}, not to {}.", project, self.folder),
                say!(
                    "Work there{}, or add it for this project or for all of yours.",
                    if cfg!(windows) { say!("") } else { say!(" (`cd {}`)", Quoted(project)) }
                ),
            ),
            _ => (
                say!("Only another project switches it on."),
                say!("Install or enable it for this project too."),
            ),
        };
        (Code::OtherProject, reason, fix)
    }
}

fn is_named(skipped: &Skipped, name: &Label) -> bool {
    last_name(&skipped.path) == name.as_str()
}

/// Whether `skipped` may hold something called `name`. The hooks of another skill do not count,
/// since they run only while it is in use.
fn may_bear_on(skipped: &Skipped, name: &Label, is_found: bool) -> bool {
    // Even a broken link counts here, since it is the likely reason why something is missing.
    if skipped.holds == Holds::Anything || skipped.may_hold_kind(ItemKind::Agent) {
        return true;
    }
    if is_found {
        skipped.may_hold(ItemKind::Skill, name.as_str())
    } else {
        // An unread skill's frontmatter can give it any name.
        skipped.may_hold_kind(ItemKind::Skill)
    }
}

/// The fix for each client that drops the description of one of the items.
fn budget_fixes(found: &Inventory) -> Vec<Sentence> {
    let is_dropped =
        |item: &&Item| item.warnings.iter().any(|it| it.code == Code::DescriptionDropped);
    let clients: Vec<_> =
        found.items.iter().filter(is_dropped).map(|it| it.key.provenance.source.client).collect();
    let contexts = found.contexts.iter().filter(|it| clients.contains(&it.owner.source.client));
    contexts.filter_map(|context| context.fix.clone()).collect()
}

/// Where to act on the warnings of the servers that load.
fn corrections(found: &Inventory) -> Vec<Sentence> {
    let active = found.items.iter().filter(|item| item.verdict.is_active());
    let fixes: BTreeSet<_> = active.filter_map(Item::correction).collect();
    fixes.into_iter().collect()
}

fn next_steps(
    found: &Inventory,
    name: &Label,
    names: &BTreeSet<String>,
    folder: &Location,
    is_broken_here: bool,
) -> Vec<Sentence> {
    let nearest = found.items.iter().map(|item| &item.verdict).min_by_key(|verdict| rank(verdict));
    let is_here = nearest.is_some_and(|verdict| !is_elsewhere(verdict));
    if !is_here && let Some(skipped) = found.skipped.iter().find(|it| is_named(it, name)) {
        return vec![say!("{}: {}", skipped.path, skipped.reason)];
    }
    // A broken file may hold another definition than the one that was found elsewhere.
    if let Some(fix) = nearest.and_then(|verdict| verdict.fix.clone())
        && (is_here || !is_broken_here)
    {
        return vec![fix];
    }
    let mut steps = vec![if found.skipped.is_empty() {
        say!(
            "No client has a server, skill, plugin, hook or subagent of this name. `heads list` shows what there is."
        )
    } else {
        let paths: Vec<_> = found.skipped.iter().map(|it| &it.path).collect();
        say!(
            "It may be in {}. Correct what was skipped, then run `heads why {} --in {}` again.",
            paths,
            Quoted(name),
            Quoted(folder)
        )
    }];
    steps.extend(found.leads.iter().cloned());
    // The name itself was found, so another spelling is not what was meant.
    if nearest.is_some() && !is_here {
        return steps;
    }
    for near in near_spellings(name, names) {
        steps.push(say!("Did you mean {}? Run `heads why {}`.", near, Quoted(&near)));
    }
    steps
}

/// At most three names, nearest first: a typo, other case or punctuation, or a part of the name.
fn near_spellings(name: &Label, names: &BTreeSet<String>) -> impl Iterator<Item = Label> {
    let plain = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let wanted = plain(name.as_str());
    let distance = |other: &String| {
        let (other, most) = (plain(other), (wanted.len() / 3).clamp(1, 3));
        let is_part = wanted.len().min(other.len()) >= 4
            && (other.contains(&wanted) || wanted.contains(&other));
        Some(strsim::osa_distance(&wanted, &other))
            .filter(|edits| *edits <= most)
            .or(is_part.then_some(most + 1))
    };
    let mut near: Vec<_> =
        names.iter().filter_map(|other| Some((distance(other)?, Label::new(other)))).collect();
    near.sort();
    let nearest = near.first().map(|it| it.0);
    near.into_iter().take_while(move |it| Some(it.0) == nearest).take(3).map(|it| it.1)
}
