using Lockstride;
using UnityEngine;

public struct SniperInput { public FxVec3 Aim; public Press Fire; }
public struct SniperState { public int HeadShots; }

public class Sniper : Predicted<SniperInput, SniperState>
{
    const ulong Head = 1;   // the Hit Tag of the head's Lockstride Hitbox

    protected override void UpdateInput(ref SniperInput input)
    {
        input.Aim = (View.Graphics.rotation * Vector3.forward).ToFxVec3();   // or the camera's
        input.Fire = LockstrideInput.GetKeyDown(KeyCode.Space);
    }

    protected override void Simulate(in SniperInput input, ref SniperState state, Sim sim)
    {
        Rewound seen = sim.Rewind(sim.Owner);
        if (!input.Fire || !seen.TryGetObject(sim.Id, out SeenObject me)) return;

        FxVec3 eye = me.Pose.position + FxVec3.Up * (me.Height - 0.15m);
        if (!seen.CastRay(eye, input.Aim, 100, out Hit hit, QueryFilter.Ignoring(sim.Id))) return;
        if (hit.Collider.Kind == ColliderKind.Hitbox && hit.Tag == Head) state.HeadShots++;
    }
}
