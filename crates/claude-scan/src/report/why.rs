//! Why one name does or does not load in a folder, and where else it turns up.

use std::collections::BTreeSet;
use std::path::Path;

use claude_model::{
    Client, Code, Details, Inventory, Item, ItemKind, Label, Location, Missing, Package, Program,
    Quoted, Sentence, SkipCode, Skipped, State, Verdict, Within, command, say,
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
    let here = Scan::new(machine, accounts, request, Wanted::Explanation);
    let mut found = here.in_folder(folder, true);
    let asked = Asked { request, accounts, folder: here.disk.locate(folder) };
    // A script's path is kept with the home as `~`.
    let name = &Label::new(here.disk.locate(Path::new(name.as_str())).as_str());
    let mut all_names = BTreeSet::new();
    let outdated = outdated_plugins(&found.items);
    found.leads.extend(outdated);
    keep_named(&mut found.items, name, &mut all_names);

    let disk = here.disk.reaching(Reach::Clients);
    let mut others = Scan { disk, request: &Request::default(), ..here }.everywhere(Some(folder));
    keep_named(&mut others.items, name, &mut all_names);
    // If some item has this name, drop the items that merely run a program of that name. A hook
    // that runs `git` does not answer a question about a server called git.
    if found.items.iter().chain(&others.items).any(|item| is_called(item, name)) {
        for items in [&mut found.items, &mut others.items] {
            items.retain(|item| is_called(item, name) || runs(item, name));
        }
    }
    let active = found.items.iter().any(|item| item.verdict.is_active());
    let elsewhere = asked.what_explains_a_lack(&found.items, others.items, name);
    found.items.extend(elsewhere);
    // That a marketplace offers a plugin of this name matters only if nothing else has it.
    if !found.items.iter().all(is_only_offered) {
        found.items.retain(|item| !is_only_offered(item));
    }
    found.items.sort_by_key(|item| (item.key.kind, rank(&item.verdict)));

    // If no item has the name, any unread skill might have it, because frontmatter can set any
    // name.
    let missing =
        Missing { name: found.items.first().map(|_| name.as_str()), ..Missing::default() };
    let is_settled = found.items.iter().all(|item| item.verdict.state != State::Unknown);
    let certain =
        active || (is_settled && !found.may_hide(missing).any(Skipped::client_may_read_it));
    let is_broken_here = bearing_on(&found, missing).iter().any(|it| it.code.is_fault());
    if !active {
        found.skipped = others.skipped;
    }
    let bearing: HashSet<_> =
        bearing_on(&found, missing).iter().map(|it| it.path.clone()).collect();
    found.skipped.retain(|it| is_named(it, name) || (!active && bearing.contains(&it.path)));
    let next = if active {
        [corrections(&found), budget_fixes(&found)].concat()
    } else {
        next_steps(&found, name, &all_names, &asked.folder, is_broken_here)
    };
    Explanation { found, active, certain, next }
}

/// The skipped files that may explain why `item` is missing. A broken link cannot hide an item, but
/// it is included if it replaces a client's settings file, where it is the likely cause.
fn bearing_on<'a>(inventory: &'a Inventory, item: Missing<'a>) -> Vec<&'a Skipped> {
    let settings = Missing { kind: Some(ItemKind::Plugin), ..item };
    let links = inventory.skipped.iter().filter(|it| it.code == SkipCode::BrokenLink);
    inventory.may_hide(item).chain(links.filter(|it| it.is_searched_for(settings))).collect()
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
    (item.verdict.state, item.verdict.code()) == (State::Ignored, Some(Code::PluginNotInstalled))
}

/// Keeps the items that are called `name` or that run it, and notes the names of all in `all_names`.
fn keep_named(items: &mut Vec<Item>, name: &Label, all_names: &mut BTreeSet<String>) {
    items.retain(|item| {
        let run = names_of_what_it_runs(item);
        all_names.extend(names(item).iter().chain(&run).map(|name| (*name).to_owned()));
        is_called(item, name) || runs(item, name) || run.contains(&name.as_str())
    });
}

fn is_called(item: &Item, name: &Label) -> bool {
    // A skill is called as `/name`.
    let is_name = |it: &&str| *it == name.as_str() || Some(*it) == name.as_str().strip_prefix('/');
    names(item).iter().any(is_name)
}

/// What people may call an item.
fn names(item: &Item) -> Vec<&str> {
    let mut names = vec![item.name.as_str(), item.listed_as.as_str()];
    match &item.details {
        Details::Server(_) | Details::Setting(_) | Details::File(_) => {}
        Details::Hook(hook) => names.extend(hook.program.as_ref().map(Program::as_str)),
        Details::Skill(skill) => {
            names.extend(skill.declared_name.as_ref().map(Label::as_str));
            names.push(last_name(&item.key.file));
        }
        Details::Agent(_) => {
            let file = item.key.file.as_str().rsplit(['/', '\\']).next();
            names.extend(file.and_then(|file| Some(file.rsplit_once('.')?.0)));
        }
        Details::Plugin(_) => names.extend(item.name.as_str().split('@').next()),
    }
    names
}

fn names_of_what_it_runs(item: &Item) -> Vec<&str> {
    let Some(runs) = item.details.runs() else { return Vec::new() };
    let packages = runs.packages.iter().map(|package| package.name.as_str());
    let programs = runs.programs.iter().map(Program::as_str);
    programs.chain(runs.scripts.iter().map(last_name)).chain(packages).collect()
}

/// Whether `name` is one of the item's packages or scripts.
fn runs(item: &Item, name: &Label) -> bool {
    item.details.runs().is_some_and(|runs| {
        runs.packages.iter().any(|package| names_package(name.as_str(), package))
            || runs.scripts.iter().any(|script| names_script(name.as_str(), script))
    })
}

