using Lockstride;
using UnityEngine;

[RequireComponent(typeof(LockstrideTrigger))]
public class Plate : Predicted<int>
{
    [SerializeField] LockstrideView door;      // another object of the scene
    [SerializeField] Fx height = 3, speed = 2;

    protected override void OnTriggerEntered(ObjectId other, ref int visitors, Sim sim) => visitors++;
    protected override void OnTriggerExited(ObjectId other, ref int visitors, Sim sim) => visitors--;

    protected override void Simulate(ref int visitors, Sim sim)
    {
        SimObject gate = sim.Object(door.Id);
        FxVec3 position = gate.Position;
        position.y = Fx.MoveTowards(position.y, visitors > 0 ? height : 0, speed * sim.Delta);
        gate.Position = position;
    }
}
