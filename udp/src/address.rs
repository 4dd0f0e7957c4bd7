//! Addresses as people type them.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

use crate::{Invitation, UdpError};

/// Supplies the half of an address that is left out. It is on loopback, so that nothing is open to
/// a network unless that is asked for.
pub const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 7777);

/// Reads `HOST:PORT`, or either alone with [`DEFAULT_ADDRESS`] for the other. The host is an IPv4
/// address, an IPv6 address in brackets, or a name. Looking up a name blocks, and prefers IPv4.
pub fn resolve(text: &str) -> Result<SocketAddr, UdpError> {
    resolve_with_port(text, DEFAULT_ADDRESS.port())
}

pub(crate) fn resolve_with_port(text: &str, default_port: u16) -> Result<SocketAddr, UdpError> {
    let text = text.trim();
    // Taken for a host's name, an invitation's secret would go to a name server.
    if !text.trim_end_matches('.').contains('.') && text.parse::<Invitation>().is_ok() {
        return Err(UdpError::NoRelay);
    }
    if let Ok(address) = text.parse() {
        return Ok(address);
    }
    if let Some(ip) = ip_alone(text) {
        return Ok(SocketAddr::new(ip, default_port));
    }
    let malformed = || UdpError::BadAddress(text.into());
    let (host, port) = match text.rsplit_once(':') {
        _ if text.is_empty() => return Err(malformed()),
        Some((host, port)) => {
            let host = unbracketed(host).or((!host.contains([':', '[', ']'])).then_some(host));
            (host.ok_or_else(malformed)?, parse_port(port)?)
        }
        None if text.bytes().all(|byte| byte.is_ascii_digit()) => ("", parse_port(text)?),
        None => (text, default_port),
    };
    if host.is_empty() {
        return Ok(SocketAddr::new(DEFAULT_ADDRESS.ip(), port));
    }
    // IPv4 comes first, so that `localhost` meets a server at the default address.
    (host, port)
        .to_socket_addrs()
        .and_then(|found| found.min_by_key(SocketAddr::is_ipv6).ok_or(ErrorKind::NotFound.into()))
        .map_err(|cause| UdpError::NoSuchHost { host: host.into(), cause })
}

fn unbracketed(host: &str) -> Option<&str> {
    host.strip_prefix('[')?.strip_suffix(']')
}

/// `::1:9000` is a whole IPv6 address, but more likely means `[::1]:9000`, so it needs brackets.
fn ip_alone(text: &str) -> Option<IpAddr> {
    let may_have_port = text.rsplit_once(':').is_some_and(|(host, port)| {
        host.parse::<Ipv6Addr>().is_ok() && port.parse::<u16>().is_ok()
    });
    unbracketed(text).or((!may_have_port).then_some(text))?.parse().ok()
}

fn parse_port(text: &str) -> Result<u16, UdpError> {
    text.parse().map_err(|_| UdpError::BadPort(text.into()))
}

/// One spelling for each address. A dual-stack socket shows an IPv4 address as `::ffff:a.b.c.d`.
pub(crate) fn canonical(mut address: SocketAddr) -> SocketAddr {
    address.set_ip(address.ip().to_canonical());
    if let SocketAddr::V6(address) = &mut address {
        address.set_flowinfo(0);
    }
    address
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_host_is_loopback_and_a_missing_port_is_the_default() {
        for (text, address) in [
            ("9000", "127.0.0.1:9000"),
            (":9000", "127.0.0.1:9000"),
            (" 127.0.0.2\n", "127.0.0.2:7777"),
            ("localhost:1", "127.0.0.1:1"),
            ("::1", "[::1]:7777"),
            ("[::1]", "[::1]:7777"),
            ("[::1]:9000", "[::1]:9000"),
            ("[::1:9000]", "[::1:9000]:7777"),
        ] {
            assert_eq!(resolve(text).unwrap().to_string(), address);
        }
        for text in ["65536", "127.0.0.1:", "127.0.0.1:http"] {
            assert!(matches!(resolve(text), Err(UdpError::BadPort(_))), "{text}");
        }
    }

    #[test]
    fn an_ipv6_address_with_missing_brackets_is_refused() {
        for text in ["", "::1:9000", "[::1", "::1]", "[::1]7777", "[::1:9000", "::1]:9000"] {
            assert!(matches!(resolve(text), Err(UdpError::BadAddress(_))), "{text}");
        }
    }

    #[test]
    fn a_name_that_cannot_be_looked_up_is_quoted() {
        // The zero byte is refused before any resolver is asked.
        let error = resolve("bad\0name:1").unwrap_err().to_string();
        assert!(error.starts_with("no such host as `bad\0name`"), "{error}");
    }
}
