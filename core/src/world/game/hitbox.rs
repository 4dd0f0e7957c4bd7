//! Hitboxes: shapes that follow an object and its stance, answer rewound queries, and block nothing.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

use super::record_builder::RecordBuilder;
use crate::character::{Character, CharacterShape};
use crate::collision::{Collider, Shape, Surface};
use crate::math::{Fx, Pose, Vec3};
use crate::schema::{Field, FieldType, PlainState, Schema, mix, plain_state};

pub(crate) const HITBOXES_LABEL: &str = "Hitboxes";

/// A hitbox's index and its object's own record are told apart in 16 bits.
const MAX_HITBOXES: usize = 1024;
/// How far a hitbox may be from its object on each axis, in metres.
pub(crate) const MAX_HITBOX_OFFSET: Fx = Fx::from_int(1000);
/// A crouch shortens only a hitbox whose own y axis has this much y: within 8 degrees of upright.
const MIN_UPRIGHT_Y: Fx = Fx::from_ratio(99, 100);
const MIN_BOX_HEIGHT: Fx = Fx::from_ratio(1, 100);

/// The shape of a [`Hitbox`], around its own origin. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HitboxShape {
    /// A sphere.
    Sphere {
        /// Above zero.
        radius: Fx,
    },
    /// A capsule along y.
    Capsule {
        /// Above zero.
        radius: Fx,
        /// Caps included.
        height: Fx,
    },
    /// A box.
    Cuboid {
        /// Its full size.
        size: Vec3,
    },
}

/// A shape that [rewound queries](crate::world::Rewound) can hit, and that blocks nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("hurtbox", "lag compensation"))]
pub struct Hitbox {
    /// What it is.
    pub shape: HitboxShape,
    /// In a prefab, relative to the object as it stands. When read from a world, in the world.
    pub pose: Pose,
    /// Its layer, for filters, and the tag that its hits report.
    pub surface: Surface,
}

impl Hitbox {
    /// A hitbox on layer 0.
    pub const fn new(tag: u64, pose: Pose, shape: HitboxShape) -> Self {
        Self { shape, pose, surface: Surface { layer: 0, tag } }
    }

    /// A sphere on layer 0.
    pub const fn sphere(tag: u64, centre: Vec3, radius: Fx) -> Self {
        Self::new(tag, Pose::at(centre), HitboxShape::Sphere { radius })
    }

    /// A capsule on layer 0, along the y of `pose`. `height` includes the caps.
    pub const fn capsule(tag: u64, pose: Pose, radius: Fx, height: Fx) -> Self {
        Self::new(tag, pose, HitboxShape::Capsule { radius, height })
    }

    /// A box on layer 0, by its full size.
    pub const fn cuboid(tag: u64, pose: Pose, size: Vec3) -> Self {
        Self::new(tag, pose, HitboxShape::Cuboid { size })
    }

    /// The same on a layer from 0 to 31.
    #[must_use]
    pub const fn on_layer(mut self, layer: u8) -> Self {
        self.surface.layer = layer;
        self
    }

    /// How far it reaches above and below its centre.
    fn half_height(&self) -> Fx {
        let rises = Vec3::from_array(self.pose.rotation.axes().map(|axis| axis.y.abs()));
        match self.shape {
            HitboxShape::Sphere { radius } => radius,
            HitboxShape::Capsule { radius, height } => radius + rises.y * (height / 2 - radius),
            HitboxShape::Cuboid { size } => rises.dot(size) / 2,
        }
    }

    /// The same shape less `length` of its height, if it is upright and as far as it can be.
    fn shortened(self, length: Fx) -> Self {
        let is_upright = self.pose.rotation.axes()[1].y.abs() >= MIN_UPRIGHT_Y;
        let shape = match self.shape {
            shape if !is_upright || length <= Fx::ZERO => shape,
            HitboxShape::Capsule { radius, height } => {
                HitboxShape::Capsule { radius, height: (height - length).max(radius * 2) }
            }
            HitboxShape::Cuboid { size } => {
                let y = (size.y - length).max(MIN_BOX_HEIGHT.min(size.y));
                HitboxShape::Cuboid { size: Vec3::new(size.x, y, size.z) }
            }
            sphere @ HitboxShape::Sphere { .. } => sphere,
        };
        Self { shape, ..self }
    }

