//! The playground, driven as a window would drive it.

use std::net::UdpSocket;

use clap::Parser;
use lockstride::character::Ground;
use lockstride::net::{Phase, SessionSettings};
use lockstride::session::Session;
use lockstride::world::World;
use macroquad::math::{DVec3, Vec2, dvec3, vec2};

use super::Arguments;
use super::playground::Playground;
use super::report::Report;
use crate::window::input::{Button, Input, Key};
use crate::window::overlay::{Mark, find_text};
use crate::window::picture::{Finish, Picture};
use crate::window::units::floats;
use crate::window::{App, STEADY_FRAME_US};

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    arguments: Arguments,
}

/// A floor 200 m square, with walls that meet in a corner at x = z = 100.
const ROOM: &str = "v -100 0 -100\nv 100 0 -100\nv 100 0 100\nv -100 0 100\n\
    v 100 9 -100\nv 100 9 100\nv -100 9 100\nf 4 3 2 1\nf 2 3 6 5\nf 3 4 7 6\n";

struct Desk {
    playground: Playground,
    input: Input,
    frame_us: u64,
}

impl Desk {
    fn new(flags: &[&str]) -> Self {
        let Command { arguments } = Command::parse_from([&["play"], flags].concat());
        let playground = arguments.start(&arguments.level.game().unwrap()).unwrap();
        let mut input = Input::default();
        input.size = vec2(1280.0, 720.0);
        Self { playground, input, frame_us: STEADY_FRAME_US }
    }

    /// Alone in `ROOM`, at rest, and facing its middle.
    fn in_room(flags: &[&str]) -> Self {
        let level = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&level, ROOM).unwrap();
        let level = level.path().to_str().unwrap();
        let mut desk = Self::new(&[&["--bots", "0", "--level", level], flags].concat());
        desk.run(1.0);
        desk
    }

    fn frame(&mut self) -> Picture {
        let picture = self.playground.frame(&self.input, self.frame_us).unwrap();
        self.input.end_frame();
        picture
    }

    fn run(&mut self, seconds: f64) -> Picture {
        (1..(seconds * 1e6 / self.frame_us as f64).round() as u32).for_each(|_| drop(self.frame()));
        self.frame()
    }

    fn hold(&mut self, key: Key, seconds: f64) -> Picture {
        self.input.key_down(key);
        let picture = self.run(seconds);
        self.input.key_up(key);
        picture
    }

    fn tap(&mut self, key: Key) -> Picture {
        self.hold(key, 0.0)
    }

    fn drag(&mut self, from: Vec2, to: Vec2) {
        self.input.button_down(Button::Left, from);
        self.input.move_pointer(to);
        self.input.button_up(Button::Left, to);
        self.frame();
    }

    fn client(&self) -> &Session {
        &self.playground.connection.client
    }

    /// Where the server has the player.
    fn verified(&self) -> DVec3 {
        Report::of(&self.playground).position.unwrap().into()
    }

    fn drawn(&self) -> DVec3 {
        let avatar = self.playground.connection.avatar().unwrap();
        floats(self.client().view().pose(avatar).unwrap().position)
    }
}

fn count(picture: &Picture, finish: Finish) -> usize {
    picture.solids.iter().filter(|solid| solid.finish == finish).count()
}

#[test]
fn pressing_forward_moves_the_player_where_the_camera_looks_at_any_frame_rate() {
    for frame_us in [4_000, STEADY_FRAME_US, 50_000] {
        let mut desk = Desk::in_room(&[]);
        desk.frame_us = frame_us;
        let (start, ahead) = (desk.verified(), desk.run(2.0).lens.ahead.with_y(0.0).normalize());
        assert_eq!(desk.verified(), start, "it moved with no key down");
        desk.hold(Key::W, 1.0);
        desk.run(1.0);
        let gone = desk.verified() - start;
        assert!(gone.distance(ahead * 6.0) < 0.4, "{gone} at {frame_us} us a frame");
    }
}

#[test]
fn each_key_moves_the_player_its_way_on_the_screen() {
    let mut desk = Desk::in_room(&[]);
    for (key, way) in [(Key::D, Vec2::X), (Key::A, -Vec2::X), (Key::W, -Vec2::Y), (Key::S, Vec2::Y)]
    {
        let (lens, start) = (desk.run(0.5).lens, desk.drawn());
        desk.hold(key, 0.3);
        let [from, to] = [start, desk.drawn()].map(|it| lens.project(it, desk.input.size).unwrap());
        assert!((to - from).normalize().dot(way) > 0.99, "{key:?} went from {from} to {to}");
    }
}

