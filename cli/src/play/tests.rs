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
use crate::game::Shot;
use crate::game::avatar_of;
use crate::window::draw_list::{DrawList, Shading};
use crate::window::input::{Button, Input, Key};
use crate::window::overlay::{Mark, find_text};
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

struct Harness {
    playground: Playground,
    input: Input,
    frame_us: u64,
}

impl Harness {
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
        let mut harness = Self::new(&[&["--bots", "0", "--level", level], flags].concat());
        harness.run(1.0);
        harness
    }

    fn frame(&mut self) -> DrawList {
        let draw_list = self.playground.frame(&self.input, self.frame_us).unwrap();
        self.input.end_frame();
        draw_list
    }

    fn run(&mut self, seconds: f64) -> DrawList {
        (1..(seconds * 1e6 / self.frame_us as f64).round() as u32).for_each(|_| drop(self.frame()));
        self.frame()
    }

    fn hold(&mut self, key: Key, seconds: f64) -> DrawList {
        self.input.key_down(key);
        let draw_list = self.run(seconds);
        self.input.key_up(key);
        draw_list
    }

    fn tap(&mut self, key: Key) -> DrawList {
        self.hold(key, 0.0)
    }

    fn drag(&mut self, from: Vec2, to: Vec2) {
        self.input.button_down(Button::Left, from);
        self.input.move_pointer(to);
        self.input.button_up(Button::Left, to);
        self.frame();
    }

    /// Puts the crosshair on the drawn head of the first other player.
    fn aim_at_rival(&mut self) {
        let view = self.client().view();
        let rival = view.shown().find(|it| !it.is_owner && !it.owner.is_none());
        let head = rival.and_then(|rival| view.hitboxes(rival.id).next());
        if let Some(head) = head.map(|it| floats(it.pose.position)) {
            let camera = &mut self.playground.camera;
            let way = head - camera.viewpoint().pivot;
            camera.yaw_degrees = way.x.atan2(way.z).to_degrees();
            camera.pitch_degrees = (-way.y).atan2(way.with_y(0.0).length()).to_degrees();
        }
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

fn count(draw_list: &DrawList, shading: Shading) -> usize {
    draw_list.solids.iter().filter(|solid| solid.shading == shading).count()
}

#[test]
fn pressing_forward_moves_the_player_where_the_camera_looks_at_any_frame_rate() {
    for frame_us in [4_000, STEADY_FRAME_US, 50_000] {
        let mut harness = Harness::in_room(&[]);
        harness.frame_us = frame_us;
        let (start, ahead) =
            (harness.verified(), harness.run(2.0).viewpoint.ahead.with_y(0.0).normalize());
        assert_eq!(harness.verified(), start, "it moved with no key down");
        harness.hold(Key::W, 1.0);
        harness.run(1.0);
        let gone = harness.verified() - start;
        assert!(gone.distance(ahead * 6.0) < 0.4, "{gone} at {frame_us} us a frame");
    }
}

#[test]
fn each_key_moves_the_player_its_way_on_the_screen() {
    let mut harness = Harness::in_room(&[]);
    for (key, way) in [(Key::D, Vec2::X), (Key::A, -Vec2::X), (Key::W, -Vec2::Y), (Key::S, Vec2::Y)]
    {
        let (viewpoint, start) = (harness.run(0.5).viewpoint, harness.drawn());
        harness.hold(key, 0.3);
        let [from, to] =
            [start, harness.drawn()].map(|it| viewpoint.project(it, harness.input.size).unwrap());
        assert!((to - from).normalize().dot(way) > 0.99, "{key:?} went from {from} to {to}");
    }
}

#[test]
fn the_player_answers_at_once_and_the_ghost_follows_a_round_trip_behind() {
    let mut harness = Harness::in_room(&["--rtt", "300", "--jitter", "0", "--loss", "0"]);
    harness.run(3.0);
    let start = harness.verified();
    harness.hold(Key::W, 0.15);
    assert!(harness.drawn().distance(start) > 0.2);
    assert_eq!(harness.verified(), start);

    let draw_list = harness.hold(Key::W, 1.0);
    let ghost = draw_list.solids.iter().find(|solid| solid.shading == Shading::Ghost).unwrap();
    assert!(ghost.place.translation.distance(harness.verified() + dvec3(0.0, 0.75, 0.0)) < 1e-6);
    let lag_seconds = harness.drawn().distance(harness.verified()) / 6.0;
    assert!((0.28..0.42).contains(&lag_seconds), "{lag_seconds}");
    assert_eq!(count(&harness.tap(Key::G), Shading::Ghost), 0);
}

#[test]
fn a_held_button_is_one_press_and_the_ground_state_is_shown() {
    let mut harness = Harness::in_room(&[]);
    assert!(find_text(&harness.frame().marks, "On the ground").is_some());
    assert!(find_text(&harness.hold(Key::Space, 0.2).marks, "In the air").is_some());
    harness.run(1.0);
    let crouched = find_text(&harness.hold(Key::C, 0.2).marks, "On the ground").unwrap();
    assert!(crouched.1.ends_with("crouching"), "{}", crouched.1);
    harness.hold(Key::F, 0.5);
    harness.hold(Key::LeftShift, 0.5);
    harness.run(1.0);
    assert_eq!(harness.client().stats().presses_applied, 3);
}

#[test]
fn the_v_key_adds_the_simulations_debug_lines() {
    let mut harness = Harness::in_room(&[]);
    let outlines = |draw_list: &DrawList| {
        let unlit = draw_list.solids.iter().filter(|solid| solid.shading == Shading::Glow);
        unlit
            .map(|solid| solid.mesh.creases.len() / 2)
            .filter(|&lines| lines > 0)
            .collect::<Vec<_>>()
    };
    assert_eq!(outlines(&harness.frame()), [0; 0]);
    let draw_list = harness.tap(Key::V);
    // The level and the capsule; and in front of them, the ground's normal.
    assert!(matches!(outlines(&draw_list)[..], [_, 100]));
    assert_eq!(count(&draw_list, Shading::Marker), 1);
}

#[test]
fn the_p_key_adds_a_guest_and_removes_the_guest_again() {
    let mut harness = Harness::in_room(&[]);
    let person = harness.playground.connection.person();
    for players in [2, 1] {
        harness.tap(Key::P);
        harness.run(0.5);
        assert_eq!(harness.client().verified().players().count(), players);
        assert_eq!(harness.playground.connection.person(), person);
    }
}

#[test]
fn a_shot_hits_the_head_under_the_crosshair_and_b_shows_where_it_was_rewound_to() {
    let mut harness = Harness::new(&["--bots", "1", "--rtt", "200"]);
    let (mut widest_gap, mut shots) = (0.0, Vec::new());
    harness.tap(Key::B);
    for frame in 0..900 {
        harness.aim_at_rival();
        let draw_list = if frame % 20 == 0 { harness.tap(Key::R) } else { harness.frame() };
        let mut outlines = draw_list.solids.iter().filter(|it| it.shading == Shading::Marker);
        if let (Some(present), Some(rewound)) = (outlines.next(), outlines.next()) {
            let pairs = present.mesh.creases.iter().zip(&rewound.mesh.creases);
            widest_gap =
                pairs.map(|(a, b)| a.position.distance(b.position)).fold(widest_gap, f32::max);
        }
        let avatar = harness.playground.connection.avatar();
        let own = harness.client().events().verified().filter(|it| Some(it.event.object) == avatar);
        shots.extend(own.filter_map(|it| it.event.get::<Shot>()));
    }
    // The other shots met cover, or were fired at where the rival had been knocked out.
    let hits = shots.iter().filter(|shot| !shot.target.is_none());
    assert!(hits.clone().count() >= 5 && hits.clone().all(|shot| shot.is_head_shot), "{shots:?}");
    assert!(widest_gap > 1.0, "{widest_gap}");
}

#[test]
fn a_knocked_out_player_sees_the_kill_cam_while_the_match_goes_on_and_l_plays_it_again() {
    let level = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&level, "v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nf 4 3 2 1\n").unwrap();
    let level = level.path().to_str().unwrap();
    let mut victim = Harness::new(&["--level", level, "--bots", "0", "--host", "127.0.0.1:0"]);
    let address = victim.playground.connection.address().unwrap().to_string();
    let mut shooter = Harness::new(&["--level", level, "--connect", &address, "--rtt", "200"]);
    for frame in 0.. {
        assert!(frame < 1200, "nobody was knocked out");
        shooter.aim_at_rival();
        drop(if frame > 240 && frame % 60 == 0 { shooter.tap(Key::R) } else { shooter.frame() });
        if find_text(&victim.frame().marks, "Kill-cam: Player 2 knocks out Player 1").is_some() {
            break;
        }
    }

    let (start, mut head_shots) = (victim.client().verified().tick(), 0);
    let place = victim.verified();
    victim.input.key_down(Key::W);
    while let Some(kill_cam) = &victim.playground.kill_cam {
        let playback = &kill_cam.playback;
        let shots = playback.events().verified().filter_map(|it| it.event.get::<Shot>());
        head_shots += shots.filter(|shot| shot.is_head_shot).count();
        assert!(playback.verified().tick() <= start && playback.stats().desyncs == 0);
        assert!(shooter.playground.kill_cam.is_none());
        drop((shooter.frame(), victim.frame()));
    }
    let ticks = victim.client().verified().tick() - start;
    assert!(head_shots == 1 && (150..180).contains(&ticks), "{head_shots} in {ticks} ticks");
    assert!(
        (victim.verified() - place).with_y(0.0).length() < 0.1,
        "the held key moved the player"
    );

    assert!(find_text(&shooter.tap(Key::L).marks, "Kill-cam:").is_some());
    assert!(find_text(&shooter.tap(Key::L).marks, "Kill-cam:").is_none());
}

