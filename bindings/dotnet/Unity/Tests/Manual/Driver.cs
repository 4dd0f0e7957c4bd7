using Lockstride;

public struct Pedal
{
    public Axis Throttle;
}

public class Driver : Predicted<Pedal, byte>
{
    public LockstrideWheelJoint[] wheels;

    protected override void UpdateInput(ref Pedal input) => input.Throttle = LockstrideInput.Vertical;

    protected override void Simulate(in Pedal input, ref byte state, Sim sim)
    {
        foreach (LockstrideWheelJoint wheel in wheels)
        {
            if (wheel.In(sim).Exists) wheel.In(sim).SetMotor(input.Throttle * 8, 12);
        }
    }
}
