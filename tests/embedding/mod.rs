//! What a program that embeds heads relies on.

#[cfg(target_os = "linux")]
mod locators;
#[cfg(unix)]
pub(crate) mod rows;
mod views;
#[cfg(unix)]
mod winners;
