//! Which argument of a known launcher names its package.
//!
//! Options are walked with closed lists. At one that is on no list nothing is shown, since the next
//! word may be its value.

use claude_model::detect::{Meaning, Words};
use claude_model::{Origin, Package, Program, Registry};

use super::node::Node;

/// What may be shown of a launcher's arguments.
#[derive(Default)]
pub(crate) struct Launch {
    pub(crate) package: Option<Package>,
    /// Of a URL in the package's place, or of the one that `mcp-remote` connects to.
    pub(crate) origin: Option<Origin>,
}

/// Each list is separated by spaces.
struct Launcher {
    programs: &'static str,
    subcommand: Option<&'static str>,
    registry: Registry,
    switches: &'static str,
    /// The options whose value is passed over unread.
    with_value: &'static str,
    /// The options whose value is the package.
    with_package: &'static str,
}

const LAUNCHERS: [Launcher; 8] = [
    Launcher {
        programs: "npx",
        subcommand: None,
        registry: Registry::Npm,
        switches: "-y --yes -q --quiet -s --silent --no-install --offline --prefer-offline \
            --prefer-online --ignore-scripts --legacy-peer-deps",
        with_value: "--registry --cache --prefix --userconfig --loglevel --node-options",
        with_package: "-p --package",
    },
    Launcher {
        programs: "bunx",
        subcommand: None,
        registry: Registry::Npm,
        switches: "-y --yes -b --bun --silent --verbose --no-install",
        with_value: "",
        with_package: "-p --package",
    },
    Launcher { programs: "pnpx", subcommand: None, ..PNPM },
    PNPM,
    Launcher {
        programs: "yarn",
        subcommand: Some("dlx"),
        registry: Registry::Npm,
        switches: "-q --quiet",
        with_value: "",
        with_package: "-p --package",
    },
    Launcher {
        programs: "uvx",
        subcommand: None,
        registry: Registry::Pypi,
        switches: "-q --quiet -v --verbose -n --no-cache -U --upgrade --refresh --reinstall \
            --isolated --offline --native-tls --no-progress --no-config --no-env-file",
        with_value: "-p --python -w --with --with-editable --with-requirements -c --constraints \
            -i --index --index-url --default-index --extra-index-url --index-strategy -f \
            --find-links --prerelease --exclude-newer --refresh-package --env-file --directory \
            --cache-dir --link-mode --python-preference",
        with_package: "--from",
    },
    Launcher {
        programs: "pipx",
        subcommand: Some("run"),
        registry: Registry::Pypi,
        switches: "-q --quiet -v --verbose --no-cache --system-site-packages",
        with_value: "--python -i --index-url --pip-args",
        with_package: "--spec",
    },
    Launcher {
        programs: "docker podman",
        subcommand: Some("run"),
        registry: Registry::Oci,
        switches: "-i --interactive -t --tty -it -ti -d --detach -q --quiet --rm --init \
            --read-only --privileged",
        with_value: "-e --env --env-file -v --volume --volumes-from --mount --tmpfs -p --publish \
            -w --workdir -u --user --userns --group-add -l --label -h --hostname -m --memory \
            --cpus --gpus --device --name --network --net --add-host --dns --pull --platform \
            --entrypoint --cap-add --cap-drop --security-opt --shm-size --ipc --pids-limit \
            --ulimit --log-driver",
        with_package: "",
    },
];

const PNPM: Launcher = Launcher {
    programs: "pnpm",
    subcommand: Some("dlx"),
    registry: Registry::Npm,
    switches: "-s --silent",
    with_value: "--allow-build --reporter",
    with_package: "--package",
};

/// `is_secret` is asked about the argument that holds the package, by its index and its text.
pub(crate) fn read(
    command: &str,
    arguments: &[Node],
    is_secret: impl Fn(usize, &str) -> bool,
) -> Launch {
    let word_at = |index: usize| arguments.get(index).and_then(Node::text);
    let Some((registry, index, word)) = find_package(command, &word_at) else {
        return Launch::default();
    };
    if registry == Registry::Oci && may_be_variables_value(arguments, index) {
        return Launch::default();
    }
    if word.contains("://") {
        let origin = Origin::new(word.strip_prefix("git+").unwrap_or(word));
        return Launch { package: None, origin };
    }
    let package = Package::new(registry, word).filter(|_| !is_secret(index, word));
    let is_bridge = package.as_ref().is_some_and(|it| it.name.as_str() == "mcp-remote");
    let origin = if is_bridge { word_at(index + 1).and_then(Origin::new) } else { None };
    Launch { package, origin }
}

