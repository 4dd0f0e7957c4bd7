using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Lockstride.Samples;
using Lockstride.Testing;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Lockstride.UnityTests.Project;
using static Lockstride.UnityTests.SampleTests;
using Object = UnityEngine.Object;

namespace Lockstride.UnityTests
{
    /// <summary>Prefabs, objects placed in a scene, their views, and the manual's scripts.</summary>
    internal static class ObjectTests
    {
        [Test]
        private static void ComponentsStartWithTheCoresDefaults() => Run(project =>
        {
            var motor = Add<LockstrideMotor>("Player");
            Check.Equal(CharacterSettings.Default, motor.GetComponent<LockstrideCharacter>().ToSettings());
            BodySettings body = BodySettings.Default;
            var shape = new BakedBody
            {
                shape = body.Shape,
                radius = body.Radius,
                height = body.Height,
                boxSize = body.BoxSize
            };
            Check.Equal(body, Add<LockstrideBody>("Ball").ToSettings(shape));
            Check.Equal(MotorSettings.Default, motor.ToSettings());
            Check.Equal(ViewSettings.Default, motor.GetComponent<LockstrideView>().ToSettings());
        });

        [Test]
        private static void APlateOpensTheDoorThatItRefersToOnEveryMachine() => Run(project =>
        {
            Arena(Prefab(Add<Walker>("Walker")));
            for (int i = 0; i < 3; i++) Add<LockstrideSpawnPoint>("Point", x: 2 * i - 2);
            // One unit box each, so that only their own scales make them wide.
            LockstrideView Door(float z) => Add<BoxCollider>("Door", z: z).With(box =>
                (box.center, box.transform.localScale) = (Vector3.up * 0.5f, new Vector3(20, 3, 1)))
                .gameObject.AddComponent<LockstrideCollider>().GetComponent<LockstrideView>();
            Door(-3);
            var plate = Add<BoxCollider>("Plate", z: 3)
                .With(box => (box.isTrigger, box.size) = (true, new Vector3(20, 1, 3)))
                .gameObject.AddComponent<Plate>();
            Assign(plate, "door", Door(3));
            project.Save();

            Machine[] machines = project.PlayThree();
            (machines[1].Stick, machines[2].Stick) = ((0, 1), (0, -1));
            project.Wait(1.5);
            foreach (Machine machine in machines)
            {
                float[] heights = machine.Visible<LockstrideCollider>().Select(door => door.transform.position.y)
                    .ToArray();
                Check.True(heights[0] == 0 && heights[1] > 1.5, $"the doors are at {string.Join(" and ", heights)}");
            }
            project.Wait(1);
            Check.True(machines[1].Own.transform.position.z > 4, "one should have passed the open door");
            Check.True(Math.Abs(machines[2].Own.transform.position.z + 1.98) < 0.01,
                "one should stand at the shut door");
            project.CheckAgreement();
        });

        [Test]
        private static void ThePortedControllerTurnsWalksAndNoticesAWall() => Run(project =>
        {
            Arena(Prefab(Add<Ported>("Player")));
            Add<BoxCollider>("Wall", x: 3).With(wall => wall.size = new Vector3(1, 9, 9))
                .gameObject.AddComponent<LockstrideSurface>().surfaceTag = 5;
            Machine machine = project.Play();
            project.Wait(0.2);
            machine.Stick = (1, 0);
            project.Wait(0.5);
            machine.Stick = (0, 1);
            project.Wait(1);
            Near(new Vector3(1.98f, 0.02f, 0), machine.Own.transform.position, 0.2f);
            Check.Equal(5UL, machine.Session.Predicted.GetState<PortedState>(machine.Own.Id).LastTouched);
        });

        [Test]
        private static void GraphicsAreSmoothedAndKeepTheirOffsetWhileTheRootFollowsTicks() => Run(project =>
        {
            var walker = Add<Walker>("Walker", 7, 7, 7);
            Transform graphics = new GameObject("Model").transform;
            graphics.SetParent(walker.transform, false);
            (walker.transform.localScale, graphics.localPosition) = (Vector3.one * 2, new Vector3(0, 0.5f, 1));
            walker.GetComponent<LockstrideView>().graphics = graphics;
            Arena(Prefab(walker));
            Add<LockstrideSpawnPoint>("Point").transform.localRotation = Quaternion.Euler(0, 90, 0);
            Machine machine = project.Play();
            project.Wait(0.5);
            Near(new Vector3(2, 1.02f, 0), machine.Own.Graphics.position);

            machine.Stick = (0, 1);
            project.Wait(0.2);
            var path = new List<(float Root, float Graphics)>();
            project.Wait(0.4, () => path.Add((machine.Own.transform.position.z, machine.Own.Graphics.position.z)));
            (float Root, float Graphics)[] steps =
                path.Zip(path.Skip(1), (a, b) => (b.Root - a.Root, b.Graphics - a.Graphics)).ToArray();
            Check.True(steps.All(step => Math.Abs(step.Graphics - 5 / 75f) < 0.001), "the graphics should move evenly");
            Check.True(steps.Any(step => step.Root == 0), "the root should wait on frames with no tick");
        });

        [Test]
        private static void AViewsTimelineReachesTheSession() => Run(project =>
        {
            Arena(Prefab(Add<Walker>("Walker").With(
                walker => walker.View.timeline = LockstrideView.Choice.PredictedIfOwned)));
            for (int i = 0; i < 3; i++) Add<LockstrideSpawnPoint>("Point", x: 2 * i);
            project.Save();
            Machine[] machines = project.PlayThree();
            foreach (Machine machine in machines) machine.Stick = (0, 1);
            project.Wait(1);
            float Lag(ObjectId id) =>
                machines[1].Session.Predicted.GetObject(id).Pose.position.z.ToFloat() - machines[1].Sees(id).z;
            Check.True(Lag(machines[1].Own.Id) < 0.1 && Lag(machines[2].Own.Id) > 0.5,
                "only the other player should be drawn late");
        });

