using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Gives this GameObject's colliders, character or body a number that comes back with every hit. It can also make
    /// static or moving colliders a conveyor, or one-sided.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Surface")]
    [DisallowMultipleComponent]
    public sealed class LockstrideSurface : MonoBehaviour
    {
        [Tooltip("Your own number, such as a material. It is a hit's Tag.")]
        [SerializeField] internal ulong surfaceTag;

        [Tooltip("A conveyor's velocity along this GameObject's axes, up to 100 m/s. To stop or reverse the belt " +
            "during play, add a Lockstride Collider.")]
        [SerializeField] internal FxVec3 surfaceVelocity;

        [Tooltip("A mesh or a terrain blocks only from its front. A box or a convex mesh becomes a jump-through " +
            "platform, with only its top.")]
        [SerializeField] internal bool oneSided;

        [SerializeField, HideInInspector] internal int colliderIndex = -1;

        /// <summary>
        /// The number of this GameObject's first collider in its level, by which a simulation callback switches it on
        /// and off. It is -1 if the level has none of them.
        /// </summary>
        public int ColliderIndex => colliderIndex;

        internal static Surface Of(GameObject holder) => new Surface
        {
            Layer = (uint)holder.layer,
            Tag = holder.TryGetComponent(out LockstrideSurface surface) ? surface.surfaceTag : 0,
        };
    }
}
