//! What the message broker needs of the client table.

use super::{ClientTable, Member};
use crate::net::Endpoint;
use crate::net::connection::{Connection, Unacked};

/// An admitted client, as the broker sees it.
pub(crate) struct Correspondent<'a> {
    pub member: &'a mut Member,
    /// `None` while its seats are held.
    pub connection: Option<&'a mut Connection>,
    /// Whether it has the world. Messages wait for that.
    pub is_ready: bool,
}

impl ClientTable {
    pub(crate) fn correspondents(&mut self) -> impl Iterator<Item = Correspondent<'_>> {
        let connected = self.connected.iter_mut().map(|client| Correspondent {
            is_ready: !client.is_loading(),
            member: &mut client.member,
            connection: Some(&mut client.connection),
        });
        let absent = self.absent.iter_mut().map(|(member, _)| member);
        connected.chain(absent.map(|member| Correspondent {
            member,
            connection: None,
            is_ready: false,
        }))
    }

    pub(crate) fn closing_connection(&mut self, id: u32) -> Option<&mut Connection> {
        self.closing.iter_mut().map(|closing| &mut closing.connection).find(|it| it.id() == id)
    }

    /// Call it after the ticks have been sent.
    pub(super) fn transmit_messages(&mut self, endpoint: &mut Endpoint) {
        for client in &mut self.connected {
            let unacked = Unacked {
                ticks: self.broadcast.stream.since(client.needed_offset()),
                ..Unacked::default()
            };
            client.connection.scheduler(endpoint, unacked).send_messages();
        }
    }
}
