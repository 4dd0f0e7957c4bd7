//! One frame of `view`: keys, the timeline, the camera, and then the picture.

use std::time::{Duration, Instant};

use lockstride::view::View;
use lockstride::world::{ObjectId, Snapshot};
use macroquad::math::{DAffine3, DVec3, Vec2, dvec3};

use super::inspector::Inspector;
use super::playback::Playback;
use super::timeline::Timeline;
use super::{markers, panels};
use crate::error::Result;
use crate::output::{hex, print_json};
use crate::progress;
use crate::window::bounding_capsule::BoundingCapsule;
use crate::window::camera::Camera;
use crate::window::draw_list::{DrawList, Shading, Solid};
use crate::window::input::{Input, Key};
use crate::window::overlay::Overlay;
use crate::window::render_world::{RenderWorld, fixture_of};
use crate::window::units::{fixed, floats};
use crate::window::{App, contacts, debug_lines, palette};

/// How long a frame may simulate for, on its way to a tick that is far off.
const SEEK_BUDGET: Duration = Duration::from_millis(30);
/// The camera's distance from a selected object at the start, in metres.
const REACH: f64 = 9.0;
/// A button that comes up within this of where it went down was clicked, and not dragged.
const CLICK_SLACK: f32 = 4.0;

pub(super) struct Viewer {
    pub(super) playback: Playback,
    pub(super) timeline: Timeline,
    pub(super) inspector: Inspector,
    /// The last world that was shown before this one.
    pub(super) earlier: Option<Snapshot>,
    pub(super) selected: Option<ObjectId>,
    view: View,
    render_world: RenderWorld,
    camera: Camera,
    /// How far the camera can zoom out, in metres.
    max_reach: f64,
    is_following: bool,
    shows_contacts: bool,
    shows_lines: bool,
    shows_panels: bool,
    is_over: bool,
    json: bool,
}

impl Viewer {
    pub(super) fn new(playback: Playback, tick: Option<u64>, json: bool) -> Result<Self> {
        let (world, render_world) = (playback.world(), RenderWorld::new(playback.world()));
        let (middle, radius) = extent_of_objects(world).unwrap_or(render_world.extent());
        let mut view = View::new(world.game());
        view.record_verified(world);
        let mut timeline = Timeline::new(playback.ticks(), world.game().tick_rate());
        timeline.stops = playback.stops.clone();
        let mut viewer = Self {
            timeline,
            inspector: Inspector::default(),
            earlier: None,
            selected: None,
            view,
            render_world,
            camera: Camera::new(middle, radius * 1.8, 26.0),
            max_reach: radius * 4.0 + 50.0,
            is_following: true,
            shows_contacts: true,
            shows_lines: false,
            shows_panels: true,
            is_over: false,
            json,
            playback,
        };
        viewer.camera.yaw_degrees = 25.0;
        if let Some(tick) = tick {
            viewer.timeline.go_to(tick);
            let progress = progress::bar("Simulating", tick);
            viewer.seek()?;
            while viewer.playback.is_short_of(tick) {
                progress.set_position(viewer.playback.world().tick());
                viewer.seek()?;
            }
        }
        Ok(viewer)
    }

    fn obey(&mut self, input: &Input) {
        let is_shifted = input.is_held(Key::LeftShift) || input.is_held(Key::RightShift);
        let stride = if is_shifted { self.timeline.tick_rate.into() } else { 1 };
        for (key, is_repeat) in input.strokes() {
            match key {
                Key::Left => self.timeline.step(-stride),
                Key::Right => self.timeline.step(stride),
                Key::PageUp => self.timeline.step_keyframe(false),
                Key::PageDown => self.timeline.step_keyframe(true),
                _ if is_repeat => {}
                Key::Space => self.timeline.toggle(),
                Key::Home => self.timeline.go_to(self.timeline.first),
                Key::End => self.timeline.go_to(self.timeline.last),
                Key::Up => self.timeline.change_speed(1),
                Key::Down => self.timeline.change_speed(-1),
                Key::Tab => self.select_next(is_shifted),
                Key::F => self.is_following = true,
                Key::N => self.shows_contacts ^= true,
                Key::V => self.shows_lines ^= true,
                Key::H => self.shows_panels ^= true,
                Key::Escape => self.is_over = true,
                _ => {}
            }
        }
    }

