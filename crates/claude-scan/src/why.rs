//! Why one name does or does not load in a folder, and where else it turns up.

use std::collections::BTreeSet;
use std::path::Path;

use claude_model::{
    Client, Code, Inventory, Label, Location, Plugin, Provenance, Quoted, Scope, Sentence, Server,
    Skill, Skipped, State, Verdict, Within, say,
};
use foldhash::HashSet;

use crate::files::{Files, Purpose};
use crate::scanner::Scan;
use crate::{AccountFolder, Machine, Request};

/// The answer of [`why()`].
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The rows of that name, those that load first, and the skipped files that may bear on it.
    pub found: Inventory,
    /// Whether anything of that name loads in the folder.
    pub active: bool,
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
    let files = Files::new(machine, Purpose::Why);
    let request = Request { folder: Some(folder.into()), ..request.clone() };
    let mut names = BTreeSet::new();
    let mut found =
        matching(Scan::read(&files, accounts, &request).in_folder(folder), name, &mut names);
    let active = verdicts(&found).any(|(verdict, _)| verdict.is_active());
    if !active {
        let others = matching(
            Scan::read(&files, accounts, &Request::default()).knowing(folder).everywhere(),
            name,
            &mut names,
        );
        let asked = Asked {
            request: &request,
            accounts,
            folder: files.locate(folder),
            existing: &others.projects,
        };
        asked.add(&mut found.servers, others.servers);
        asked.add(&mut found.skills, others.skills);
        asked.add(&mut found.plugins, others.plugins);
        found.skipped = others.skipped;
    }
    found.servers.sort_by_key(|row| rank(&row.verdict));
    found.skills.sort_by_key(|row| rank(&row.verdict));
    found.plugins.sort_by_key(|row| rank(&row.verdict));
    found.skipped.retain(|skipped| is_named(skipped, name) || (!active && may_hide_it(skipped)));
    let next = if active { Vec::new() } else { next_steps(&found, name, &names) };
    Explanation { found, active, next }
}

/// What `why` needs of a server, a skill or a plugin.
trait Row {
    fn names(&self) -> impl Iterator<Item = &str>;
    fn parts(&mut self) -> (&Provenance, &mut Verdict);
    /// With the provenance, this tells one definition from another.
    fn place(&self) -> (&str, &str);
}

impl Row for Server {
    fn names(&self) -> impl Iterator<Item = &str> {
        [self.name.as_str(), self.listed_as.as_str()].into_iter()
    }

    fn parts(&mut self) -> (&Provenance, &mut Verdict) {
        (&self.provenance, &mut self.verdict)
    }

    fn place(&self) -> (&str, &str) {
        (self.file.as_str(), self.name.as_str())
    }
}

impl Row for Skill {
    fn names(&self) -> impl Iterator<Item = &str> {
        let labels = [Some(&self.name), Some(&self.listed_as), self.declared_name.as_ref()];
        labels.into_iter().flatten().map(Label::as_str).chain([last_name(&self.path)])
    }

    fn parts(&mut self) -> (&Provenance, &mut Verdict) {
        (&self.provenance, &mut self.verdict)
    }

    fn place(&self) -> (&str, &str) {
        (self.path.as_str(), "")
    }
}

impl Row for Plugin {
    fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.id.as_str()).chain(self.id.as_str().split('@').next())
    }

    fn parts(&mut self) -> (&Provenance, &mut Verdict) {
        (&self.provenance, &mut self.verdict)
    }

    fn place(&self) -> (&str, &str) {
        (self.id.as_str(), "")
    }
}

fn last_name(path: &Location) -> &str {
    let last = path.as_str().rsplit(['/', '\\']).next().unwrap_or_default();
    last.strip_suffix(".md").unwrap_or(last)
}

/// Keeps the rows called `name`, and notes the names of all in `names`.
fn matching(mut inventory: Inventory, name: &Label, names: &mut BTreeSet<String>) -> Inventory {
    fn keep(rows: &mut Vec<impl Row>, name: &str, names: &mut BTreeSet<String>) {
        names.extend(rows.iter().flat_map(Row::names).map(str::to_owned));
        // A skill is called as `/name`.
        rows.retain(|row| row.names().any(|it| it == name || Some(it) == name.strip_prefix('/')));
    }
    keep(&mut inventory.servers, name.as_str(), names);
    keep(&mut inventory.skills, name.as_str(), names);
    keep(&mut inventory.plugins, name.as_str(), names);
    inventory
}

fn verdicts(found: &Inventory) -> impl Iterator<Item = (&Verdict, &Provenance)> {
    let servers = found.servers.iter().map(|row| (&row.verdict, &row.provenance));
    let skills = found.skills.iter().map(|row| (&row.verdict, &row.provenance));
    servers.chain(skills).chain(found.plugins.iter().map(|row| (&row.verdict, &row.provenance)))
}

