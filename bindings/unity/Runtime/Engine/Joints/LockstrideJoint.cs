using System;
using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Ties this object to another, or to the world. The joint is at zero in the poses that the two have in the editor.
    /// </summary>
    [RequireComponent(typeof(LockstrideView))]
    public abstract class LockstrideJoint : MonoBehaviour
    {
        [Tooltip("Another object of the same prefab or scene: a body, a character, or anything for the joint to " +
            "follow. With none, the joint holds on to the world.")]
        [SerializeField] internal LockstrideView connectedBody;

        [Tooltip("Where it holds this object, in local coordinates.")]
        [SerializeField] internal FxVec3 anchor;

        [Tooltip("Whether the connected anchor is wherever the anchor starts.")]
        [SerializeField] internal bool autoConfigureConnectedAnchor = true;

        [Tooltip("In the connected body's local coordinates. With none, in the world's, or in metres from the root " +
            "of a prefab asset.")]
        [SerializeField] internal FxVec3 connectedAnchor;

        [Tooltip("It breaks once it needs more than this many newtons; 0 for never.")]
        [SerializeField] internal Fx breakForce;

        [Tooltip("The same in newton metres.")]
        [SerializeField] internal Fx breakTorque;

        [Tooltip("Whether the two objects still collide with each other.")]
        [SerializeField] internal bool enableCollision;

        private protected LockstrideJoint() { }

        /// <summary>Counts from 1 among the joints of its GameObject. <c>OnJointBreak</c> is given it.</summary>
        public ulong Key => (ulong)Array.IndexOf(View.Joints, this) + 1;

        /// <summary>The joint that this instance shows. A simulation callback uses <see cref="In"/>.</summary>
        public JointId Id => JointId.Of(View.Id, Key);

        internal abstract JointKind Kind { get; }

        /// <summary>In local coordinates; zero if the kind has none.</summary>
        internal virtual FxVec3 Axis => FxVec3.Zero;

        private LockstrideView View => TryGetComponent(out LockstrideView view) ? view : null;

        /// <summary>In a simulation callback: this joint of the running object's hierarchy, or of the scene.</summary>
        public SimJoint In(Sim sim) => sim.Joint(JointId.Of(View.IdIn(sim), Key));

        /// <summary>Whether the level holds it, because the prefab under <paramref name="root"/> cannot.</summary>
        internal bool BelongsToLevel(Transform root, bool isPlaced) => connectedBody == null
            ? isPlaced && !autoConfigureConnectedAnchor
            : !connectedBody.transform.IsChildOf(root);

        /// <param name="own">What stands for this object, and its baked scale.</param>
        /// <param name="connected">The same for the connected body, or none and no scale.</param>
        internal JointSettings ToSettings((ObjectId Id, FxVec3 Scale) own, (ObjectId Id, FxVec3 Scale) connected)
        {
            var settings = new JointSettings(Kind, own.Id, connected.Id, Axis)
            {
                Key = (ulong)Array.IndexOf(GetComponents<LockstrideJoint>(), this) + 1,
                Anchor = FxVec3.Scale(anchor, own.Scale),
                BreakForce = breakForce,
                BreakTorque = breakTorque,
                CollideConnected = enableCollision,
            };
            if (!autoConfigureConnectedAnchor)
            {
                settings = settings.ConnectedAt(FxVec3.Scale(connectedAnchor, connected.Scale));
            }
            Complete(ref settings);
            return settings;
        }

        /// <summary>Adds the settings that only some kinds have.</summary>
        private protected virtual void Complete(ref JointSettings settings) { }
    }
}
