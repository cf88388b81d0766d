//! Spark's connection strings: `sc://host:port/;use_ssl=true;token=...`.

use std::net::IpAddr;

use catalyst_session::types::{Error, Result};
use http::{HeaderMap, HeaderName, HeaderValue, Uri};
use percent_encoding::percent_decode_str;

const DEFAULT_PORT: u16 = 15002;

pub struct Address {
    /// With the scheme `https` if calls are to be encrypted.
    pub uri: Uri,
    pub user_id: String,
    pub session_id: Option<String>,
    /// What goes with each call: the token, and any parameter that means nothing to the client.
    pub headers: HeaderMap,
}

impl Address {
    /// `token` is for a string that has none. No error repeats the string, since it may hold one.
    pub fn parse(url: &str, mut token: Option<String>) -> Result<Address> {
        let wrong = |problem: &str| {
            Error::new("INVALID_CONNECT_URL", format!("{problem} Write sc://host:port/;name=value;..."))
        };
        let mut parts = url.strip_prefix("sc://").ok_or_else(|| wrong("The scheme is not sc."))?.split(';');
        let server =
            parts.next().and_then(|server| server.trim_end_matches('/').parse::<http::uri::Authority>().ok());
        let server = server.filter(|server| server.port().is_some() || server.as_str() == server.host());
        let server = server.ok_or_else(|| wrong("The host or the port cannot be read."))?;

        let mut use_ssl = false;
        let mut user_id = String::new();
        let mut session_id = None;
        let mut others = Vec::new();
        for parameter in parts.filter(|parameter| !parameter.is_empty()) {
            let (name, value) =
                parameter.split_once('=').ok_or_else(|| wrong("A parameter has no value."))?;
            let value = percent_decode_str(value).decode_utf8_lossy().into_owned();
            match name {
                "use_ssl" => {
                    use_ssl = value.to_lowercase().parse().map_err(|_| wrong("use_ssl is true or false."))?
                }
                "token" => token = Some(value),
                "user_id" => user_id = value,
                "session_id" => session_id = Some(value),
                _ => others.push((name, value)),
            }
        }
        let (host, port) = (server.host(), server.port_u16().unwrap_or(DEFAULT_PORT));
        let is_local = host == "localhost"
            || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        // A token never leaves this machine unencrypted.
        let scheme = if use_ssl || (token.is_some() && !is_local) { "https" } else { "http" };
        others.extend(token.map(|token| ("authorization", format!("Bearer {token}"))));
        let header = |(name, value): (&str, String)| {
            Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?))
        };
        let headers = others
            .into_iter()
            .map(header)
            .collect::<Option<_>>()
            .ok_or_else(|| wrong("A parameter is not fit for a header."))?;
        let uri =
            format!("{scheme}://{host}:{port}").parse().map_err(|_| wrong("The host cannot be read."))?;
        Ok(Address { uri, user_id, session_id, headers })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_turns_encryption_on_unless_it_stays_on_this_machine() {
        let uri = |url| Address::parse(url, None).unwrap().uri.to_string();
        assert_eq!(uri("sc://spark.example"), "http://spark.example:15002/");
        assert_eq!(uri("sc://spark.example:443/;token=t;use_ssl=false"), "https://spark.example:443/");
        assert_eq!(uri("sc://[::1]:9/;token=t"), "http://[::1]:9/");
        let address =
            Address::parse("sc://localhost/;token=a%3Db;x-cluster=7", Some("unused".into())).unwrap();
        assert_eq!([&address.headers["authorization"], &address.headers["x-cluster"]], ["Bearer a=b", "7"]);
    }

    #[test]
    fn a_faulty_string_is_not_repeated() {
        for url in [
            "http://h/;token=secret",
            "sc://h:port/;token=secret",
            "sc://h/path;token=secret",
            "sc://h/;secret",
        ] {
            assert!(!Address::parse(url, None).err().unwrap().to_string().contains("secret"), "{url}");
        }
    }
}
