use std::io::ErrorKind;

use claude_model::{Sentence, SkipCode, say};
use safe_fs::{Limit, Refusal};

use crate::format::Excess;

/// The code and the message for a file that could not be opened. `None` if the file simply does not
/// exist.
pub(super) fn describe(refusal: Refusal, limit: Limit) -> Option<(SkipCode, Sentence)> {
    Some(match refusal {
        Refusal::Absent => return None,
        Refusal::LeavesRoot => (
            SkipCode::LinkLeaves,
            say!(
                "It is a link that leaves its folder. To have it read, pass --allow-links-into DIR \
                 with the folder that it points into."
            ),
        ),
        Refusal::Forbidden => (
            SkipCode::LinkLeaves,
            say!(
                "It leads to a credential store or to another kind of file, which heads never opens."
            ),
        ),
        Refusal::BrokenLink => (
            SkipCode::BrokenLink,
            say!("It is a link to nothing. Make it again with the right path, or remove it."),
        ),
        Refusal::NotRegular => {
            (SkipCode::NotRegular, say!("It is a folder, pipe or device, not a regular file."))
        }
        Refusal::TooLarge => {
            (SkipCode::TooLarge, say!("It is over the limit of {} MiB.", limit.bytes() >> 20))
        }
        Refusal::TooMany => {
            (SkipCode::TooMany, say!("It holds more than {} entries.", Limit::ENTRIES))
        }
        Refusal::OutOfHandles => (
            SkipCode::Unreadable,
            say!(
                "It cannot be opened: too many files are open. Raise the limit, as with `ulimit -n 1024`."
            ),
        ),
        Refusal::Protected => (
            SkipCode::Protected,
            say!(
                "macOS does not let this app read it. To have it read, allow your terminal under \
                 System Settings, Privacy & Security, Files and Folders."
            ),
        ),
        Refusal::Unreadable(ErrorKind::PermissionDenied) => {
            (SkipCode::Unreadable, say!("It cannot be read: permission denied."))
        }
        Refusal::Unreadable(_) => (SkipCode::Unreadable, say!("The system could not read it.")),
    })
}

pub(super) fn describe_excess(excess: Excess) -> (SkipCode, Sentence) {
    match excess {
        Excess::Entries(most) => {
            (SkipCode::TooMany, say!("A list or map in it holds more than {} entries.", most))
        }
        Excess::Depth(most) => {
            (SkipCode::TooMany, say!("A value in it is nested more than {} levels deep.", most))
        }
        Excess::Values(most) => (SkipCode::TooMany, say!("It holds more than {} values.", most)),
        Excess::Items(most) => {
            (SkipCode::TooMany, say!("It holds more than {} servers and hooks.", most))
        }
        Excess::Manifest(most) => {
            (SkipCode::TooLarge, say!("Its manifest is over the limit of {} MiB.", most))
        }
    }
}
