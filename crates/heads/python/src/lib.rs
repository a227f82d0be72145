//! `heads._native`: the library's calls, each giving its view as JSON text, and the program.
//!
//! The package in `python/heads` is the supported surface. Every call here releases the GIL.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]
#![cfg_attr(not(test), forbid(clippy::print_stdout, clippy::print_stderr))]

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use heads::{
    Builder, ErrorKind, Heads, NewAccount, Owner, Probe, ProbePermit, Query, Runner, UnknownValue,
};
use pyo3::exceptions::{PyFileNotFoundError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;

/// Python runs its signal handlers only when asked, so a probe asks this often.
const SIGNAL_POLL: Duration = Duration::from_millis(50);

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // A panic's message may quote whatever was being read. The hook is this library's alone.
    std::panic::set_hook(Box::new(|_| {}));
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_class::<Computer>()
}

/// Runs the `heads` program, and gives its exit status. It may also end or replace the process.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| heads::cli::main(arguments))
}

/// Which computer to look at. Nothing is read until a method is called.
#[pyclass(frozen, module = "heads._native")]
struct Computer {
    builder: Builder,
}

/// The folder, the client and the account.
#[derive(FromPyObject)]
struct Filters(Option<PathBuf>, Option<String>, Option<String>);

#[pymethods]
impl Computer {
    #[new]
    fn new(home: Option<PathBuf>, system_root: Option<PathBuf>, links: Vec<PathBuf>) -> Self {
        let mut builder = Heads::builder();
        if let Some(home) = home {
            builder = builder.home(home);
        }
        if let Some(root) = system_root {
            builder = builder.system_root(root);
        }
        for folder in links {
            builder = builder.allow_links_into(folder);
        }
        Self { builder }
    }

    fn list(
        &self,
        py: Python<'_>,
        filters: Filters,
        kind: Option<&str>,
        state: Option<&str>,
    ) -> PyResult<String> {
        let mut query = filters.query().map_err(exception)?;
        if let Some(kind) = kind {
            query = query.kind(parse("kind", kind.strip_suffix('s').unwrap_or(kind))?);
        }
        if let Some(state) = state {
            query = query.state(parse("state", state)?);
        }
        py.detach(|| self.for_owner(|heads, owner| heads.list(owner, &query)))
    }

    fn status(&self, py: Python<'_>, filters: Filters) -> PyResult<String> {
        py.detach(|| self.for_owner(|heads, owner| heads.status(owner, &filters.query()?)))
    }

    fn summary(&self, py: Python<'_>, filters: Filters) -> PyResult<String> {
        py.detach(|| self.for_owner(|heads, owner| heads.summary(owner, &filters.query()?)))
    }

    fn doctor(&self, py: Python<'_>, filters: Filters) -> PyResult<String> {
        py.detach(|| self.for_owner(|heads, owner| heads.doctor(owner, &filters.query()?)))
    }

    fn secrets(
        &self,
        py: Python<'_>,
        files: Option<Vec<PathBuf>>,
        staged: bool,
        filters: Filters,
    ) -> PyResult<String> {
        py.detach(|| {
            self.for_owner(|heads, owner| match files {
                Some(files) => heads.secrets_in_files(owner, &files, &filters.query()?),
                None if staged => heads.secrets_staged(owner, &filters.query()?),
                None => heads.secrets(owner, &filters.query()?),
            })
        })
    }

    fn why(&self, py: Python<'_>, name: &str, filters: Filters) -> PyResult<String> {
        py.detach(|| self.for_owner(|heads, owner| heads.why(owner, name, &filters.query()?)))
    }

    fn context(&self, py: Python<'_>, filters: Filters) -> PyResult<String> {
        py.detach(|| self.for_owner(|heads, owner| heads.context(owner, &filters.query()?)))
    }

