//! A game with every collection, a typed command and both kinds of signal.
//!
//! `ffi/tests/c/market.c`, `market.cpp` and C#'s `MarketTests.cs` are the same game. Each must end on
//! the fingerprint and the hash that this case's outcome gives.

use lockstride::math::Pose;
use lockstride::world::{
    Behaviour, Command, GameBuilder, List, Map, Outcome, PlayerId, Prefab, PrefabId, Rules, Set,
    Sim, Subscriptions, Text, TickInput, World,
};

use crate::Result;
use crate::case::{Case, Digest, Named};

pub(crate) const CASES: &[Named] = &[("collections/market", market)];

const TICKS: u64 = 300;
/// By code point the last comes before the emoji, and in UTF-16 after it.
const NAMES: [&str; 6] = ["Zoë", "Ann", "漢字", "Anna", "😀", "Ａ"];

type Name = Text<16>;

lockstride::schema! {
    struct Item { kind: u16, count: u32, tags: Set<i8, 4> }
    struct Cell { x: i16, y: i8 }
    struct Shopper { greeting: Name, prices: Map<u16, i32, 4> }
    struct Bag { name: Name, gold: i32, items: List<Item, 8>, held: Option<Item>, visited: Set<Cell, 16> }
    struct Board;
    struct Tally { scores: Map<Name, i32, 8>, log: List<Name, 4> }
    struct Rename { name: Name }
    struct Scored { name: Name, points: i32 }
    struct Paid { total: i32 }
    struct Announced { log: List<Name, 4> }
}

impl Behaviour for Shopper {
    type State = Bag;
    type Input = ();

    fn subscribe(signals: &mut Subscriptions<Self>) {
        signals.on(|_, paid: &Paid, bag, _| {
            bag.gold += paid.total;
            Ok(())
        });
    }

    fn on_create(&self, bag: &mut Bag, _: &mut Sim) -> Outcome {
        Ok(bag.name.set(&self.greeting)?)
    }

    fn simulate(&self, _: &(), bag: &mut Bag, sim: &mut Sim) -> Outcome {
        let (action, kind) = (sim.random().below(8), sim.random().below(7) as u16);
        let signed = kind as i8 - 3;
        match action {
            0..=2 => {
                if bag.items.is_full() {
                    bag.items.remove(0);
                }
                let item = Item { kind, count: sim.tick() as u32, tags: [signed, -signed].into() };
                bag.items.insert(bag.items.len() / 2, item)?;
            }
            3 => bag.held = if kind == 0 { None } else { bag.items.pop() },
            4 => {
                let cell = Cell { x: i16::from(signed) * 100, y: (sim.tick() % 3) as i8 - 1 };
                if !bag.visited.remove(&cell) && !bag.visited.is_full() {
                    bag.visited.insert(cell)?;
                }
            }
            _ => {
                if let Some(&points) = self.prices.get(&kind) {
                    sim.broadcast(&Scored { name: bag.name, points })?;
                }
            }
        }
        Ok(())
    }
}

impl Behaviour for Board {
    type State = Tally;
    type Input = ();

    fn subscribe(signals: &mut Subscriptions<Self>) {
        signals.on(Self::on_scored);
    }
}

impl Board {
    fn on_scored(&self, scored: &Scored, tally: &mut Tally, sim: &mut Sim) -> Outcome {
        *tally.scores.get_or_default(scored.name)? += scored.points;
        let total = tally.scores[&scored.name];
        if total < 0 {
            tally.scores.remove(&scored.name);
        }
        if tally.log.is_full() {
            tally.log.remove(0);
        }
        tally.log.push(scored.name)?;
        sim.raise(&Announced { log: tally.log })?;
        sim.signal(sim.sender(), &Paid { total })
    }
}

impl Command for Rename {
    fn execute(&self, _: PlayerId, sim: &mut Sim) -> Outcome {
        let shopper = sim.single::<Shopper>().unwrap_or_default();
        sim.update::<Shopper>(shopper, |bag| bag.name = self.name)
    }
}

struct Opening;

impl Rules for Opening {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        sim.create(PrefabId::named("Board"), Pose::IDENTITY)?;
        sim.create(PrefabId::named("Shopper"), Pose::IDENTITY).map(drop)
    }
}

fn market() -> Result<Case> {
    let shopper =
        Shopper { greeting: "Guest".parse()?, prices: [(5, 9), (1, -4), (3, 2), (6, 1)].into() };
    let game = GameBuilder::new()
        .prefab(Prefab::new("Shopper").with(shopper, Bag::default()))
        .prefab(Prefab::new("Board").with(Board, Tally::default()))
        .event::<Announced>()
        .command::<Rename>()
        .rules(Opening)
        .build()?;
    let (mut world, mut input) = (World::new(&game, 5)?, TickInput::new(&game));
    let (player, mut digest) = (PlayerId::from_seat(0), Digest::default());
    for tick in 1..=TICKS {
        input.clear();
        if tick == 1 {
            input.join(player, false, &[]);
        } else if tick % 20 == 0 {
            input.send(player, &Rename { name: NAMES[(tick / 20 % 6) as usize].parse()? })?;
        }
        world.step(&input)?;
        digest.words(&[world.hash(), world.events().len() as u64]);
    }
    let tally = world.single::<Board>().and_then(|id| world.get::<Board>(id)).ok_or("no board")?;
    let (game, world) = (game.fingerprint(), world.hash());
    digest.finish(format!("scores {:?}; game {game:016x} ends on {world:016x}", tally.scores))
}
