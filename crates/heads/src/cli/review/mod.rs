//! A review for people, and for GitHub. `lines` puts each row into words and into its section,
//! and the two printers share those.

mod github;
mod lines;
mod text;

pub(super) use github::github;
pub(super) use text::text;