/// People type `-e NAME VALUE` for `-e NAME=VALUE`, which puts the value in the image's place. But
/// `-e NAME IMAGE` is the usual way to pass a variable on, so the word must look like the image.
fn may_be_variables_value(arguments: &[Node], index: usize) -> bool {
    let words: Vec<_> = arguments.iter().map(|it| it.text().unwrap_or_default()).collect();
    let Some((before, [word, after @ ..])) = words.split_at_checked(index) else { return false };
    let variable = match before {
        [.., "-e" | "--env", variable] => Some(*variable),
        [.., last] => last.strip_prefix("--env=").or(last.strip_prefix("-e=")),
        [] => None,
    };
    if variable.is_none_or(|it| it.split_once('=').is_some_and(|(_, value)| !value.is_empty())) {
        return false;
    }
    let has_owner = |word: &str| word.contains('/') && Package::new(Registry::Oci, word).is_some();
    // An option's value, as in `--repo owner/name`, is no image.
    let mut later = words.array_windows().skip(index).filter(|[before, _]| {
        !before.starts_with('-') || LAUNCHERS.iter().any(|it| has(it.switches, before))
    });
    let untagged = word.split([':', '@']).next().unwrap_or(word);
    let names_registry = word.split_once('/').is_some_and(|(host, _)| host.contains(['.', ':']));
    let looks_like_image =
        has_owner(word) && (names_registry || !later.any(|[_, word]| has_owner(word)));
    let looks_like_password = !names_registry && Words::default().value(Meaning::Likely, untagged);
    looks_like_password || !(after.is_empty() || looks_like_image)
}

/// The registry, the index of the argument, and the word in the package's place.
fn find_package<'a>(
    command: &str,
    word_at: &impl Fn(usize) -> Option<&'a str>,
) -> Option<(Registry, usize, &'a str)> {
    let (mut program, mut index) = (program_name(command)?, 0);
    if program == "cmd" && word_at(0)?.eq_ignore_ascii_case("/c") {
        (program, index) = (program_name(word_at(1)?)?, 2);
    }
    let launcher = LAUNCHERS.iter().find(|it| has(it.programs, &program))?;
    if launcher.subcommand.is_some() {
        if word_at(index) != launcher.subcommand {
            return None;
        }
        index += 1;
    }
    loop {
        let word = word_at(index)?;
        if !word.starts_with('-') {
            return Some((launcher.registry, index, word));
        }
        let (option, value) = match word.split_once('=') {
            Some((option, value)) => (option, Some(value)),
            None => (word, None),
        };
        if word == "--" || has(launcher.with_package, option) {
            return match value {
                Some(value) => Some((launcher.registry, index, value)),
                None => Some((launcher.registry, index + 1, word_at(index + 1)?)),
            };
        }
        if has(launcher.with_value, option) {
            index += if value.is_some() { 1 } else { 2 };
        } else if has(launcher.switches, option) {
            index += 1;
        } else {
            return None;
        }
    }
}

/// `npx` for `C:\nodejs\NPX.cmd`. `None` for a whole command line, which has arguments of its own.
fn program_name(command: &str) -> Option<String> {
    let program = Program::new(command)?;
    let folder = command.trim_matches([' ', '"']).strip_suffix(program.as_str())?;
    if folder.split_whitespace().any(|word| word.ends_with(program.as_str())) {
        return None;
    }
    let name = program.as_str().to_ascii_lowercase();
    Some(name.strip_suffix(".cmd").or(name.strip_suffix(".exe")).unwrap_or(&name).into())
}

fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

/// `command` is a string, a list that starts with the program, or a map with a `path`.
pub(crate) fn command_line(entry: &Node) -> (Option<&str>, &[Node]) {
    match entry.get("command") {
        Some(Node::List(words)) => match words.split_first() {
            Some((program, arguments)) => (program.text(), arguments),
            None => (None, &[]),
        },
        Some(command) if command.is_map() => (command.text_of("path"), command.items_of("args")),
        command => (command.and_then(Node::text), entry.items_of("args")),
    }
}
