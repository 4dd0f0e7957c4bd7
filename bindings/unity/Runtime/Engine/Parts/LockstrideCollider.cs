using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Makes the object solid, in the shape of the Unity colliders on and under it that are not triggers. It follows
    /// the object's pose, and carries and pushes characters.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Collider")]
    [DisallowMultipleComponent, RequireComponent(typeof(LockstrideView))]
    public sealed class LockstrideCollider : MonoBehaviour { }
}