    fn review(&self, py: Python<'_>, folder: PathBuf, base: Option<PathBuf>) -> PyResult<String> {
        let without_need_of_home = Self { builder: self.builder.clone().home_is_optional() };
        py.detach(|| {
            without_need_of_home
                .for_owner(|heads, owner| heads.review(owner, &folder, base.as_deref()))
        })
    }

    fn accounts(&self, py: Python<'_>, mcp: bool, timeout: Option<f64>) -> PyResult<String> {
        interruptibly(py, timeout, |probe| {
            self.for_owner(|heads, owner| heads.accounts(owner, mcp.then_some(&probe)))
        })
    }

    fn account(
        &self,
        py: Python<'_>,
        name: &str,
        mcp: bool,
        timeout: Option<f64>,
    ) -> PyResult<String> {
        interruptibly(py, timeout, |probe| {
            self.for_owner(|heads, owner| heads.account(owner, name, mcp.then_some(&probe)))
        })
    }

    fn add_account(
        &self,
        py: Python<'_>,
        name: &str,
        runner: &str,
        dir: PathBuf,
        token_variable: Option<&str>,
    ) -> PyResult<String> {
        let mut account = NewAccount::new(name, parse("runner", runner)?, dir);
        if let Some(variable) = token_variable {
            account = account.token_variable(variable);
        }
        py.detach(|| self.for_owner(|heads, owner| heads.add_account(owner, &account)))
    }

    fn remove_account(&self, py: Python<'_>, name: &str) -> PyResult<String> {
        py.detach(|| self.for_owner(|heads, owner| heads.remove_account(owner, name)))
    }

    fn claude_account(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| {
            self.for_owner(|heads, owner| Ok(heads.current_account(owner, Runner::Claude)))
        })
    }

    fn health(
        &self,
        py: Python<'_>,
        deep: bool,
        share: bool,
        filters: Filters,
        timeout: Option<f64>,
    ) -> PyResult<String> {
        interruptibly(py, timeout, |probe| {
            let probe = deep.then_some(&probe);
            if share {
                self.for_owner(|heads, owner| {
                    heads.health_to_share(owner, &filters.query()?, probe)
                })
            } else {
                self.for_owner(|heads, owner| heads.health_of(owner, &filters.query()?, probe))
            }
        })
    }

    fn check(
        &self,
        py: Python<'_>,
        name: Option<&str>,
        filters: Filters,
        timeout: Option<f64>,
    ) -> PyResult<String> {
        interruptibly(py, timeout, |probe| {
            self.for_owner(|heads, owner| heads.check(owner, name, &filters.query()?, &probe))
        })
    }

    fn snapshot(&self, py: Python<'_>, name: Option<&str>) -> PyResult<String> {
        py.detach(|| self.for_owner(|heads, owner| heads.snapshot(owner, name)))
    }

    fn diff(&self, py: Python<'_>, since: Option<&str>, filters: Filters) -> PyResult<String> {
        py.detach(|| self.for_owner(|heads, owner| heads.diff(owner, since, &filters.query()?)))
    }

    fn diff_between(&self, py: Python<'_>, a: &str, b: &str, filters: Filters) -> PyResult<String> {
        py.detach(|| {
            self.for_owner(|heads, owner| heads.diff_between(owner, a, b, &filters.query()?))
        })
    }

    fn summary_counts(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.for_anyone(|counts| Ok(counts.summary())))
    }

    fn doctor_counts(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.for_anyone(|counts| Ok(counts.doctor())))
    }

    fn account_counts(&self, py: Python<'_>, mcp: bool, timeout: Option<f64>) -> PyResult<String> {
        interruptibly(py, timeout, |probe| {
            self.for_anyone(|counts| {
                if mcp {
                    counts.allow_probes(ProbePermit::new(&owner(), probe)).probe_accounts()
                } else {
                    Ok(counts.accounts())
                }
            })
        })
    }
}

