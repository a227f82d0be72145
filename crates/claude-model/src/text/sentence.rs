use alloc::boxed::Box;
use alloc::string::{String, ToString};

use super::shell::quote;
use super::{KeyName, Label, Location, Origin, Program};

/// A message made of heads' own words and of text from which secrets have already been removed.
/// Build one with [`say!`](crate::say).
///
/// The second field holds the first [`command!`](crate::command) that was put into the sentence, or
/// is empty. It is stored separately so that callers need not parse the command out of the text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sentence(Box<str>, Box<str>);

impl Sentence {
    /// Puts each part in the place of a `{}`. As in `format!`, a doubled brace is a brace.
    pub fn new(template: &'static str, parts: &[&dyn Part]) -> Self {
        let mut text = String::with_capacity(template.len());
        let command = parts.iter().find_map(|part| part.command()).unwrap_or_default().into();
        let mut parts = parts.iter();
        let mut characters = template.chars().peekable();
        while let Some(character) = characters.next() {
            if character == '{' && characters.next_if_eq(&'}').is_some() {
                parts.next().into_iter().for_each(|part| part.write(&mut text));
                continue;
            }
            if matches!(character, '{' | '}') {
                characters.next_if_eq(&character);
            }
            text.push(character);
        }
        Self(text.into(), command)
    }

    /// Marks the whole text as a command.
    #[must_use]
    pub fn into_command(self) -> Self {
        Self(self.0.clone(), self.0)
    }

    /// The part of the text that can be pasted into a shell, if there is one.
    pub fn command(&self) -> Option<&str> {
        Some(&*self.1).filter(|command| !command.is_empty())
    }

    /// A field's path without its positions in lists: `allow[2].a` becomes `allow.a`.
    #[must_use]
    pub fn without_indexes(&self) -> Self {
        Self(self.0.split(['[', ']']).step_by(2).collect(), Box::default())
    }

    /// The sentence with each backticked mention of `program` replaced by `[withheld]`.
    #[must_use]
    pub fn withholding(&self, program: &Program) -> Self {
        let text = self.0.replace(&alloc::format!("`{program}`"), super::detect::WITHHELD);
        // Drop the stored command if it held the name that was just withheld.
        let command = if text.contains(&*self.1) { self.1.clone() } else { Box::default() };
        Self(text.into(), command)
    }
}

readable!(Sentence);

/// Builds a [`Sentence`] from a literal and [`Part`]s.
///
/// ```
/// let name = claude_model::Label::new("db");
/// assert_eq!(claude_model::say!("{} is off", name).as_str(), "db is off");
/// ```
///
/// Text that was read from anywhere is no part:
///
/// ```compile_fail
/// let name = String::from("db");
/// assert_eq!(claude_model::say!("{} is off", name).as_str(), "db is off");
/// ```
#[macro_export]
macro_rules! say {
    ($template:literal $(, $part:expr)* $(,)?) => {{
        // Lets the compiler count the places; `concat!` turns off capture by name.
        let _ = format_args!(concat!($template) $(, stringify!($part))*);
        $crate::Sentence::new($template, &[$(&$part),*])
    }};
}

/// Like [`say!`](crate::say), for a command that works when it is pasted into a shell as it is. A
/// sentence that has it as a part remembers it.
///
/// ```
/// use claude_model::{command, say};
///
/// let fix = say!("Run `{}`, and approve it.", command!("claude"));
/// assert_eq!(fix.as_str(), "Run `claude`, and approve it.");
/// assert_eq!(fix.command(), Some("claude"));
/// ```
#[macro_export]
macro_rules! command {
    ($template:literal $(, $part:expr)* $(,)?) => {
        $crate::say!($template $(, $part)*).into_command()
    };
}

/// What may stand in a [`Sentence`]: a literal, a number, reduced text, or a list of them.
pub trait Part: sealed::Write {}

impl<T: sealed::Write + ?Sized> Part for T {}

mod sealed {
    pub trait Write {
        fn write(&self, text: &mut alloc::string::String);

        fn command(&self) -> Option<&str> {
            None
        }
    }
}

macro_rules! parts {
    ($($part:ty),+) => {$(
        impl sealed::Write for $part {
            fn write(&self, text: &mut String) {
                text.push_str(&self.to_string());
            }
        }
    )+};
}

parts!(&'static str, u16, u64, usize, KeyName, Label, Location, Origin, Program);

impl sealed::Write for Sentence {
    fn write(&self, text: &mut String) {
        text.push_str(&self.0);
    }

    fn command(&self) -> Option<&str> {
        Self::command(self)
    }
}

impl<T: sealed::Write + ?Sized> sealed::Write for &T {
    fn write(&self, text: &mut String) {
        (**self).write(text);
    }

    fn command(&self) -> Option<&str> {
        (**self).command()
    }
}

/// A long list is cut short, so that the sentence stays readable.
impl<T: sealed::Write> sealed::Write for alloc::vec::Vec<T> {
    fn write(&self, text: &mut String) {
        const SHOWN: usize = 8;
        for (index, part) in self.iter().take(SHOWN).enumerate() {
            text.push_str(if index == 0 { "" } else { ", " });
            part.write(text);
        }
        if self.len() > SHOWN {
            text.push_str(&alloc::format!(" and {} more", self.len() - SHOWN));
        }
    }
}

/// Quotes a part as one shell word. cmd does not expand `~`, so on Windows a fix must name a
/// [`Location`] outside the command, as [`shell::in_folder`](super::shell::in_folder) does.
#[derive(Clone, Copy, Debug)]
pub struct Quoted<T>(pub T);

impl sealed::Write for Quoted<&Label> {
    fn write(&self, text: &mut String) {
        text.push_str(&quote(self.0.as_str()));
    }
}

impl sealed::Write for Quoted<&Location> {
    fn write(&self, text: &mut String) {
        // The shell expands `~` only outside quotes.
        match self.0.as_str().strip_prefix('~') {
            Some("" | "/") => text.push('~'),
            Some(rest) if rest.starts_with('/') => {
                text.push_str("~/");
                text.push_str(&quote(rest.trim_start_matches('/')));
            }
            _ => text.push_str(&quote(self.0.as_str())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_not_read_as_templates() {
        assert_eq!(say!("${{{}}} {}", Label::new("{}"), 2_usize).as_str(), "${{}} 2");
    }

    #[test]
    #[cfg(unix)]
    fn names_and_paths_are_one_shell_word() {
        let (name, path) = (Label::new("a'; rm $x"), Location::new("/h/my code", &["/h"]));
        let command = say!("cd {} && get {}", Quoted(&path), Quoted(&name));
        assert_eq!(command.as_str(), r"cd ~/'my code' && get 'a'\''; rm $x'");
    }
}
