//! A review for people, and for GitHub. `lines` puts each row into words and into its section,
//! `changes` puts each change from a base into words, and the two printers share those.

mod changes;
mod github;
mod lines;
mod text;

pub(super) use github::github;
pub(super) use text::text;
