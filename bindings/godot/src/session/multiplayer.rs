//! Carries datagrams over a node's `SceneMultiplayer`, and so over any `MultiplayerPeer`, beside the
//! game's own RPCs.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use lockstride::net::{Datagram, Peer};

/// The id of Godot's server.
pub(super) const SERVER: Peer = 1;
/// Starts each of our packets, and tells them from those that the game sends with `send_bytes`.
const MARK: &[u8] = b"LS";
/// `MultiplayerPeer.TRANSFER_MODE_UNRELIABLE`
const UNRELIABLE: i32 = 0;
/// `MultiplayerPeer.CONNECTION_CONNECTED`
const CONNECTED: i32 = 2;

pub(super) struct MultiplayerCarrier {
    api: Gd<Object>,
    inbox: Rc<RefCell<Vec<(Peer, PackedByteArray)>>>,
    listener: Callable,
}

impl MultiplayerCarrier {
    pub(super) fn new(node: &Node, is_authority: bool) -> Result<Self, String> {
        let api = node.get("multiplayer").try_to::<Gd<Object>>().ok();
        let mut api = api.filter(|api| api.is_class("SceneMultiplayer") && peer_of(api).is_some());
        let api = api.as_mut().ok_or("set `multiplayer.multiplayer_peer` first")?;
        if api.call("is_server", &[]).booleanize() != is_authority {
            return Err(
                "the server of `multiplayer` must host or serve, and its clients join".into()
            );
        }
        let inbox = Rc::new(RefCell::new(Vec::new()));
        let arrivals = inbox.clone();
        let listener = Callable::from_fn("receive", move |arguments| {
            arrivals.borrow_mut().push((arguments[0].to::<u32>().into(), arguments[1].to()));
        });
        api.connect("peer_packet", &listener);
        Ok(Self { api: api.clone(), inbox, listener })
    }

    pub(super) fn receive_each(&mut self, mut take: impl FnMut(Datagram)) {
        for (peer, packet) in self.inbox.take() {
            packet
                .as_slice()
                .strip_prefix(MARK)
                .into_iter()
                .for_each(|bytes| take(Datagram { peer, bytes }));
        }
    }

    /// A datagram for a peer that is not connected is lost.
    pub(super) fn send(&mut self, Datagram { peer, bytes }: Datagram) {
        let status = peer_of(&self.api).map(|mut it| it.call("get_connection_status", &[]).to());
        let peers: PackedInt32Array = self.api.call("get_peers", &[]).to();
        if status == Some(CONNECTED) && peers.contains(peer as i32) {
            let packet = PackedByteArray::from([MARK, bytes].concat());
            self.api.call("send_bytes", vslice![packet, peer as i32, UNRELIABLE]);
        }
    }
}

impl Drop for MultiplayerCarrier {
    fn drop(&mut self) {
        self.api.disconnect("peer_packet", &self.listener);
    }
}

/// A tree starts with an offline peer, which is as good as none.
fn peer_of(api: &Object) -> Option<Gd<Object>> {
    let peer = api.get("multiplayer_peer").try_to::<Gd<Object>>().ok();
    peer.filter(|peer| !peer.is_class("OfflineMultiplayerPeer"))
}