#[test]
fn the_player_answers_at_once_and_the_ghost_follows_a_round_trip_behind() {
    let mut desk = Desk::in_room(&["--rtt", "300", "--jitter", "0", "--loss", "0"]);
    desk.run(3.0);
    let start = desk.verified();
    desk.hold(Key::W, 0.15);
    assert!(desk.drawn().distance(start) > 0.2);
    assert_eq!(desk.verified(), start);

    let picture = desk.hold(Key::W, 1.0);
    let ghost = picture.solids.iter().find(|solid| solid.finish == Finish::Ghost).unwrap();
    assert!(ghost.place.translation.distance(desk.verified() + dvec3(0.0, 0.9, 0.0)) < 1e-6);
    let lag_seconds = desk.drawn().distance(desk.verified()) / 6.0;
    assert!((0.28..0.42).contains(&lag_seconds), "{lag_seconds}");
    assert_eq!(count(&desk.tap(Key::G), Finish::Ghost), 0);
}

#[test]
fn a_held_button_is_one_press_and_the_ground_state_is_shown() {
    let mut desk = Desk::in_room(&[]);
    assert!(find_text(&desk.frame().marks, "On the ground").is_some());
    assert!(find_text(&desk.hold(Key::Space, 0.2).marks, "In the air").is_some());
    desk.run(1.0);
    let crouched = find_text(&desk.hold(Key::C, 0.2).marks, "On the ground").unwrap();
    assert!(crouched.1.ends_with("crouching"), "{}", crouched.1);
    desk.hold(Key::F, 0.5);
    desk.hold(Key::LeftShift, 0.5);
    desk.run(1.0);
    assert_eq!(desk.client().stats().presses_applied, 3);
}

#[test]
fn a_corner_of_one_mesh_shows_the_floor_and_both_walls() {
    let mut desk = Desk::in_room(&[]);
    assert_eq!(count(&desk.frame(), Finish::Marker), 0);
    assert_eq!(count(&desk.tap(Key::N), Finish::Marker), 1);

    (desk.playground.camera.yaw_degrees, desk.frame_us) = (45.0, 100_000);
    let picture = desk.hold(Key::W, 50.0);
    let arrows = picture.solids.iter().filter(|solid| solid.finish == Finish::Marker);
    let mut normals: Vec<_> = arrows.map(|it| it.place.matrix3.y_axis.round().to_array()).collect();
    normals.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!(normals, [[-1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]]);
    let avatar = desk.playground.connection.avatar().unwrap();
    assert_eq!(desk.client().predicted().character(avatar).unwrap().ground(), Ground::Walkable);
}

#[test]
fn the_sliders_act_on_the_link_and_the_graphs_show_it() {
    let mut desk = Desk::new(&["--rtt", "0", "--jitter", "0", "--loss", "0"]);
    let marks = desk.run(5.0).marks;
    let readings = |desk: &Desk| {
        let meters = &desk.playground.meters;
        (meters.depth.peak(), meters.corrections[1].samples().sum::<f32>())
    };
    let (shallow, slight) = readings(&desk);

    let track = |label: &str| find_text(&marks, label).unwrap().0.offset(vec2(0.0, 20.0));
    let (rtt, loss) = (track("Round trip"), track("Loss"));
    desk.drag(rtt.point() + 5.0, rtt.center() + vec2(0.0, 200.0));
    assert_eq!((desk.playground.connection.faults.rtt, desk.playground.has_mouse), (400, false));
    desk.run(5.0);
    let ping_ms = desk.client().peers().next().unwrap().round_trip_us / 1000;
    assert!((390..450).contains(&ping_ms), "{ping_ms}");
    let (deep, large) = readings(&desk);
    assert!(
        shallow < 6.0 && deep > 15.0 && large > slight * 3.0,
        "{shallow} {deep} {slight} {large}"
    );

    let received = |desk: &mut Desk| {
        let before = desk.client().stats().clone();
        desk.run(4.0);
        let after = desk.client().stats();
        let graphed: f32 = desk.playground.meters.traffic[1].samples().map(|it| it * 50.0).sum();
        let bytes = (after.bytes_received - before.bytes_received) as f32;
        assert!((graphed / bytes - 1.0).abs() < 0.05, "{graphed} and {bytes}");
        (after.packets_received - before.packets_received) as f32
    };
    let whole = received(&mut desk);
    desk.drag(loss.center(), loss.center() + vec2(900.0, 0.0));
    let share = received(&mut desk) / whole;
    assert!((0.4..0.7).contains(&share), "{share}");
}

#[test]
fn the_bandwidth_slider_narrows_the_link_and_the_overlay_says_when_it_is_too_slow() {
    let mut desk = Desk::new(&["--bots", "8", "--queue-kb", "4"]);
    let marks = desk.run(2.0).marks;
    let track = find_text(&marks, "Bandwidth").unwrap().0.offset(vec2(0.0, 20.0));
    desk.drag(track.center(), track.center());
    assert_eq!(desk.playground.connection.faults.kbit, 500);
    desk.playground.connection.faults.kbit = 16;
    let is_told =
        |mark: &Mark| matches!(mark, Mark::Badge { text, .. } if text.contains("too slow"));
    assert!((0..20).any(|_| desk.run(0.5).marks.iter().any(is_told)));
}

