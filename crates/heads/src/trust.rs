/// Proof that whoever asks may see names, paths and fingerprints. These reveal employers and
/// customers, so every call that returns one takes an `Owner`.
#[derive(Debug)]
pub struct Owner(());

impl Owner {
    /// The user who runs this process, and who could read the files anyway.
    ///
    /// Do not use it to answer a network request, or an agent that the user has not allowed to see
    /// names. Give those [`CountsOnly`](crate::CountsOnly).
    pub fn local_process() -> Self {
        Self(())
    }
}

/// The secret that makes an [`Owner`] of whoever sends it. It lasts for one run of the web head,
/// is never written to a file, and has no `Debug`.
#[cfg(feature = "http")]
pub(crate) struct Token(String);

#[cfg(feature = "http")]
impl Token {
    /// 256 bits from the operating system. It takes an owner, because the token grants owner trust.
    pub(crate) fn generate(_: &Owner) -> std::io::Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes)
            .map_err(|_| std::io::Error::other("the system gave no random bytes for a token"))?;
        Ok(Self(hex::encode(bytes)))
    }

    /// The time taken does not depend on how much of `offered` is right.
    pub(crate) fn verify(&self, offered: &str) -> Option<Owner> {
        use subtle::ConstantTimeEq;
        let is_equal = bool::from(self.0.as_bytes().ct_eq(offered.as_bytes()));
        if is_equal { Some(Owner(())) } else { None }
    }

    /// For the links that an owner follows.
    pub(crate) fn reveal(&self, _: &Owner) -> &str {
        &self.0
    }
}
