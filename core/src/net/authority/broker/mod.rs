//! The message broker: filters each message outside the simulation, stores it for its recipients,
//! and sends its sender a receipt once the last of them has acknowledged it.
//!
//! Delivery is at least once, and each recipient's inbox removes duplicates. A sender keeps a message
//! until its receipt, so a broker that dies with its host loses no client's message.

mod held;
mod intake;
mod mailbox;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use self::held::{Account, ClientKey, HeldMessage, HeldMessages};
use self::intake::Intake;
use self::mailbox::Mailbox;
use super::clients::{ClientTable, Correspondent};
use super::seats::Seats;
use crate::net::connection::Connection;
use crate::net::endpoint::outbox::cost_of;
use crate::net::wire::messages::{Down, MessageKey, Outgoing};
use crate::net::{
    Cause, Disconnect, Endpoint, MAX_MESSAGE_BYTES, OwnPlayers, Peer, Recipients, SessionCallbacks,
    Undelivered,
};
use crate::world::{MAX_PLAYERS, PlayerId, Snapshot};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Presence {
    Connected,
    /// Its seats are held.
    #[default]
    Away,
    /// No longer a member, though its connection may still be delivering the last messages.
    Gone,
}

#[derive(Default)]
struct BrokerClient {
    intake: Intake,
    mailbox: Mailbox,
    presence: Presence,
    /// Whether an update has found it gone.
    has_left: bool,
    /// The id of its connection, while that is open or closing.
    connection: Option<u32>,
    /// Its newest address.
    peer: Peer,
}

#[derive(Default)]
pub(super) struct Broker {
    clients: BTreeMap<ClientKey, BrokerClient>,
    last_key: ClientKey,
    held: HeldMessages,
    /// The newest of this machine's own messages that has been passed on.
    own_taken: u64,
    /// The seats of this machine's players and bots.
    own_seats: u64,
    /// For each seat that has lost a holder, the first tick after that. A message from before it was
    /// not meant for the next holder.
    vacated: BTreeMap<usize, u64>,
}

impl Broker {
    pub(super) fn has_own_to_route(&self, endpoint: &Endpoint) -> bool {
        endpoint.outbox.next_after(self.own_taken).is_some()
    }

    /// Call it once an update, before any packet is sent. `table` is `None` offline.
    pub(super) fn update(
        &mut self,
        endpoint: &mut Endpoint,
        (world, seats): (&Snapshot, &mut Seats),
        mut table: Option<&mut ClientTable>,
        game: &mut dyn SessionCallbacks,
    ) {
        let own_seats = seats.own_seats();
        let lost = core::mem::replace(&mut self.own_seats, own_seats) & !own_seats;
        self.vacate(lost, world);
        if let Some(table) = &mut table {
            for peer in self.follow(endpoint.now_us, world, table) {
                let reason =
                    Disconnect::new(Cause::Violation, "a message is malformed, or too many wait");
                _ = table.remove_peer(endpoint, seats, peer, reason);
            }
        }
        self.give_up_on_unclaimed(endpoint, world);
        self.route_own(endpoint, world, seats.local_seats(), game);
        self.route_clients(endpoint, world, game);
        self.remove_departed();
        self.make_room(endpoint.now_us);
        self.send_receipts(endpoint);
        if let Some(table) = table {
            self.write(endpoint.now_us, table);
        }
    }

    fn vacate(&mut self, seats: u64, world: &Snapshot) {
        self.vacated.extend(each_seat(seats).map(|seat| (seat, world.tick() + 1)));
    }

    /// Learns who is in the match, and reads their streams. Returns those that broke the protocol.
    fn follow(&mut self, now_us: u64, world: &Snapshot, table: &mut ClientTable) -> Vec<Peer> {
        let Self { clients, last_key, held, .. } = self;
        let (mut violators, mut lost) = (Vec::new(), 0);
        clients.values_mut().for_each(|client| client.presence = Presence::Gone);
        for Correspondent { member, connection, .. } in table.correspondents() {
            let seats = Recipients::players(member.players.iter().copied()).seats;
            let key = *member.broker_key.get_or_insert_with(|| {
                *last_key += 1;
                *last_key
            });
            let client = clients.entry(key).or_insert_with(|| {
                // A newcomer in an open seat does not get what waited for its owner.
                let is_owner =
                    |&player: &PlayerId| world.roster().owner(player) == Some(member.key);
                let owned = Recipients::players(member.players.iter().copied().filter(is_owner));
                BrokerClient::new(owned.seats, held, now_us)
            });
            lost |= core::mem::replace(&mut client.mailbox.seats, seats) & !seats;
            client.presence = Presence::Away;
            if let Some(connection) = connection {
                client.presence = Presence::Connected;
                if !client.read(key, connection, held, now_us) {
                    violators.push(connection.peer);
                }
            }
        }
        for (&key, client) in
            clients.iter_mut().filter(|(_, it)| it.presence != Presence::Connected)
        {
            match client.connection.and_then(|id| table.closing_connection(id)) {
                Some(connection) => _ = client.read(key, connection, held, now_us),
                None => client.connection = None,
            }
            if client.presence == Presence::Gone && !core::mem::replace(&mut client.has_left, true)
            {
                lost |= client.mailbox.seats;
            }
        }
        self.vacate(lost, world);
        violators
    }