        [Test]
        private static void OnlyVisibleInstancesWakeAndTheyKnowTheirObject() => Run(project =>
        {
            Arena(Prefab(Add<Diary>("Player")));
            Add<LockstrideSpawnPoint>("Point", x: 3);
            Diary.Entries.Clear();
            Machine machine = project.Play();
            project.Wait(0.1);
            Session session = machine.Session;
            PlayerId bot = session.AddBot();
            project.Wait(0.1);
            session.RemovePlayer(bot);
            project.Wait(0.1);
            session.AddBot();
            project.Wait(0.1);
            Check.Equal("Awake at 3, own; OnShown; Awake at 3, other's; OnShown; OnHidden; OnShown",
                string.Join("; ", Diary.Entries));
            Check.True(machine.Visible<Diary>().All(diary => diary.Seen > 40),
                "UpdateView should get the STATE, which starts at 40");

            // The game may destroy an instance. Its object goes on, unseen.
            ObjectId own = machine.Own.Id;
            Object.Destroy(machine.Own.gameObject);
            project.Wait(0.1);
            Check.True(session.Predicted.Exists(own) && !machine.Manager.TryGetView(own, out _),
                "only the view should be gone");
        });

        [Test]
        private static void WithEverySceneLoadedTheObjectsOfEachLevelComeAndGo() => Run(project =>
        {
            Add<LockstrideLevel>("Level");
            Add<LockstrideView>("Stalactite", y: 9);
            EditorSceneManager.SaveScene(project.Scene, "Assets/Cave.unity");
            LockstrideLevelAsset cave = All<LockstrideLevel>(project.Scene).Single().asset;
            EditorSceneManager.NewScene(NewSceneSetup.EmptyScene, NewSceneMode.Single);
            Arena().gameObject.AddComponent<Travel>().GetComponent<LockstrideManager>().otherLevels.Add(cave);
            Add<LockstrideView>("Tree");

            Machine machine = project.Play();
            Scene other = EditorSceneManager.OpenScene("Assets/Cave.unity", OpenSceneMode.Additive);
            var levels = new List<int>();
            machine.Manager.LevelChanged += levels.Add;
            string Seen() => string.Join(" ", All<LockstrideView>(machine.Scene).Concat(All<LockstrideView>(other))
                .Where(view => view.gameObject.activeInHierarchy)
                    .Select(view => $"{view.name}:{view.transform.position.y}"));
            var arrivals = new List<byte>();
            machine.Manager.Started += session =>
                session.Listen((in Travel.Arrived arrived, in EventInfo info) => arrivals.Add(arrived.Level));
            project.Wait(0.1);
            Check.Equal("Tree:0", Seen());
            foreach ((byte level, string seen) in new[] { ((byte)1, "Stalactite:9"), ((byte)0, "Tree:0") })
            {
                machine.Session.SendCommand(machine.Session.LocalPlayer, new[] { level });
                project.Wait(0.1);
                Check.Equal(seen, Seen());
            }
            Check.Equal("0 1 0", string.Join(" ", levels));
            Check.Equal("1 0", string.Join(" ", arrivals));
        });

        [Test]
        private static void AReplayPlaysWithTheSettingsThatItWasRecordedWith() => Run(project =>
        {
            LockstrideView bullet = Prefab(Add<Projectile>("Bullet")), rocket = Prefab(Add<Projectile>("Rocket"));
            LockstrideView player =
                Prefab(Add<Shooter>("Player").With(shooter => Assign(shooter, "projectile", bullet)));
            Arena(player).prefabs.AddRange(new[] { bullet, rocket });
            Machine machine = project.Play();
            var file = new MemoryStream();
            machine.Manager.StartMatch(SessionMode.Offline);
            machine.Session.StartRecording(file);
            Wander(project, KeyCode.F);
            ulong hash = machine.Session.Verified.Hash;
            machine.Manager.Stop();

            Assign(player.GetComponent<Shooter>(), "projectile", rocket);
            using Replay replay = Replay.FromBytes(file.ToArray());
            machine.Manager.Starting += options => options.Replay = replay;
            machine.Manager.StartMatch(SessionMode.Playback);
            project.WaitUntil(() => machine.Session.Phase == SessionPhase.Ended, "the end of the replay");
            Check.Equal(hash, machine.Session.Verified.Hash);
            Check.Equal("Bullet(Clone)", machine.Visible<Projectile>().Select(shot => shot.name).Distinct().Single());
        });

        [Raises(typeof(Arrived))]
        private sealed class Travel : PredictedRules
        {
            protected override void OnCommand(PlayerId player, ReadOnlySpan<byte> command, Sim sim)
            {
                sim.LoadLevel(command[0]);
                sim.Raise(new Arrived { Level = command[0] });
            }

            internal struct Arrived
            {
                public byte Level;
            }
        }

        private sealed class Diary : Predicted<int>
        {
            internal static List<string> Entries { get; } = new List<string>();

            internal int Seen { get; private set; }

            protected override int GetInitialState() => 40;
            protected override void LateSimulate(ref int state, Sim sim) => state++;
            protected override void UpdateView(in int state, int? verified) => Seen = state;
            protected override void OnShown() => Entries.Add("OnShown");
            protected override void OnHidden() => Entries.Add("OnHidden");

            private void Awake() => Entries.Add($"Awake at {transform.position.x}, {(IsOwner ? "own" : "other's")}");
        }
    }
}
