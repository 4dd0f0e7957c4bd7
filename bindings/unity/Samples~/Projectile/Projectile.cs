using UnityEngine;

namespace Lockstride.Samples
{
    public struct ProjectileState
    {
        public ObjectId Shooter;
        public Fx Age;
    }

    // A correction that moves the point by up to 2 m is still the same hit.
    [Tolerance(2)]
    public struct ProjectileHit
    {
        public ObjectId Shooter, Target;
        public FxVec3 Point;
    }

    /// <summary>Flies straight, knocks back the first player that it meets, and deletes itself.</summary>
    [Raises(typeof(ProjectileHit))]
    public class Projectile : Predicted<ProjectileState>
    {
        [SerializeField] Fx speed = 20, radius = 0.2m, lifetime = 2, knockback = 8, lift = 3;

        protected override void Simulate(ref ProjectileState state, Sim sim)
        {
            FxVec3 ahead = sim.Rotation * FxVec3.Forward;
            Fx reach = speed * sim.Delta;
            if (sim.Space.CastSphere(sim.Position, radius, ahead, reach, out Hit hit, QueryFilter.Ignoring(state.Shooter)))
            {
                if (sim.Has<Shooter>(hit.Object))
                {
                    sim.Object(hit.Object).Motor.AddImpulse(ahead * knockback + FxVec3.Up * lift);
                    sim.State<ShootState>(hit.Object).HitsTaken++;
                    sim.Raise(new ProjectileHit { Shooter = state.Shooter, Target = hit.Object, Point = hit.Point });
                }
                sim.Delete();
                return;
            }

            sim.Position += ahead * reach;
            state.Age += sim.Delta;
            if (state.Age >= lifetime) sim.Delete();
        }
    }
}