/// Whether `name` is the package, alone or with the version that runs.
fn names_package(name: &str, package: &Package) -> bool {
    let Some(rest) = name.strip_prefix(package.name.as_str()) else { return false };
    let version = ["@", "==", ":"].iter().find_map(|mark| rest.strip_prefix(mark));
    rest.is_empty() || package.version.as_ref().is_some_and(|it| Some(it.as_str()) == version)
}

/// Whether `name` is the script's path, or the last parts of it.
fn names_script(name: &str, script: &Location) -> bool {
    !name.is_empty() && Path::new(script.as_str()).ends_with(name.trim_start_matches("./"))
}

/// The name of the skill or command that a path would be.
fn last_name(path: &Location) -> &str {
    let last =
        path.as_str().rsplit(['/', '\\']).find(|part| *part != "SKILL.md").unwrap_or_default();
    last.strip_suffix(".md").unwrap_or(last)
}

/// The row that was most likely meant comes first: one that loads, then one that is kept from
/// loading in this folder for a known reason, and last those that belong elsewhere.
fn rank(verdict: &Verdict) -> (bool, bool, bool, u8) {
    // The client whose folder a skill is in has the better explanation.
    let explains_little = matches!(verdict.state, State::Unknown | State::Shadowed)
        || verdict.code() == Some(Code::WrongFolder);
    (!verdict.is_active(), is_elsewhere(verdict), explains_little, verdict.state.distance())
}

fn is_elsewhere(verdict: &Verdict) -> bool {
    matches!(verdict.code(), Some(Code::OtherProject | Code::OtherAccount | Code::OtherClient))
}

struct Asked<'a> {
    request: &'a Request,
    accounts: &'a [AccountFolder],
    folder: Location,
}

impl Asked<'_> {
    /// Picks from `others`, the items of that name anywhere on the computer, those that explain why
    /// a client lacks the name in this folder. Each client and kind of item is considered
    /// separately: Cursor loading a server does not explain why Claude Code does not.
    fn what_explains_a_lack(
        &self,
        here: &[Item],
        mut others: Vec<Item>,
        name: &Label,
    ) -> Vec<Item> {
        let active = here.iter().filter(|item| item.verdict.is_active());
        let answered: HashSet<_> = active.map(|item| (item.client(), item.key.kind)).collect();
        let seen: HashSet<_> = here.iter().map(|item| &item.key).collect();
        // The scan of all projects sees a plugin folder's entries as misplaced. Do not report them
        // a second time.
        let of_plugin = here.iter().filter(|it| it.verdict.code() == Some(Code::InPluginFolder));
        let of_plugin: HashSet<_> = of_plugin.map(|item| &item.key.file).collect();
        others.retain(|item| {
            let is_lacking = self.client().is_none_or(|asked| asked == item.client())
                && !answered.contains(&(item.client(), item.key.kind));
            // If the name is a package or a script, show every item that runs it.
            let is_wanted = answered.is_empty() || is_lacking || runs(item, name);
            // The client that was asked about may read another client's file too.
            let is_read_here = self.client().is_some_and(|asked| asked != item.client())
                && here.iter().any(|it| it.key.file == item.key.file);
            is_wanted
                && !is_read_here
                && !seen.contains(&item.key)
                && !of_plugin.contains(&item.key.file)
        });
        for item in &mut others {
            item.verdict = self.belongs_elsewhere(item);
            item.warnings
                .retain(|it| !matches!(it.code, Code::ProjectGone | Code::DiffersByProject));
        }
        others
    }

    fn account(&self) -> Option<&AccountFolder> {
        self.accounts.iter().find(|it| self.request.account.as_ref() == Some(&it.account.name))
    }

    fn client(&self) -> Option<Client> {
        self.request.client.or(self.account().map(|it| it.account.runner.client()))
    }

    /// The verdict, for the folder that was asked about, on an item that belongs to another
    /// project, account or client.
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
        let (named, asked) = (self.account(), self.client());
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
                "Run `{}`, or add it to {} as well.",
                command!(
                    "heads accounts exec {} -- {}",
                    Quoted(&owner.name),
                    owner.runner.as_str()
                ),
                place.unwrap_or_else(|| say!("{}", in_use))
            );
            return (Code::OtherAccount, reason, fix);
        }
        let is_gone = item.warnings.iter().any(|warning| warning.code == Code::ProjectGone);
        let for_all = where_to_add(client, item.key.kind, provenance.account.as_deref());
        let for_all = for_all.unwrap_or_else(|| say!("your own settings of {}", client.title()));
        let (reason, fix) = match &provenance.within {
            Some(Within::Project(project)) if is_gone => (
                say!(
                    "It belongs to the project {}, whose folder has been moved or removed.",
                    project
                ),
                say!("Add it again in {}, with `claude mcp add`.", self.folder),
            ),
            Some(Within::Project(project)) => (
                say!("It belongs to the project {}, not to {}.", project, self.folder),
                say!(
                    "Work there{}, or add it to {} for all your projects.",
                    if cfg!(windows) {
                        say!("")
                    } else {
                        say!(" (`{}`)", command!("cd {}", Quoted(project)))
                    },
                    for_all
                ),
            ),
            _ => (
                say!("Only another project switches it on."),
                say!(
                    "Start {} in {}, and install or enable its plugin there too.",
                    client.title(),
                    self.folder
                ),
            ),
        };
        (Code::OtherProject, reason, fix)
    }
}

fn is_named(skipped: &Skipped, name: &Label) -> bool {
    last_name(&skipped.path) == name.as_str()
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

/// For the loaded items whose warnings may stop them from working: which files to correct.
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
