using System;
using System.Collections.Generic;

namespace Lockstride
{
    /// <summary>A shape with its scale applied, and where it goes.</summary>
    public readonly struct BakedShape : IDisposable
    {
        internal BakedShape(Shape shape, FxPose pose)
        {
            Shape = shape;
            Pose = pose;
        }

        public Shape Shape { get; }
        public FxPose Pose { get; }

        public void Dispose() => Shape?.Dispose();
    }

    /// <summary>
    /// Turns an engine's colliders into shapes, scaling each as Unity does. A collider that is scaled to a point or a
    /// line is refused with <see cref="Status.NoExtent"/>, and can be skipped.
    /// </summary>
    public static class Bake
    {
        /// <summary>It scales by the absolute scale on each axis.</summary>
        public static BakedShape Box(BakeFrame frame, FxVec3 centre, FxVec3 size) =>
            new BakedShape(Shape.Box(FxVec3.Abs(FxVec3.Scale(size, frame.LossyScale))), PoseAt(frame, centre));

        /// <summary>It scales by the largest absolute scale.</summary>
        public static BakedShape Sphere(BakeFrame frame, FxVec3 centre, Fx radius)
        {
            FxVec3 scale = FxVec3.Abs(frame.LossyScale);
            Fx largest = Fx.Max(scale.x, Fx.Max(scale.y, scale.z));
            return new BakedShape(Shape.Sphere(Fx.Abs(radius) * largest), PoseAt(frame, centre));
        }

        /// <summary>
        /// Along axis 0, 1 or 2. Its radius scales by the larger scale across it, and its height is at least twice
        /// that.
        /// </summary>
        public static BakedShape Capsule(BakeFrame frame, FxVec3 centre, Fx radius, Fx height, int direction)
        {
            FxVec3 scale = FxVec3.Abs(frame.LossyScale);
            (Fx along, Fx across, FxQuat turn) = direction switch
            {
                0 => (scale.x, Fx.Max(scale.y, scale.z), FxQuat.AngleAxis(90, FxVec3.Forward)),
                1 => (scale.y, Fx.Max(scale.x, scale.z), FxQuat.Identity),
                2 => (scale.z, Fx.Max(scale.x, scale.y), FxQuat.AngleAxis(90, FxVec3.Right)),
                _ => throw new ArgumentOutOfRangeException(nameof(direction), direction, "It must be 0, 1 or 2."),
            };
            radius = Fx.Abs(radius) * across;
            Shape shape = Shape.Capsule(radius, Fx.Max(Fx.Abs(height) * along, 2 * radius));
            return new BakedShape(shape, PoseAt(frame, centre) * new FxPose(FxVec3.Zero, turn));
        }

        public static BakedShape Mesh(BakeFrame frame, ReadOnlySpan<FxVec3> vertices, ReadOnlySpan<int> indices)
        {
            FxVec3[] scaled = Transform(frame, vertices);
            // The library checks the indices, but takes a mesh whose triangles are all degenerate.
            Shape shape = Shape.Mesh(scaled, indices);
            if (HasArea(scaled, indices)) return new BakedShape(shape, new FxPose(frame.Pose.position));
            shape.Dispose();
            throw new LockstrideException(Status.NoExtent, "the shape has no extent: no triangle has an area");
        }

        /// <summary>The <see cref="Shape.ConvexHull"/> of any number of points.</summary>
        public static BakedShape ConvexMesh(BakeFrame frame, ReadOnlySpan<FxVec3> vertices) =>
            new BakedShape(Shape.ConvexHull(Transform(frame, vertices)), new FxPose(frame.Pose.position));

        /// <summary>A <see cref="Mesh"/> whose triangles keep their fronts under a negative scale.</summary>
        public static BakedShape OneSidedMesh(BakeFrame frame, ReadOnlySpan<FxVec3> vertices, ReadOnlySpan<int> indices)
        {
            int[] wound = indices.ToArray();
            if (frame.IsMirrored) Array.Reverse(wound);
            return Mesh(frame, vertices, wound);
        }

        /// <summary>A <see cref="ConvexMesh"/> that keeps the frame's axes, which say where its top is.</summary>
        public static BakedShape OneSidedConvexMesh(BakeFrame frame, ReadOnlySpan<FxVec3> vertices)
        {
            FxQuat back = frame.Pose.rotation.Inverse;
            FxVec3[] points = Array.ConvertAll(Transform(frame, vertices), point => back * point);
            return new BakedShape(Shape.ConvexHull(points), frame.Pose);
        }

        /// <summary>Terrain, which is neither turned nor scaled by its transform.</summary>
        /// <param name="position">Its lowest corner.</param>
        /// <param name="size">Its extent, and the height of a sample of 1.</param>
        /// <param name="heights">As [z, x], from 0 to 1.</param>
        /// <param name="isSolid">For each cell, as [z, x], false for a hole; or null for no holes.</param>
        public static BakedShape Terrain(FxVec3 position, FxVec3 size, float[,] heights, bool[,] isSolid = null)
        {
            int rows = heights.GetLength(0), columns = heights.GetLength(1);
            if (rows < 2 || columns < 2)
            {
                throw new ArgumentException("Terrain needs at least 2 by 2 heights.", nameof(heights));
            }
            if (isSolid != null && (isSolid.GetLength(0) != rows - 1 || isSolid.GetLength(1) != columns - 1))
            {
                throw new ArgumentException($"These heights have {rows - 1} by {columns - 1} cells.", nameof(isSolid));
            }
            var samples = new Fx[rows * columns];
            var holes = new List<int>();
            for (int z = 0; z < rows; z++)
            {
                for (int x = 0; x < columns; x++)
                {
                    samples[z * columns + x] = Fx.FromFloat(heights[z, x]) * size.y;
                    if (isSolid != null && z < rows - 1 && x < columns - 1 && !isSolid[z, x])
                    {
                        holes.Add(z * (columns - 1) + x);
                    }
                }
            }
            Shape shape =
                Shape.Heightfield(samples, columns, size.x / (columns - 1), size.z / (rows - 1), holes.ToArray());
            return new BakedShape(shape, new FxPose(position));
        }

        private static bool HasArea(FxVec3[] vertices, ReadOnlySpan<int> indices)
        {
            for (int first = 0; first < indices.Length; first += 3)
            {
                FxVec3 a = vertices[indices[first]], b = vertices[indices[first + 1]], c = vertices[indices[first + 2]];
                if (FxVec3.Cross(b - a, c - a) != FxVec3.Zero) return true;
            }
            return false;
        }

        private static FxPose PoseAt(BakeFrame frame, FxVec3 centre) =>
            new FxPose(frame.TransformPoint(centre), frame.Pose.rotation);

        private static FxVec3[] Transform(BakeFrame frame, ReadOnlySpan<FxVec3> vertices)
        {
            var turned = new FxVec3[vertices.Length];
            for (int index = 0; index < turned.Length; index++) turned[index] = frame.TransformVector(vertices[index]);
            return turned;
        }
    }
}
