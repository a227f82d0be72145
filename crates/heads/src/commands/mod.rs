//! One file for each question that [`Heads`](crate::Heads) answers. Each scans once, asks
//! `problems` or `changes` where it needs to, and makes a view.

pub(crate) mod accounts;
pub(crate) mod check;
mod health;
mod list;
mod review;
mod secrets;
mod why;
