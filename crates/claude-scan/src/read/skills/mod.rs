//! Finding skills on disk, for every client. Which of them load is for each client's rules.

mod bundle;
mod commands;
mod file;
mod one_level;
mod roots;
mod tree;

pub(crate) use commands::{commands, markdown_files};
pub(crate) use file::SkillReader;
pub(crate) use one_level::{SkillsDir, one_level, top_and_one_level};
pub(crate) use roots::{in_project, open, open_in_project, open_named};
pub(crate) use tree::{Search, search, tree};