impl Computer {
    fn for_owner<T: Serialize>(
        &self,
        ask: impl FnOnce(&Heads, &Owner) -> Result<T, heads::Error>,
    ) -> PyResult<String> {
        json(|| {
            self.builder.clone().build().and_then(|heads| ask(&heads, &owner())).map_err(exception)
        })
    }

    /// The caller may show an exception to anyone too, so its message holds no path.
    fn for_anyone<T: heads::NameFree + Serialize>(
        &self,
        ask: impl FnOnce(heads::CountsOnly) -> Result<T, heads::NotProbed>,
    ) -> PyResult<String> {
        const MISSING: &str = "the home, or a folder of allow_links_into, cannot be opened";
        json(|| {
            let heads =
                self.builder.clone().build().map_err(|_| PyFileNotFoundError::new_err(MISSING))?;
            ask(heads.counts_only()).map_err(|reason| PyRuntimeError::new_err(reason.to_string()))
        })
    }
}

impl Filters {
    fn query(self) -> Result<Query, heads::Error> {
        let Self(folder, client, account) = self;
        let mut query = Query::new();
        if let Some(folder) = folder {
            query = query.folder(folder);
        }
        if let Some(account) = account {
            query = query.account(account);
        }
        if let Some(id) = client {
            query = query.client_id(&id)?;
        }
        Ok(query)
    }
}

#[expect(clippy::disallowed_methods, reason = "the embedding program can read the files itself")]
fn owner() -> Owner {
    Owner::local_process()
}

/// PyO3 would raise a panic, with its message, as an exception that `except Exception` misses.
fn json<T: Serialize>(ask: impl FnOnce() -> PyResult<T>) -> PyResult<String> {
    let view = catch_unwind(AssertUnwindSafe(ask)).map_err(|_| internal_error())??;
    serde_json::to_string(&view).map_err(|_| internal_error())
}

/// Runs `ask` on a thread. An exception from a signal handler, such as Ctrl-C's, cancels the probe,
/// and is raised once that has ended what it started.
fn interruptibly(
    py: Python<'_>,
    timeout: Option<f64>,
    ask: impl FnOnce(Probe) -> PyResult<String> + Send,
) -> PyResult<String> {
    let cancel = Arc::new(AtomicBool::new(false));
    let mut probe = Probe::new().cancel_on(cancel.clone());
    if let Some(timeout) = timeout {
        probe = probe.timeout(seconds(timeout)?);
    }
    let wait = |answer: mpsc::Receiver<_>| loop {
        match answer.recv_timeout(SIGNAL_POLL) {
            Ok(answer) => return answer,
            Err(mpsc::RecvTimeoutError::Disconnected) => return Err(internal_error()),
            Err(mpsc::RecvTimeoutError::Timeout) => Python::try_attach(|py| py.check_signals())
                .unwrap_or_else(|| Err(PyRuntimeError::new_err("Python is shutting down")))
                .inspect_err(|_| cancel.store(true, Ordering::Relaxed))?,
        }
    };
    py.detach(|| {
        std::thread::scope(|scope| {
            let (send, answer) = mpsc::channel();
            scope.spawn(move || drop(send.send(ask(probe))));
            wait(answer)
        })
    })
}

fn parse<T: FromStr<Err = UnknownValue>>(argument: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|error| PyValueError::new_err(format!("{argument}: {error}")))
}

fn seconds(seconds: f64) -> PyResult<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| PyValueError::new_err("timeout must be a number of seconds above 0"))
}

fn exception(error: heads::Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::NoSuchFolder | ErrorKind::NoSuchSnapshot => {
            PyFileNotFoundError::new_err(message)
        }
        ErrorKind::NoSuchAccount
        | ErrorKind::NoSuchClient
        | ErrorKind::InvalidAccount
        | ErrorKind::TooLarge
        | ErrorKind::InvalidArgument => PyValueError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

fn internal_error() -> PyErr {
    PyRuntimeError::new_err("internal error; its message is withheld, as it may hold a secret")
}