    /// The seats that some machine answers for.
    fn claimed_seats(&self) -> u64 {
        let members = self.clients.values().filter(|client| client.presence != Presence::Gone);
        members.fold(self.own_seats, |seats, client| seats | client.mailbox.seats)
    }

    /// A seat waits in vain once it has been freed or given to somebody else, and
    /// for no longer than a dropped client's seat is held.
    fn give_up_on_unclaimed(&mut self, endpoint: &Endpoint, world: &Snapshot) {
        if self.held.unclaimed.is_empty() {
            return;
        }
        let waiting = Recipients::players(world.players()).seats & !self.claimed_seats();
        let in_vain = |&number: &u64| {
            let message = self.held.get(number);
            let has_expired = endpoint.now_us - message.routed_us > endpoint.settings.hold_seat_us;
            let seats = message.unclaimed & if has_expired { u64::MAX } else { !waiting };
            (seats != 0).then_some((number, seats))
        };
        for (number, seats) in self.held.unclaimed.iter().filter_map(in_vain).collect::<Vec<_>>() {
            self.held.change(number, |message| {
                message.fail(Undelivered::Absent, Recipients::of_seats(seats));
                message.unclaimed &= !seats;
            });
        }
    }

    fn route_own(
        &mut self,
        endpoint: &mut Endpoint,
        world: &Snapshot,
        local_seats: u64,
        game: &mut dyn SessionCallbacks,
    ) {
        while let Some(mut outgoing) = endpoint.outbox.next_after(self.own_taken).cloned() {
            self.own_taken = outgoing.id;
            if outgoing.message.from.is_none() {
                outgoing.message.from = first_player(local_seats);
            }
            // The game may have dealt the seat anew within this tick, and knows whom it means.
            outgoing.tick = u64::MAX;
            let sender = Sender {
                account: Account::Own,
                origin: endpoint.outbox.origin(),
                is_genuine: true,
            };
            self.route(endpoint, world, game, sender, outgoing);
        }
    }

    fn route_clients(
        &mut self,
        endpoint: &mut Endpoint,
        world: &Snapshot,
        game: &mut dyn SessionCallbacks,
    ) {
        let mut due = Vec::new();
        for (&key, client) in &mut self.clients {
            while let Some(mut outgoing) = client.intake.poll(endpoint) {
                let (message, seats) = (&mut outgoing.message, client.mailbox.seats);
                let is_genuine = message.from.is_none() || message.from.bit() & seats != 0;
                if message.from.is_none() {
                    message.from = first_player(seats);
                }
                message.peer = Some(client.peer);
                let (account, origin) = (Account::Client(key), client.intake.origin);
                due.push((Sender { account, origin, is_genuine }, outgoing));
            }
            // Or a client that was removed for flooding would go on, in its seat's next player's name.
            if client.presence == Presence::Gone {
                client.intake.close();
            }
        }
        due.into_iter().for_each(|(sender, it)| self.route(endpoint, world, game, sender, it));
    }

    fn route(
        &mut self,
        endpoint: &mut Endpoint,
        world: &Snapshot,
        game: &mut dyn SessionCallbacks,
        sender: Sender,
        Outgoing { id, tick, mut message }: Outgoing,
    ) {
        let (from, peer, named) = (message.from, message.peer, message.to);
        let mut held = HeldMessage {
            key: MessageKey { origin: sender.origin, id },
            account: sender.account,
            cost: cost_of(&message),
            to: named,
            record: Vec::new(),
            mailboxes: 0,
            unclaimed: 0,
            routed_us: endpoint.now_us,
            failure: None,
        };
        let is_passed = sender.is_genuine
            && (from == PlayerId::AUTHORITY || game.filter_message(&mut message, world))
            && message.bytes.len() <= MAX_MESSAGE_BYTES;
        if !is_passed {
            held.fail(Undelivered::Refused, named);
            return self.held.insert(held);
        }
        (message.from, message.peer, held.to) = (from, peer, message.to);

        let claimed = self.claimed_seats();
        let present = claimed | Recipients::players(world.players()).seats;
        if held.to.seats != u64::MAX {
            let vacated = self.vacated.iter().filter(|&(_, &since)| tick < since);
            let reseated = vacated.fold(0, |seats, (seat, _)| seats | 1 << seat);
            let named_seats = if named.seats == u64::MAX { 0 } else { named.seats };
            let absent = held.to.seats & (!present | reseated & named_seats);
            if absent != 0 {
                held.fail(Undelivered::Absent, Recipients::of_seats(absent));
                held.to.seats &= !absent;
            }
        }
        held.unclaimed = held.to.seats & present & !claimed;
        Down::write_message(&mut held.record, held.key, &message);
        for client in self.clients.values_mut().filter(|client| client.presence != Presence::Gone) {
            if client.mailbox.share_of(held.to) != Recipients::NONE {
                client.mailbox.push(self.held.next_number(), &mut held, endpoint.now_us);
            }
        }
        if held.to.authority || held.to.seats & self.own_seats != 0 {
            endpoint.inbox.push(held.key, message);
        }
        self.held.insert(held);
    }

