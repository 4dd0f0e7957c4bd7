using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Makes a trigger of the Unity colliders on and under the object that have Is Trigger set. Scripts on both sides
    /// get OnTriggerEntered and OnTriggerExited.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Trigger")]
    [DisallowMultipleComponent, RequireComponent(typeof(LockstrideView))]
    public sealed class LockstrideTrigger : MonoBehaviour { }
}
