using UnityEngine;

namespace Lockstride
{
    /// <summary>Between the simulation's vectors and Unity's, which have the same axes.</summary>
    public static class UnityConversions
    {
        /// <summary>The nearest floats, for drawing.</summary>
        public static Vector3 ToVector3(this FxVec3 vector) =>
            new Vector3(vector.x.ToFloat(), vector.y.ToFloat(), vector.z.ToFloat());

        /// <summary>The nearest floats, for drawing.</summary>
        public static Quaternion ToQuaternion(this FxQuat rotation) =>
            new Quaternion(rotation.x.ToFloat(), rotation.y.ToFloat(), rotation.z.ToFloat(), rotation.w.ToFloat());

        /// <summary>The colour of a debug line's kind.</summary>
        public static Color ToColor(this DebugLine line) =>
            new Color((line.Colour >> 16) / 255f, (line.Colour >> 8 & 255) / 255f, (line.Colour & 255) / 255f);

        /// <summary>
        /// For input and stored data. A float computed in a simulation callback can differ between machines.
        /// </summary>
        public static FxVec3 ToFxVec3(this Vector3 vector) => FxVec3.FromFloats(vector.x, vector.y, vector.z);

        /// <summary>
        /// For input and stored data. A float computed in a simulation callback can differ between machines.
        /// </summary>
        public static FxQuat ToFxQuat(this Quaternion rotation) =>
            FxQuat.FromFloats(rotation.x, rotation.y, rotation.z, rotation.w);
    }
}