    fn remove_departed(&mut self) {
        self.clients.retain(|&key, client| {
            let has_departed = client.presence == Presence::Gone && client.connection.is_none();
            if has_departed {
                client.mailbox.give_up(Undelivered::Absent, &mut self.held, |_| true);
                self.held.close_account(key);
            }
            !has_departed
        });
    }

    /// A slow recipient slows its senders. One that has dropped out or stalled would stop them for
    /// everybody, so it loses their oldest messages.
    fn make_room(&mut self, now_us: u64) {
        let surplus = self.held.surplus();
        if surplus.is_empty() {
            return;
        }
        let is_orphan = |&number: &u64| self.held.get(number).account == Account::Departed;
        let orphans: Vec<_> = surplus.iter().copied().filter(is_orphan).collect();
        for BrokerClient { mailbox, presence, .. } in self.clients.values_mut() {
            let is_stalled = *presence != Presence::Connected || mailbox.is_stalled(now_us);
            let lost = if is_stalled { &surplus } else { &orphans };
            if !lost.is_empty() {
                mailbox.give_up(Undelivered::Stalled, &mut self.held, |it| {
                    lost.binary_search(&it).is_ok()
                });
            }
        }
        for number in surplus {
            self.held.change(number, |message| {
                let seats = core::mem::take(&mut message.unclaimed);
                if seats != 0 {
                    message.fail(Undelivered::Stalled, Recipients::of_seats(seats));
                }
            });
        }
    }

    fn send_receipts(&mut self, endpoint: &mut Endpoint) {
        for HeldMessage { key, account, failure, .. } in self.held.settled.drain(..) {
            match account {
                Account::Own => endpoint.handle_receipt(key.id, failure),
                Account::Client(client) => {
                    if let Some(client) = self.clients.get_mut(&client) {
                        client.mailbox.push_receipt(key, failure, endpoint.now_us);
                    }
                }
                Account::Departed => {}
            }
        }
    }

    fn write(&mut self, now_us: u64, table: &mut ClientTable) {
        if self.clients.values().all(|client| client.mailbox.is_empty()) {
            return;
        }
        for Correspondent { member, connection, is_ready } in table.correspondents() {
            if let (Some(client), Some(connection), true) =
                (member.broker_key.and_then(|key| self.clients.get_mut(&key)), connection, is_ready)
            {
                client.mailbox.write(connection.messages(), &self.held, now_us);
            }
        }
    }
}

struct Sender {
    account: Account,
    origin: u64,
    /// Whether the message is from a player of the machine that sent it.
    is_genuine: bool,
}

impl BrokerClient {
    /// The mailbox starts with what has waited for these seats.
    fn new(seats: u64, held: &mut HeldMessages, now_us: u64) -> Self {
        let mut client = Self::default();
        for number in held.unclaimed.clone() {
            held.change(number, |message| {
                if message.unclaimed & seats != 0 {
                    message.unclaimed &= !seats;
                    client.mailbox.push(number, message, now_us);
                }
            });
        }
        client
    }

    /// Returns whether the client has kept to the protocol.
    fn read(
        &mut self,
        key: ClientKey,
        connection: &mut Connection,
        held: &mut HeldMessages,
        now_us: u64,
    ) -> bool {
        if self.connection.replace(connection.id()) != Some(connection.id()) {
            self.mailbox.restart(now_us);
            self.intake.has_secret = false;
        }
        self.peer = connection.peer;
        let stream = connection.messages();
        self.mailbox.handle_ack(stream.acked(), held, now_us);
        let is_honest = self.intake.read(key, stream, held).is_ok() && !self.mailbox.is_overrun();
        if !is_honest {
            self.intake.close();
        }
        is_honest
    }
}

/// Nobody, for no seats.
fn first_player(seats: u64) -> PlayerId {
    PlayerId::from_seat(seats.trailing_zeros() as usize)
}

fn each_seat(seats: u64) -> impl Iterator<Item = usize> {
    (0..MAX_PLAYERS - seats.leading_zeros() as usize).filter(move |seat| seats >> seat & 1 == 1)
}
