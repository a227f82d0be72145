//! The only secret detector in heads. `heads secrets` reports what it finds, and this crate's text
//! types withhold what it finds, so heads never prints a value that it would report as a secret.
//!
//! [`Words`] reads a text and finds the secrets in it. The module `name` says what the name before
//! a value implies, and `value`, `url` and `recognise` say whether the value itself is a secret.
//!
//! Less is reported than is withheld. The module `example` keeps the example values of manuals and
//! tests out of the findings, and `code` does the same for the expressions in a script.

mod code;
mod example;
mod kind;
mod name;
mod placeholder;
mod recognise;
mod reference;
mod token;
mod url;
mod value;
mod withhold;
mod words;

pub use code::holds_secret_in_code;
pub use example::{is_word_of_name, without_default_logins};
pub use kind::{SecretKind, secrets_with_kinds};
pub use name::{Meaning, is_header, is_restated, meaning};
pub use recognise::recognisable_secrets;
pub use token::looks_like_token;
pub use url::{secret_parts_of_url, url_may_sign_in};
pub use value::{has_letter_and_digit_or_symbol, is_credential, is_variable_name};
pub(super) use withhold::withhold_in_path;
pub use withhold::{WITHHELD, may_be_secret, withhold, withhold_in_name};
pub use words::{Words, has_login_after_program};
