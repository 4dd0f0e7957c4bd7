//! Scenes of boxes, hulls and ragdolls, beside Box3D.

use anyhow::{Context, Result, ensure};
use lockstride::body::{BodySettings, BodyShape};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::JointKind;
use lockstride_cli::output::print_line;
use lockstride_cli::run;
use lockstride_cli::scene::{BodyDef, JointDef, Scene};

use crate::course::{float, is_made_of_triangles};
use crate::measure::{geometric_mean, in_rotation};

/// Plays a scene and gives its nanoseconds a tick. `Work` is shown the start and each tick, untimed.
type Engine = fn(&Scene, Option<&mut Work>) -> Result<f64>;

/// Times are compared with the first's.
const ENGINES: &[(&str, Engine)] = &[
    #[cfg(feature = "box3d")]
    ("Box3D", crate::box3d::play),
    ("Lockstride", play_ours),
];

pub(crate) fn table(scenes: &[(String, Scene)], rounds: usize) -> Result<()> {
    let width = scenes.iter().map(|(name, _)| name.chars().count()).fold(14, usize::max);
    let (against, mut ratios) = (format!("x {}", ENGINES[0].0), Vec::new());
    print_line(format!(
        "{:width$}  engine      us/tick  spread  {against:>12}  fell  moved  lost  gap mm",
        "scene"
    ))?;
    for (name, scene) in scenes {
        let mut works = Vec::new();
        for (engine, play) in ENGINES {
            let mut work = Work::default();
            play(scene, Some(&mut work)).with_context(|| format!("{engine} cannot play {name}"))?;
            works.push(work);
        }
        let times = in_rotation(ENGINES.len(), rounds, |engine| ENGINES[engine].1(scene, None))?;
        for (index, ((engine, _), work)) in ENGINES.iter().zip(&works).enumerate() {
            let ends: Vec<_> = work.latest.iter().map(|pose| pose.position).collect();
            let (fell, lost) = outcome(scene, &ends);
            print_line(format!(
                "{:width$}  {engine:10}  {:7.1}  {:5.0}%  {:12.2}  {fell:4.2}  {:5.2}  {lost:4}  {:6.1}",
                if index == 0 { name } else { "" },
                times[index].median() / 1000.0,
                times[index].spread() * 100.0,
                times[index].ratio_to(&times[0]),
                work.metres / scene.bodies.len() as f64,
                float(work.widest_gap) * 1000.0,
            ))?;
        }
        ratios.push(times[ENGINES.len() - 1].ratio_to(&times[0]));
    }
    let worst = ratios.iter().copied().fold(0.0, f64::max);
    let mean = geometric_mean(&ratios);
    Ok(print_line(format!(
        "Lockstride: {mean:.2} {against} in the geometric mean, {worst:.2} at worst"
    ))?)
}

/// Refuses a scene that would give the engines different work.
pub(crate) fn check(scene: &Scene) -> Result<()> {
    ensure!(scene.ticks > 0, "there are no ticks to time");
    ensure!(scene.is_static(), "Box3D gets no colliders that move or are switched");
    ensure!(!scene.has_tethers(), "Box3D gets no tethers");
    ensure!(
        scene.level.colliders().all(|(shape, ..)| is_made_of_triangles(shape)),
        "Box3D gets no sphere or capsule colliders"
    );
    for (index, BodyDef { settings, collider, .. }) in scene.bodies.iter().enumerate() {
        let mut plain = BodySettings::new(settings.shape);
        (plain.mass, plain.friction) = (settings.mass, settings.friction);
        (plain.drag, plain.angular_drag) = (settings.drag, settings.angular_drag);
        plain.can_sleep = settings.can_sleep;
        ensure!(
            *settings == plain,
            "body {index}: Box3D gets no settings but mass, friction, drag and can_sleep"
        );
        let mut parts = collider.iter().flat_map(|it| it.parts().colliders());
        ensure!(
            settings.shape != BodyShape::Collider || parts.all(|it| is_made_of_triangles(it.0)),
            "body {index}: Box3D gets no spheres or capsules in a compound"
        );
    }
    for (index, JointDef { joint, .. }) in scene.joints.iter().enumerate() {
        ensure!(
            matches!(joint.kind, JointKind::Hinge | JointKind::Ball)
                && (joint.motor, joint.spring) == (None, None)
                && (joint.break_force, joint.break_torque) == (None, None),
            "joint {index}: Box3D gets only hinges and ball joints, with nothing but limits"
        );
    }
    Ok(())
}

fn play_ours(scene: &Scene, mut work: Option<&mut Work>) -> Result<f64> {
    let report = run::play(scene, 0, |run| {
        if let Some(work) = &mut work {
            work.record(scene, run.bodies().collect());
        }
        Ok(())
    })?;
    Ok(report.ns_per_tick)
}

/// Where a joint holds its connected end, in that end's coordinates.
pub(crate) fn connected_anchor(def: &JointDef, scene: &Scene) -> Vec3 {
    def.joint.connected_anchor.unwrap_or_else(|| {
        let anchor = scene.bodies[def.body].pose.transform_point(def.joint.anchor);
        def.connected.map_or(anchor, |it| scene.bodies[it].pose.inverse_transform_point(anchor))
    })
}

/// What the bodies did. A heap that freezes or falls through the floor, or a ragdoll that comes
/// apart, is fast for the wrong reason and shows it here.
#[derive(Default)]
pub(crate) struct Work {
    latest: Vec<Pose>,
    /// The length of all the bodies' paths.
    metres: f64,
    /// Between the two anchors of any joint.
    widest_gap: Fx,
}

impl Work {
    pub(crate) fn record(&mut self, scene: &Scene, poses: Vec<Pose>) {
        let bottom = scene.level.summary().min.y;
        for (before, now) in self.latest.iter().zip(&poses).filter(|it| it.1.position.y > bottom) {
            self.metres += f64::from(float(before.position.distance(now.position)));
        }
        for def in &scene.joints {
            let connected = def.connected.map_or(Pose::IDENTITY, |index| poses[index]);
            let held = connected.transform_point(connected_anchor(def, scene));
            let gap = poses[def.body].transform_point(def.joint.anchor).distance(held);
            self.widest_gap = self.widest_gap.max(gap);
        }
        self.latest = poses;
    }
}

/// The mean drop in metres of the bodies that stayed in the level, and how many did not.
pub(crate) fn outcome(scene: &Scene, ends: &[Vec3]) -> (f64, usize) {
    let bottom = scene.level.summary().min.y;
    let kept = scene.bodies.iter().zip(ends).filter(|(_, end)| end.y > bottom);
    let drops: Vec<f64> =
        kept.map(|(body, end)| float(body.pose.position.y - end.y).into()).collect();
    (drops.iter().sum::<f64>() / drops.len() as f64, ends.len() - drops.len())
}
