using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Makes a trigger of the Unity colliders on and under the object that have Is Trigger set. Scripts on both sides
    /// get OnTriggerEntered and OnTriggerExited.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Trigger")]
    [DisallowMultipleComponent, RequireComponent(typeof(LockstrideView))]
    public sealed class LockstrideTrigger : MonoBehaviour
    {
        [Tooltip("Whether other triggers notice it, as Unity's do a kinematic Rigidbody. It has no effect beside " +
            "a character, a collider or a body, which is noticed in its place.")]
        [SerializeField] internal bool detectedByTriggers;

        // Not an initialiser, which would also reach the components that were saved without the field.
        private void Reset() => detectedByTriggers = true;
    }
}