    fn collider(&self) -> Result<Collider, String> {
        let shape = match self.shape {
            HitboxShape::Sphere { radius } => Shape::sphere(radius),
            HitboxShape::Capsule { radius, height } => Shape::capsule(radius, height),
            HitboxShape::Cuboid { size } => Shape::cuboid(size),
        };
        shape.and_then(|shape| Collider::new(&shape, self.surface)).map_err(|it| it.to_string())
    }
}

plain_state! {
    /// What an object's record holds of all its hitboxes. A [`HitboxState`] for each follows.
    pub(crate) struct HitboxesHeader {
        /// The furthest from the object that a script has ever posed one.
        pub(crate) posed_reach: Fx,
        pub(crate) is_off: u64,
    }
}

plain_state! {
    pub(crate) struct HitboxState {
        /// Relative to the object. It counts only while `is_posed` is set.
        pub(crate) pose: Pose,
        pub(crate) is_posed: u32,
        pub(crate) is_off: u32,
    }
}

/// A hitbox's shape in one stance.
#[derive(Clone)]
pub(crate) struct StanceShape {
    pub(crate) shape: HitboxShape,
    pub(crate) collider: Collider,
    half_height: Fx,
}

#[derive(Clone)]
pub(crate) struct HitboxType {
    pub(crate) standing: Hitbox,
    /// Standing, crouching and prone.
    shapes: [StanceShape; 3],
}

/// A prefab's hitboxes.
#[derive(Clone)]
pub(crate) struct HitboxesPart {
    /// Of the [`HitboxesHeader`] in the record.
    pub(crate) offset: usize,
    pub(crate) types: Box<[HitboxType]>,
    /// The standing, crouching and prone heights of the prefab's character, if that is a capsule.
    heights: Option<[Fx; 3]>,
    /// The furthest that any hitbox's centre is from the object, and its surface from its centre.
    centre_reach: Fx,
    shape_reach: Fx,
}

impl HitboxesPart {
    pub(super) fn lay_out(
        hitboxes: &[Hitbox],
        character: Option<&Character>,
        record: &mut RecordBuilder,
    ) -> Result<Self, String> {
        if hitboxes.len() > MAX_HITBOXES {
            return Err(format!("it has more than {MAX_HITBOXES} hitboxes"));
        }
        let settings = character.map(Character::settings);
        let heights = (settings.filter(|it| it.shape == CharacterShape::Capsule))
            .and_then(|it| it.stance_heights().ok());
        let drops = heights.map_or([Fx::ZERO; 3], |all| all.map(|height| all[0] - height));
        let types = hitboxes.iter().enumerate().map(|(index, &hitbox)| {
            HitboxType::new(hitbox, drops)
                .map_err(|cause| format!("in its hitbox {index}, {cause}"))
        });
        let types: Box<[_]> = types.collect::<Result<_, _>>()?;

        let mut fields = HitboxesHeader::schema().fields().to_vec();
        let states = FieldType::Array(FieldType::Struct(HitboxState::schema()).into(), types.len());
        let size = size_of::<HitboxesHeader>() + states.size();
        fields.push(Field::new("each", size_of::<HitboxesHeader>(), states));
        let mut start = vec![0; size_of::<HitboxesHeader>()];
        types.iter().for_each(|_| start.extend(bytemuck::bytes_of(&HitboxState::blank())));
        let schema = Schema::from_checked_fields(HITBOXES_LABEL, size, fields);
        let furthest = |of: fn(&HitboxType) -> Fx| types.iter().map(of).fold(Fx::ZERO, Fx::max);
        Ok(Self {
            offset: record.push(HITBOXES_LABEL, &schema, &start).start,
            heights,
            centre_reach: furthest(|it| it.standing.pose.position.length()),
            shape_reach: furthest(|it| it.shapes[0].collider.reach()),
            types,
        })
    }

