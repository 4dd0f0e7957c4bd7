//! Addresses as people type them.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

/// On loopback, so that nothing is open to a network unless it is asked for.
pub(crate) const DEFAULT_ADDRESS: SocketAddr =
    SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 7777);

/// Reads `HOST:PORT`, or either alone with the default for the other.
pub(crate) fn parse_address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(address) = text.parse() {
        return Ok(address);
    }
    if let Ok(ip) = text.trim_matches(['[', ']']).parse() {
        return Ok(SocketAddr::new(ip, DEFAULT_ADDRESS.port()));
    }
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) => (host, parse_port(port)?),
        None if text.bytes().all(|byte| byte.is_ascii_digit()) => ("", parse_port(text)?),
        None => (text, DEFAULT_ADDRESS.port()),
    };
    if host.is_empty() {
        return Ok(SocketAddr::new(DEFAULT_ADDRESS.ip(), port));
    }
    let found = (host, port).to_socket_addrs().map_err(|cause| format!("no such host: {cause}"))?;
    // IPv4 first, so that `localhost` meets a server at the default address.
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "the host has no address".into())
}

fn parse_port(text: &str) -> Result<u16, &'static str> {
    text.parse().map_err(|_| "the port must be a number from 0 to 65535")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_host_is_loopback_and_a_missing_port_is_the_default() {
        for (text, address) in [
            ("9000", "127.0.0.1:9000"),
            (":9000", "127.0.0.1:9000"),
            ("127.0.0.2", "127.0.0.2:7777"),
            ("localhost:1", "127.0.0.1:1"),
            ("::1", "[::1]:7777"),
            ("[::1]", "[::1]:7777"),
            ("[::1]:9000", "[::1]:9000"),
        ] {
            assert_eq!(parse_address(text).unwrap().to_string(), address);
        }
        for text in ["", "65536", "127.0.0.1:", "127.0.0.1:http"] {
            assert!(parse_address(text).unwrap_err().contains("port"), "{text}");
        }
    }
}
