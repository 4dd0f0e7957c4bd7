//! The CSV file of every character's state after every tick.

use std::path::Path;

use lockstride::character::{CollisionFlags, Ground};
use lockstride::math::Vec3;

use super::Run;
use crate::error::Result;
use crate::output::OutputFile;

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
        let mut file = OutputFile::create(path, inputs)?;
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
