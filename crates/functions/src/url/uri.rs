//! URIs as Java reads them: RFC 2396, with IPv6 addresses and with visible characters beyond ASCII.
//!
//! ```text
//! scheme://user@host:port/path?query#fragment        scheme:opaque#fragment
//!          └─ authority ─┘
//! ```
//!
//! Crates for URLs follow the browsers' standard instead, which repairs and rewrites what this must refuse or keep.

use std::net::Ipv6Addr;

/// The parts of a URI, just as they were written.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Uri<'a> {
    pub scheme: Option<&'a str>,
    pub authority: Option<&'a str>,
    pub user: Option<&'a str>,
    pub host: Option<&'a str>,
    /// Only an opaque URI, such as `mailto:ann@example.org`, has none.
    pub path: Option<&'a str>,
    pub query: Option<&'a str>,
    pub fragment: Option<&'a str>,
}

// The punctuation that each part may hold, besides that which all may.
const IN_USER: &str = ";:&=+$,";
const IN_AUTHORITY: &str = ";:&=+$,@";
const IN_PATH: &str = ";:&=+$,@/";
const IN_QUERY: &str = ";:&=+$,@/?[]";

impl<'a> Uri<'a> {
    /// The parts of `text`, unless it is not a URI.
    pub fn parse(text: &'a str) -> Option<Uri<'a>> {
        let (mut rest, fragment) = cut(text, '#');
        let mut uri = Uri { fragment, ..Uri::default() };
        require(fragment.is_none_or(|fragment| is_made_of(IN_QUERY, fragment)))?;
        if let Some(colon) = rest.find([':', '/', '?']).filter(|at| rest[*at..].starts_with(':')) {
            let scheme = &rest[..colon];
            require(scheme.starts_with(|c: char| c.is_ascii_alphabetic()) && is_plain("+-.", scheme))?;
            (uri.scheme, rest) = (Some(scheme), &rest[colon + 1..]);
            if !rest.starts_with('/') {
                return (!rest.is_empty() && is_made_of(IN_QUERY, rest)).then_some(uri);
            }
        }
        (rest, uri.query) = cut(rest, '?');
        if let Some(after_slashes) = rest.strip_prefix("//") {
            let authority;
            (authority, rest) =
                after_slashes.split_at(after_slashes.find('/').unwrap_or(after_slashes.len()));
            match authority {
                // It may be left out, as in `file:///tmp`, provided that something follows.
                "" => require(!rest.is_empty() || uri.query.is_some() || fragment.is_some())?,
                _ => uri.set_authority(authority)?,
            }
        }
        uri.path = Some(rest);
        (is_made_of(IN_PATH, rest) && uri.query.is_none_or(|query| is_made_of(IN_QUERY, query)))
            .then_some(uri)
    }

    /// An authority that names no server, as `my_host` does not, is still valid. It just has no host or user.
    fn set_authority(&mut self, authority: &'a str) -> Option<()> {
        self.authority = Some(authority);
        let (user, server) =
            authority.split_once('@').map_or((None, authority), |(user, rest)| (Some(user), rest));
        match host_of(server).filter(|_| user.is_none_or(|user| is_made_of(IN_USER, user))) {
            Some(host) => (self.user, self.host) = (user, Some(host)),
            None => require(is_made_of(IN_AUTHORITY, authority))?,
        }
        Some(())
    }
}

/// The host in `host` or `host:port`.
fn host_of(server: &str) -> Option<&str> {
    let (host, port) = match server.strip_prefix('[') {
        Some(bracketed) => {
            let (inside, port) = bracketed.split_once(']')?;
            let (address, scope) = cut(inside, '%');
            address.parse::<Ipv6Addr>().ok()?;
            require(scope.is_none_or(|scope| !scope.is_empty() && is_plain("_.", scope)))?;
            (&server[..inside.len() + 2], port)
        }
        None => {
            let (host, port) = server.split_at(server.find(':').unwrap_or(server.len()));
            require(is_ipv4(host) || is_host_name(host))?;
            (host, port)
        }
    };
    (matches!(port, "" | ":") || is_number::<i32>(port.strip_prefix(':')?)).then_some(host)
}

/// Unlike Rust, Java allows leading zeros.
fn is_ipv4(host: &str) -> bool {
    host.split('.').all(is_number::<u8>) && host.split('.').count() == 4
}

/// Of several labels, the last must start with a letter, so that it is not taken for an address.
fn is_host_name(host: &str) -> bool {
    let host = host.strip_suffix('.').unwrap_or(host);
    let is_label = |label: &str| {
        !label.is_empty() && is_plain("-", label) && !label.starts_with('-') && !label.ends_with('-')
    };
    host.split('.').all(is_label)
        && host.rsplit_once('.').is_none_or(|(_, last)| last.starts_with(|c: char| c.is_ascii_alphabetic()))
}

fn is_number<T: std::str::FromStr>(digits: &str) -> bool {
    digits.bytes().all(|byte| byte.is_ascii_digit()) && digits.parse::<T>().is_ok()
}

/// Whether `text` holds only ASCII letters, digits and `punctuation`.
pub(super) fn is_plain(punctuation: &str, text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

/// Whether `text` holds only `punctuation`, and what every part but the scheme and the host may hold.
fn is_made_of(punctuation: &str, text: &str) -> bool {
    let is_allowed = |c: char| match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' | '!' | '.' | '~' | '*' | '\'' | '(' | ')' | '%' => {
            true
        }
        _ if c.is_ascii() => punctuation.contains(c),
        _ => !c.is_whitespace() && !c.is_control(),
    };
    text.chars().all(is_allowed) && has_whole_escapes(text)
}

/// Whether every `%` is followed by two hex digits.
pub(super) fn has_whole_escapes(text: &str) -> bool {
    let digits_after = |at: usize| text.as_bytes().get(at + 1..at + 3);
    text.match_indices('%')
        .all(|(at, _)| digits_after(at).is_some_and(|two| two.iter().all(u8::is_ascii_hexdigit)))
}

/// What comes before the first `mark`, and what comes after it if there is one.
fn cut(text: &str, mark: char) -> (&str, Option<&str>) {
    text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after)))
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_server_has_a_host() {
        let host = |text| Uri::parse(text).unwrap().host;
        assert_eq!(host("ftp://ann:x@[fe80::1%en0]:21/"), Some("[fe80::1%en0]"));
        assert_eq!(host("//010.0.0.1:"), Some("010.0.0.1"));
        assert_eq!(host("http://example.org.?"), Some("example.org."));
        for hostless in ["http://my_host/", "http://a.1b", "http://a:b", "http://é.fr", "file:///", "a:b", ""]
        {
            assert_eq!(host(hostless), None, "{hostless}");
        }
    }

    #[test]
    fn nothing_is_repaired() {
        for invalid in ["a b", ":a", "a:", "1:a", "http://", "/[", "?%4", "#a#", "//[::1", "//[1]", "?a|b"] {
            assert_eq!(Uri::parse(invalid), None, "{invalid}");
        }
    }
}
