//! Machines on loopback and a virtual clock, with a relay that the test controls.

use std::net::{Ipv4Addr, UdpSocket};

use lockstride::math::Rng;
use turn_client_proto::stun::types::attribute::{ErrorCode, Nonce, Realm, XorMappedAddress};
use turn_client_proto::stun::types::message::{IntegrityAlgorithm, Message, MessageWriteVec};
use turn_client_proto::stun::types::prelude::{MessageWrite, MessageWriteExt};
use turn_client_proto::types::TurnCredentials;
use turn_client_proto::types::attribute::{Data, Lifetime, XorPeerAddress, XorRelayedAddress};
use turn_client_proto::types::message::{ALLOCATE, SEND};
use turn_client_proto::types::prelude::DelayedTransmitBuild;
use turn_client_proto::types::transmit::DelayedMessage;

use super::*;

const HELLO: &[u8] = b"\x01a handshake";

/// A TURN server that gives each client its own port number, and checks nothing.
fn answer(relay: &UdpSocket, from: SocketAddr, bytes: &[u8]) -> Option<()> {
    let request = Message::from_bytes(bytes).ok()?;
    let id = request.transaction_id();
    if request.has_method(SEND) {
        let to = request.attribute::<XorPeerAddress>().ok()?.addr(id);
        let data = request.attribute::<Data>().ok()?;
        return relay
            .send_to(&DelayedMessage::for_client(from, data.data()).build(), to)
            .ok()
            .map(drop);
    }
    let mut response;
    if request.attribute::<Nonce>().is_err() {
        response = Message::builder_error(&request, MessageWriteVec::new());
        response.add_attribute(&ErrorCode::new(ErrorCode::UNAUTHORIZED, "").ok()?).ok()?;
        response.add_attribute(&Realm::new("realm").ok()?).ok()?;
        response.add_attribute(&Nonce::new("nonce").ok()?).ok()?;
    } else {
        response = Message::builder_success(&request, MessageWriteVec::new());
        response.add_attribute(&Lifetime::new(600)).ok()?;
        if request.has_method(ALLOCATE) {
            response.add_attribute(&XorRelayedAddress::new(from, id)).ok()?;
            response.add_attribute(&XorMappedAddress::new(from, id)).ok()?;
        }
        let key = TurnCredentials::new("game", "secret").into_long_term_credentials("realm");
        response.add_message_integrity(&key.into(), IntegrityAlgorithm::Sha1).ok()?;
    }
    relay.send_to(&response.finish(), from).ok().map(drop)
}

struct Machine {
    socket: Socket,
    traversal: Traversal,
    /// What the socket was sent, and what a session would have been given.
    arrived: Vec<(SocketAddr, Vec<u8>)>,
    taken: Vec<(Peer, Vec<u8>)>,
}

struct Stage {
    relay: UdpSocket,
    machines: Vec<Machine>,
    now: Instant,
}

impl Stage {
    /// Each machine has its invitation.
    fn new(count: usize) -> Self {
        let (any_port, now) = (SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), Instant::now());
        let relay = UdpSocket::bind(any_port).unwrap();
        relay.set_nonblocking(true).unwrap();
        let named: Relay = format!("game:secret@{}", relay.local_addr().unwrap()).parse().unwrap();
        let machine = |_| {
            let socket = Socket::bind(any_port).unwrap();
            let traversal = Traversal::new(named.clone(), socket.local_address(), now).unwrap();
            Machine { socket, traversal, arrived: Vec::new(), taken: Vec::new() }
        };
        let mut stage = Self { relay, machines: (0..count).map(machine).collect(), now };
        stage.run_until(|it| it.machines.iter().all(|it| it.traversal.invitation().is_some()), &[]);
        stage
    }

    /// In each frame, each of `senders` says hello to a peer.
    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool, senders: &[(usize, Peer)]) {
        let (deadline, mut buffer) = (self.now + Duration::from_secs(60), [0; 2048]);
        while !is_done(self) {
            assert!(self.now < deadline, "it did not happen");
            self.now += Duration::from_millis(25);
            for &(sender, peer) in senders {
                let Machine { socket, traversal, .. } = &mut self.machines[sender];
                traversal.send(socket, Datagram { peer, bytes: HELLO }, self.now);
            }
            for Machine { socket, traversal, arrived, taken } in &mut self.machines {
                while let Some((Path { remote, .. }, bytes)) = socket.receive() {
                    arrived.push((remote, bytes.into()));
                    traversal.receive(remote, bytes, self.now, |it| {
                        taken.push((it.peer, it.bytes.into()))
                    });
                }
                traversal.update(socket, self.now);
            }
            // Some systems deliver on loopback only a moment later.
            std::thread::sleep(Duration::from_micros(200));
            while let Ok((length, from)) = self.relay.recv_from(&mut buffer) {
                answer(&self.relay, from, &buffer[..length]);
            }
        }
    }

    fn invitation(&self, machine: usize) -> Invitation {
        self.machines[machine].traversal.invitation().unwrap()
    }

    fn dial(&mut self, machine: usize, invitation: Invitation) -> Peer {
        let traversal = &mut self.machines[machine].traversal;
        traversal.dial(invitation, self.now).inspect(|&peer| traversal.await_answer(peer)).unwrap()
    }

    fn is_direct(&self, machine: usize, peer: Peer) -> bool {
        self.machines[machine].traversal.route_of(peer, self.now).unwrap().0 == Route::Direct
    }
}

