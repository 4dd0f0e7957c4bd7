using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Makes the object solid, in the shape of the Unity colliders on and under it that are not triggers. It follows
    /// the object's pose, and carries and pushes characters.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Collider")]
    [DisallowMultipleComponent, RequireComponent(typeof(LockstrideView))]
    public sealed class LockstrideCollider : MonoBehaviour
    {
        [Tooltip("Whether triggers notice it, as Unity's do a kinematic Rigidbody. Clear it for a door or a lift " +
            "that they should not count.")]
        [SerializeField] internal bool detectedByTriggers;

        // Not an initialiser, which would also reach the components that were saved without the field.
        private void Reset() => detectedByTriggers = true;
    }
}
