/// Proof that whoever asks may see names, paths and fingerprints. These reveal employers and
/// customers, so every call that returns one takes an `Owner`.
#[derive(Debug)]
pub struct Owner(());

impl Owner {
    /// The person who runs this process, who could read the files anyway.
    ///
    /// Do not use it to answer a network request or an agent: give those
    /// [`CountsOnly`](crate::CountsOnly).
    pub fn local_process() -> Self {
        Self(())
    }
}
