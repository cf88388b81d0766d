//! Rewords the client's errors. A server's answer can quote the request, with the key and the token that signed it.

use std::error::Error;
use std::io::{self, ErrorKind};

use catalyst_types::settings::{REDACTED, without_secrets};

use super::client::Client;
use crate::system::runtime::wait;

impl Client {
    /// Waits for a request.
    pub fn ask<T>(&self, request: impl Future<Output = object_store::Result<T>>) -> io::Result<T> {
        wait(request).map_err(|error| self.failure(error))
    }

    pub fn failure(&self, error: object_store::Error) -> io::Error {
        use object_store::Error::{NotFound, PermissionDenied, Unauthenticated};
        let kind = match error {
            NotFound { .. } => ErrorKind::NotFound,
            PermissionDenied { .. } | Unauthenticated { .. } => ErrorKind::PermissionDenied,
            _ => ErrorKind::Other,
        };
        self.reword(kind, &error)
    }

    /// Keeps the code and the message of the server's answer, or else the error and its first cause.
    pub fn reword(&self, kind: ErrorKind, error: &dyn Error) -> io::Error {
        let text = error.to_string();
        let element = |name: &str| Some(text.split_once(&format!("<{name}>"))?.1.split_once('<')?.0);
        let cause =
            std::iter::successors(error.source(), |cause| (*cause).source()).last().map(ToString::to_string);
        let short = match (element("Code"), cause) {
            (Some(code), _) => {
                format!("the server answered {code}: {}", element("Message").unwrap_or("no reason"))
            }
            (None, Some(cause)) if !text.contains(&cause) => format!("{text}: {cause}"),
            _ => text.clone(),
        };
        let hidden =
            self.secrets.iter().fold(without_secrets(&short), |text, secret| text.replace(secret, REDACTED));
        io::Error::new(kind, hidden.trim_end_matches(['.', ':', ' ']))
    }
}
