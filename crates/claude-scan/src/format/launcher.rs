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
    /// The options whose value is another package, which is installed beside that one.
    with_extra: &'static str,
}

static LAUNCHERS: [Launcher; 8] = [
    Launcher {
        programs: "npx",
        subcommand: None,
        registry: Registry::Npm,
        switches: "-y --yes -q --quiet -s --silent --no-install --offline --prefer-offline \
            --prefer-online --ignore-scripts --legacy-peer-deps",
        with_value: "--registry --cache --prefix --userconfig --loglevel --node-options",
        with_package: "-p --package",
        with_extra: "",
    },
    Launcher {
        programs: "bunx",
        subcommand: None,
        registry: Registry::Npm,
        switches: "-y --yes -b --bun --silent --verbose --no-install",
        with_value: "",
        with_package: "-p --package",
        with_extra: "",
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
        with_extra: "",
    },
    Launcher {
        programs: "uvx",
        subcommand: None,
        registry: Registry::Pypi,
        switches: "-q --quiet -v --verbose -n --no-cache -U --upgrade --refresh --reinstall \
            --isolated --offline --native-tls --no-progress --no-config --no-env-file",
        with_value: "-p --python --with-editable --with-requirements -c --constraints \
            -i --index --index-url --default-index --extra-index-url --index-strategy -f \
            --find-links --prerelease --exclude-newer --refresh-package --env-file --directory \
            --cache-dir --link-mode --python-preference",
        with_package: "--from",
        with_extra: "-w --with",
    },
    Launcher {
        programs: "pipx",
        subcommand: Some("run"),
        registry: Registry::Pypi,
        switches: "-q --quiet -v --verbose --no-cache --system-site-packages",
        with_value: "--python -i --index-url --pip-args",
        with_package: "--spec",
        with_extra: "",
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
        with_extra: "",
    },
];

const PNPM: Launcher = Launcher {
    programs: "pnpm",
    subcommand: Some("dlx"),
    registry: Registry::Npm,
    switches: "-s --silent",
    with_value: "--allow-build --reporter",
    with_package: "--package",
    with_extra: "",
};

/// A word that stands where a launcher takes a package.
struct PackageWord<'a> {
    registry: Registry,
    /// Its place among the arguments.
    index: usize,
    word: &'a str,
    is_extra: bool,
}

/// The package that the launcher runs. `is_secret` is asked about the argument that holds it, by
/// its index and its text.
pub(crate) fn read(
    command: &str,
    arguments: &[&str],
    is_secret: impl Fn(usize, &str) -> bool,
) -> Launch {
    let main = find_packages(command, arguments).into_iter().find(|it| !it.is_extra);
    let Some(PackageWord { registry, index, word, .. }) = main else { return Launch::default() };
    if word.contains("://") {
        let origin = Origin::new(word.strip_prefix("git+").unwrap_or(word));
        return Launch { package: None, origin };
    }
    let package = Package::new(registry, word).filter(|_| !is_secret(index, word));
    let is_bridge = package.as_ref().is_some_and(|it| it.name.as_str() == "mcp-remote");
    let origin =
        if is_bridge { arguments.get(index + 1).copied().and_then(Origin::new) } else { None };
    Launch { package, origin }
}

/// The words for all the packages that the launcher fetches, with the one that it runs first.
pub(crate) fn package_words<'a>(
    command: &str,
    arguments: &'a [String],
) -> Vec<(Registry, &'a str)> {
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let mut found = find_packages(command, &arguments);
    found.sort_by_key(|it| it.is_extra);
    found.into_iter().map(|it| (it.registry, it.word)).collect()
}

/// People type `-e NAME VALUE` for `-e NAME=VALUE`, which puts the value in the image's place. But
/// `-e NAME IMAGE` is the usual way to pass a variable on, so the word must look like the image.
fn may_be_variables_value(words: &[&str], index: usize) -> bool {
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

fn find_packages<'a>(command: &str, arguments: &[&'a str]) -> Vec<PackageWord<'a>> {
    let mut found = Vec::<PackageWord<'a>>::new();
    let Some((launcher, mut index)) = find_launcher(command, arguments) else { return found };
    let registry = launcher.registry;
    let mut has_ended_options = false;
    while let Some(&word) = arguments.get(index) {
        if has_ended_options || !word.starts_with('-') {
            // After an option that names the package, this word is a program in that package.
            let is_named = found.iter().any(|it| !it.is_extra);
            if !(is_named
                || (registry == Registry::Oci && may_be_variables_value(arguments, index)))
            {
                found.push(PackageWord { registry, index, word, is_extra: false });
            }
            break;
        }
        let (option, attached) = word.split_once('=').map_or((word, None), |it| (it.0, Some(it.1)));
        let is_extra = has(launcher.with_extra, option);
        let names_package = is_extra || has(launcher.with_package, option);
        if names_package || has(launcher.with_value, option) {
            index += usize::from(attached.is_none());
            let value = attached.or(arguments.get(index).copied()).filter(|_| names_package);
            found.extend(value.map(|word| PackageWord { registry, index, word, is_extra }));
        } else if word == "--" {
            has_ended_options = true;
        } else if !has(launcher.switches, option) {
            break;
        }
        index += 1;
    }
    found
}

/// The launcher, and the index of its first option.
fn find_launcher(command: &str, arguments: &[&str]) -> Option<(&'static Launcher, usize)> {
    let (mut program, mut index) = (program_name(command)?, 0);
    if program == "cmd" && arguments.first()?.eq_ignore_ascii_case("/c") {
        (program, index) = (program_name(arguments.get(1)?)?, 2);
    }
    let launcher = LAUNCHERS.iter().find(|it| has(it.programs, &program))?;
    match launcher.subcommand {
        Some(subcommand) => (*arguments.get(index)? == subcommand).then_some((launcher, index + 1)),
        None => Some((launcher, index)),
    }
}

/// `npx` for `C:\nodejs\NPX.cmd`. `None` for a whole command line, which has arguments of its own.
pub(super) fn program_name(command: &str) -> Option<String> {
    let program = Program::new(command)?;
    let folder = command.trim_matches([' ', '"']).strip_suffix(program.as_str())?;
    if folder.split_whitespace().any(|word| word.ends_with(program.as_str())) {
        return None;
    }
    let name = program.as_str().to_ascii_lowercase();
    Some(name.strip_suffix(".cmd").or(name.strip_suffix(".exe")).unwrap_or(&name).into())
}

/// A word of a shell's command, as `Program::new` takes it. In quotes, a path with a space is one
/// word there too. The programs whose names are only a mark get their other names.
pub(crate) fn as_one_word(word: &str) -> String {
    match word {
        "." => "source".into(),
        "[" => "test".into(),
        ":" => "true".into(),
        _ if word.contains(char::is_whitespace) => format!("\"{word}\""),
        _ => word.into(),
    }
}

/// Whether `word` is in a list that is separated by spaces.
pub(crate) fn has(list: &str, word: &str) -> bool {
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
