//! One frame of `play`: keys, the match, the camera, and then the picture.

use std::f64::consts::TAU;

use lockstride::character::Character;
use lockstride::math::Rng;
use lockstride::net::{Admission, Applicant, InputContext, SessionCallbacks};
use lockstride::view::{Timeline, ViewSettings};
use lockstride::world::{ObjectId, Outcome, PlayerId, Snapshot, TickInput};
use macroquad::math::{DQuat, DVec3};

use super::connection::{Connection, Faults};
use super::costs::Costs;
use super::effects::{self, Puffs};
use super::kill_cam::{Highlight, KillCam};
use super::metrics::Metrics;
use super::panels;
use super::player_input::PlayerInput;
use super::report::Report;
use super::rifle::{self, Tracers};
use crate::error::{Error, Result};
use crate::game::Bot;
use crate::record::Recording;
use crate::udp::{SaveFile, StationCallbacks};
use crate::window::bounding_capsule::BoundingCapsule;
use crate::window::camera::Camera;
use crate::window::draw_list::DrawList;
use crate::window::input::{Input, Key};
use crate::window::overlay::Overlay;
use crate::window::render_world::RenderWorld;
use crate::window::{App, STEADY_FRAME_US, contacts, debug_lines};

/// The camera's distance at the start, and its longest, in metres.
const REACH: f64 = 6.5;
const MAX_REACH: f64 = 40.0;

#[derive(Clone, Copy, serde::Serialize)]
pub(super) struct Switches {
    pub(super) ghosts: bool,
    pub(super) smoothing: bool,
    pub(super) contacts: bool,
    pub(super) lines: bool,
    pub(super) hitboxes: bool,
    pub(super) predicts_rivals: bool,
    pub(super) costs: bool,
    pub(super) panels: bool,
}

pub(super) struct Playground {
    pub(super) connection: Connection,
    pub(super) switches: Switches,
    pub(super) metrics: Metrics,
    pub(super) costs: Costs,
    pub(super) camera: Camera,
    pub(super) has_mouse: bool,
    /// Plays the bots and checks the password, while this machine is the host.
    pub(super) hosting: StationCallbacks,
    render_world: RenderWorld,
    puffs: Puffs,
    tracers: Tracers,
    /// The last knock-out.
    highlight: Option<Highlight>,
    /// Shown in place of the match.
    pub(super) kill_cam: Option<KillCam>,
    /// Whether the camera has gone to the player.
    is_seated: bool,
    recording: Option<Recording>,
    pub(super) save: Option<SaveFile>,
    is_over: bool,
    json: bool,
}

impl Playground {
    pub(super) fn new(connection: Connection, recording: Option<Recording>, json: bool) -> Self {
        let render_world = RenderWorld::new(connection.client.predicted());
        let (middle, radius) = render_world.extent();
        Self {
            switches: Switches {
                ghosts: true,
                smoothing: true,
                contacts: false,
                lines: false,
                hitboxes: false,
                predicts_rivals: false,
                costs: false,
                panels: true,
            },
            metrics: Metrics::new(&connection.client),
            costs: Costs::default(),
            // The whole level, until there is a player to follow.
            camera: Camera::new(middle, radius * 1.5, 35.0),
            has_mouse: false,
            hosting: StationCallbacks { bot: Bot::new(Rng::new(0)), password: None },
            render_world,
            puffs: Puffs::default(),
            tracers: Tracers::default(),
            highlight: None,
            kill_cam: None,
            is_seated: false,
            recording,
            save: None,
            is_over: false,
            json,
            connection,
        }
    }

    /// Plays a moment unseen, so that the first picture is of a player who has landed and turned.
    pub(super) fn settle(&mut self) -> Result<()> {
        let frames = if self.needs_real_time() { 0 } else { 30 };
        (0..frames).try_for_each(|_| self.frame(&Input::default(), STEADY_FRAME_US).map(drop))
    }

    fn player(&self) -> Option<(Character, BoundingCapsule)> {
        let (client, avatar) = (&self.connection.client, self.connection.avatar()?);
        let character = client.predicted().character(avatar)?;
        Some((character, BoundingCapsule::new(&character, client.view().pose(avatar)?.position)))
    }

