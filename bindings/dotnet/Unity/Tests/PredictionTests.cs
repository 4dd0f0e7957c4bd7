using Lockstride.Testing;
using UnityEngine;

namespace Lockstride.UnityTests
{
    internal static class PredictionTests
    {
        [Test]
        private static void TheManagerLimitsPredictionAndFarPlayersAreStillDrawnWhereTheyGo() => Project.Run(project =>
        {
            Project.Menu("Set Up Walker Sample");
            Machine[] machines = project.PlayThree(machine => machine.Manager.PredictionRadius = 0.1m);
            (Machine watcher, Machine walker) = (machines[1], machines[2]);
            Vector3 start = watcher.Sees(walker.Own.Id);
            walker.Stick = (start.x / 8, start.z / 8);
            project.Wait(1);
            walker.Stick = (0, 0);
            project.Wait(1);
            Check.True(watcher.Session.IsCulled(walker.Own.Id) && !watcher.Session.IsCulled(watcher.Own.Id));
            Check.True((watcher.Sees(walker.Own.Id) - start).magnitude > 2);
            SampleTests.Near(machines[0].Sees(walker.Own.Id), watcher.Sees(walker.Own.Id));

            watcher.Manager.FrameBudgetMilliseconds = 0.001f;
            walker.Manager.PredictionRadius = 0;
            project.Wait(2);
            Check.True(watcher.Session.Stats.InputDelayTicks >= 4 && walker.Session.Stats.CulledObjects == 0);
            project.CheckAgreement();
        });

        [Test]
        private static void APrefabsViewSaysWhenItIsPredicted() => Project.Run(project =>
        {
            Project.Menu("Set Up Walker Sample");
            Machine[] machines = project.PlayThree(
                machine => machine.Manager.GetComponent<LockstridePlayerSpawner>().playerPrefab.prediction =
                    PredictionMode.OnContact);
            project.Wait(1);
            Check.True(machines[1].Session.IsCulled(machines[2].Own.Id) && !machines[1].Session.IsCulled(machines[1].Own.Id));
        });
    }
}
