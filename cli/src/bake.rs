//! `lockstride bake`: turns a model into a level file.

use std::fmt;
use std::path::PathBuf;

use lockstride::collision::Level;
use lockstride::math::Vec3;

use crate::error::{Error, Result};
use crate::model::{self, Conversion, Geometry};
use crate::output::{Kind, OutputFile, hex, print_json, print_line};
use crate::progress;

const LEVEL: Kind = Kind::binary("a level", b"LKSLEVEL");

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// An OBJ, glTF or GLB file
    model: PathBuf,
    /// The level file to write
    #[arg(short, long, value_name = "LEVEL")]
    output: PathBuf,
    /// What saves know the level by; the output's name without its extension, by default
    #[arg(long, value_name = "TEXT")]
    key: Option<String>,
    #[command(flatten)]
    conversion: Conversion,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { model, output, key, conversion, json } = arguments;
    let mut inputs = vec![model.clone()];
    let progress = progress::spinner("Baking");
    let geometry = model::load_listing_files(model, conversion, &mut inputs)?;
    if key.is_some() && matches!(geometry, Geometry::Level(_)) {
        return Err(Error::in_file(model, "is a baked level, which keeps its key"));
    }
    let name = output.file_stem().unwrap_or_default().to_string_lossy();
    let level = geometry.into_level(model, key.as_deref().unwrap_or(&name).into())?;

    let inputs: Vec<_> = inputs.iter().map(PathBuf::as_path).collect();
    let mut file = OutputFile::create(output, LEVEL, &inputs)?;
    file.write_all(&level.to_bytes())?;
    file.finish()?;

    let report = Report::of(&level);
    drop(progress);
    if *json {
        print_json(&report)
    } else {
        print_line(format_args!("Wrote {}\n{report}", output.display()))
    }
}

#[derive(serde::Serialize)]
struct Report {
    triangles: u64,
    degenerate: u64,
    /// Square metres.
    area: f64,
    min: [f64; 3],
    max: [f64; 3],
    hash: String,
}

impl Report {
    fn of(level: &Level) -> Self {
        let summary = level.summary();
        Self {
            triangles: summary.triangles.into(),
            degenerate: summary.degenerate.into(),
            area: level.triangles().iter().map(|corners| model::area(corners.map(metres))).sum(),
            min: metres(summary.min),
            max: metres(summary.max),
            hash: hex(level.hash()),
        }
    }
}

fn metres(point: Vec3) -> [f64; 3] {
    point.to_array().map(|coordinate| f64::from_bits(coordinate.to_f64_bits()))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { triangles, degenerate, area, min, max, hash } = self;
        let [x, y, z] = [0, 1, 2].map(|axis| max[axis] - min[axis]);
        writeln!(f, "  triangles  {triangles} ({degenerate} dropped for having no area)")?;
        writeln!(f, "  area       {area:.2} square metres")?;
        writeln!(f, "  size       {x:.2} x {y:.2} x {z:.2} m, from {min:.2?} to {max:.2?}")?;
        write!(f, "  hash       {hash}")
    }
}
