//! A port on the relay: a TURN allocation (RFC 8656), kept alive and replaced when it is lost.
//!
//! Every machine of a match has a port on the same relay, and permits only the relay's own address.
//! So a host can be reached by a friend whose address it does not know yet.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use turn_client_proto::api::{Transmit, TurnConfig, TurnEvent, TurnPollRet, TurnRecvRet};
use turn_client_proto::prelude::{DelayedTransmitBuild, TurnClientApi};
use turn_client_proto::stun::Instant as TurnInstant;
use turn_client_proto::stun::types::attribute::{ErrorCode, XorMappedAddress};
use turn_client_proto::stun::types::message::Message;
use turn_client_proto::types::TransportType::Udp;
use turn_client_proto::types::{AddressFamily, TurnCredentials};
use turn_client_proto::udp::TurnClientUdp;

use crate::peer_table::Path;
use crate::system::Socket;
use crate::{Relay, RelayFault};

/// How often a machine sends an echo to its own port. That keeps its router's mapping open, and
/// finds a lost allocation, of which TURN says nothing until its next refresh, minutes later.
const ECHO_INTERVAL: Duration = Duration::from_secs(1);
const ECHO: &[u8] = b"echo";
/// Echoes are counted, and not timed, so that a game's long frame does not look like an outage.
const MAX_MISSED_ECHOES: u32 = 4;
/// A request is sent 5 times over 3 s, and fails a second later.
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LAST_RETRY: Duration = Duration::from_secs(1);
const TRIES: u32 = 5;
/// The pause before a relay that refused is asked again.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(5);
/// STUN's own limit on a message is 64 KiB.
const MAX_DATA_BYTES: usize = 65_000;

/// One socket's address, as three machines see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Addresses {
    /// On its own network: ICE's host candidate.
    pub(super) private: SocketAddr,
    /// Outside its router: ICE's server-reflexive candidate.
    pub(super) public: SocketAddr,
    /// On the relay.
    pub(super) relayed: SocketAddr,
}

/// An Allocate request, and what the relay's answers have said so far.
struct Request {
    client: TurnClientUdp,
    public: Option<SocketAddr>,
    error_code: Option<u16>,
}

struct Port {
    client: TurnClientUdp,
    addresses: Addresses,
    has_echoed: bool,
    missed_echoes: u32,
    next_echo: Instant,
}

pub(super) struct Allocation {
    relay: Relay,
    local: SocketAddr,
    /// Kept while a request for another is out: after a mere outage, its invitation still works.
    port: Option<Port>,
    request: Option<Request>,
    next_request: Instant,
    fault: Option<RelayFault>,
    opened: Instant,
    buffer: Vec<u8>,
}

impl Allocation {
    pub(super) fn new(relay: Relay, local: SocketAddr, now: Instant) -> Self {
        let (port, request, fault, buffer) = (None, None, None, Vec::new());
        Self { relay, local, port, request, next_request: now, fault, opened: now, buffer }
    }

    pub(super) fn server(&self) -> SocketAddr {
        self.relay.address
    }

    /// `None` until a datagram has been through the port.
    pub(super) fn addresses(&self) -> Option<Addresses> {
        self.port.as_ref().filter(|port| port.has_echoed).map(|port| port.addresses)
    }

    pub(super) fn is_working(&self) -> bool {
        self.port.as_ref().is_some_and(|port| port.missed_echoes < MAX_MISSED_ECHOES)
    }

    pub(super) fn fault(&self) -> Option<RelayFault> {
        self.fault
    }

    fn clock(&self, now: Instant) -> TurnInstant {
        TurnInstant::ZERO + (now - self.opened)
    }

    /// Sends `bytes` to the machine that has `port` on the relay.
    pub(super) fn send(&mut self, socket: &Socket, port: u16, bytes: &[u8], now: Instant) {
        let clock = self.clock(now);
        let Some(own) = self.port.as_mut().filter(|_| bytes.len() <= MAX_DATA_BYTES) else {
            return;
        };
        let to = SocketAddr::new(own.addresses.relayed.ip(), port);
        if let Ok(Some(transmit)) = own.client.send_to(Udp, to, bytes, clock) {
            self.buffer.resize(transmit.data.len(), 0);
            let transmit = transmit.write_into(&mut self.buffer);
            socket.send(Path { remote: transmit.to, local: None }, transmit.data);
        }
    }

