//! Keyed digests. Snapshots hold them, so the bytes that go into one must never change.

use claude_model::Digest;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::format::Node;

/// The secret key for digests. Without the key, a digest cannot be used to check a guessed value.
/// The type has no `Debug`, so that the key cannot be printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DigestKey([u8; 32]);

impl DigestKey {
    /// A key of these random bytes.
    pub fn new(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The digest of a list. Each part is hashed with its length, so that different lists never
    /// give the same input.
    pub fn digest(&self, parts: &[&[u8]]) -> Digest {
        // HMAC pads a key with zeros to the size of a block, and this constructor cannot fail.
        let mut block = [0; 64];
        block[..32].copy_from_slice(&self.0);
        let mut hmac = Hmac::<Sha256>::new(&block.into());
        for part in parts {
            hmac.update(&(part.len() as u64).to_be_bytes());
            hmac.update(part);
        }
        Digest(hmac.finalize().into_bytes().first_chunk().copied().unwrap_or_default())
    }
}

/// A value as bytes that depend neither on its file's language and layout, nor on the order of
/// its keys. `None` if a part of it was not read.
pub(super) fn canonical(value: &Node) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    write(value, &mut bytes)?;
    Some(bytes)
}

fn write(value: &Node, bytes: &mut Vec<u8>) -> Option<()> {
    let mut tag = |tag: u8, number: u64| {
        bytes.push(tag);
        bytes.extend(number.to_be_bytes());
    };
    match value {
        Node::Unread => return None,
        Node::Null => tag(b'0', 0),
        Node::Bool(flag) => tag(b'b', u64::from(*flag)),
        Node::Number(number) => tag(b'n', number.to_bits()),
        Node::Text(text) => {
            // TOML's strings of several lines keep the file's line endings.
            let text = text.replace("\r\n", "\n");
            tag(b't', text.len() as u64);
            bytes.extend(text.as_bytes());
        }
        Node::List(items) => {
            tag(b'l', items.len() as u64);
            for item in items.iter() {
                write(item, bytes)?;
            }
        }
        Node::Map(map) => {
            tag(b'm', map.len() as u64);
            let mut fields: Vec<_> = map.iter().collect();
            fields.sort_by_key(|(key, _)| -> &str { key });
            for (key, value) in fields {
                write(&Node::Text((&**key).into()), bytes)?;
                write(value, bytes)?;
            }
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value was worked out with Python's `hmac`.
    #[test]
    fn digest_is_hmac_sha_256() {
        let digest = DigestKey::new([7; 32]).digest(&[b"db", b"url"]);
        assert_eq!(u128::from_be_bytes(digest.0), 0xa43e19684eba066c9afa606b138dabe8);
    }
}
