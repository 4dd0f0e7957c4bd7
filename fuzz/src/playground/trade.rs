//! The playground's collections, its typed command, and its signals, which chain and branch.

use lockstride::math::Vec3;
use lockstride::schema;
use lockstride::world::*;

use super::actions::Action;

type Name = Text<6>;

schema! {
    enum Grade { Plain, Fine }
    struct Ware { grade: Grade, tags: Set<i8, 3>, maker: Option<Name> }
    pub(super) struct Trader { pub friends: Set<ObjectId, 2> }
    pub(super) struct Stock { name: Name, wares: List<Ware, 3>, debts: Map<Name, i16, 3>, grades: Set<Grade, 2>, seen: u64 }
    pub(crate) struct Order { name: Name, wares: List<Ware, 2>, to: Option<ObjectId>, action: u8 }
    struct Offer { order: Order, hops: u8 }
    pub(super) struct Sold { debts: Map<Name, i16, 3> }
}

impl Order {
    pub(crate) fn of(seed: u8) -> Self {
        let name = Name::truncated(["Ann", "é漢😀", ""][usize::from(seed % 3)]);
        let ware = Ware { grade: Grade::Fine, tags: [seed as i8, 1].into(), maker: Some(name) };
        Self { name, wares: [ware].into(), to: None, action: seed }
    }
}

impl Command for Order {
    fn execute(&self, _: PlayerId, sim: &mut Sim) -> Outcome {
        let offer = Offer { order: *self, hops: self.action % 4 };
        match self.to {
            Some(trader) => sim.signal(trader, &offer),
            None => sim.broadcast(&offer),
        }
    }
}

impl Behaviour for Trader {
    type State = Stock;
    type Input = ();

    fn subscribe(signals: &mut Subscriptions<Self>) {
        signals.on(Self::on_offer);
    }

    fn on_create(&self, _: &mut Stock, sim: &mut Sim) -> Outcome {
        Order::of(sim.random().next_u32() as u8).execute(PlayerId::NONE, sim)
    }

    fn on_trigger_enter(&self, other: ObjectId, stock: &mut Stock, sim: &mut Sim) -> Outcome {
        sim.signal(other, &Offer { order: Order::of(stock.seen as u8), hops: 1 })
    }

    fn on_delete(&self, stock: &mut Stock, sim: &mut Sim) -> Outcome {
        self.on_create(stock, sim)
    }
}

impl Trader {
    fn on_offer(&self, offer: &Offer, stock: &mut Stock, sim: &mut Sim) -> Outcome {
        let Order { name, wares, action, .. } = offer.order;
        if stock.name.push_str(&name).is_err() {
            stock.name.truncate(usize::from(action % 7));
        }
        if stock.wares.extend_from_slice(&wares).is_err() {
            let sold = stock.wares.swap_remove(0);
            _ = stock.grades.insert(sold.grade)?;
        }
        match stock.debts.get_or_default(stock.name) {
            Ok(debt) => *debt = debt.wrapping_add(action.into()),
            Err(_) => stock.debts.retain(|_, debt| *debt % 2 == 0 && action % 2 == 0),
        }
        sim.raise(&Sold { debts: stock.debts })?;
        // Only the end of a chain acts, or a few deletions and creations could go on for long.
        let Some(hops) = offer.hops.checked_sub(1) else {
            Action { kind: action, target: sim.sender(), push: Vec3::UP }
                .apply(&mut stock.seen, sim);
            return Ok(());
        };
        let sender = sim.sender();
        let mut next = self.friends.into_iter().chain([sender]);
        next.try_for_each(|trader| sim.signal(trader, &Offer { hops, ..*offer }))
    }
}