    /// Takes a datagram from the relay. Gives what another machine sent in it, and that one's port.
    pub(super) fn receive<'a>(
        &mut self,
        bytes: &'a [u8],
        now: Instant,
    ) -> Option<(u16, impl AsRef<[u8]> + use<'a>)> {
        let (clock, server, local) = (self.clock(now), self.server(), self.local);
        let transmit = || Transmit::new(bytes, Udp, server, local);
        if let Some(request) = &mut self.request
            && let TurnRecvRet::Handled = request.client.recv(transmit(), clock)
        {
            let answer = Message::from_bytes(bytes).ok()?;
            let mapped = answer.attribute::<XorMappedAddress>().ok();
            request.public = mapped.map(|mapped| mapped.addr(answer.transaction_id()));
            request.error_code = answer.attribute::<ErrorCode>().ok().map(|error| error.code());
            return None;
        }
        let port = self.port.as_mut()?;
        let TurnRecvRet::PeerData(data) = port.client.recv(transmit(), clock) else { return None };
        if data.peer != port.addresses.relayed {
            return Some((data.peer.port(), data));
        }
        (port.has_echoed, port.missed_echoes) = (true, 0);
        (self.request, self.fault) = (None, None);
        None
    }

    pub(super) fn update(&mut self, socket: &Socket, now: Instant) {
        if !self.is_working() && self.request.is_none() && now >= self.next_request {
            self.request = Some(self.new_request());
        }
        self.update_request(socket, now);
        self.update_port(socket, now);
    }

    fn new_request(&self) -> Request {
        let mut config =
            TurnConfig::new(TurnCredentials::new(&self.relay.user, &self.relay.password));
        config.set_request_retransmits(FIRST_RETRY, LAST_RETRY, TRIES, LAST_RETRY);
        if self.server().is_ipv6() {
            config.set_address_family(AddressFamily::IPV6);
        }
        let client = TurnClientUdp::allocate(self.local, self.server(), config);
        Request { client, public: None, error_code: None }
    }

    fn update_request(&mut self, socket: &Socket, now: Instant) {
        let clock = self.clock(now);
        let Some(mut request) = self.request.take() else { return };
        let is_open = drive(&mut request.client, socket, clock);
        if let Some(TurnEvent::AllocationCreated(_, relayed)) = request.client.poll_event() {
            let private = self.private_address();
            let addresses =
                Addresses { private, public: request.public.unwrap_or(private), relayed };
            let client = request.client;
            self.port = Some(Port {
                client,
                addresses,
                has_echoed: false,
                missed_echoes: 0,
                next_echo: now,
            });
        } else if is_open {
            self.request = Some(request);
        } else {
            let fault = match request.error_code {
                None => RelayFault::Silent,
                Some(ErrorCode::UNAUTHORIZED) => RelayFault::WrongAccount,
                Some(ErrorCode::ALLOCATION_QUOTA_REACHED | ErrorCode::INSUFFICIENT_CAPACITY) => {
                    RelayFault::Full
                }
                // The relay still holds the port whose echoes do not come back.
                Some(ErrorCode::ALLOCATION_MISMATCH) => RelayFault::NotForwarding,
                Some(_) => RelayFault::Refused,
            };
            self.fault = Some(fault);
            if fault != RelayFault::Silent {
                self.next_request = now + PAUSE_AFTER_REFUSAL;
            }
        }
    }

    fn update_port(&mut self, socket: &Socket, now: Instant) {
        let clock = self.clock(now);
        let Some(port) = &mut self.port else { return };
        let relayed = port.addresses.relayed;
        while let Some(event) = port.client.poll_event() {
            if let TurnEvent::PermissionCreated(..) = event {
                port.next_echo = now;
            }
        }
        let is_due = now >= port.next_echo;
        if is_due {
            port.next_echo = now + ECHO_INTERVAL;
            port.missed_echoes = port.missed_echoes.saturating_add(1);
            if !port.has_echoed && port.missed_echoes == MAX_MISSED_ECHOES {
                self.fault = Some(RelayFault::NotForwarding);
            }
            // This fails, harmlessly, unless the permission is still to be made or has expired.
            let _ = port.client.create_permission(Udp, relayed.ip(), clock);
        }
        if !drive(&mut port.client, socket, clock) {
            self.port = None;
        } else if is_due {
            self.send(socket, relayed.port(), ECHO, now);
        }
    }

    /// The address that the system sends to the relay from. Connecting a UDP socket sends nothing.
    fn private_address(&self) -> SocketAddr {
        let probe = UdpSocket::bind((self.local.ip(), 0));
        let found = probe.and_then(|probe| probe.connect(self.server()).and(probe.local_addr()));
        SocketAddr::new(found.unwrap_or(self.local).ip(), self.local.port())
    }

    /// Gives the port back. If that datagram is lost, the relay waits for the port to expire.
    pub(super) fn close(&mut self, socket: &Socket, now: Instant) {
        // The client spaces its requests out, and there is no later frame to send this one in.
        let later = self.clock(now) + FIRST_RETRY;
        if let Some(mut port) = self.port.take()
            && port.client.delete(later).is_ok()
        {
            transmit(&mut port.client, socket, later);
        }
    }
}

/// Runs a client's timers, and returns false once it has given up.
fn drive(client: &mut TurnClientUdp, socket: &Socket, clock: TurnInstant) -> bool {
    transmit(client, socket, clock);
    !matches!(client.poll(clock), TurnPollRet::Closed)
}

fn transmit(client: &mut TurnClientUdp, socket: &Socket, clock: TurnInstant) {
    while let Some(transmit) = client.poll_transmit(clock) {
        socket.send(Path { remote: transmit.to, local: None }, &transmit.data);
    }
}
