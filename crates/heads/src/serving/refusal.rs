use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::NotProbed;

/// Every error that a caller without trust can get. It has no field, so it cannot repeat a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    ProbeNotAllowed,
    BadArguments,
    ShuttingDown,
    Internal,
    #[cfg(feature = "http")]
    NotFound,
    #[cfg(feature = "http")]
    MethodNotAllowed,
    #[cfg(feature = "http")]
    ForeignHost,
    #[cfg(feature = "http")]
    ForeignOrigin,
    #[cfg(feature = "http")]
    NoToken,
}

impl Refusal {
    #[cfg(feature = "mcp")]
    pub(crate) const fn message(self) -> &'static str {
        let (_, message) = self.code_and_message();
        message
    }

    /// A stable code, and a sentence that may be reworded.
    const fn code_and_message(self) -> (&'static str, &'static str) {
        match self {
            Self::ProbeNotAllowed => (
                "probe_not_allowed",
                "A probe starts every configured server, so it is refused unless heads was started with --allow-probe.",
            ),
            Self::BadArguments => (
                "bad_arguments",
                "The arguments are not understood. Counts take no filter; accounts take only `mcp`, true or false.",
            ),
            Self::ShuttingDown => ("shutting_down", "heads is shutting down."),
            Self::Internal => ("internal", "heads met an internal error."),
            #[cfg(feature = "http")]
            Self::NotFound => {
                ("not_found", "There is no such route. /openapi.json lists the routes.")
            }
            #[cfg(feature = "http")]
            Self::MethodNotAllowed => {
                ("method_not_allowed", "heads is read-only, and this route answers only GET.")
            }
            #[cfg(feature = "http")]
            Self::ForeignHost => (
                "foreign_host",
                "The Host header must be 127.0.0.1 or localhost, with this server's port.",
            ),
            #[cfg(feature = "http")]
            Self::ForeignOrigin => ("foreign_origin", "Requests from other web pages are refused."),
            #[cfg(feature = "http")]
            Self::NoToken => (
                "no_token",
                "The token is missing or wrong. It is in the link on the first line that `heads serve` printed; send it as `Authorization: Bearer TOKEN`.",
            ),
        }
    }
}

impl From<NotProbed> for Refusal {
    fn from(reason: NotProbed) -> Self {
        match reason {
            NotProbed::NotPermitted => Self::ProbeNotAllowed,
            NotProbed::Cancelled => Self::ShuttingDown,
        }
    }
}

impl Serialize for Refusal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (code, message) = self.code_and_message();
        let mut document = serializer.serialize_struct("Refusal", 2)?;
        document.serialize_field("code", code)?;
        document.serialize_field("message", message)?;
        document.end()
    }
}
