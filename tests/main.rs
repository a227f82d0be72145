//! The `heads` program and library, run on made-up homes.

mod cases;
mod support;
