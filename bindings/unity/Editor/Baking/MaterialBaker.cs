using System;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>Reads a collider's material from its physics material and its Lockstride Surface.</summary>
    internal static class MaterialBaker
    {
        /// <summary>The surface velocity is in the GameObject's axes.</summary>
        internal static SurfaceMaterial Of(Collider collider)
        {
            SurfaceMaterial material = SurfaceMaterial.Default;
            // Unity 6 renamed the types of a physics material and of its modes, so neither is named here.
            var physics = collider.sharedMaterial;
            if (physics != null)
            {
                material.Friction = Fx.Clamp(Fx.FromFloat(physics.dynamicFriction), 0, 10);
                material.Restitution = Fx.Clamp(Fx.FromFloat(physics.bounciness), 0, 1);
                material.FrictionCombine = Enum.Parse<CombineMode>(physics.frictionCombine.ToString());
                material.RestitutionCombine = Enum.Parse<CombineMode>(physics.bounceCombine.ToString());
            }
            if (collider.TryGetComponent(out LockstrideSurface surface))
            {
                (material.SurfaceVelocity, material.IsOneSided) = (surface.surfaceVelocity, surface.oneSided);
            }
            return material;
        }
    }
}
