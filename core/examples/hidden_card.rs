//! Hidden information: a server deals each player a card that only they are told, and reveals it later.
//!
//! Every machine knows all that is in the simulation, so the card goes in a message. What the server
//! seals is a commitment, a salted hash, by which everyone can check that the card was not changed.
//!
//! `cargo run -p lockstride --example hidden_card`

use std::error::Error;

use blake2::{Blake2s256, Digest};
use lockstride::math::Pose;
use lockstride::net::{JoinRequest, LinkSettings, Recipients, SessionError, SessionSettings};
use lockstride::session::{Session, VirtualMatch};
use lockstride::world::*;

lockstride::schema! {
    struct Deal { to: PlayerId, commitment: [u8; 32] }
    struct Reveal { of: PlayerId, card: u8, salt: [u8; 16] }
    struct Hand;
    struct HandState { commitment: [u8; 32], is_shown: bool, card: u8 }
}

impl Behaviour for Hand {
    type State = HandState;
    type Input = ();
}

/// Without the salt, trying all 52 cards would find the one.
fn commitment(card: u8, salt: [u8; 16]) -> [u8; 32] {
    Blake2s256::new().chain_update(salt).chain_update([card]).finalize().into()
}

fn hand_of(world: &Snapshot, player: PlayerId) -> Option<ObjectId> {
    world.all::<Hand>().find(|&hand| world.owner(hand) == player)
}

// A client can send a command of any type, but only ever as one of its own players.
impl Command for Deal {
    fn execute(&self, sender: PlayerId, sim: &mut Sim) -> Outcome {
        if sender != PlayerId::AUTHORITY {
            return Ok(());
        }
        let hand = sim.create(PrefabId::named("hand"), Pose::IDENTITY)?;
        sim.set_owner(hand, self.to)?;
        sim.update::<Hand>(hand, |hand| hand.commitment = self.commitment)
    }
}

impl Command for Reveal {
    fn execute(&self, sender: PlayerId, sim: &mut Sim) -> Outcome {
        let Some(hand) = hand_of(sim, self.of).filter(|_| sender == PlayerId::AUTHORITY) else {
            return Ok(());
        };
        sim.try_update::<Hand, _>(hand, |hand| {
            if hand.commitment != commitment(self.card, self.salt) {
                return Err(SimError::failed("that is not the card that was dealt"));
            }
            (hand.is_shown, hand.card) = (true, self.card);
            Ok(())
        })
    }
}

fn game() -> Result<Game, GameError> {
    GameBuilder::new()
        .prefab(Prefab::new("hand").with(Hand, HandState::default()))
        .command::<Deal>()
        .command::<Reveal>()
        .build()
}

/// On the server. Returns the command that will reveal the card, which only the server holds.
fn deal(
    server: &mut Session,
    to: PlayerId,
    card: u8,
    salt: [u8; 16],
) -> Result<Reveal, SessionError> {
    server.send_message(PlayerId::AUTHORITY, Recipients::player(to), &[card])?;
    server.send(PlayerId::AUTHORITY, &Deal { to, commitment: commitment(card, salt) })?;
    Ok(Reveal { of: to, card, salt })
}

/// On a client. Another player could send a card too, so the sender counts.
fn poll_card(client: &mut Session) -> Option<u8> {
    let mut messages = std::iter::from_fn(|| client.poll_message());
    messages.find(|message| message.from == PlayerId::AUTHORITY)?.bytes.first().copied()
}

/// The cards that lie face up, in the order dealt.
fn shown_cards(world: &Snapshot) -> Vec<u8> {
    let hands = world.all::<Hand>().filter_map(|hand| world.get::<Hand>(hand));
    hands.filter(|hand| hand.is_shown).map(|hand| hand.card).collect()
}

