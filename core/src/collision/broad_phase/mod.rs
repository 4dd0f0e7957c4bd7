//! The broad phase: finds things by their AABBs.
//!
//! Static geometry is in a BVH. Things that move are in a proxy table, over a spatial hash. Both
//! answer in an order that depends on their history, so callers sort or rank what they find.

mod aabb;
mod bvh;
mod proxy_table;
mod slab_test;
mod spatial_hash;
pub(crate) use self::aabb::{Aabb, GRID_BITS, QuantizedAabb};
pub(crate) use self::bvh::{
    Aabb8, BestFirstSearch, Bvh, EMPTY_AABB8, RankedChildren, Ranking, SplatAabb, Split, WIDTH,
    aabb_of, children, ranked, set_lane,
};
pub(crate) use self::proxy_table::ProxyTable;
pub(crate) use self::slab_test::{Entries, SlabTest};
