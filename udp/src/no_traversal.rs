//! Takes the place of `traversal` in a build without the feature `relay`.

use std::net::SocketAddr;
use std::time::Instant;

use lockstride::net::{Datagram, Peer};

use crate::system::Socket;
use crate::{Invitation, Relay, RelayFault, Route, UdpError};

/// No value of this type exists.
pub(crate) enum Traversal {}

impl Traversal {
    pub(crate) fn new(_: Relay, _: SocketAddr, _: Instant) -> Result<Self, UdpError> {
        Err(UdpError::BuiltWithoutRelay)
    }

    pub(crate) fn invitation(&self) -> Option<Invitation> {
        match *self {}
    }

    pub(crate) fn fault(&self) -> Option<RelayFault> {
        match *self {}
    }

    pub(crate) fn dial(&mut self, _: Invitation, _: Instant) -> Result<Peer, UdpError> {
        match *self {}
    }

    pub(crate) fn await_answer(&mut self, _: Peer) {
        match *self {}
    }

    pub(crate) fn route_of(&self, _: Peer, _: Instant) -> Option<(Route, SocketAddr)> {
        match *self {}
    }

    pub(crate) fn send(&mut self, _: &Socket, _: Datagram, _: Instant) {
        match *self {}
    }

    pub(crate) fn receive(
        &mut self,
        _: SocketAddr,
        _: &[u8],
        _: Instant,
        _: impl FnOnce(Datagram),
    ) {
        match *self {}
    }

    pub(crate) fn update(&mut self, _: &Socket, _: Instant) {
        match *self {}
    }

    pub(crate) fn close(&mut self, _: &Socket, _: Instant) {
        match *self {}
    }
}