/// A server, two players and a spectator.
fn table() -> Result<VirtualMatch<()>, Box<dyn Error>> {
    let mut table =
        VirtualMatch::new(World::new(&game()?, 0)?, &SessionSettings::default(), 1, ())?;
    for request in [JoinRequest::player(&[]), JoinRequest::player(&[]), JoinRequest::spectator(&[])]
    {
        table.add_client(request, LinkSettings::new(80, 10, 5), ())?;
        table.run_for(1_500_000)?;
    }
    Ok(table)
}

/// A real server takes the cards and the salts from the operating system's random source. The
/// simulation's random numbers will not do, since every client can compute them.
fn deal_all(table: &mut VirtualMatch<()>) -> Result<Vec<Reveal>, SessionError> {
    let server = &mut table.machines_mut()[0].session;
    let players: Vec<_> = server.verified().players().collect();
    let cards = players.into_iter().zip([(17, *b"the first salt.."), (42, *b"the second salt.")]);
    cards.map(|(player, (card, salt))| deal(server, player, card, salt)).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut table = table()?;
    let secrets = deal_all(&mut table)?;
    table.run_for(1_000_000)?;
    for (index, machine) in table.machines_mut().iter_mut().enumerate().skip(1) {
        println!("client {index} is dealt {:?}", poll_card(&mut machine.session));
    }
    for reveal in &secrets {
        table.machines_mut()[0].session.send(PlayerId::AUTHORITY, reveal)?;
    }
    table.run_for(1_000_000)?;
    println!("the spectator sees {:?}", shown_cards(table.machines()[3].session.verified()));
    Ok(())
}

#[test]
fn a_card_is_known_to_its_holder_alone_until_the_server_reveals_it() {
    use lockstride::replay::{RecordSettings, Replay};

    let mut table = table().unwrap();
    table.machines_mut()[3].session.start_recording(&RecordSettings::default()).unwrap();
    let secrets = deal_all(&mut table).unwrap();
    table.run_for(1_000_000).unwrap();
    let machines = table.machines_mut();
    let cards: Vec<_> = machines.iter_mut().map(|it| poll_card(&mut it.session)).collect();
    assert_eq!(cards, [None, Some(17), Some(42), None]);
    assert!(machines.iter_mut().all(|it| it.session.poll_message().is_none()));

    // Even with the right card and salt, a client cannot speak for the server.
    let client = &mut machines[1].session;
    let player = client.local_players().next().unwrap();
    assert_eq!(client.send(PlayerId::AUTHORITY, &secrets[0]), Err(SessionError::NotAuthority));
    client.send(player, &secrets[0]).unwrap();
    // Nor can the server change a card that it has dealt.
    machines[0].session.send(PlayerId::AUTHORITY, &Reveal { card: 51, ..secrets[1] }).unwrap();
    table.run_for(1_000_000).unwrap();
    for machine in table.machines() {
        assert_eq!(machine.session.verified().all::<Hand>().count(), 2);
        assert!(shown_cards(machine.session.verified()).is_empty());
    }

    let hidden_tick = table.machines()[3].session.verified().tick();
    let server = &mut table.machines_mut()[0].session;
    secrets.iter().for_each(|reveal| server.send(PlayerId::AUTHORITY, reveal).unwrap());
    assert!(table.finish().unwrap());
    assert!(table.machines().iter().all(|it| shown_cards(it.session.verified()) == [17, 42]));

    let file = table.machines_mut()[3].session.poll_recording(usize::MAX).unwrap().to_vec();
    let replay = Replay::from_bytes(file).unwrap();
    let mut playback =
        Session::playback(&game().unwrap(), &SessionSettings::default(), &replay).unwrap();
    playback.seek(hidden_tick).unwrap();
    assert!(shown_cards(playback.verified()).is_empty());
    (0..20).for_each(|frame| playback.update(frame * 100_000, &mut ()).unwrap());
    assert_eq!((shown_cards(playback.verified()), playback.stats().desyncs), (vec![17, 42], 0));
}
