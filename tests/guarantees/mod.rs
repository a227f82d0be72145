//! One property for each promise in `docs/guarantees.md`: `cargo test guarantees`.
//!
//! The cases are the same in every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for others.

mod command_lines;
mod everything;
mod flagged;
mod generate;
#[cfg(unix)]
mod links;
#[cfg(unix)]
mod looking;
mod names;
#[cfg(unix)]
mod narrowing;
#[cfg(all(unix, feature = "http", feature = "mcp"))]
mod one_answer;
#[cfg(unix)]
mod projects;
mod secrets;
mod silence;
mod text;

use heads::view::Listing;
use heads::{Heads, Owner, Query};
use proptest::test_runner::{Config, RngSeed};

use crate::support::Home;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn library(home: &Home) -> Heads {
    let builder = Heads::builder().home(&home.path).system_root(&home.system);
    builder.environment(home.variables.clone()).build().unwrap()
}

fn list(home: &Home) -> Listing {
    library(home).list(&Owner::local_process(), &Query::new()).unwrap()
}

/// Every view that the owner has of the home and of `name` in it, as JSON and as `Debug`.
fn every_view(home: &Home, name: &str) -> String {
    let (heads, owner, all) = (library(home), Owner::local_process(), Query::new());
    let views = (
        heads.list(&owner, &all).unwrap(),
        heads.why(&owner, name, &all.clone().folder(&home.path)).unwrap(),
        heads.doctor(&owner, &all).unwrap(),
        heads.secrets(&owner, &all).unwrap(),
        heads.summary(&owner, &all).unwrap(),
        heads.health(&owner, None).unwrap(),
    );
    format!("{}\n{views:?}", serde_json::to_string(&views).unwrap())
}
