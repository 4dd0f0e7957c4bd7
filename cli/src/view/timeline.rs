//! Which moment is to be shown.

use std::ops::RangeInclusive;

/// As multiples of real time.
const SPEEDS: [f64; 8] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const REAL_TIME: usize = 4;

/// Which ticks of a replay can be shown.
#[derive(Clone, Default)]
pub(super) struct Stops {
    /// In order.
    pub(super) keyframes: Vec<u64>,
    /// Whether there is nothing to show between them.
    pub(super) is_keyframes_only: bool,
    /// The ticks on either side of each stretch that damage has cost.
    pub(super) gaps: Vec<[u64; 2]>,
}

impl Stops {
    /// The keyframe at `tick`, or else the first beyond it in that direction, or else the nearest.
    fn keyframe(&self, tick: u64, is_forward: bool) -> Option<u64> {
        let index = match is_forward {
            true => self.keyframes.partition_point(|&it| it < tick),
            false => self.keyframes.partition_point(|&it| it <= tick).saturating_sub(1),
        };
        self.keyframes.get(index).or(self.keyframes.last()).copied()
    }

    fn past_gap(&self, tick: u64, is_forward: bool) -> u64 {
        let next = self.gaps.get(self.gaps.partition_point(|gap| gap[1] <= tick));
        next.filter(|gap| gap[0] < tick).map_or(tick, |gap| gap[usize::from(is_forward)])
    }
}

pub(super) struct Timeline {
    pub(super) stops: Stops,
    pub(super) first: u64,
    pub(super) last: u64,
    pub(super) tick_rate: u32,
    tick: u64,
    /// How far the moment is from the tick before to `tick`: over 0, and at most 1.
    fraction: f64,
    is_playing: bool,
    speed: usize,
}

impl Timeline {
    /// Playing, from the start.
    pub(super) fn new(ticks: RangeInclusive<u64>, tick_rate: u32) -> Self {
        let (first, last) = ticks.into_inner();
        Self {
            stops: Stops::default(),
            first,
            last,
            tick_rate,
            tick: first,
            fraction: 1.0,
            is_playing: true,
            speed: REAL_TIME,
        }
    }

    pub(super) fn tick(&self) -> u64 {
        self.tick
    }

    /// The tick whose world stands for [`tick`](Self::tick).
    pub(super) fn shown_tick(&self) -> u64 {
        let keyframe = self.stops.keyframe(self.tick, false);
        keyframe.filter(|_| self.stops.is_keyframes_only).unwrap_or(self.tick)
    }

    pub(super) fn fraction(&self) -> f64 {
        self.fraction
    }

    pub(super) fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub(super) fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    /// How far along it is, from 0 to 1.
    pub(super) fn share(&self) -> f32 {
        (self.tick - self.first) as f32 / (self.last - self.first).max(1) as f32
    }

    pub(super) fn advance(&mut self, seconds: f64) {
        if !self.is_playing {
            return;
        }
        self.fraction += seconds * self.speed() * f64::from(self.tick_rate);
        let ticks = self.fraction.ceil() - 1.0;
        (self.tick, self.fraction) =
            (self.tick.saturating_add(ticks as u64), self.fraction - ticks);
        self.tick = self.stops.past_gap(self.tick, true);
        if self.tick > self.last {
            self.go_to(self.last);
        }
    }

    /// Pauses, or plays. At the end it plays from the start.
    pub(super) fn toggle(&mut self) {
        let was_playing = self.is_playing;
        self.go_to(if self.tick == self.last && !was_playing { self.first } else { self.tick });
        self.is_playing = !was_playing;
    }

    /// Pauses exactly on a tick, so that the picture is of the fields beside it.
    pub(super) fn go_to(&mut self, tick: u64) {
        let tick = self.stops.past_gap(tick.clamp(self.first, self.last), true);
        (self.tick, self.fraction, self.is_playing) = (tick, 1.0, false);
    }

    pub(super) fn step(&mut self, ticks: i64) {
        if self.stops.is_keyframes_only {
            return self.step_keyframe(ticks > 0);
        }
        self.go_to(self.stops.past_gap(self.tick.saturating_add_signed(ticks), ticks > 0));
    }

    pub(super) fn step_keyframe(&mut self, is_forward: bool) {
        let next = self.shown_tick().saturating_add_signed(if is_forward { 1 } else { -1 });
        self.go_to(self.stops.keyframe(next, is_forward).unwrap_or(self.tick));
    }

    pub(super) fn scrub(&mut self, share: f32) {
        self.go_to(
            self.first + ((self.last - self.first) as f64 * f64::from(share)).round() as u64,
        );
    }

    pub(super) fn change_speed(&mut self, notches: isize) {
        self.speed = self.speed.saturating_add_signed(notches).min(SPEEDS.len() - 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_plays_at_its_speed_stops_at_the_end_and_starts_again() {
        let mut timeline = Timeline::new(100..=200, 50);
        timeline.advance(0.25);
        assert_eq!((timeline.tick(), timeline.fraction()), (113, 0.5));
        timeline.change_speed(1);
        timeline.advance(0.25);
        assert_eq!(timeline.tick(), 138);
        timeline.advance(9.0);
        assert_eq!(
            (timeline.tick(), timeline.fraction(), timeline.is_playing()),
            (200, 1.0, false)
        );
        timeline.toggle();
        assert_eq!((timeline.tick(), timeline.is_playing()), (100, true));
    }

    #[test]
    fn steps_scrubbing_and_speeds_stay_in_range() {
        let mut timeline = Timeline::new(100..=200, 50);
        timeline.step(-500);
        assert_eq!((timeline.tick(), timeline.is_playing()), (100, false));
        timeline.scrub(0.25);
        assert_eq!((timeline.tick(), timeline.share()), (125, 0.25));
        timeline.change_speed(-99);
        assert_eq!(timeline.speed(), 0.05);
        timeline.change_speed(99);
        assert_eq!(timeline.speed(), 8.0);

        let mut still = Timeline::new(0..=0, 60);
        still.advance(1.0);
        assert_eq!((still.tick(), still.share()), (0, 0.0));
    }
}
