using System.Collections.Generic;
using Lockstride.Testing;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    /// <summary>Events of objects that are gone before their tick is verified.</summary>
    internal static class EventTests
    {
        private static int cancelled, stray;

        private struct Burst { public Axis Side; }

        private sealed class Thrower : Predicted<WalkInput, int>
        {
            [SerializeField] internal LockstrideView shell = null;

            protected override void UpdateInput(ref WalkInput input) => input.X = Input.GetAxisRaw("Horizontal");

            protected override void Simulate(in WalkInput input, ref int state, Sim sim)
            {
                if (sim.Tick % 4 == 0) sim.State<Burst>(sim.Create(shell.Prefab, sim.Pose)).Side = input.X;
            }
        }

        [Raises(typeof(Burst))]
        private sealed class Shell : Predicted<Burst>, IEventListener<Burst>
        {
            [NotConfig] private readonly HashSet<ulong> heard = new HashSet<ulong>();

            public void OnEvent(in Burst burst, in EventInfo info)
            {
                if (info.Status == EventStatus.Predicted) heard.Add(info.Serial);
                if (info.Status != EventStatus.Cancelled) return;
                cancelled++;
                // It is neither destroyed nor showing another object.
                stray += this != null && View.Id == info.Object && heard.Remove(info.Serial) ? 0 : 1;
            }

            protected override void Simulate(ref Burst state, Sim sim)
            {
                if (sim.Tick % 4 != 3) return;
                sim.Raise(state);
                sim.Delete();
            }
        }

        [Test]
        private static void AHiddenInstanceWaitsForItsCancellationBeforeItIsPooledOrDestroyed()
        {
            foreach (bool isPooled in new[] { true, false })
            {
                Run(project =>
                {
                    (cancelled, stray) = (0, 0);
                    var shell = Add<Shell>("Shell");
                    shell.GetComponent<LockstrideView>().isPooled = isPooled;
                    LockstrideView prefab = Prefab(shell);
                    Arena(Prefab(Add<Thrower>("Thrower").With(thrower => thrower.shell = prefab)));
                    project.Save();
                    Machine client = project.PlayThree()[1];
                    SampleTests.Wander(project, KeyCode.F);

                    Check.True(cancelled > 20 && stray == 0, $"{stray} of {cancelled} went astray");
                    Check.True(All<Shell>(client.Scene).Length < 40, "settled instances should be given back");
                    client.Manager.Stop();
                    project.Wait(0);
                    Check.Equal(0, All<Shell>(client.Scene).Length);
                });
            }
        }
    }
}