    /// Of a hitbox's [`HitboxState`] in the record.
    pub(crate) fn offset_of(&self, index: usize) -> usize {
        self.offset + size_of::<HitboxesHeader>() + index * size_of::<HitboxState>()
    }

    /// How much lower than the prefab's standing height a character of this height is.
    fn drop_at(&self, height: Fx) -> Fx {
        self.heights.map_or(Fx::ZERO, |heights| heights[0] - height)
    }

    /// The radius of a sphere around the object that holds every hitbox.
    pub(crate) fn reach(&self, header: &HitboxesHeader, height: Fx) -> Fx {
        // A stance moves a centre by the drop, or by what a shape loses.
        let unposed = self.centre_reach + self.drop_at(height).abs();
        unposed.max(header.posed_reach) + self.shape_reach
    }

    /// A hitbox `fraction` of the way from one state to the next, relative to its object. `height`
    /// is the character's, and like the shape it is not blended.
    pub(crate) fn blend(
        &self,
        index: usize,
        [from, to]: [&HitboxState; 2],
        height: Fx,
        fraction: Fx,
    ) -> (Pose, &StanceShape) {
        let kind = &self.types[index];
        let nearest = |all: [Fx; 3]| (0..3).min_by_key(|&stance| (all[stance] - height).abs());
        let stance = &kind.shapes[self.heights.and_then(nearest).unwrap_or(0)];
        let pose_in = |state: &HitboxState| match state.is_posed {
            0 => kind.lowered(self.drop_at(height), stance),
            _ => state.pose,
        };
        let pose = pose_in(from).lerp(pose_in(to), fraction);
        (pose, if to.is_posed == 0 { stance } else { &kind.shapes[0] })
    }

    pub(super) fn hash(&self) -> u64 {
        let words = self.types.iter().flat_map(|kind| {
            let pose: [u64; 7] = bytemuck::cast(kind.standing.pose);
            pose.into_iter().chain([kind.shapes[0].collider.hash()])
        });
        words.fold(0, mix)
    }
}

impl HitboxType {
    /// `drops` is how much lower than standing each stance is.
    fn new(mut standing: Hitbox, drops: [Fx; 3]) -> Result<Self, String> {
        if standing.pose.position.abs().to_array().iter().any(|&it| it > MAX_HITBOX_OFFSET) {
            return Err("the position must be within 1000 m of the object".into());
        }
        standing.pose.rotation = standing.pose.rotation.normalize();
        let clearance = (standing.pose.position.y - standing.half_height()).max(Fx::ZERO);
        let mut shapes: Vec<StanceShape> = Vec::new();
        for drop in drops {
            let hitbox = standing.shortened(drop - clearance);
            let collider = match shapes.last().filter(|last| last.shape == hitbox.shape) {
                Some(last) => last.collider.clone(),
                None => hitbox.collider()?,
            };
            shapes.push(StanceShape {
                shape: hitbox.shape,
                collider,
                half_height: hitbox.half_height(),
            });
        }
        Ok(Self { standing, shapes: core::array::from_fn(|stance| shapes[stance].clone()) })
    }

    /// The top of the hitbox sinks with the character's, until its bottom reaches the feet.
    fn lowered(&self, drop: Fx, stance: &StanceShape) -> Pose {
        let (mut pose, half_height) = (self.standing.pose, self.shapes[0].half_height);
        if drop != Fx::ZERO {
            let floor = (pose.position.y - half_height).min(Fx::ZERO);
            let top = pose.position.y + half_height - drop;
            pose.position.y = (top - stance.half_height).max(floor + stance.half_height);
        }
        pose
    }
}
