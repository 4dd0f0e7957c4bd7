using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Gives the object a rope or a rod, which a simulation callback ties between bodies, characters and fixed points.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Tether")]
    [DisallowMultipleComponent, RequireComponent(typeof(LockstrideView))]
    public sealed class LockstrideTether : MonoBehaviour { }
}
