using Lockstride;
using UnityEngine;

public struct PortedInput { public Axis Turn, Forward; }
public struct PortedState { public Fx FallSpeed; public ulong LastTouched; }

[RequireComponent(typeof(LockstrideCharacter))]
public class Ported : Predicted<PortedInput, PortedState>
{
    [SerializeField] Fx speed = 3, turnSpeed = 180, gravity = 9.81m;

    protected override void UpdateInput(ref PortedInput input)
    {
        input.Turn = Input.GetAxisRaw("Horizontal");
        input.Forward = Input.GetAxisRaw("Vertical");
    }

    protected override void Simulate(in PortedInput input, ref PortedState state, Sim sim)
    {
        // transform.Rotate(0, turn * turnSpeed * Time.deltaTime, 0)
        sim.Rotation = (sim.Rotation * FxQuat.FromYawDegrees(input.Turn * turnSpeed * sim.Delta)).Normalized;

        // controller.SimpleMove(transform.forward * forward * speed)
        if (sim.Character.IsGrounded) state.FallSpeed = 0;
        state.FallSpeed += gravity * sim.Delta;
        FxVec3 velocity = sim.Rotation * FxVec3.Forward * (input.Forward * speed) + FxVec3.Down * state.FallSpeed;
        Moved moved = sim.Character.Move(velocity * sim.Delta);

        // OnControllerColliderHit
        foreach (Hit hit in moved.Hits)
        {
            if (hit.Normal.y < 0.5m) state.LastTouched = hit.Tag;
        }
    }
}