    fn obey(&mut self, input: &Input, seconds: f64) {
        let Self { switches, connection, camera, hosting, .. } = self;
        let guest = connection.client.local_players().find(|&it| Some(it) != connection.person());
        for key in input.presses() {
            match key {
                Key::G => switches.ghosts ^= true,
                Key::M => switches.smoothing ^= true,
                Key::N => switches.contacts ^= true,
                Key::V => switches.lines ^= true,
                Key::B => switches.hitboxes ^= true,
                Key::T => switches.predicts_rivals ^= true,
                Key::O => switches.costs ^= true,
                // Either fails only once the match is over.
                Key::P => match guest {
                    Some(guest) => _ = connection.client.remove_player(guest),
                    None => {
                        let password = hosting.password.as_deref().unwrap_or_default();
                        _ = connection.client.request_player(b"Guest", password.as_bytes());
                    }
                },
                Key::H => switches.panels ^= true,
                Key::K => connection.kill_host(),
                Key::Escape => self.is_over |= !std::mem::take(&mut self.has_mouse),
                _ => {}
            }
            if let Some(number) =
                [Key::Key1, Key::Key2, Key::Key3, Key::Key4].iter().position(|it| *it == key)
            {
                connection.faults = Faults::PRESETS[number].1;
            }
        }
        self.has_mouse &= !input.has_lost_focus;
        if self.has_mouse || input.is_right_down {
            camera.turn_by_mouse(input.motion);
        }
        camera.turn_by_arrows(input, seconds);
        if input.wheel != 0.0 {
            camera.zoom(input.wheel, MAX_REACH);
        }
    }

    fn simulate(&mut self, input: &Input, elapsed_us: u64) -> Result<()> {
        let Self { connection, metrics, hosting, .. } = self;
        let mut view = ViewSettings::default();
        view.fade_us *= u32::from(self.switches.smoothing);
        if self.switches.predicts_rivals {
            view.timeline = Timeline::Predicted;
        }
        connection.client.view_mut().set_settings(view);

        let (view, viewpoint) = (connection.client.view(), self.camera.viewpoint());
        let pitch = |avatar| rifle::pitch_degrees(view, avatar, viewpoint, &self.render_world);
        let player_input = PlayerInput {
            input,
            yaw_degrees: self.camera.yaw_degrees,
            pitch_degrees: connection.avatar().and_then(pitch).unwrap_or(0.0),
            has_mouse: self.has_mouse,
        };
        let person = connection.person();
        connection.frame(
            elapsed_us,
            &mut Callbacks { player_input, hosting, metrics, person, avatar: connection.avatar() },
        )?;
        metrics.record(&connection.client, connection.cost, elapsed_us);
        self.costs.follow(&mut connection.client, self.switches.costs, elapsed_us);
        self.recording.iter_mut().for_each(|recording| recording.follow(&mut connection.client));
        self.save.iter_mut().for_each(|save| save.follow(&connection.client));
        connection.check()
    }

    /// The kill-cam starts when the player is knocked out, and L starts or skips it.
    fn run_kill_cam(&mut self, input: &Input, elapsed_us: u64) -> Result<()> {
        let (live, was_shown) = (&self.connection.client, self.kill_cam.is_some());
        let mut starts = input.was_pressed(Key::L) && self.kill_cam.take().is_none();
        if let Some(highlight) = Highlight::cut(live) {
            starts |= live.local_players().any(|player| player == highlight.knock_out.target);
            self.highlight = Some(highlight);
        }
        self.kill_cam.take_if(|kill_cam| kill_cam.is_over());
        if let Some(highlight) = self.highlight.as_ref().filter(|_| starts) {
            self.kill_cam = Some(KillCam::new(live, highlight).map_err(Error::check_failed)?);
        }
        // The scenery follows one view's changes, so it would keep what only the other view had.
        if starts || was_shown != self.kill_cam.is_some() {
            self.render_world.forget_objects();
        }
        let kill_cam = self.kill_cam.as_mut();
        kill_cam.map_or(Ok(()), |it| it.update(elapsed_us)).map_err(Error::check_failed)
    }

    /// Faces the player toward the middle of the level, as nearly as leaves an open view.
    fn take_seat(&mut self) {
        let Some((_, capsule)) = self.player().filter(|_| !self.is_seated) else { return };
        let inward =
            (self.render_world.extent().0 - capsule.centre).with_y(0.0).normalize_or(DVec3::Z);
        let head = capsule.centre + DVec3::Y * capsule.height / 3.0;
        let room = |way: DVec3, most: f64| self.render_world.cast(head, way, most).unwrap_or(most);
        let appeal = |&way: &DVec3| {
            room(way, 12.0) + room(DVec3::Y * 0.4 - way, REACH) * 3.0 + way.dot(inward) * 10.0
        };
        let ways =
            (0..16).map(|step| DQuat::from_rotation_y(f64::from(step) * TAU / 16.0) * inward);
        let way = ways.max_by(|a, b| appeal(a).total_cmp(&appeal(b))).unwrap_or(inward);
        self.camera = Camera::new(capsule.centre, REACH, 17.0);
        self.camera.yaw_degrees = way.x.atan2(way.z).to_degrees();
        self.is_seated = true;
    }

