//! Time sync: keeps a client's clock just far enough ahead that its input reaches the authority in
//! time. Small errors are slewed away (time dilation), and input delay rises on a long link
//! or to keep within the frame budget.
//!
//! The authority answers each ping with where its timeline stood when the ping arrived. That tells
//! the client directly which tick a packet sent now will be in time for. It assumes nothing about
//! the two directions being equally fast, and has no feedback loop to oscillate.

use core::ops::RangeInclusive;

use crate::math::Fx;
use crate::net::Endpoint;
use crate::net::connection::{Connection, Ewma, JITTER_TOLERANCE_US, Loss, RttSample, copies};
use crate::net::endpoint::timeline::{
    Microticks, TICK, fraction_past, from_wire, position_of, tick_at,
};
use crate::net::input::InputRing;

/// An error past this is jumped, not slewed: at 5% it would take five seconds to work off.
const SNAP_US: u64 = 250_000;
/// A small error shrinks by this time constant, so that noise barely changes the speed.
const SETTLE_US: u64 = 500_000;
/// Input leaves early enough that loss makes it late at most once in this many ticks.
const LATE_ODDS: u64 = 50;
const MAX_LOSS_MARGIN_TICKS: usize = 6;
/// Automatic input delay falls only when it is this much more than is needed.
const DELAY_HYSTERESIS_TICKS: i128 = 2;
/// For the frame budget, the view slows by at most this share, and by less within this time of its goal.
const MAX_BRAKING_PERCENT: i128 = 25;
const BRAKING_US: u64 = 250_000;
/// After a host migration the view makes up this much at double speed, and jumps over more.
const MAX_RESUME_US: u64 = 2_000_000;

#[derive(Default)]
pub(super) struct TimeSync {
    /// The authority's position at a packet's arrival, less our time at its sending.
    offset: Ewma,
    frame_us: Ewma,
    /// Where the authority will be when a packet sent now arrives.
    arrival: Microticks,
    /// Input is made for every tick up to here.
    input: Microticks,
    /// The player sees this place: `input`, less the input delay.
    shown: Microticks,
    /// The delay that would keep prediction within its limit, however large.
    needed_delay_ticks: u64,
    /// The further delay that the frame budget calls for.
    budget_delay: Microticks,
    /// Where the view has got to, while it catches up with a new host.
    resuming: Option<Microticks>,
}

impl TimeSync {
    pub(super) fn is_set(&self) -> bool {
        self.offset.is_known()
    }

    /// Has the view go on from the end of `shown_tick`, where it has stood still.
    pub(super) fn resume_after(&mut self, shown_tick: u64) {
        self.resuming = Some(position_of(shown_tick + 1));
    }

    pub(super) fn shown_tick(&self) -> u64 {
        tick_at(self.shown)
    }

    pub(super) fn fraction(&self, predicted_tick: u64) -> Fx {
        fraction_past(predicted_tick, self.shown)
    }

    pub(super) fn handle_rtt_sample(
        &mut self,
        endpoint: &Endpoint,
        rtt_sample: RttSample,
        near_tick: u64,
    ) {
        let sample =
            from_wire(rtt_sample.position, near_tick) - endpoint.rate.span(rtt_sample.sent_us);
        self.offset.add(sample, endpoint.rate.span(JITTER_TOLERANCE_US));
    }

