//! Reducing an entry or a skill's frontmatter, valid or not, to what may be shown of it.

use claude_model::detect::{may_be_secret, url_may_sign_in};
use claude_model::{
    Auth, Code, FindingPlace, KeyName, Label, Note, Origin, Place, Program, Runs, Server, Shape,
    Status, Transport, say,
};

use crate::decide::Dialect;
use crate::format::frontmatter::Frontmatter;
use crate::format::{Node, launcher};
use crate::secrets::{self, Flagged};

/// Reduces a server's entry to the parts that are safe to show, and adds a warning for each part
/// that is withheld. The caller fills in the locators and `runs`.
pub(crate) fn reduce(
    entry: &Node,
    dialect: &Dialect,
    flagged: &Flagged,
    warnings: &mut Vec<Note>,
) -> Server {
    let transport = transport(entry, dialect);
    let remote = is_remote(entry, dialect);
    let (command, arguments) = if remote { (None, &[][..]) } else { launcher::command_line(entry) };
    let url = dialect.address(entry).and_then(Node::text).filter(|_| transport != Transport::Stdio);

    let program = unless_flagged(command.and_then(Program::new), flagged, warnings);
    let mut withhold = |what: &'static str| {
        warnings
            .push(Note::new(Code::Withheld, say!("{} is withheld: it may hold a secret.", what)));
    };
    if program.is_none() && command.is_some_and(|command| !command.trim().is_empty()) {
        withhold("The program's name");
    }
    let origin = url.and_then(Origin::new).filter(|it| !flagged.is_repeated_in(it.as_str()));
    if origin.as_ref().is_none_or(Origin::is_masked) && url.is_some_and(|url| !url.is_empty()) {
        withhold(if origin.is_some() { "A part of the host" } else { "The host" });
    }

    // Zed once kept the variables inside `command`.
    let holders = [Some(entry), entry.get("command")];
    let maps = holders
        .iter()
        .flatten()
        .flat_map(|it| dialect.variables.iter().filter_map(|key| it.get(key)));
    let named =
        dialect.variable_names.iter().filter_map(|key| entry.get(key)).flat_map(Node::one_or_many);
    let named = named.filter_map(|it| it.text().or(it.text_of("name"))).map(KeyName::referenced);
    let variables: Vec<_> =
        maps.flat_map(|map| keys(map, KeyName::variable)).chain(named).collect();
    let maps = dialect.headers.iter().filter_map(|key| entry.get(key));
    let headers: Vec<_> = maps.flat_map(|map| keys(map, KeyName::header)).collect();
    for (names, what) in [(&variables, "A variable's name"), (&headers, "A header's name")] {
        if names.contains(&None) {
            withhold(what);
        }
    }

    let has_helper =
        ["headersHelper", "http_headers_helper"].iter().any(|key| entry.get(key).is_some());
    let ways = [
        (Auth::Header, !headers.is_empty() || has_helper),
        (Auth::Url, url.is_some_and(url_may_sign_in)),
        (Auth::Keychain, dialect.keychain),
        (Auth::Env, !variables.is_empty()),
        (Auth::NoneOrOauth, remote),
    ];
    let words: Vec<_> = arguments.iter().map(|it| it.text().unwrap_or_default()).collect();
    let launch = launcher::read(command.unwrap_or_default(), &words, |index, word| {
        let place = FindingPlace { part: Place::Argument, name: Some(say!("{}", index + 1)) };
        flagged.places.contains(&place) || flagged.is_repeated_in(word)
    });
    Server {
        locator: None,
        merged_from: Vec::new(),
        package: launch.package,
        launcher_origin: launch.origin.filter(|it| !flagged.is_repeated_in(it.as_str())),
        secrets: flagged.places.clone(),
        runs: Runs::default(),
        auth: ways.into_iter().find(|way| way.1).map_or(Auth::None, |way| way.0),
        status: status(program.as_ref(), arguments),
        shape: Shape {
            transport,
            program,
            arguments: arguments.len(),
            origin,
            variables: sorted(variables),
            headers: sorted(headers),
        },
    }
}

/// Returns `program` unless its name is one of the entry's secrets. In that case the name is also
/// removed from `warnings`.
fn unless_flagged(
    program: Option<Program>,
    flagged: &Flagged,
    warnings: &mut [Note],
) -> Option<Program> {
    let program = program?;
    if !flagged.is_repeated_in(program.as_str()) {
        return Some(program);
    }
    for warning in warnings {
        warning.message = warning.message.withholding(&program);
    }
    None
}

pub(crate) fn frontmatter_keys(frontmatter: &Frontmatter) -> Vec<Label> {
    let mut keys = Vec::new();
    for (key, _) in frontmatter.fields.iter() {
        if !key.contains('=') && !may_be_secret(key) {
            keys.push(Label::new(key));
        }
    }
    keys.sort();
    keys.dedup();
    keys
}

pub(super) fn is_remote(entry: &Node, dialect: &Dialect) -> bool {
    matches!(transport(entry, dialect), Transport::Http | Transport::Sse | Transport::Ws)
}

fn transport(entry: &Node, dialect: &Dialect) -> Transport {
    match entry.text_of("type") {
        Some("stdio" | "local") => Transport::Stdio,
        Some("http" | "streamable-http" | "streamableHttp" | "remote") => Transport::Http,
        Some("sse") => Transport::Sse,
        Some("ws") => Transport::Ws,
        Some(_) => Transport::Unknown,
        None if entry.get("command").is_some() => Transport::Stdio,
        None if dialect.address(entry).is_some() => Transport::Http,
        None => Transport::Unknown,
    }
}

fn keys(map: &Node, reduce: fn(&str) -> Option<KeyName>) -> impl Iterator<Item = Option<KeyName>> {
    map.fields().map(move |(key, value)| reduce(key).filter(|_| !secrets::is_swapped(key, value)))
}

fn sorted(names: Vec<Option<KeyName>>) -> Vec<KeyName> {
    let mut names: Vec<_> = names.into_iter().flatten().collect();
    names.sort();
    names.dedup();
    names
}

fn status(program: Option<&Program>, arguments: &[Node]) -> Status {
    let program = program.map_or("", |it| it.as_str().trim_end_matches(".exe"));
    let has = |word| arguments.iter().any(|argument| argument.text() == Some(word));
    let is_ours = match program {
        "heads" | "hz" | "heinzel" => true,
        "uvx" | "uv" | "pipx" | "python" | "python3" => has("heinzel") || has("hz"),
        _ => false,
    };
    if is_ours { Status::Itself } else { Status::Found }
}
