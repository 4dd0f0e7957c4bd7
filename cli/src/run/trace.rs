//! The CSV files of every character's state and every body's pose after every tick.

use std::path::Path;

use lockstride::character::{CollisionFlags, Ground};
use lockstride::math::{Pose, Quat, Vec3};

use super::Run;
use crate::error::Result;
use crate::output::{Kind, OutputFile};

// Only the first columns, since a release may add others.
const TRACE: Kind = Kind::text("a trace of characters", "tick,character,x,y,z,");
const BODY_TRACE: Kind = Kind::text("a trace of bodies", "tick,body,x,y,z,");

const FLAGS: [(CollisionFlags, &str); 5] = [
    (CollisionFlags::SIDES, "sides"),
    (CollisionFlags::ABOVE, "above"),
    (CollisionFlags::BELOW, "below"),
    (CollisionFlags::CRUSHED, "crushed"),
    (CollisionFlags::WORLD_EDGE, "world_edge"),
];

pub(super) struct Trace(OutputFile);

impl Trace {
    /// `inputs` are the files that it must not replace.
    pub(super) fn new(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let mut file = OutputFile::create(path, TRACE, inputs)?;
        writeln!(file, "tick,character,x,y,z,height,ground,flags")?;
        Ok(Self(file))
    }

    pub(super) fn write_rows(&mut self, run: &Run) -> Result<()> {
        let (file, tick) = (&mut self.0, run.tick());
        for (index, character) in run.characters().enumerate() {
            let (Vec3 { x, y, z }, height) = (character.position(), character.height());
            let ground = match character.ground() {
                Ground::Walkable => "ground",
                Ground::Steep => "steep",
                Ground::Air => "air",
            };
            write!(file, "{tick},{index},{x},{y},{z},{height},{ground},")?;
            let flags = FLAGS.iter().filter(|(flag, _)| character.flags().contains(*flag));
            for (count, (_, name)) in flags.enumerate() {
                write!(file, "{}{name}", if count == 0 { "" } else { "|" })?;
            }
            writeln!(file)?;
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        self.0.finish()
    }
}

pub(super) struct BodyTrace(OutputFile);

impl BodyTrace {
    /// `inputs` are the files that it must not replace.
    pub(super) fn new(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let mut file = OutputFile::create(path, BODY_TRACE, inputs)?;
        writeln!(file, "tick,body,x,y,z,qx,qy,qz,qw")?;
        Ok(Self(file))
    }

    pub(super) fn write_rows(&mut self, run: &Run) -> Result<()> {
        let tick = run.tick();
        for (index, Pose { position, rotation }) in run.bodies().enumerate() {
            let (Vec3 { x, y, z }, Quat { x: qx, y: qy, z: qz, w: qw }) = (position, rotation);
            writeln!(self.0, "{tick},{index},{x},{y},{z},{qx},{qy},{qz},{qw}")?;
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        self.0.finish()
    }
}
