//! The `heads` program and library, run on made-up homes.

mod accounts;
mod bad_input;
mod cases;
#[cfg(unix)]
mod causes;
mod changes;
mod codes;
mod context;
mod embedding;
mod fixes;
mod guarantees;
mod health;
mod hooks;
mod lines;
mod listing;
mod manual;
mod other_clients;
mod others;
mod packages;
mod plugin_folder;
mod released;
mod review;
mod runs;
mod schemas;
mod secrets;
#[cfg(all(feature = "http", feature = "mcp"))]
mod serve;
mod status;
mod support;
mod terminal;
mod unread;
mod unrecorded_rules;
mod user_problems;
mod why;