    /// Until `is_running` nothing is drawn, so the clock jumps to each better estimate instead of
    /// slewing.
    pub(super) fn update(
        &mut self,
        endpoint: &mut Endpoint,
        connection: &Connection,
        has_players: bool,
        is_running: bool,
    ) {
        let (rate, settings) = (endpoint.rate, &endpoint.settings);
        let frame_us = endpoint.since_update_us().min(settings.max_catch_up_us);
        self.frame_us.add(frame_us.into(), JITTER_TOLERANCE_US.into());
        let frame = rate.span(self.frame_us.mean as u64);
        let retries =
            |loss: Loss| (loss.packets_for(LATE_ODDS, MAX_LOSS_MARGIN_TICKS) as i128 - 1) * TICK;

        self.arrival = rate.span(endpoint.now_us) + self.offset.mean;
        let margin = self.offset.spread() + frame + TICK / 2 + retries(connection.outgoing_loss());
        let input = self.arrival + margin;
        // The sealed tick that is sure to be here by now, if no packet is lost.
        let rtt = &connection.rtt;
        let received = self.arrival - rate.span(rtt.mean_us() + rtt.spread_us()) - frame;

        let shown = if has_players {
            let copies = copies(rtt.mean_us(), connection.incoming_loss()) as i128;
            let lead_ticks = (input - received) / TICK + copies;
            self.need_delay(lead_ticks - i128::from(rate.ticks_in(settings.max_prediction_us)));
            let automatic = self.needed_delay_ticks.min(rate.ticks_in(settings.max_input_delay_us));
            let delay = i128::from(automatic.max(settings.input_delay_ticks.into())) * TICK;
            let room = (rate.span(settings.max_input_delay_us) - delay).max(0);
            let verified = self.arrival - rate.span(rtt.mean_us() + rtt.spread_us() / 2);
            self.keep_budget(endpoint, input - delay - verified, room, is_running);
            input - delay - self.budget_delay
        } else {
            received - TICK - retries(connection.incoming_loss())
        };
        self.input = if is_running { follow(endpoint, self.input, input) } else { input };
        self.shown = match self.resuming.take() {
            Some(place) if (1..rate.span(MAX_RESUME_US)).contains(&(shown - place)) => {
                self.resuming = Some(place + 2 * rate.span(endpoint.since_update_us()));
                place
            }
            None if is_running => follow(endpoint, self.shown, shown),
            _ => shown,
        };
        let delay = if has_players { self.input - self.shown } else { 0 };
        endpoint.stats.input_delay_ticks = tick_at(delay + TICK / 2) as u32;
    }

    /// Delays input, by at most `room`, until the client can afford what is left of its `lead`.
    fn keep_budget(
        &mut self,
        endpoint: &mut Endpoint,
        lead: Microticks,
        room: Microticks,
        is_running: bool,
    ) {
        let elapsed_us = endpoint.since_update_us();
        let affordable = endpoint.budget.affordable_lead(endpoint.now_us);
        endpoint.budget.fit_radius(lead - room, affordable, elapsed_us);
        let goal = affordable.map_or(0, |affordable| (lead - affordable).clamp(0, room));
        let (error, step) = (goal - self.budget_delay, endpoint.rate.span(elapsed_us));
        let change = if !is_running {
            error
        } else if error > 0 {
            let eased = error * i128::from(elapsed_us.min(BRAKING_US)) / i128::from(BRAKING_US);
            eased.min(step * MAX_BRAKING_PERCENT / 100)
        } else {
            // Half a tick too much is let be, or noise in the costs would keep changing the speed.
            let slack = if goal > 0 { TICK / 2 } else { 0 };
            (error + slack).clamp(-step * i128::from(endpoint.settings.max_slew_percent) / 100, 0)
        };
        self.budget_delay += change;
        self.shown -= change;
    }

    fn need_delay(&mut self, ticks: i128) {
        let present = i128::from(self.needed_delay_ticks);
        if ticks > present || ticks < present - DELAY_HYSTERESIS_TICKS {
            self.needed_delay_ticks = ticks.max(0) as u64;
        }
    }

    /// The ticks that input can be made for now. Earlier ones would arrive so late that their
    /// presses might be dropped. Later ones are not due, or lie past a stall, and presses wait.
    pub(super) fn input_ticks(
        &self,
        endpoint: &Endpoint,
        verified_tick: u64,
    ) -> RangeInclusive<u64> {
        let (rate, settings) = (endpoint.rate, &endpoint.settings);
        let first = tick_at(self.arrival - rate.span(settings.max_press_lateness_us / 2)) + 1;
        // While a change of delay is being slewed in, the old one still holds.
        let slewing = tick_at(self.input).saturating_sub(self.shown_tick());
        let delay = slewing.max(self.needed_delay_ticks);
        let lead =
            (rate.ticks_in(settings.max_prediction_us) + delay).min(InputRing::window_ticks(rate));
        first.max(verified_tick + 1)..=tick_at(self.input).min(verified_tick + lead)
    }
}

/// Advances `position` by one frame, a little faster or slower so as to approach `target`.
fn follow(endpoint: &Endpoint, position: Microticks, target: Microticks) -> Microticks {
    let elapsed_us = endpoint.since_update_us();
    let step = endpoint.rate.span(elapsed_us);
    let error = target - (position + step);
    if error.abs() > endpoint.rate.span(SNAP_US).max(2 * TICK) {
        return target;
    }
    let limit = step * i128::from(endpoint.settings.max_slew_percent) / 100;
    let correction = error * i128::from(elapsed_us.min(SETTLE_US)) / i128::from(SETTLE_US);
    position + step + correction.clamp(-limit, limit)
}