    fn select_next(&mut self, is_backward: bool) {
        let mut objects: Vec<_> = self.playback.world().objects().collect();
        if is_backward {
            objects.reverse();
        }
        let place = objects.iter().position(|&id| Some(id) == self.selected);
        let next = objects.get(place.map_or(0, |place| place + 1)).or(objects.first());
        (self.selected, self.is_following) = (next.copied(), true);
    }

    /// Brings the playback to the timeline's tick, by way of the one before, to blend and compare.
    fn seek(&mut self) -> Result<()> {
        let (tick, deadline) = (self.timeline.shown_tick(), Instant::now() + SEEK_BUDGET);
        if self.playback.world().tick() == tick {
            return Ok(());
        }
        self.view.reset();
        self.playback.seek(tick.saturating_sub(1), deadline)?;
        self.view.record_verified(self.playback.world());
        let earlier = self.earlier.insert(self.playback.world().clone());
        self.playback.seek(tick, deadline)?;
        // A blend from further back would start again on every tick.
        if earlier.tick() + 1 != self.playback.world().tick() {
            self.view.reset();
        }
        self.view.record_verified(self.playback.world());
        Ok(())
    }

    /// Selects the first character as soon as there is one, and a person's before a bot's.
    fn select_by_default(&mut self) {
        let world = self.playback.world();
        let characters = world.objects().filter(|&id| world.character(id).is_some());
        if self.selected.is_none()
            && self.is_following
            && let Some(id) = characters.min_by_key(|&id| world.is_bot(world.owner(id)))
        {
            (self.selected, self.camera.reach) = (Some(id), REACH);
        }
    }

    fn capsule(&self, id: ObjectId) -> Option<BoundingCapsule> {
        BoundingCapsule::of(self.playback.world(), self.view.get(id)?)
    }

    fn move_camera(&mut self, input: &Input, seconds: f64) {
        let keys = [[Key::A, Key::D], [Key::Q, Key::E], [Key::S, Key::W]];
        let flight = DVec3::from(keys.map(|[less, more]| input.axis(less, more)));
        self.is_following &= flight == DVec3::ZERO;
        let subject = self.selected.filter(|_| self.is_following);
        match subject.and_then(|id| Some((id, self.capsule(id)?))) {
            Some((id, capsule)) if fixture_of(self.playback.world(), id).is_none() => {
                self.camera.follow(
                    capsule.centre,
                    capsule.height / 4.0,
                    &self.render_world.scenery,
                    seconds,
                );
            }
            // The middle of a collider is no place to sweep a camera from.
            Some((_, capsule)) => self.camera.look_at(capsule.centre),
            None => self.camera.fly(flight * self.camera.reach * seconds),
        }
    }

    /// What the mouse does off the panels.
    fn use_mouse(&mut self, input: &Input, overlay: &Overlay) {
        let drag = input.drag().filter(|&[from, _]| !overlay.covers(from));
        // In the frames that begin and end a drag, some of the motion is outside it.
        let is_dragging = drag.is_some() && input.click.is_none() && !input.has_dropped();
        if input.is_right_down || is_dragging {
            self.camera.turn_by_mouse(input.motion);
        }
        if input.wheel != 0.0 && !overlay.covers(input.pointer) {
            self.camera.zoom(input.wheel, self.max_reach.max(self.render_world.extent().1 * 4.0));
        }
        if let Some([from, to]) = drag.filter(|_| input.has_dropped())
            && from.distance(to) < CLICK_SLACK
        {
            self.selected = self.pick(to, input.size);
            self.is_following = self.selected.is_some();
        }
    }

