//! Bots must load a network as people do, or the figures measured with them mean little.

use lockstride::math::{Fx, Rng};
use lockstride::net::{InputContext, SessionCallbacks, SessionSettings};
use lockstride::session::Session;
use lockstride::world::{Angle, Outcome, Press, Snapshot, TickInput, World};
use lockstride_cli::game::{self, Bot, Controls, Score};

use crate::stage::ADA;

struct Watched {
    bot: Bot,
    inputs: Vec<Controls>,
}

impl SessionCallbacks for Watched {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        self.bot.get_final_input(input)
    }

    fn on_verified_tick(&mut self, input: &TickInput, _: &Snapshot) {
        self.inputs.push(input.get(ADA));
    }
}

#[test]
fn a_bot_turns_on_every_tick_acts_about_once_a_second_and_scores() {
    const SECONDS: u64 = 120;
    let game = game::builder(game::arena().unwrap()).unwrap().build().unwrap();
    let world = World::new(&game, 1).unwrap();
    let mut session = Session::offline(world, &SessionSettings::default(), &[]).unwrap();
    session.add_bot(&[]).unwrap();
    let mut watched = Watched { bot: Bot::new(Rng::new(1)), inputs: vec![] };
    (0..=SECONDS * 10).for_each(|frame| session.update(frame * 100_000, &mut watched).unwrap());

    let (mut turns, mut actions) = (0, 0);
    for pair in watched.inputs.windows(2) {
        let (before, now) = (pair[0], pair[1]);
        let turn = Angle::from_degrees(now.yaw.degrees() - before.yaw.degrees()).degrees();
        assert!(turn.abs() <= Fx::from_int(3), "a turn of {turn} degrees");
        turns += u64::from(turn != Fx::ZERO);
        let [jump, dash, fire, shoot] = [Press(false); 4];
        actions += u64::from(now != Controls { yaw: now.yaw, jump, dash, fire, shoot, ..before });
    }
    assert!(turns >= SECONDS * 59, "{turns} turns");
    assert!((SECONDS * 2 / 3..=SECONDS * 4 / 3).contains(&actions), "{actions} actions");

    let world = session.verified();
    assert!(world.all::<Score>().all(|avatar| world.get::<Score>(avatar).unwrap().hits > 0));
}
