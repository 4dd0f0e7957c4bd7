//! A mesh's triangles, from lists, strips and fans.

use super::accessor::Accessors;
use super::document::{Document, Primitive, item};
use crate::model::mesh::Point;

#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// A primitive that has triangles.
pub(super) struct Surface {
    topology: Topology,
    positions: usize,
    indices: Option<usize>,
    pub(super) triangles: usize,
}

impl Surface {
    /// Counts without reading any buffer. Points and lines give none.
    pub(super) fn of(primitive: &Primitive, document: &Document) -> Result<Option<Self>, String> {
        let topology = match primitive.mode {
            Some(0..=3) => return Ok(None),
            Some(4) | None => Topology::List,
            Some(5) => Topology::Strip,
            Some(6) => Topology::Fan,
            Some(mode) => return Err(format!("{mode} is not a mode")),
        };
        let Some(positions) = primitive.attributes.position else { return Ok(None) };
        let indices = primitive.indices;
        let corners = item(&document.accessors, "accessors", indices.unwrap_or(positions))?.count;
        let triangles = match topology {
            Topology::List if !corners.is_multiple_of(3) => {
                return Err(format!("{corners} corners do not make whole triangles"));
            }
            Topology::List => corners / 3,
            Topology::Strip | Topology::Fan => corners.saturating_sub(2),
        };
        Ok(Some(Self { topology, positions, indices, triangles }))
    }

    pub(super) fn read(
        &self,
        accessors: &mut Accessors,
        triangles: &mut Vec<[Point; 3]>,
    ) -> Result<(), String> {
        let positions = accessors.open::<3>(self.positions)?;
        let indices = self.indices.map(|index| accessors.open_indices(index)).transpose()?;
        let position = |corner: usize| {
            let vertex = indices.as_ref().map_or(corner, |indices| indices.get(corner)[0] as usize);
            if vertex >= positions.count {
                return Err(format!("there is no vertex {vertex}; there are {}", positions.count));
            }
            Ok(positions.get(vertex))
        };
        for i in 0..self.triangles {
            let [a, b, c] = match self.topology {
                Topology::List => [3 * i, 3 * i + 1, 3 * i + 2],
                Topology::Strip => [i, i + 1 + i % 2, i + 2 - i % 2],
                Topology::Fan => [i + 1, i + 2, 0],
            };
            triangles.push([position(a)?, position(b)?, position(c)?]);
        }
        Ok(())
    }
}
