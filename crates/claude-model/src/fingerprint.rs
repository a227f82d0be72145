use core::fmt;

use sha2::{Digest, Sha256};

use crate::{Description, KeyName, Label, Shape};

/// The first 16 hex digits of a SHA-256. Only fields from which secrets have already been removed
/// are hashed, so a fingerprint cannot be used to guess a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 8]);

impl Fingerprint {
    /// Covers transport, program, argument count, host, and variable and header names.
    pub fn of_server(shape: &Shape) -> Self {
        let mut hash = Fields::tagged("heads server 1");
        hash.text(shape.transport.as_str());
        hash.text(shape.program.as_ref().map_or("", |program| program.as_str()));
        hash.number(shape.arguments);
        hash.text(shape.origin.as_ref().map_or("", |origin| origin.as_str()));
        hash.list(shape.variables.iter().map(KeyName::as_str));
        hash.list(shape.headers.iter().map(KeyName::as_str));
        hash.finish()
    }

    /// Covers name, description, frontmatter keys and bundled files' names. Both lists are sorted.
    pub fn of_skill(name: &Label, about: &Description, keys: &[Label], files: &[Label]) -> Self {
        let mut hash = Fields::tagged("heads skill 1");
        hash.text(name.as_str());
        hash.text(about.as_str());
        hash.list(keys.iter().map(Label::as_str));
        hash.list(files.iter().map(Label::as_str));
        hash.finish()
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = [0; 16];
        hex::encode_to_slice(self.0, &mut digits).map_err(|_| fmt::Error)?;
        formatter.write_str(str::from_utf8(&digits).map_err(|_| fmt::Error)?)
    }
}

/// Each field carries its length, so that no two lists of fields give the same bytes.
struct Fields(Sha256);

impl Fields {
    fn tagged(tag: &str) -> Self {
        let mut fields = Self(Sha256::new());
        fields.text(tag);
        fields
    }

    fn number(&mut self, number: usize) {
        self.0.update((number as u64).to_be_bytes());
    }

    fn text(&mut self, text: &str) {
        self.number(text.len());
        self.0.update(text);
    }

    fn list<'a>(&mut self, texts: impl ExactSizeIterator<Item = &'a str>) {
        self.number(texts.len());
        texts.for_each(|text| self.text(text));
    }

    fn finish(self) -> Fingerprint {
        Fingerprint(self.0.finalize().first_chunk().copied().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;
    use alloc::vec;

    use super::*;
    use crate::{Program, Transport};

    /// Other programs store fingerprints, so they must not change. The expected values were
    /// computed independently of this code.
    #[test]
    fn fingerprints_never_change() {
        let shape = Shape {
            transport: Transport::Stdio,
            program: Program::new("npx"),
            arguments: 2,
            origin: None,
            variables: vec![KeyName::variable("API_KEY").unwrap()],
            headers: vec![],
        };
        assert_eq!(Fingerprint::of_server(&shape).to_string(), "cfe8d18a7aca3da6");

        let (name, about) = (Label::new("tidy"), Description::new("Tidies."));
        let skill = Fingerprint::of_skill(&name, &about, &[Label::new("name")], &[]);
        assert_eq!(skill.to_string(), "1e8ce51efb659f82");
    }
}
