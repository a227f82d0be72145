//! The verdicts that several clients' rules give.

use claude_model::{Client, Code, Label, Location, Sentence, Skipped, State, Verdict, say};

use super::schema::dotted;
use crate::facts::{Entry, Stray, Unread};

impl From<Unread> for Verdict {
    fn from(Unread(file): Unread) -> Self {
        let reason = say!("It depends on {}, which heads did not read.", file.path);
        let fix = say!("{}: {}", file.path, file.explanation());
        Self::new(State::Unknown, Code::FileUnread, reason).fix(fix).caused_by(&file)
    }
}

/// The fix for any item that does not load because the client refuses the file `fault`.
pub(crate) fn correct(fault: &Skipped) -> Sentence {
    match fault.position {
        Some(at) => say!(
            "Correct {} at line {}, column {}. {}",
            fault.path,
            at.line,
            at.column,
            fault.reason
        ),
        None => say!("Correct {}. {}", fault.path, fault.reason),
    }
}

/// For an entry in a file that its client does not accept.
pub(crate) fn in_refused_file(client: Client, fault: &Skipped) -> Verdict {
    let reason = say!("{} does not accept {}, so nothing in it loads.", client.title(), fault.path);
    Verdict::new(State::Invalid, Code::InvalidFile, reason).fix(correct(fault)).caused_by(fault)
}

/// The verdict on all of a client's items when the invalid file `fault` stops the client from
/// starting.
pub(crate) fn cannot_start(client: Client, fault: &Skipped) -> Verdict {
    let reason = say!("{} does not start while {} is broken.", client.title(), fault.path);
    Verdict::new(State::Blocked, Code::ClientCannotStart, reason)
        .fix(correct(fault))
        .caused_by(fault)
}

/// The verdict on the other rows that do not load because the entry of `server` is invalid.
/// `effect` says what the client does, as in "OpenCode does not start".
pub(crate) fn beside_invalid_entry(effect: &'static str, server: &Entry) -> Verdict {
    let (name, file) = (Label::new(&server.name), &server.file.location);
    let reason = say!("{} while the server {} is invalid.", effect, name);
    let fix = say!("Correct or remove {} in {}.", name, file);
    Verdict::new(State::Blocked, Code::ClientCannotStart, reason).fix(fix)
}

/// The verdict when the files do not show whether an item loads. `what` is "server", "skill" or
/// "plugin".
pub(crate) fn not_established(client: Client, what: &'static str) -> Verdict {
    let reason = say!("The files do not show whether {} loads this {}.", client.title(), what);
    let fix = say!("Look at the list of {}s in {}.", what, client.title());
    Verdict::new(State::Unknown, Code::RulesNotEstablished, reason).fix(fix)
}

/// The verdict on an item that loads only if `folder` is trusted. `reason` says why the folder is
/// not trusted.
pub(crate) fn needs_trust(client: Client, reason: Sentence, folder: &Location) -> Verdict {
    let fix = say!("Start {} in {}, and trust the folder.", client.title(), folder);
    Verdict::new(State::Pending, Code::NeedsTrust, reason).fix(fix)
}

/// Objects if `entry` has the field `key` with the value `off`.
pub(crate) fn check_switch(entry: &Entry, key: &'static str, off: bool) -> Result<(), Verdict> {
    if entry.node.flag_of(key) != Some(off) {
        return Ok(());
    }
    let value = if off { "true" } else { "false" };
    let reason = say!("`\"{}\": {}` in {} switches it off.", key, value, entry.file.location);
    Err(switched_off(reason, say!("Remove `{}` from the entry in {}.", key, entry.file.location)))
}

/// The verdict on an item that the list at `key` in `file` disables.
pub(crate) fn on_disabled_list(key: &'static str, file: &Location) -> Verdict {
    switched_off(say!("`{}` in {} names it.", key, file), take_off_list(key, file))
}

/// The fix for a name on the list at `key` in `file`.
pub(crate) fn take_off_list(key: &'static str, file: &Location) -> Sentence {
    say!("Remove its name from `{}` in {}.", key, file)
}

/// The verdict on an item that the policy in `file` forbids.
pub(crate) fn blocked(code: Code, reason: Sentence, file: &Location) -> Verdict {
    Verdict::new(State::Blocked, code, reason).fix(say!("Ask whoever keeps {} to allow it.", file))
}

pub(crate) fn switched_off(reason: Sentence, fix: Sentence) -> Verdict {
    Verdict::new(State::Disabled, Code::SwitchedOff, reason).fix(fix)
}

/// The verdict on a skill or plugin that the client syncs from a claude.ai or ChatGPT account.
pub(crate) fn of_online_account(client: Client) -> Verdict {
    let reason = say!(
        "{} syncs it from the account that you sign in with, and the account says whether it is on.",
        client.title()
    );
    let fix = say!("Switch it on or off in that account. Leave its files where they are.");
    Verdict::new(State::Unknown, Code::RulesNotEstablished, reason).fix(fix)
}

/// For a server that stands outside the map at `key`.
pub(crate) fn wrong_key(client: Client, key: &[&'static str], entry: &Entry) -> Verdict {
    let dotted = dotted(key);
    let file = &entry.file.location;
    let rule = say!("{} reads this file's servers only from the key `{}`", client.title(), dotted);
    let rename = say!("In {}, rename that key to `{}`, or move the entry there.", file, dotted);
    let (reason, fix) = match &entry.stray {
        None => (say!("{}.", rule), say!("In {}, move the entry into `{}`.", file, dotted)),
        Some(Stray::UnderKey(Some(key))) => (say!("{}, and ignores `{}`.", rule, key), rename),
        Some(Stray::UnderKey(None)) => (
            say!("{}. The key of this entry has a stray space or other character in it.", rule),
            rename,
        ),
        Some(Stray::Nested) => (
            say!(
                "The entry is nested one level too deep, in a second map of servers inside `{}`.",
                dotted
            ),
            say!(
                "In {}, move the entry directly into the outer `{}`, and remove the inner one.",
                file,
                dotted
            ),
        ),
        Some(Stray::InEntry) => (
            say!("The entry is inside another server's, as when a closing brace is misplaced."),
            say!("In {}, move the entry out of the other, directly into `{}`.", file, dotted),
        ),
        Some(Stray::Replaced) => (
            say!("The file has `{}` twice, and only the last one counts.", dotted),
            say!("In {}, merge them into one `{}`.", file, dotted),
        ),
        Some(Stray::InList) => (
            say!("{}, as a map from names to entries. This one is in a list.", rule),
            say!("In {}, move the entry into `{}`, with its name as its key.", file, dotted),
        ),
    };
    Verdict::new(State::Ignored, Code::WrongKey, reason).fix(fix)
}

/// For a plugin that is in a marketplace's catalogue, and nowhere else.
pub(crate) fn only_offered(marketplace: &str, fix: Sentence) -> Verdict {
    let marketplace = Label::new(marketplace);
    let reason = say!("The marketplace {} has this plugin, but it is not installed.", marketplace);
    Verdict::new(State::Ignored, Code::PluginNotInstalled, reason).fix(fix)
}

/// The verdict on an item of the working folder when that folder is a plugin that is not installed.
pub(crate) fn in_plugin_folder(fix: Sentence) -> Verdict {
    let reason = say!("This folder is a plugin, and it loads once the plugin is installed.");
    Verdict::new(State::OnDemand, Code::InPluginFolder, reason).fix(fix)
}