#[test]
fn a_corner_of_one_mesh_shows_the_floor_and_both_walls() {
    let mut harness = Harness::in_room(&[]);
    assert_eq!(count(&harness.frame(), Shading::Marker), 0);
    assert_eq!(count(&harness.tap(Key::N), Shading::Marker), 1);

    (harness.playground.camera.yaw_degrees, harness.frame_us) = (45.0, 100_000);
    let draw_list = harness.hold(Key::W, 50.0);
    let arrows = draw_list.solids.iter().filter(|solid| solid.shading == Shading::Marker);
    let mut normals: Vec<_> = arrows.map(|it| it.place.matrix3.y_axis.round().to_array()).collect();
    normals.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!(normals, [[-1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]]);
    let avatar = harness.playground.connection.avatar().unwrap();
    assert_eq!(harness.client().predicted().character(avatar).unwrap().ground(), Ground::Walkable);
}

#[test]
fn the_sliders_act_on_the_link_and_the_graphs_show_it() {
    let mut harness = Harness::new(&["--rtt", "0", "--jitter", "0", "--loss", "0"]);
    let marks = harness.run(5.0).marks;
    let readings = |harness: &Harness| {
        let metrics = &harness.playground.metrics;
        (metrics.depth.peak(), metrics.corrections[1].samples().sum::<f32>())
    };
    let (shallow, slight) = readings(&harness);

    let track = |label: &str| find_text(&marks, label).unwrap().0.offset(vec2(0.0, 20.0));
    let (rtt, loss) = (track("Round trip"), track("Loss"));
    harness.drag(rtt.point() + 5.0, rtt.center() + vec2(0.0, 200.0));
    assert_eq!(
        (harness.playground.connection.faults.rtt, harness.playground.has_mouse),
        (400, false)
    );
    harness.run(5.0);
    let ping_ms = harness.client().peers().next().unwrap().round_trip_us / 1000;
    assert!((390..450).contains(&ping_ms), "{ping_ms}");
    let (deep, large) = readings(&harness);
    assert!(
        shallow < 6.0 && deep > 15.0 && large > slight * 3.0,
        "{shallow} {deep} {slight} {large}"
    );

    let received = |harness: &mut Harness| {
        let before = harness.client().stats().clone();
        harness.run(4.0);
        let after = harness.client().stats();
        let graphed: f32 =
            harness.playground.metrics.traffic[1].samples().map(|it| it * 50.0).sum();
        let bytes = (after.bytes_received - before.bytes_received) as f32;
        assert!((graphed / bytes - 1.0).abs() < 0.05, "{graphed} and {bytes}");
        (after.packets_received - before.packets_received) as f32
    };
    let whole = received(&mut harness);
    harness.drag(loss.center(), loss.center() + vec2(900.0, 0.0));
    let share = received(&mut harness) / whole;
    assert!((0.4..0.7).contains(&share), "{share}");
}