    /// The nearest object under a place in the window, unless the level hides it.
    fn pick(&self, place: Vec2, size: Vec2) -> Option<ObjectId> {
        let viewpoint = self.camera.viewpoint();
        let ray = viewpoint.ray(place, size);
        let blocker = self.render_world.first_along(viewpoint.eye, ray);
        let world = self.playback.world();
        let others = world.objects().filter(|&id| fixture_of(world, id).is_none());
        let hits =
            others.filter_map(|id| Some((self.capsule(id)?.along(viewpoint.eye, ray)?, Some(id))));
        hits.chain(blocker).min_by(|a, b| a.0.total_cmp(&b.0))?.1
    }

    fn draw_list(&mut self) -> DrawList {
        let (world, mut draw_list) =
            (self.playback.world(), DrawList::new(self.camera.viewpoint()));
        self.render_world.draw(world, &self.view, &mut draw_list);
        if self.playback.stored_state().is_some() {
            markers::draw(&self.render_world, world, &self.view, &mut draw_list);
        }
        if self.shows_lines {
            debug_lines::draw(world, &self.view, &mut draw_list);
        }
        let Some((id, capsule)) = self.selected.and_then(|id| Some((id, self.capsule(id)?))) else {
            return draw_list;
        };
        if let Some(character) = world.character(id) {
            self.render_world.draw_footing(&character, capsule, &mut draw_list);
            if self.shows_contacts {
                contacts::draw(
                    &self.render_world,
                    self.playback.space(),
                    &character,
                    capsule,
                    &mut draw_list,
                );
            }
        }
        // A pointer over it, of one size on the screen.
        let length = draw_list.viewpoint.eye.distance(capsule.centre) * 0.05;
        let tail = capsule.centre + DVec3::Y * (capsule.height / 2.0 + length * 1.2);
        let down =
            DAffine3::from_translation(tail) * DAffine3::from_rotation_x(std::f64::consts::PI);
        let pointer = Solid::new(&self.render_world.arrow, Shading::Marker, palette::TEXT, down);
        draw_list.solids.push(pointer.scaled(dvec3(2.2, 1.0, 2.2) * length));
        draw_list
    }
}

/// The middle of the objects and their radius, if there is no level to look at.
fn extent_of_objects(world: &Snapshot) -> Option<(DVec3, f64)> {
    world.game().level(world.level()).filter(|level| level.summary().colliders == 0)?;
    let places = world.objects().filter_map(|id| Some([floats(world.pose(id)?.position); 2]));
    let [min, max] = places.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    Some(((min + max) / 2.0, (min.distance(max) / 2.0).max(5.0)))
}

#[derive(serde::Serialize)]
struct Report {
    tick: u64,
    hash: String,
    /// The name of the selected object's prefab.
    selected: Option<String>,
}

impl App for Viewer {
    fn frame(&mut self, input: &Input, elapsed_us: u64) -> Result<DrawList> {
        let seconds = (elapsed_us as f64 / 1e6).min(0.25);
        // The timeline waits for a scene that cannot be simulated as fast as it is played.
        if !self.playback.is_short_of(self.timeline.tick()) {
            self.timeline.advance(seconds);
        }
        self.obey(input);
        self.seek()?;
        self.view.update(elapsed_us, fixed(self.timeline.fraction()));
        self.render_world.update(self.playback.world(), &self.view);
        self.select_by_default();
        self.move_camera(input, seconds);
        let mut draw_list = self.draw_list();

        let mut overlay = Overlay::new(Some(input));
        if self.shows_panels {
            panels::show(self, input, &mut overlay);
        }
        self.use_mouse(input, &overlay);
        draw_list.marks = overlay.marks;
        Ok(draw_list)
    }

    fn is_over(&self) -> bool {
        self.is_over
    }

    fn report(&self) -> Result<()> {
        if !self.json {
            return Ok(());
        }
        let world = self.playback.world();
        let selected = self.selected.and_then(|id| world.game().prefab_name(world.prefab(id)?));
        let selected = selected.map(Into::into);
        print_json(&Report { tick: world.tick(), hash: hex(self.playback.hash()), selected })
    }
}
