using System.Linq;
using Lockstride.Testing;
using UnityEngine.Profiling;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    internal static class ProfilerTests
    {
        [Test]
        private static void ScriptsShowUnderTheirPhasesOnlyWhileTheProfilerRecords() => Run(project =>
        {
            Arena();
            Add<LockstrideView>("Clock").gameObject.AddComponent<Ticks>();
            project.Play();
            project.Wait(0.2);
            Check.Equal(0, Profiler.Samples.Count);

            Profiler.enabled = true;
            project.Wait(0.2);
            Profiler.enabled = false;
            const string Path = "Lockstride.Update/Lockstride.Tick/Lockstride.Simulate/Lockstride.Script.Ticks";
            Check.Equal((12, 0), (Profiler.Samples.Count(sample => sample == Path), Profiler.Open.Count));

            Profiler.Samples.Clear();
            project.Wait(0.2);
            Check.Equal(0, Profiler.Samples.Count);
        });

        private sealed class Ticks : Predicted<int>
        {
            protected override void Simulate(ref int state, Sim sim) => state++;
        }
    }
}
