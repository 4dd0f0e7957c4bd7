//! The kill-cam in `play`: the seconds before a knock-out, as the shooter saw them.

use lockstride::net::{Phase, SessionError, SessionSettings};
use lockstride::replay::Replay;
use lockstride::session::Session;
use lockstride::world::PlayerId;
use macroquad::math::{DVec3, Vec2, vec2};

use super::effects::{Puffs, name_of};
use super::rifle::Tracers;
use crate::game::{Controls, KnockedOut, TICK_RATE, avatar_of};
use crate::window::bounding_capsule::BoundingCapsule;
use crate::window::camera::Camera;
use crate::window::debug_lines;
use crate::window::draw_list::DrawList;
use crate::window::overlay::{MARGIN, Overlay};
use crate::window::palette;
use crate::window::render_world::RenderWorld;
use crate::window::units::float;

const CLIP_TICKS: u64 = 2 * TICK_RATE as u64;
/// The clip, and the time that news of a knock-out can take.
const BUFFER_US: u64 = 4_000_000;
const BUFFER_BYTES: u64 = 32 << 20;
/// How long the picture stays after the fatal tick.
const HOLD_US: u64 = 700_000;
/// The camera's distance behind the shooter in metres, and how far it looks down.
const REACH: f64 = 4.0;
const PITCH_DEGREES: f64 = 10.0;

/// A knock-out that can be watched again.
pub(super) struct Highlight {
    clip: Replay,
    pub(super) knock_out: KnockedOut,
}

impl Highlight {
    pub(super) fn prepare(live: &mut Session) -> Result<(), SessionError> {
        live.set_replay_buffer(BUFFER_US, BUFFER_BYTES)
    }

    /// Of the knock-outs that the last update confirmed, the local player's own, or else the last.
    pub(super) fn cut(live: &Session) -> Option<Self> {
        let news = live.events().verified();
        let (tick, knock_out) = news
            .filter_map(|news| Some((news.event.tick, news.event.get::<KnockedOut>()?)))
            .max_by_key(|(_, it)| live.local_players().any(|player| player == it.target))?;
        // After a long stall, the buffer may have moved past the tick.
        let clip = live.clip(tick.saturating_sub(CLIP_TICKS), tick).ok()?;
        Some(Self { clip, knock_out })
    }
}

/// A second session with its own picture, which is shown while the match goes on.
pub(super) struct KillCam {
    pub(super) playback: Session,
    caption: String,
    shooter: PlayerId,
    now_us: u64,
    held_us: u64,
    camera: Camera,
    puffs: Puffs,
    tracers: Tracers,
}

impl KillCam {
    pub(super) fn new(live: &Session, highlight: &Highlight) -> Result<Self, SessionError> {
        let (game, KnockedOut { shooter, target }) = (live.verified().game(), highlight.knock_out);
        let mut playback = Session::playback(game, &SessionSettings::default(), &highlight.clip)?;
        playback.follow(shooter)?;
        let [winner, loser] = [shooter, target].map(|player| name_of(live.verified(), player));
        Ok(Self {
            playback,
            caption: format!("Kill-cam: {winner} knocks out {loser}. L skips"),
            shooter,
            now_us: 0,
            held_us: 0,
            camera: Camera::new(DVec3::ZERO, REACH, PITCH_DEGREES),
            puffs: Puffs::default(),
            tracers: Tracers::default(),
        })
    }

    pub(super) fn is_over(&self) -> bool {
        self.held_us >= HOLD_US
    }

    pub(super) fn update(&mut self, elapsed_us: u64) -> Result<(), SessionError> {
        self.now_us += elapsed_us;
        if self.playback.phase() != Phase::Running {
            self.held_us += elapsed_us;
        }
        self.playback.update(self.now_us, &mut ())?;
        self.camera.yaw_degrees = float(self.playback.followed_input::<Controls>()?.yaw.degrees());
        Ok(())
    }

    pub(super) fn draw(
        &mut self,
        render_world: &mut RenderWorld,
        shows_hitboxes: bool,
        size: Vec2,
        seconds: f64,
    ) -> DrawList {
        let (world, view) = (self.playback.predicted(), self.playback.view());
        render_world.update(world, view);
        if let Some(avatar) = avatar_of(world, self.shooter)
            && let Some((character, pose)) = view.character(avatar).zip(view.pose(avatar))
        {
            let capsule = BoundingCapsule::new(&character, pose.position);
            let rise = capsule.height * 0.62;
            self.camera.follow(capsule.centre, rise, &render_world.scenery, seconds);
        }
        let mut draw_list = DrawList::new(self.camera.viewpoint());
        render_world.draw(world, view, &mut draw_list);
        self.puffs.update(&self.playback, seconds);
        self.puffs.draw(render_world, &mut draw_list);
        self.tracers.update(&self.playback, seconds);
        self.tracers.draw(render_world, &mut draw_list);
        if shows_hitboxes {
            debug_lines::draw_hitboxes(world, view, &mut draw_list);
        }
        let mut overlay = Overlay::new(None);
        overlay.badge(vec2(size.x / 2.0, MARGIN + 15.0), palette::RED, self.caption.clone());
        draw_list.marks = overlay.marks;
        draw_list
    }
}
