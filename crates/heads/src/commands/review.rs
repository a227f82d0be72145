//! `heads review`: what a folder would run and allow, or how that differs from a base folder.

use std::path::{Path, PathBuf};

use claude_model::say;
use claude_scan::{DigestKey, Reviewed};

use crate::view::Review;
use crate::{Error, ErrorKind, Heads, Owner, builder, changes, problems};

impl Heads {
    /// What the project, plugin or marketplace in `folder` would run and allow, and its mistakes.
    /// With a `base`, only how it differs from that folder.
    ///
    /// Nothing outside those folders is read. The home, the environment and the allowed links make
    /// no difference, so every computer gives the same answer.
    pub fn review(
        &self,
        owner: &Owner,
        folder: &Path,
        base: Option<&Path>,
    ) -> Result<Review, Error> {
        let folder = self.real_folder(folder)?;
        let base = base.map(|base| self.real_folder(base)).transpose()?;
        let mut reviewed = self.scan(&folder, None)?;
        let Some(base) = base else {
            let mistakes = problems::review::mistakes(&mut reviewed);
            return Ok(Review::new(owner, reviewed, &mistakes));
        };

        // The base is searched only if the answer depends on it.
        let mut earlier = None;
        if !reviewed.inventory.accepted.is_empty() {
            let earlier = earlier.insert(self.scan(&base, None)?);
            problems::review::reopen_newly_accepted(&mut reviewed, earlier);
        }
        let mut mistakes = problems::review::mistakes(&mut reviewed);
        if !mistakes.is_empty() {
            let mut earlier = earlier.map_or_else(|| self.scan(&base, None), Ok)?;
            problems::review::keep_new(&mut mistakes, &problems::review::mistakes(&mut earlier));
        }
        let key = Some(changes::temporary_key()?);
        let (before, now) = (self.scan(&base, key)?, self.scan(&folder, key)?);
        let row_ids = Review::ids_by_key(&reviewed.inventory);
        let difference = changes::review::difference(&before, &now, &row_ids);
        // Only the scan that compares has read every file of an item.
        reviewed.inventory.skipped = now.inventory.skipped;
        Ok(Review::new(owner, reviewed, &mistakes).only(difference))
    }

    fn real_folder(&self, folder: &Path) -> Result<PathBuf, Error> {
        let folder = builder::existing(self.machine(), folder)?;
        Ok(claude_scan::existing_folder(&folder).unwrap_or(folder))
    }

    fn scan(&self, folder: &Path, key: Option<DigestKey>) -> Result<Reviewed, Error> {
        claude_scan::review(folder, key).map_err(|claude_scan::TooLarge| {
            let message = say!(
                "{} was not reviewed: it holds or links to too many files and entries, or does not \
                 answer. Review its subfolders one by one",
                self.machine().locate(folder)
            );
            Error::new(ErrorKind::TooLarge, message)
        })
    }
}
