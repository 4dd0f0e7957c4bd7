//! `demo --shooting-range`: one player shoots at another who dodges, and the server counts the hits.

mod marksman;
mod strafer;

use std::fmt::{self, Display};

use lockstride::math::Rng;
use lockstride::net::{InputContext, SessionCallbacks};
use lockstride::session::Machine;
use lockstride::view::{Timeline, ViewSettings};
use lockstride::world::{Game, Outcome, PlayerId};
use serde::Serialize;

use self::marksman::Marksman;
use self::strafer::Strafer;
use super::Arguments;
use crate::error::{Error, Result};
use crate::game::{Bot, Shot, shooting_range};
use crate::setup::build;

/// The machines' places in the match.
const SERVER: usize = 0;
const SHOOTER: usize = 1;
pub(super) const TARGET: usize = 2;
/// 144 frames a second.
const FRAME_US: u64 = 6_944;

/// The sample game on its shooting range.
pub(super) fn game() -> Result<Game> {
    shooting_range().map_err(Into::into).and_then(build).map_err(Error::check_failed)
}

/// Which ticks the shooter draws the target from.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum TargetTimeline {
    Verified,
    Predicted,
}

/// What makes one machine's input.
pub(super) enum Driver {
    Bot(Bot),
    Marksman(Marksman),
    Strafer(Strafer),
    Onlooker,
}

impl Driver {
    pub(super) fn new(arguments: &Arguments, machine: usize) -> Self {
        let rng = Rng::from_stream(arguments.seed, machine as u64);
        match machine {
            _ if !arguments.shooting_range => Self::Bot(Bot::new(rng)),
            SHOOTER => Self::Marksman(Marksman::new(rng)),
            TARGET => Self::Strafer(Strafer::new(rng)),
            _ => Self::Onlooker,
        }
    }

    /// Takes its hands off the controls for good.
    pub(super) fn rest(&mut self) {
        match self {
            Self::Bot(bot) => bot.rest(),
            Self::Marksman(marksman) => marksman.is_resting = true,
            Self::Strafer(strafer) => strafer.is_resting = true,
            Self::Onlooker => {}
        }
    }
}

impl SessionCallbacks for Driver {
    fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        if let Self::Marksman(marksman) = self { marksman.update_input(input) } else { Ok(()) }
    }

    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        match self {
            Self::Bot(bot) => bot.get_final_input(input),
            Self::Strafer(strafer) => strafer.get_final_input(input),
            Self::Marksman(_) | Self::Onlooker => Ok(()),
        }
    }
}

/// Gives the shooter's machine its screen. The view's settings are the defaults unless a flag asks.
pub(super) fn equip(machine: &mut Machine<Driver>, arguments: &Arguments) {
    if !matches!(machine.callbacks, Driver::Marksman(_)) {
        return;
    }
    machine.frame_us = FRAME_US;
    machine.session.set_view_enabled(true);
    if arguments.target_timeline == TargetTimeline::Predicted {
        let mut settings = ViewSettings::default();
        settings.timeline = Timeline::Predicted;
        machine.session.view_mut().set_settings(settings);
    }
}

/// The shots that the shooter fired, and those that the server counted as hits.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Tally {
    aimed_at_head: u32,
    head_hits: u32,
    /// Of the shots that were aimed at the head.
    body_hits: u32,
    aimed_past: u32,
    stray_hits: u32,
}

impl Tally {
    /// Call it after each frame of the machine at `index`.
    pub(super) fn follow(&mut self, machines: &mut [Machine<Driver>], index: usize) {
        let target = machines.get(TARGET).and_then(|it| it.session.local_players().next());
        let Ok([server, shooter]) = machines.get_disjoint_mut([SERVER, SHOOTER]) else { return };
        let Driver::Marksman(marksman) = &mut shooter.callbacks else { return };
        marksman.target = target.unwrap_or(PlayerId::NONE);
        (self.aimed_at_head, self.aimed_past) = (marksman.aimed_at_head, marksman.aimed_past);
        let events = server.session.events().verified().filter(|_| index == SERVER);
        for shot in events.filter_map(|news| news.event.get::<Shot>()) {
            // A shot that never arrived is a miss. One that arrived with another aim is the oldest.
            let lost = marksman.in_flight.iter().position(|it| it.aim == shot.aim).unwrap_or(0);
            marksman.in_flight.drain(..lost);
            let Some(aimed) = marksman.in_flight.pop_front() else { continue };
            let count = match (aimed.is_at_head, shot.is_head_shot) {
                (true, true) => &mut self.head_hits,
                (true, false) => &mut self.body_hits,
                (false, _) => &mut self.stray_hits,
            };
            *count += u32::from(!shot.target.is_none());
        }
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { aimed_at_head, head_hits, body_hits, aimed_past, stray_hits } = self;
        writeln!(
            f,
            "Of {aimed_at_head} shots at the drawn head, {head_hits} hit the head and {body_hits} \
             the body."
        )?;
        writeln!(f, "Of {aimed_past} shots that were aimed 0.1 m past, {stray_hits} hit.")
    }
}