#[test]
fn the_bandwidth_slider_narrows_the_link_and_the_overlay_says_when_it_is_too_slow() {
    let mut harness = Harness::new(&["--bots", "8", "--queue-kb", "4"]);
    let marks = harness.run(2.0).marks;
    let track = find_text(&marks, "Bandwidth").unwrap().0.offset(vec2(0.0, 20.0));
    harness.drag(track.center(), track.center());
    assert_eq!(harness.playground.connection.faults.kbit, 500);
    harness.playground.connection.faults.kbit = 16;
    let is_told =
        |mark: &Mark| matches!(mark, Mark::Badge { text, .. } if text.contains("too slow"));
    assert!((0..20).any(|_| harness.run(0.5).marks.iter().any(is_told)));
}

#[test]
fn the_match_outlasts_the_worst_link_and_recovers_when_it_is_mended() {
    let mut harness =
        Harness::new(&["--bots", "1", "--rtt", "800", "--jitter", "200", "--loss", "50"]);
    assert!(
        harness.playground.connection.avatar().is_some(),
        "it opened before the player had joined"
    );
    harness.run(20.0);
    assert!(harness.client().stats().input_delay_ticks > 10);
    harness.tap(Key::Key1);
    harness.run(12.0);
    let (client, stats) = (harness.client(), harness.client().stats());
    assert_eq!((client.phase(), stats.input_delay_ticks, stats.desyncs), (Phase::Running, 0, 0));
    assert!(client.predicted().tick() - client.verified().tick() < 6);
}

