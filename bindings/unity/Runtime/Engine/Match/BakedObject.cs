using System;

namespace Lockstride
{
    /// <summary>Those of an object's parts that come from Unity's float colliders.</summary>
    [Serializable]
    internal sealed class BakedObject
    {
        /// <summary>The prefab of the placements that stand for spawn points.</summary>
        internal const string SpawnPoint = "Lockstride spawn point";

        public string name = "";

        /// <summary>Null for an object of a scene.</summary>
        public LockstrideView prefab;

        /// <summary>For a child: its parent's name here, and its own GameObject's. Otherwise empty.</summary>
        public string parent = "", childName = "";

        /// <summary>A child's position and rotation in its parent's coordinates.</summary>
        public FxVec3 position;
        public FxQuat rotation;

        /// <summary>What its joints' anchors are multiplied by.</summary>
        public FxVec3 scale;

        /// <summary>Level files in the object's own coordinates; empty for none.</summary>
        public byte[] collider = Array.Empty<byte>(), trigger = Array.Empty<byte>();

        public BakedBody body;
        public BakedHitbox[] hitboxes = Array.Empty<BakedHitbox>();
    }
}