    fn draw_list(&mut self, seconds: f64) -> DrawList {
        let (client, player) = (&self.connection.client, self.player());
        self.render_world.update(client.predicted(), client.view());
        if let Some((_, capsule)) = player.filter(|_| self.is_seated) {
            self.camera.follow(
                capsule.centre,
                capsule.height * 0.62,
                &self.render_world.scenery,
                seconds,
            );
        }
        let mut draw_list = DrawList::new(self.camera.viewpoint());
        self.render_world.draw(client.predicted(), client.view(), &mut draw_list);
        self.puffs.update(client, seconds);
        self.puffs.draw(&self.render_world, &mut draw_list);
        self.tracers.update(client, seconds);
        self.tracers.draw(&self.render_world, &mut draw_list);
        if self.switches.hitboxes {
            debug_lines::draw_hitboxes(client.predicted(), client.view(), &mut draw_list);
        }
        if self.switches.lines {
            debug_lines::draw(client.predicted(), client.view(), &mut draw_list);
        }
        if self.switches.ghosts {
            effects::draw_ghosts(client, &self.render_world, &mut draw_list);
        }
        if let Some((character, capsule)) = player {
            self.render_world.draw_footing(&character, capsule, &mut draw_list);
            if self.switches.contacts {
                let space = self.connection.client.space();
                contacts::draw(&self.render_world, space, &character, capsule, &mut draw_list);
            }
        }
        draw_list
    }
}

impl App for Playground {
    fn frame(&mut self, input: &Input, elapsed_us: u64) -> Result<DrawList> {
        let seconds = elapsed_us as f64 / 1e6;
        self.take_seat();
        self.obey(input, seconds.min(0.25));
        // A player who is watching the kill-cam lets go of the controls.
        let idle = Input::default();
        self.simulate(if self.kill_cam.is_some() { &idle } else { input }, elapsed_us)?;
        self.run_kill_cam(input, elapsed_us)?;
        if let Some(kill_cam) = &mut self.kill_cam {
            let shows_hitboxes = self.switches.hitboxes;
            return Ok(kill_cam.draw(&mut self.render_world, shows_hitboxes, input.size, seconds));
        }
        let mut draw_list = self.draw_list(seconds);

        let mut overlay = Overlay::new((!self.has_mouse).then_some(input));
        if self.switches.panels {
            let client = &self.connection.client;
            effects::draw_names(client, &self.render_world, &draw_list, input.size, &mut overlay);
            panels::show(self, input.size, &mut overlay);
        }
        if self.is_seated {
            rifle::draw_crosshair(input.size, &mut overlay);
        }
        self.has_mouse |= input.click.is_some_and(|place| !overlay.covers(place));
        draw_list.marks = overlay.marks;
        Ok(draw_list)
    }

    fn has_mouse(&self) -> bool {
        self.has_mouse
    }

    fn needs_real_time(&self) -> bool {
        self.connection.address().is_some()
    }

    fn is_over(&self) -> bool {
        self.is_over
    }

    fn close(&mut self) -> Result<()> {
        let client = &mut self.connection.client;
        let recorded = self.recording.take().map_or(Ok(()), |recording| recording.finish(client));
        let saved = self.save.take().map_or(Ok(()), |mut save| save.write(client));
        self.connection.leave().and(recorded).and(saved)
    }

    fn report(&self) -> Result<()> {
        Report::of(self).print(self.json)
    }
}

struct Callbacks<'a> {
    player_input: PlayerInput<'a>,
    hosting: &'a mut StationCallbacks,
    metrics: &'a mut Metrics,
    person: Option<PlayerId>,
    avatar: Option<ObjectId>,
}

impl SessionCallbacks for Callbacks<'_> {
    fn update_input(&mut self, context: &mut InputContext) -> Outcome {
        let is_person = self.person == Some(context.player());
        if is_person { self.player_input.update_input(context) } else { Ok(()) }
    }

    fn get_final_input(&mut self, context: &mut InputContext) -> Outcome {
        let is_person = self.person == Some(context.player());
        if is_person { Ok(()) } else { self.hosting.get_final_input(context) }
    }

    fn admit(&mut self, applicant: &mut Applicant) -> Admission {
        self.hosting.admit(applicant)
    }

    fn on_verified_tick(&mut self, _: &TickInput, world: &Snapshot) {
        self.metrics.judge(world, self.avatar);
    }
}
