using System.Linq;
using Lockstride.Testing;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    internal static class StillObjectTests
    {
        private const ulong WakingTick = 150;

        [Test]
        private static void AStillBodyKeepsTimeAndShowsANewScale() => Run(project =>
        {
            Arena().gravity = FxVec3.Zero;
            Add<SphereCollider>("Balloon", y: 5).gameObject.AddComponent<LockstrideBody>()
                .gameObject.AddComponent<Swells>();
            Machine machine = project.Play();
            project.Wait(2);
            LockstrideView view = machine.Visible<LockstrideView>().Single();
            Check.Equal((0, 1f), (machine.Session.View.Changed.Length, view.transform.localScale.x));
            Check.Equal(machine.Session.View.PredictedTime.Value, view.DrawnTime);
            project.Wait(1);
            Check.Equal(2f, view.transform.localScale.x);
        });

        [Test]
        private static void AStillChildIsNotDraggedByItsParentsTransform() => Run(project =>
        {
            Arena().gravity = FxVec3.Zero;
            GameObject tug = Add<SphereCollider>("Tug", y: 5).gameObject.AddComponent<LockstrideBody>().gameObject;
            tug.AddComponent<Leaves>();
            Add<SphereCollider>("Buoy", z: 4).gameObject.AddComponent<LockstrideBody>()
                .transform.SetParent(tug.transform, false);
            Machine machine = project.Play();
            project.Wait(3.5);
            Vector3 PlaceOf(string name) =>
                machine.Visible<LockstrideView>().Single(view => view.name == name).transform.position;
            Check.Equal(1, machine.Session.View.Changed.Length);
            Check.True(PlaceOf("Tug").x > 0.5f && (PlaceOf("Buoy") - new Vector3(0, 5, 4)).magnitude < 0.001f);
        });

        private sealed class Swells : Predicted<byte>
        {
            protected override void Simulate(ref byte state, Sim sim)
            {
                if (sim.Tick == WakingTick) sim.Body.SetScale(FxVec3.One * 2);
            }
        }

        private sealed class Leaves : Predicted<byte>
        {
            protected override void Simulate(ref byte state, Sim sim)
            {
                if (sim.Tick == WakingTick) sim.Body.SetVelocity(FxVec3.Right);
            }
        }
    }
}
