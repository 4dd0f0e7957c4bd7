//! The offer and answer that ICE leaves to its application: each side's credentials and candidates.

use std::net::SocketAddr;

use is::IceCreds;

/// What one side tells the other of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Description {
    pub(super) credentials: IceCreds,
    pub(super) private: SocketAddr,
    pub(super) public: SocketAddr,
    /// Its port on the relay.
    pub(super) port: u16,
}

/// A line of words. An offer is repeated until an answer with its serial number comes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Signal {
    pub(super) is_offer: bool,
    pub(super) serial: u32,
    pub(super) sender: Description,
}

/// Longer credentials would overflow the agent's buffer for a connectivity check.
const MAX_SIGNAL_BYTES: usize = 256;

impl Signal {
    pub(super) fn encode(&self) -> String {
        let Description { credentials: IceCreds { ufrag, pass }, private, public, port } =
            &self.sender;
        let kind = if self.is_offer { "offer" } else { "answer" };
        format!("{kind} {} {ufrag} {pass} {private} {public} {port}", self.serial)
    }

    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let text = str::from_utf8(bytes).ok().filter(|text| text.len() <= MAX_SIGNAL_BYTES)?;
        let words: Vec<_> = text.split(' ').collect();
        let [kind @ ("offer" | "answer"), serial, ufrag, pass, private, public, port, ..] =
            words[..]
        else {
            return None;
        };
        let sender = Description {
            credentials: IceCreds { ufrag: ufrag.into(), pass: pass.into() },
            private: private.parse().ok()?,
            public: public.parse().ok()?,
            port: port.parse().ok()?,
        };
        Some(Self { is_offer: kind == "offer", serial: serial.parse().ok()?, sender })
    }
}