#[test]
fn the_match_outlasts_the_worst_link_and_recovers_when_it_is_mended() {
    let mut desk = Desk::new(&["--bots", "1", "--rtt", "800", "--jitter", "200", "--loss", "50"]);
    assert!(
        desk.playground.connection.avatar().is_some(),
        "it opened before the player had joined"
    );
    desk.run(20.0);
    assert!(desk.client().stats().input_delay_ticks > 10);
    desk.tap(Key::Key1);
    desk.run(12.0);
    let (client, stats) = (desk.client(), desk.client().stats());
    assert_eq!((client.phase(), stats.input_delay_ticks, stats.desyncs), (Phase::Running, 0, 0));
    assert!(client.predicted().tick() - client.verified().tick() < 6);
}

#[test]
fn a_player_who_meets_nobody_is_never_corrected() {
    let mut desk = Desk::in_room(&["--rtt", "200", "--loss", "0", "--jitter", "0"]);
    desk.run(4.0);
    desk.hold(Key::W, 1.0);
    desk.hold(Key::Space, 1.0);
    assert!(desk.playground.meters.corrections[0].samples().all(|sample| sample == 0.0));
}

#[test]
fn smoothing_softens_the_jumps_of_rivals_and_changes_nothing_simulated() {
    let [(smooth, hash), (raw, same_hash)] = [false, true].map(|is_off| {
        let mut desk = Desk::new(&["--rtt", "400"]);
        drop(if is_off { desk.tap(Key::M) } else { desk.frame() });
        let paths: Vec<Vec<DVec3>> = (0..300)
            .map(|_| {
                let solids = desk.frame().solids.into_iter().filter(|solid| solid.stretch > 0.1);
                let bodies = solids.filter(|it| it.finish == Finish::Glossy && it.scale.x > 0.3);
                bodies.map(|solid| solid.place.translation).take(3).collect()
            })
            .collect();
        let jerk = |it: &[Vec<DVec3>], rival: usize| {
            (it[0][rival] + it[2][rival] - it[1][rival] * 2.0).length().min(1.0)
        };
        let total: f64 =
            paths.windows(3).flat_map(|it| (0..3).map(move |rival| jerk(it, rival))).sum();
        (total, desk.client().verified().hash())
    });
    assert!(smooth < raw / 2.0, "{smooth} and {raw}");
    assert_eq!(hash, same_hash);
}

#[test]
fn a_click_takes_the_mouse_and_escape_frees_it_and_then_quits() {
    let mut desk = Desk::in_room(&[]);
    let (middle, yaw) = (desk.input.size / 2.0, desk.playground.camera.yaw_degrees);
    desk.drag(middle, middle);
    assert!(desk.playground.has_mouse());
    assert_eq!((desk.playground.camera.yaw_degrees, desk.client().stats().presses_made), (yaw, 0));

    desk.drag(middle, middle + vec2(100.0, 0.0));
    desk.run(0.1);
    assert!(((desk.playground.camera.yaw_degrees - yaw).rem_euclid(360.0) - 20.0).abs() < 1e-3);
    assert_eq!(desk.client().stats().presses_made, 1);

    desk.input.lose_focus();
    desk.frame();
    assert!(!desk.playground.has_mouse(), "another window cannot be used");

    desk.drag(middle, middle);
    desk.tap(Key::Escape);
    assert!(!desk.playground.has_mouse() && !desk.playground.is_over());
    desk.tap(Key::Escape);
    assert!(desk.playground.is_over());
}

#[test]
fn connect_plays_on_a_server_over_udp_and_gives_up_its_seat() {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    let mut desk = Desk::new(&["--connect", &socket.local_addr().unwrap().to_string()]);
    assert!(find_text(&desk.frame().marks, "Connecting to 127.0.0.1:").is_some());

    let world = World::new(desk.client().verified().game(), 1).unwrap();
    let mut server = Session::server(world, &SessionSettings::default(), [7; 16]).unwrap();
    let (mut now_us, mut client, mut buffer) = (0, None, [0; 2048]);
    let mut serve = |server: &mut Session| {
        now_us += STEADY_FRAME_US;
        while let Ok((length, from)) = socket.recv_from(&mut buffer) {
            client = Some(from);
            server.handle_datagram(now_us, 1, &buffer[..length]);
        }
        server.update(now_us, &mut ()).unwrap();
        while let Some(datagram) = server.poll_transmit() {
            socket.send_to(datagram.bytes, client.unwrap()).unwrap();
        }
    };
    let mut play = |desk: &mut Desk| {
        for _ in 0..90 {
            desk.frame();
            serve(&mut server);
        }
        desk.verified()
    };
    let start = play(&mut desk);
    desk.input.key_down(Key::W);
    assert!(play(&mut desk).distance(start) > 1.0);
    assert_eq!((desk.client().phase(), server.verified().players().count()), (Phase::Running, 1));

    desk.playground.close().unwrap();
    (0..10).for_each(|_| serve(&mut server));
    assert_eq!(server.verified().players().count(), 0);
}
