use alloc::string::String;

use super::clean::{cut, one_line};
use super::detect::{withhold, withhold_in_name};

/// A name that a person or a third party chose: cleaned, one line, at most 120 characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(String);

impl Label {
    /// Cleans and shortens `name`. Only secrets that can be detected from the text alone are
    /// withheld, so never pass a value from a server's entry.
    pub fn new(name: &str) -> Self {
        Self(cut(withhold_in_name(&one_line(name)), 120))
    }
}

/// A skill's description: cleaned, one line, at most 400 characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description(String);

impl Description {
    /// Cleans and cuts `text`, and withholds any secret in it.
    pub fn new(text: &str) -> Self {
        Self(cut(withhold(&one_line(text)), 400))
    }
}

readable!(Label);
readable!(Description);
