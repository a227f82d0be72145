//! The commands that say whether everything is OK. `status`, `health` and `doctor` make the same
//! survey, and so cover the same files, except that `status` does not open the items of the kind
//! `file`.

use claude_scan::{Depth, Request};

use crate::view::{Doctor, Health, Overview, SharedHealth};
use crate::{Error, Heads, Owner, Probe, Query, problems};

impl Heads {
    /// An overview: totals, which client has which server, what needs attention, and what loads in
    /// the query's folder, which by default is the working folder. The folder affects only that
    /// last part.
    pub fn status(&self, owner: &Owner, query: &Query) -> Result<Overview, Error> {
        let setup = self.setup();
        let (request, folder) = (setup.request(query)?, setup.folder_of(query)?);
        let request = Request { folder: None, ..request };
        let survey = setup.survey(&request, Some(&folder), Depth::Items);
        let problems = problems::list(&survey, &setup.check_wanted(&request, None)?);
        let kind = claude_scan::folder_kind(&folder);
        let folder = survey.folder.clone().unwrap_or_else(|| setup.machine.locate(&folder));
        Ok(Overview::new(owner, survey, (&folder, query.folder.is_some()), kind, &problems))
    }

    /// Every problem in the home, the recorded projects and the working folder. With a probe, it
    /// also has a row for each server.
    pub fn health(&self, owner: &Owner, probe: Option<&Probe>) -> Result<Health, Error> {
        self.health_of(owner, &Query::new(), probe)
    }

    /// Like [`Self::health`], for one client, one account, or what a client gets in one folder.
    pub fn health_of(
        &self,
        owner: &Owner,
        query: &Query,
        probe: Option<&Probe>,
    ) -> Result<Health, Error> {
        let setup = self.setup();
        let survey = setup.survey_for(query, Depth::Files)?;
        let checkups = setup.check_wanted(&setup.request(query)?, probe)?;
        Ok(Health::new(owner, &survey, &checkups, &problems::list(&survey, &checkups)))
    }

    /// The problems of [`Self::health_of`] without any name, path or host, for a public bug report.
    /// It still requires an [`Owner`], because a result for one account or folder confirms that its
    /// name exists.
    pub fn health_to_share(
        &self,
        _: &Owner,
        query: &Query,
        probe: Option<&Probe>,
    ) -> Result<SharedHealth, Error> {
        let setup = self.setup();
        let survey = setup.survey_for(query, Depth::Files)?;
        let checkups = setup.check_wanted(&setup.request(query)?, probe)?;
        Ok(SharedHealth::new(&survey, &problems::list(&survey, &checkups)))
    }

    /// Whether every file that [`Self::health_of`] covers could be read.
    pub fn doctor(&self, owner: &Owner, query: &Query) -> Result<Doctor, Error> {
        Ok(Doctor::new(owner, self.setup().survey_for(query, Depth::Files)?.inventory))
    }
}