#[test]
fn two_that_dial_each_other_have_one_peer_each_on_both_routes() {
    for is_at_once in [true, false] {
        let mut stage = Stage::new(2);
        let second = stage.dial(0, stage.invitation(1));
        stage.run_until(|it| is_at_once || !it.machines[1].taken.is_empty(), &[(0, second)]);
        let first = stage.dial(1, stage.invitation(0));
        let senders = [(0, second), (1, first)];
        stage.run_until(|it| it.is_direct(0, second) && it.is_direct(1, first), &senders);
        let count = stage.machines[0].taken.len();
        stage.run_until(|it| it.machines[0].taken.len() > count + 5, &senders);
        for (machine, peer) in senders {
            assert!(stage.machines[machine].taken.iter().all(|it| *it == (peer, HELLO.into())));
        }
    }
}

/// All that a relay knows of an invitation is its port.
#[test]
fn a_machine_without_the_secret_is_not_heard_and_is_told_so() {
    let mut stage = Stage::new(2);
    let right = stage.invitation(0);
    let peer = stage.dial(1, Invitation { secret: [0; 10], ..right });
    let Machine { socket, traversal, .. } = &mut stage.machines[1];
    for bytes in [HELLO, b"\x80a packet"] {
        traversal.allocation.send(socket, right.port, bytes, stage.now);
    }
    stage.run_until(|it| it.machines[1].traversal.fault().is_some(), &[(1, peer)]);
    assert_eq!(stage.machines[1].traversal.fault(), Some(RelayFault::Unanswered));
    assert!(stage.machines[0].taken.is_empty() && stage.machines[0].traversal.links.is_empty());

    stage.dial(1, Invitation { relay_tag: !right.relay_tag, ..right });
    assert_eq!(stage.machines[1].traversal.fault(), Some(RelayFault::OtherRelay));
    let peer = stage.dial(1, right);
    stage.run_until(|it| it.is_direct(1, peer), &[(1, peer)]);
    assert_eq!(stage.machines[1].traversal.fault(), None);
}

#[test]
fn a_port_outlasts_its_lifetime_and_an_idle_guest_is_forgotten() {
    let mut stage = Stage::new(2);
    let invitation = stage.invitation(0);
    let peer = stage.dial(1, invitation);
    stage.run_until(|it| it.is_direct(1, peer), &[(1, peer)]);
    for _ in 0..40 {
        // Long frames, as while a level loads.
        let until = stage.now + Duration::from_millis(20_300);
        stage.now += Duration::from_secs(20);
        stage.run_until(|it| it.now >= until, &[]);
    }
    assert!(stage.invitation(0) == invitation && stage.machines[0].traversal.links.is_empty());
    stage.run_until(|it| it.is_direct(1, peer), &[(1, peer)]);
}

/// Mutates each kind of datagram of a real exchange: TURN, ICE, signals and envelopes.
#[test]
fn a_damaged_datagram_is_never_taken_and_never_panics() {
    let (mut stage, mut rng) = (Stage::new(2), Rng::new(19));
    let peer = stage.dial(1, stage.invitation(0));
    let has_samples = |it: &Stage| it.machines.iter().all(|machine| machine.arrived.len() > 8);
    stage.run_until(|it| it.is_direct(1, peer) && has_samples(it), &[(1, peer)]);
    for Machine { socket, traversal, arrived, .. } in &mut stage.machines {
        for _ in 0..10_000 {
            let (from, mut bytes) = arrived[rng.below(arrived.len() as u64) as usize].clone();
            for _ in 0..=rng.below(3) {
                let place = rng.below(bytes.len() as u64) as usize;
                match rng.below(4) {
                    0 => bytes.truncate(place + 1),
                    1 => bytes[place] = rng.below(40) as u8,
                    _ => bytes[place] ^= 1 << rng.below(8),
                }
            }
            // A packet of an open connection is the session's to check.
            let check = |it: Datagram| assert!(it.bytes == HELLO || !it.is_handshake());
            traversal.receive(from, &bytes, stage.now, check);
        }
        traversal.update(socket, stage.now);
    }
}
