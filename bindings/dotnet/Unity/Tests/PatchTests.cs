using System.Collections.Generic;
using System.Linq;
using Lockstride.Testing;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;
using UnityEngine.Serialization;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    /// <summary>A save outlives edits of its scene.</summary>
    internal static class PatchTests
    {
        [Test]
        private static void ObjectsKeepTheirStateWhenOthersAreDeletedAndTheyAreRenamed() => Run(project =>
        {
            Arena();
            foreach (int x in new[] { 1, 2, 3 }) Add<Clock>("Clock", x);
            project.Save();
            Machine machine = Start(project, null);
            project.Wait(0.5);
            byte[] save = machine.Session.Verified.ToBytes();
            Clock.Hands[] before = Hands(machine);
            EditorApplication.isPlaying = false;

            Clock[] clocks = All<Clock>(SceneManager.GetActiveScene());
            Object.DestroyImmediate(clocks[0].gameObject);
            (clocks[2].gameObject.name, clocks[2].transform.localPosition) = ("Watch", new Vector3(9, 0, 0));
            UnityEditor.SceneManagement.EditorSceneManager.SaveScene(SceneManager.GetActiveScene(), ScenePath);

            Clock.Hands[] after = Hands(Start(project, save));
            Check.True(before[2].Ticks > 10 && before[2].FirstX == 3, "the clocks ran");
            Check.Equal(Describe(before.Skip(1)), Describe(after));
        });

        [Test]
        private static void FormerlySerializedAsRenamesAField() => Run(project =>
        {
            using var level = new LevelBuilder();
            level.AddPlacement("It", FxPose.Identity);
            using Game before = new GameBuilder().AddLevel(level.Build()).AddPrefab(new Prefab("It").With(new Old())).Build();
            using Game after = new GameBuilder().AddLevel(level.Build()).AddPrefab(new Prefab("It").With(new New())).Build();
            using var world = new World(before);
            using var input = new TickInput(before);
            world.Step(input);
            using Snapshot loaded = Snapshot.FromBytes(after, world.State.ToBytes());
            Check.Equal(1, loaded.State.GetState<Clock.Hands>(after.PlacedObject(0, 0)).Ticks);
        });

        private static string Describe(IEnumerable<Clock.Hands> clocks) =>
            string.Join(", ", clocks.Select(it => $"{it.Ticks} ticks from {it.FirstX}"));

        private static Machine Start(Project project, byte[] save)
        {
            Machine machine = project.Play();
            machine.Manager.Starting += options =>
                options.Snapshot = save == null ? null : Snapshot.FromBytes(machine.Manager.Game, save);
            machine.Do(() => machine.Manager.StartMatch(SessionMode.Offline));
            return machine;
        }

        private static Clock.Hands[] Hands(Machine machine) => All<Clock>(machine.Scene)
            .Select(clock => clock.GetComponent<LockstrideView>().Id).Distinct()
            .Select(id => machine.Session.Verified.GetState<Clock.Hands>(id)).OrderBy(it => it.FirstX).ToArray();

        private struct Aged
        {
            public int Age;
        }

        private sealed class Old : SimBehaviour<Aged>
        {
            protected override void Simulate(ref Aged state, Sim sim) => state.Age++;
        }

        [FormerlyNamed("Old")]
        private sealed class New : SimBehaviour<Clock.Hands> { }
    }

    internal sealed class Clock : Predicted<Clock.Hands>
    {
        protected override void OnCreate(ref Hands state, Sim sim) => state.FirstX = sim.Position.x;
        protected override void Simulate(ref Hands state, Sim sim) => state.Ticks++;

        internal struct Hands
        {
            [FormerlySerializedAs("Age")] public int Ticks;
            public Fx FirstX;
        }
    }
}
