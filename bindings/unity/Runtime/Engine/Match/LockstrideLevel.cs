using System;
using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Has its scene baked into a level whenever that is saved, played or built. A scene has at most one.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Level")]
    [DisallowMultipleComponent]
    public sealed class LockstrideLevel : MonoBehaviour
    {
        [Tooltip("The layers whose static colliders are baked.")]
        [SerializeField] internal LayerMask layers = ~0;

        [Tooltip("Whether every Mesh Collider that is not convex blocks only from its front, as in Unity's physics.")]
        [SerializeField] internal bool oneSidedMeshes;

        [Tooltip("Written by the bake, beside the scene.")]
        [SerializeField] internal LockstrideLevelAsset asset;

        /// <summary>In the order of the asset's. They are here because an asset cannot refer into a scene.</summary>
        [SerializeField, HideInInspector] internal LockstrideView[] placements = Array.Empty<LockstrideView>();
    }
}