/// The nearer a row is to loading here, the likelier it is the one that was meant.
fn rank(verdict: &Verdict) -> u8 {
    match (verdict.state, verdict.reason.as_ref().map(|reason| reason.code)) {
        (State::Active, _) => 0,
        (_, Some(Code::OtherProject | Code::OtherAccount | Code::OtherClient)) => 4,
        (State::Unknown, _) => 3,
        (State::Shadowed, _) => 2,
        _ => 1,
    }
}

struct Asked<'a> {
    request: &'a Request,
    accounts: &'a [AccountFolder],
    folder: Location,
    /// The known projects whose folder is still there.
    existing: &'a [Location],
}

impl Asked<'_> {
    /// Adds the rows from elsewhere that are not here already, each saying whose it is.
    fn add<R: Row>(&self, here: &mut Vec<R>, elsewhere: Vec<R>) {
        let identity = |row: &mut R| {
            let (file, name) = row.place();
            let place = (file.to_owned(), name.to_owned());
            let (provenance, _) = row.parts();
            (
                place,
                provenance.source,
                provenance.within.clone(),
                provenance.account.as_ref().map(|it| it.name.clone()),
            )
        };
        let mut seen: HashSet<_> = here.iter_mut().map(identity).collect();
        for mut row in elsewhere {
            if seen.insert(identity(&mut row)) {
                let (provenance, verdict) = row.parts();
                *verdict = self.belongs_elsewhere(provenance, verdict);
                here.push(row);
            }
        }
    }

    fn belongs_elsewhere(&self, provenance: &Provenance, own: &Verdict) -> Verdict {
        let client = provenance.source.client;
        let account =
            self.accounts.iter().find(|it| self.request.account.as_ref() == Some(&it.account.name));
        let asked_client = self.request.client.or(account.map(|it| it.account.runner.client()));
        let in_use =
            self.accounts.iter().find(|it| it.selected && it.account.runner.client() == client);
        let (code, reason, fix) =
            match (&provenance.account, account.or(in_use), &provenance.within) {
                _ if asked_client.is_some_and(|asked| asked != client) => {
                    let asked = asked_client.map_or("", Client::title);
                    (
                        Code::OtherClient,
                        say!("It was given to {}, not to {}.", client.title(), asked),
                        say!("Add it to {} as well.", asked),
                    )
                }
                (Some(owner), Some(in_use), _) if owner.name != in_use.account.name => (
                    Code::OtherAccount,
                    say!(
                        "It belongs to the account {} ({}), and the one in use is {}.",
                        owner.name,
                        owner.dir,
                        in_use.account.name
                    ),
                    say!(
                        "Run `heads accounts exec {} -- {}`, or add it to {} as well.",
                        Quoted(&owner.name),
                        owner.runner.as_str(),
                        in_use.account.name
                    ),
                ),
                (_, _, Some(Within::Project(project)))
                    if provenance.source.scope == Scope::Local
                        && !self.existing.contains(project) =>
                {
                    (
                        Code::OtherProject,
                        say!(
                            "It belongs to the project {}, whose folder has been moved or removed.",
                            project
                        ),
                        say!("Add it again here, with `claude mcp add`."),
                    )
                }
                (_, _, Some(Within::Project(project))) => (
                    Code::OtherProject,
                    say!("It belongs to the project {}, not to {}.", project, self.folder),
                    say!(
                        "Work there (`cd {}`), or add it for this project or for all of yours.",
                        Quoted(project)
                    ),
                ),
                _ => (
                    Code::OtherProject,
                    say!("Only another project switches it on."),
                    say!("Install or enable it for this project too."),
                ),
            };
        let reason = match own.reason.as_ref().filter(|_| own.state != State::Unknown) {
            Some(there) => say!("{} It does not load there either: {}", reason, there.message),
            None => reason,
        };
        Verdict::new(State::Ignored, code, reason).fix(fix)
    }
}

fn is_named(skipped: &Skipped, name: &Label) -> bool {
    let path = skipped.path.as_str();
    last_name(&skipped.path) == name.as_str()
        || path.split(['/', '\\']).any(|part| part == name.as_str())
}

/// Anything but one other skill may hold what was asked for.
fn may_hide_it(skipped: &Skipped) -> bool {
    let mut parents = skipped.path.as_str().rsplit(['/', '\\']).skip(1);
    !parents.any(|part| part == "skills" || part == "commands")
}

fn next_steps(found: &Inventory, name: &Label, names: &BTreeSet<String>) -> Vec<Sentence> {
    let named = found.skipped.iter().find(|skipped| is_named(skipped, name));
    let best = verdicts(found)
        .min_by_key(|(verdict, _)| rank(verdict))
        .and_then(|(verdict, _)| verdict.fix.clone());
    if let Some(step) = named.map(|it| say!("{}: {}", it.path, it.reason)).or(best) {
        return vec![step];
    }
    let mut steps = vec![match found.skipped.is_empty() {
        true => say!(
            "No client has a server, skill or plugin of this name. `heads list` shows what there is."
        ),
        false => say!("It may be in a file that could not be read. `heads doctor` lists them."),
    }];
    steps.extend(
        near_spellings(name, names)
            .map(|near| say!("Did you mean {}? Run `heads why {}`.", near, Quoted(&near))),
    );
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
