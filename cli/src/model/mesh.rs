//! Collects a model's triangles: the one place where floats become fixed point.

use std::collections::HashMap;

use lockstride::collision::{Level, Shape, WORLD_EXTENT};
use lockstride::math::{Fx, Vec3};

/// A position as a file gives it.
pub(super) type Point = [f64; 3];

/// How a model's coordinates become the level's. The default keeps them.
#[derive(Clone, Copy, Debug, PartialEq, clap::Args)]
pub struct Conversion {
    /// Metres per unit of the model: 0.01 for centimetres
    #[arg(long, value_name = "S", default_value_t = 1.0, allow_negative_numbers = true)]
    pub scale: f64,
    /// The model's up axis; z turns (x, y, z) into (x, z, -y)
    #[arg(long, value_enum, default_value = "y", ignore_case = true)]
    pub up: Up,
    /// Negate x, as Unity does when it imports a right-handed model
    #[arg(long)]
    pub mirror_x: bool,
}

/// The axis that points up in a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Up {
    /// As in glTF and most OBJ files
    Y,
    /// As in CAD programs and 3ds Max
    Z,
}

impl Default for Conversion {
    fn default() -> Self {
        Self { scale: 1.0, up: Up::Y, mirror_x: false }
    }
}

/// The triangles read so far. Equal corners share a vertex, numbered by first use.
pub(super) struct Mesh {
    conversion: Conversion,
    vertices: Vec<Vec3>,
    numbers: HashMap<Vec3, u32>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub(super) fn new(conversion: &Conversion) -> Result<Self, String> {
        if !(conversion.scale > 0.0 && conversion.scale.is_finite()) {
            return Err(format!("the scale must be above zero, not {}", conversion.scale));
        }
        Ok(Self {
            conversion: *conversion,
            vertices: Vec::new(),
            numbers: HashMap::new(),
            triangles: Vec::new(),
        })
    }

    /// Readers count triangles before they make any, so that too many are refused at once.
    pub(super) fn check_count(triangles: u64) -> Result<(), String> {
        if triangles > u64::from(Level::MAX_TRIANGLES) {
            return Err(format!(
                "the model passes the limit of {} triangles",
                Level::MAX_TRIANGLES
            ));
        }
        Ok(())
    }

    /// Where a point of the file lies in the level.
    pub(super) fn convert(&self, point: Point) -> Result<Vec3, String> {
        let Conversion { scale, up, mirror_x } = self.conversion;
        let [x, y, z] = point.map(|coordinate| coordinate * scale);
        if point.iter().any(|coordinate| !coordinate.is_finite()) {
            return Err(format!("the position {point:?} is not finite"));
        }
        if [x, y, z].iter().any(|coordinate| coordinate.abs() > f64::from(WORLD_EXTENT.to_int())) {
            return Err(format!(
                "the position {:?} is outside the world, which ends {WORLD_EXTENT} m from the \
                 origin; if the model is not in metres, give a scale",
                [x, y, z]
            ));
        }
        let x = if mirror_x { -x } else { x };
        let [y, z] = if up == Up::Z { [z, -y] } else { [y, z] };
        let [x, y, z] = [x, y, z].map(|metres| Fx::from_f64_bits(metres.to_bits()));
        Ok(Vec3::new(x, y, z))
    }

    pub(super) fn push(&mut self, corners: [Vec3; 3]) {
        let [a, b, c] = corners.map(|corner| {
            *self.numbers.entry(corner).or_insert_with(|| {
                self.vertices.push(corner);
                self.vertices.len() as u32 - 1
            })
        });
        // A mirror turns faces inside out, which matters to whatever draws them.
        self.triangles.push(if self.conversion.mirror_x { [a, c, b] } else { [a, b, c] });
    }

    pub(super) fn into_shape(self) -> Result<Shape, String> {
        if self.triangles.is_empty() {
            return Err("the model has no faces; points and lines block nothing".into());
        }
        Shape::mesh(&self.vertices, &self.triangles).map_err(|cause| cause.to_string())
    }
}