#[test]
fn the_button_or_its_key_kills_the_host_and_the_player_takes_over_with_the_bots() {
    for is_clicked in [true, false] {
        let mut harness = Harness::new(&["--bots", "2"]);
        let button = find_text(&harness.run(0.5).marks, "K Kill the host").unwrap().0.center();
        let avatar = harness.playground.connection.avatar();
        if is_clicked {
            harness.drag(button, button);
        } else {
            harness.tap(Key::K);
        }
        assert!(find_text(&harness.run(1.5).marks, "You have taken over").is_some());
        assert!(harness.client().is_authority());
        assert_eq!(harness.playground.connection.avatar(), avatar);

        let bot_at = |harness: &Harness| {
            let world = harness.client().verified();
            let bot = world.players().find(|&player| world.is_bot(player)).unwrap();
            floats(world.pose(avatar_of(world, bot).unwrap()).unwrap().position)
        };
        let (own, bot) = (harness.verified(), bot_at(&harness));
        harness.hold(Key::W, 1.0);
        assert!(harness.verified().distance(own) > 1.0 && bot_at(&harness).distance(bot) > 0.5);
    }
    assert!(find_text(&Harness::in_room(&[]).frame().marks, "K Kill the host").is_none());
}

#[test]
fn a_player_who_meets_nobody_is_never_corrected() {
    let mut harness = Harness::in_room(&["--rtt", "200", "--loss", "0", "--jitter", "0"]);
    harness.run(4.0);
    harness.hold(Key::W, 1.0);
    harness.hold(Key::Space, 1.0);
    assert!(harness.playground.metrics.corrections[0].samples().all(|sample| sample == 0.0));
}

