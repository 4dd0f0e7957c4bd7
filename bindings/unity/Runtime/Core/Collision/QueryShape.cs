using Lockstride.Interop;

namespace Lockstride
{
    public partial struct QueryShape
    {
        /// <summary>A point. Its cast is a ray.</summary>
        public static QueryShape Point(FxVec3 position) => Api.lks_query_shape_point(position);

        public static QueryShape Sphere(FxVec3 centre, Fx radius) => Api.lks_query_shape_sphere(centre, radius);

        /// <summary>A capsule, given the centres of its caps.</summary>
        public static QueryShape Capsule(FxVec3 a, FxVec3 b, Fx radius) => Api.lks_query_shape_capsule(a, b, radius);

        /// <summary>A box around a pose, by its full size: twice the half extents that Unity's queries take.</summary>
        public static QueryShape Box(FxPose pose, FxVec3 size) => Api.lks_query_shape_box(pose, size);
    }
}
