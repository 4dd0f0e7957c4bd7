//! Typed arrays in a buffer: strided, quantised or sparse.

use super::buffers::Buffers;
use super::document::{self, Document, item, within};
use crate::error::quoted;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: u32) -> Result<Self, String> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("{code} is not a componentType")),
        })
    }

    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that stands for 1 when normalised.
    fn unit(self) -> f64 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }

    fn read(self, b: &[u8]) -> f64 {
        match self {
            Self::I8 => (b[0] as i8).into(),
            Self::U8 => b[0].into(),
            Self::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            Self::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            Self::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Self::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        }
    }
}

/// Elements of `N` components, all known to lie inside `bytes`.
struct Array<'a, const N: usize> {
    bytes: &'a [u8],
    stride: usize,
    component: Component,
    count: usize,
}

impl<'a, const N: usize> Array<'a, N> {
    fn new(
        (view, stride): (&'a [u8], usize),
        offset: usize,
        component: Component,
        count: usize,
    ) -> Result<Self, String> {
        let element = N * component.bytes();
        let stride = if stride == 0 { element } else { stride };
        if stride < element {
            return Err(format!("a byteStride of {stride} is under an element's {element} bytes"));
        }
        let length =
            count.checked_sub(1).map_or(0, |n| n.saturating_mul(stride).saturating_add(element));
        let bytes = view.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            format!("{count} elements run past the end of a buffer view of {} bytes", view.len())
        })?;
        Ok(Self { bytes, stride, component, count })
    }

    fn get(&self, index: usize) -> [f64; N] {
        let element = &self.bytes[index * self.stride..];
        std::array::from_fn(|i| self.component.read(&element[i * self.component.bytes()..]))
    }
}

/// Reads elements on demand, so the work depends on the triangles and not on what a file declares.
pub(super) struct Accessor<'a, const N: usize> {
    pub(super) count: usize,
    component: Component,
    normalized: bool,
    dense: Option<Array<'a, N>>,
    /// Rising indices, and the values that replace those elements.
    sparse: Option<(Array<'a, 1>, Array<'a, N>)>,
}

impl<'a, const N: usize> Accessor<'a, N> {
    fn new(found: &document::Accessor, buffers: &'a Buffers) -> Result<Self, String> {
        let shape = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        if !found.shape.eq_ignore_ascii_case(&shape) {
            return Err(format!("the type is {}, not {shape}", quoted(&found.shape)));
        }
        if found.buffer_view.is_none() && found.sparse.is_none() {
            return Err("has no data; if the model is compressed, export it without that".into());
        }
        let component = Component::from_code(found.component_type)?;
        let dense =
            |view| Array::new(buffers.view(view)?, found.byte_offset, component, found.count);
        let sparse = |document::Sparse { count, indices, values }: &document::Sparse| {
            let index_type = Component::from_code(indices.component_type)?;
            let views = (buffers.view(indices.buffer_view)?, buffers.view(values.buffer_view)?);
            Ok::<_, String>((
                Array::new(views.0, indices.byte_offset, index_type, *count)?,
                Array::new(views.1, values.byte_offset, component, *count)?,
            ))
        };
        Ok(Self {
            count: found.count,
            component,
            normalized: found.normalized && component != Component::F32,
            dense: found.buffer_view.map(dense).transpose()?,
            sparse: found.sparse.as_ref().map(sparse).transpose()?,
        })
    }

    /// The element at an index under `count`.
    pub(super) fn get(&self, index: usize) -> [f64; N] {
        let value = self.replacement(index).or_else(|| Some(self.dense.as_ref()?.get(index)));
        let value = value.unwrap_or([0.0; N]);
        if self.normalized { value.map(|v| (v / self.component.unit()).max(-1.0)) } else { value }
    }

    fn replacement(&self, index: usize) -> Option<[f64; N]> {
        let (indices, values) = self.sparse.as_ref()?;
        let (mut low, mut high) = (0, indices.count);
        while low < high {
            let middle = low.midpoint(high);
            match (indices.get(middle)[0] as usize).cmp(&index) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(values.get(middle)),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

/// Opens a document's accessors.
pub(super) struct Accessors<'a> {
    pub(super) document: &'a Document,
    buffers: &'a Buffers<'a>,
    /// Which have had their sparse indices checked, and how many indices that was.
    checked: Vec<bool>,
    sparse_elements: usize,
}

/// Many accessors can share one long sparse list, so the total is bounded.
const MAX_SPARSE_ELEMENTS: usize = 1 << 26;

impl<'a> Accessors<'a> {
    pub(super) fn new(document: &'a Document, buffers: &'a Buffers<'a>) -> Self {
        let checked = vec![false; document.accessors.len()];
        Self { document, buffers, checked, sparse_elements: 0 }
    }

    pub(super) fn open<const N: usize>(&mut self, index: usize) -> Result<Accessor<'a, N>, String> {
        let found = item(&self.document.accessors, "accessors", index)?;
        let here = within("accessors", index);
        let accessor = Accessor::new(found, self.buffers).map_err(&here)?;
        if let Some((indices, _)) = &accessor.sparse
            && !std::mem::replace(&mut self.checked[index], true)
        {
            self.check_sparse(indices, accessor.count).map_err(&here)?;
        }
        Ok(accessor)
    }

    /// Opens an accessor of vertex numbers.
    pub(super) fn open_indices(&mut self, index: usize) -> Result<Accessor<'a, 1>, String> {
        let accessor = self.open(index)?;
        let is_unsigned =
            [Component::U8, Component::U16, Component::U32].contains(&accessor.component);
        if accessor.normalized || !is_unsigned {
            return Err(within("accessors", index)("indices must be unsigned integers".into()));
        }
        Ok(accessor)
    }

    fn check_sparse(&mut self, indices: &Array<'_, 1>, count: usize) -> Result<(), String> {
        self.sparse_elements += indices.count;
        if self.sparse_elements > MAX_SPARSE_ELEMENTS {
            return Err(format!(
                "the model passes the limit of {MAX_SPARSE_ELEMENTS} sparse values"
            ));
        }
        let indices = (0..indices.count).map(|i| indices.get(i)[0]);
        if !indices.chain([count as f64]).is_sorted_by(|a, b| a < b) {
            return Err(format!("sparse indices must rise and stay under the count of {count}"));
        }
        Ok(())
    }
}