#[test]
fn o_shows_what_each_phase_and_behaviour_costs_and_changes_nothing_simulated() {
    let [plain, measured] = [false, true].map(|is_on| {
        let mut harness = Harness::new(&[]);
        drop(if is_on { harness.tap(Key::O) } else { harness.frame() });
        let marks = harness.run(1.2).marks;
        assert_eq!(find_text(&marks, "LateSimulate").is_some(), is_on);
        let rows = &harness.playground.costs.rows;
        assert_eq!(rows.iter().any(|it| it.behaviour.is_some() && it.total_ns > 0), is_on);
        assert_eq!(harness.client().counters()[0].calls > 0, is_on);
        harness.client().predicted().hash()
    });
    assert_eq!(plain, measured);
}

#[test]
fn smoothing_softens_the_jumps_of_rivals_and_changes_nothing_simulated() {
    let [(smooth, hash), (raw, same_hash)] = [false, true].map(|is_off| {
        let mut harness = Harness::new(&["--rtt", "400"]);
        harness.tap(Key::T);
        drop(if is_off { harness.tap(Key::M) } else { harness.frame() });
        let paths: Vec<Vec<DVec3>> = (0..300)
            .map(|_| {
                let solids = harness.frame().solids.into_iter().filter(|solid| solid.stretch > 0.1);
                let bodies = solids.filter(|it| it.shading == Shading::Glossy && it.scale.x > 0.3);
                bodies.map(|solid| solid.place.translation).take(3).collect()
            })
            .collect();
        let jerk = |it: &[Vec<DVec3>], rival: usize| {
            (it[0][rival] + it[2][rival] - it[1][rival] * 2.0).length().min(1.0)
        };
        let total: f64 =
            paths.windows(3).flat_map(|it| (0..3).map(move |rival| jerk(it, rival))).sum();
        (total, harness.client().verified().hash())
    });
    assert!(smooth < raw / 2.0, "{smooth} and {raw}");
    assert_eq!(hash, same_hash);
}

#[test]
fn a_click_takes_the_mouse_and_escape_frees_it_and_then_quits() {
    let mut harness = Harness::in_room(&[]);
    let (middle, yaw) = (harness.input.size / 2.0, harness.playground.camera.yaw_degrees);
    harness.drag(middle, middle);
    assert!(harness.playground.has_mouse());
    assert_eq!(
        (harness.playground.camera.yaw_degrees, harness.client().stats().presses_made),
        (yaw, 0)
    );

    harness.drag(middle, middle + vec2(100.0, 0.0));
    harness.run(0.1);
    assert!(((harness.playground.camera.yaw_degrees - yaw).rem_euclid(360.0) - 20.0).abs() < 1e-3);
    assert_eq!(harness.client().stats().presses_made, 1);

    harness.input.lose_focus();
    harness.frame();
    assert!(!harness.playground.has_mouse(), "another window cannot be used");

    harness.drag(middle, middle);
    harness.tap(Key::Escape);
    assert!(!harness.playground.has_mouse() && !harness.playground.is_over());
    harness.tap(Key::Escape);
    assert!(harness.playground.is_over());
}

#[test]
fn connect_plays_on_a_server_over_udp_and_gives_up_its_seat() {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    let mut harness = Harness::new(&["--connect", &socket.local_addr().unwrap().to_string()]);
    assert!(find_text(&harness.frame().marks, "Connecting to 127.0.0.1:").is_some());

    let world = World::new(harness.client().verified().game(), 1).unwrap();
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
    let mut play = |harness: &mut Harness| {
        for _ in 0..90 {
            harness.frame();
            serve(&mut server);
        }
        harness.verified()
    };
    let start = play(&mut harness);
    harness.input.key_down(Key::W);
    assert!(play(&mut harness).distance(start) > 1.0);
    assert_eq!(
        (harness.client().phase(), server.verified().players().count()),
        (Phase::Running, 1)
    );

    harness.playground.close().unwrap();
    (0..10).for_each(|_| serve(&mut server));
    assert_eq!(server.verified().players().count(), 0);
}
