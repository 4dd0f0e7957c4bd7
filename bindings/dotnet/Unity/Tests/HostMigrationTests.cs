using System.Linq;
using Lockstride.Samples;
using Lockstride.Testing;
using UnityEngine;

namespace Lockstride.UnityTests
{
    internal static class HostMigrationTests
    {
        [Test]
        private static void TheLastPlayerKeepsItsViewThroughTwoHandOversAndTheOverlaySaysSo() => Project.Run(project =>
        {
            Project.Menu("Set Up Walker Sample");
            Machine[] machines = project.PlayThree(machine => machine.Manager.allowLoneSurvivor = true, hostMigration: true);
            LockstrideView[] views = machines.Select(machine => machine.Own).ToArray();
            Machine host = machines[0];
            for (uint epoch = 1; epoch <= 2; epoch++)
            {
                host.Do(host.Manager.Stop);
                project.Wait(2);
                Machine[] left = machines.Where(machine => machine.Session != null).ToArray();
                Check.True(left.All(machine => machine.Session.Phase == SessionPhase.Running && machine.Session.Epoch == epoch));
                host = left.Single(machine => machine.Session.IsAuthority);
            }
            Check.True(views.Contains(host.Own) && host.Visible<Walker>().Length == 1);
            Vector3 before = host.Own.Graphics.position;
            host.Stick = (before.x / 4, before.z / 4);
            project.Wait(0.5);
            Check.True((host.Own.Graphics.position - before).magnitude > 1, "the new host should still walk");
            GUILayout.Drawn.Clear();
            host.Frame();
            Check.True(GUILayout.Drawn.Any(text => text.Contains("Host migration: epoch 2, hosted here")));
        });
    }
}
