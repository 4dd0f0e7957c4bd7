namespace Lockstride
{
    public partial struct TetherAnchor
    {
        /// <summary>A point of the world.</summary>
        public static TetherAnchor At(FxVec3 point) => new TetherAnchor { Point = point };

        /// <summary>A point in an object's own coordinates.</summary>
        public static TetherAnchor On(ObjectId id, FxVec3 point = default) =>
            new TetherAnchor { Object = id, Point = point };
    }

    public partial struct Tether
    {
        /// <summary>It pulls, and never pushes.</summary>
        public static Tether Rope(TetherAnchor a, TetherAnchor b, Fx length) => Between(a, b, Fx.Zero, length);

        /// <summary>It keeps its length.</summary>
        public static Tether Rod(TetherAnchor a, TetherAnchor b, Fx length) => Between(a, b, length, length);

        private static Tether Between(TetherAnchor a, TetherAnchor b, Fx min, Fx max) =>
            new Tether { Ends = { e0 = a, e1 = b }, MinLength = min, MaxLength = max };
    }
}
