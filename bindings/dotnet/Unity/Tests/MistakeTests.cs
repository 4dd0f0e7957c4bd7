using System;
using System.Linq;
using Lockstride.Samples;
using Lockstride.Testing;
using UnityEditor;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    /// <summary>Each usual mistake is named in the console, and none takes the editor down.</summary>
    internal static class MistakeTests
    {
        [Test]
        private static void APlainFieldChangedInSimulateIsNamedInDevelopmentBuildsAlone()
        {
            PlayWith<CountsInAField>(machine => Logged(nameof(CountsInAField), "jumps", "STATE"));
            PlayWith<CountsInAField>(
                machine => Check.True(machine.Session.Predicted.Tick > 100, "it should have run"), isDebugBuild: false);
        }

        [Test]
        private static void AFieldChangedByTheViewOrMarkedAsScratchIsNoMistake() =>
            PlayWith<KeepsItsFieldsApart>(machine => Check.True(machine.Visible<KeepsItsFieldsApart>().Single().Frames > 100, "it should have run"));

        [Test]
        private static void MovingTheTransformInSimulateIsNamedOnce() =>
            PlayWith<MovesItsTransform>(machine => Check.Equal(1, Logged("'Player'", "sim.Position").Count));

        [Test]
        private static void AskingWhoIsLocalInSimulateIsRefused() => PlayWith<AsksWhoIsLocal>(machine =>
        {
            machine.Manager.Stop();
            Logged(nameof(AsksWhoIsLocal), "sim.Owner");
        });

        [Test]
        private static void AFloatInStateIsNamedAndLeavesNothingBehind() => PlayWith<KeepsAFloat>(machine =>
        {
            Logged("SchemaException", "Health", "Fx");
            Check.True(machine.Session == null, "no match should run");
            Check.Equal(0, machine.Manager.transform.childCount);
        });

        [Test]
        private static void AnExceptionInSimulateIsLoggedOnceAtItsObjectAndTheMatchGoesOn() => PlayWith<Throws>(machine =>
        {
            Check.Equal((1, (UnityEngine.Object)machine.Own),
                Logged("exception:", "InvalidOperationException: out of arrows", $"{nameof(Throws)}.Simulate"));
            Check.Equal(1, Logged("error:", "out of arrows", "60 like it").Count);
            Check.True(machine.Session.Predicted.Tick > 100, "it should have run");
        });

        [Test]
        private static void AnEmptyPrefabFieldSaysSo() => Run(project =>
        {
            Arena(Prefab(Add<Shooter>("Player")));
            Machine machine = project.Play();
            project.Wait(0.1);
            machine.Tap(KeyCode.F);
            project.Wait(0.1);
            Logged("Assign a prefab");
        });

        [Test]
        private static void ASettingOutOfRangeNamesItsPrefab() => Run(project =>
        {
            Arena(Prefab(Add<LockstrideCharacter>("Giant").With(giant => giant.radius = 50)));
            Machine machine = project.Play();
            Check.Throws<LockstrideException>(() => machine.Manager.StartMatch(SessionMode.Offline), "Giant", "radius");
        });

        [Test]
        private static void AManagerThatCannotStartSaysWhy()
        {
            Refuses(manager => manager.GetComponent<LockstrideLevel>().asset = null, "not been baked");
            Refuses(manager => manager.otherLevels.Add(null), "Other Levels");
            Refuses(manager => manager.gameObject.AddComponent<LockstridePlayerSpawner>(), "no Player Prefab");
            Refuses(manager => UnityEngine.Object.DestroyImmediate(manager.GetComponent<LockstrideLevel>().placements[0].gameObject), "destroyed");
            Refuses(manager => manager.enabled = false, "active and enabled");
            Refuses(manager => manager.StartMatch(SessionMode.Offline), "Call Stop first");
        }

        [Test]
        private static void MachinesWhoseInspectorsDifferRefuseEachOther()
        {
            Differ("height", plate =>
            {
                var inspector = new SerializedObject(plate);
                inspector.FindProperty("height").FindPropertyRelative("raw").longValue = 1;
                inspector.ApplyModifiedPropertiesWithoutUndo();
            });
            Differ("door", plate => Assign(plate, "door", plate.View));
        }

        private static void Differ(string field, Action<Plate> change) => Run(project =>
        {
            Arena();
            Assign(Add<BoxCollider>("Plate").With(box => box.isTrigger = true).gameObject.AddComponent<Plate>(),
                "door", Add<LockstrideView>("Door"));
            project.Save();
            var network = new LoopbackNetwork(LinkSettings.Default, 1);
            project.Play().Manager.StartMatch(SessionMode.Server, network.Open(0));
            Machine client = project.AddMachine();
            change(client.Visible<Plate>().Single());
            client.Manager.StartMatch(SessionMode.Client, network.Open(1));
            project.WaitUntil(() => client.Session.Phase == SessionPhase.Closed, $"a refusal over {field}");
            Check.True(client.Session.CloseReason.Text.Contains("Plate"), client.Session.CloseReason.Text);
        });

        private static void Refuses(Action<LockstrideManager> spoil, string words) => Run(project =>
        {
            Arena();
            Add<LockstrideView>("Tree");
            LockstrideManager manager = project.Play().Manager;
            spoil(manager);
            Check.Throws<InvalidOperationException>(() => manager.StartMatch(SessionMode.Offline), words);
        });

        private static void PlayWith<T>(Action<Machine> check, bool isDebugBuild = true) where T : Component =>
            Run(project =>
        {
            Debug.isDebugBuild = isDebugBuild;
            Arena(Prefab(Add<T>("Player")));
            Machine machine = project.Play();
            project.Wait(2);
            check(machine);
        });

        private sealed class CountsInAField : Predicted<byte>
        {
            private int jumps;

            protected override void Simulate(ref byte state, Sim sim) => jumps++;
        }

        private sealed class KeepsItsFieldsApart : Predicted<byte>
        {
            [NotConfig] private int scratch;

            internal int Frames { get; private set; }

            protected override void Simulate(ref byte state, Sim sim) => scratch++;
            protected override void UpdateView(in byte state, byte? verified) => Frames++;
        }

        private sealed class MovesItsTransform : Predicted<byte>
        {
            protected override void Simulate(ref byte state, Sim sim) => transform.localPosition += Vector3.up;
        }

        private sealed class AsksWhoIsLocal : Predicted<bool>
        {
            protected override void Simulate(ref bool state, Sim sim) => state = IsOwner;
        }

        private sealed class KeepsAFloat : Predicted<KeepsAFloat.State>
        {
            internal struct State
            {
                public float Health;
            }
        }

        private sealed class Throws : Predicted<byte>
        {
            protected override void Simulate(ref byte state, Sim sim)
            {
                if (sim.Tick >= 30 && sim.Tick <= 90) throw new InvalidOperationException("out of arrows");
            }
        }
    }
}
