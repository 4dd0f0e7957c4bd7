using System;
using System.Collections.Generic;
using System.IO;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>A script's fields, and which instance a callback runs on.</summary>
    internal static class ConfigTests
    {
        private enum Mood : sbyte { Calm = -1, Wild = 1 }

        private struct Seen
        {
            public Fx Sum;
            public ObjectId Target;
            public int NameLength;
        }

        private abstract class Base : SimBehaviour<Seen>
        {
            [Config] protected Fx speed = 1;
        }

        private sealed class Door : Base
        {
            public ObjectId Target;
            public Mood Mood = Mood.Calm;
            public FixedArray2<bool> Flags;
            public Fx[] Steps = { 10 };
            public string Label = "door";
            public float Volume = 1;

            public Fx Speed { get => speed; set => speed = value; }

            protected override void Simulate(ref Seen state, Sim sim) => state = new Seen
            {
                Sum = speed + Steps[0] + (int)Mood + (Flags[1] ? 100 : 0),
                Target = Target,
                NameLength = Label.Length,
            };
        }

        private sealed class Forgetful : SimBehaviour<int>
        {
            private readonly List<ObjectId> scratch = new List<ObjectId>();
            private int jumps;

            protected override void Simulate(ref int state, Sim sim) =>
                jumps += sim.Tick > 5 ? sim.FindAll(scratch) : sim.FindAll(scratch) - 1;
        }

        private sealed class Marked : SimBehaviour<int>
        {
            [Config] public float Speed = 1;
        }

        private sealed class Linked : SimBehaviour<int>
        {
            public Uri Link;
        }

        private sealed class LinkConverter : ConfigConverter
        {
            public override Type StoredType(Type fieldType) => fieldType == typeof(Uri) ? typeof(int) : null;
            public override object Store(Type fieldType, object value) => ((Uri)value).OriginalString.Length;
            public override object Load(Type fieldType, object stored) =>
                new Uri(new string('a', (int)stored), UriKind.Relative);
        }

        [Test]
        private static void OnlyWhatIsSimulatedReachesTheFingerprint()
        {
            ulong Of(Door door) => Stage.Players(door).Build().Fingerprint;
            ulong plain = Of(new Door());
            Check.Equal(plain, Of(new Door { Label = "gate", Volume = 2 }));
            Check.True(plain != Of(new Door { Speed = 2 }) && plain != Of(new Door { Mood = Mood.Wild }));
            Check.True(plain != Of(new Door { Steps = new Fx[] { 11 } })
                && plain != Of(new Door { Steps = new Fx[] { 10, 0 } }));
            Check.Throws<SchemaException>(() => Stage.Players(new Marked()).Build(), "`Marked.Speed` is a float");
        }

        [Test]
        private static void EachPrefabAndPlacementHasItsOwnTemplate()
        {
            using LevelBuilder level = Stage.Floor();
            var tuned =
                new Door { Speed = 5, Mood = Mood.Wild, Target = ObjectId.OfPlacement(0), Label = "not stored" };
            tuned.Flags[1] = true;
            level.AddPlacement("Door", FxPose.Identity);
            level.AddPlacement("Door", FxPose.Identity, tuned);
            level.AddPlacement("Portcullis", FxPose.Identity);
            level.AddPlacement("Door", FxPose.Identity);
            using Game game = new GameBuilder()
                .AddLevel(level.Build(), new[] { null, null, null, new SimBehaviour[] { new Door { Label = "own" } } })
                .AddPrefab(new Prefab("Door").With(new Door()))
                .AddPrefab(new Prefab("Portcullis").With(new Door { Label = "portcullis" }))
                .Build();
            using var world = new World(game);
            Stage.Step(world, game);

            Seen At(int placement) => world.State.GetState<Seen>(game.PlacedObject(0, placement));
            Check.True(At(0).Sum == 10 && At(0).Target.IsNone && At(0).NameLength == 4);
            Check.True(At(1).Sum == 116 && At(1).Target == game.PlacedObject(0, 0) && At(1).NameLength == 4);
            Check.True(At(2).Sum == 10 && At(2).NameLength == 10 && At(3).NameLength == 3);
            Check.Equal((Fx)5, world.State.Config<Door>(game.PlacedObject(0, 1)).Speed);
            Check.Equal("Portcullis", game.PrefabName(world.State.GetObject(game.PlacedObject(0, 2)).Prefab));
        }

        [Test]
        private static void APlacementCannotSilentlyLoseItsList()
        {
            using LevelBuilder level = Stage.Floor();
            level.AddPlacement("Door", FxPose.Identity, new Door { Steps = new Fx[] { 3 } });
            GameBuilder builder =
                new GameBuilder().AddLevel(level.Build()).AddPrefab(new Prefab("Door").With(new Door()));
            Check.Throws<SchemaException>(() => builder.Build(), "`Door.Steps`", "FixedArray");
        }

        [Test]
        private static void AConverterCarriesAnEnginesReferences()
        {
            Linked To(string text) => new Linked { Link = new Uri(text, UriKind.Relative) };
            using var level = new LevelBuilder { Converter = new LinkConverter() };
            level.AddPlacement("Linked", FxPose.Identity, To("xyz"));
            using Game game = new GameBuilder { Converter = level.Converter }
                .AddLevel(level.Build()).AddPrefab(new Prefab("Linked").With(To("x"))).Build();
            using var world = new World(game);
            Check.Equal("aaa", world.State.Config<Linked>(game.PlacedObject(0, 0)).Link.OriginalString);
        }

        [Test]
        private static void AFieldThatATickChangesIsNamed()
        {
            GameBuilder builder = Stage.Players(new Forgetful());
            builder.ChecksTemplates = true;
            using Game game = builder.Build();
            using World world = Stage.Joined(game);
            Stage.Step(world, game, 4);
            Check.Throws<SchemaException>(() => Stage.Step(world, game), "`Forgetful.jumps` changed", "STATE");
        }

        [Test]
        private static void AReplayPlaysWithTheConfigThatWasRecorded()
        {
            var file = new MemoryStream();
            using (var table = new Table())
            {
                table.Add(Stage.Players(new Door { Speed = 7 }).Build(), SessionMode.Offline).StartRecording(file);
                table.Run(30);
            }
            var door = new Door { Speed = 2 };
            using Game retuned = Stage.Players(door).Build();
            using Replay replay = Replay.FromBytes(file.ToArray());
            Check.True(!replay.Verify(retuned).Differs);

            using var playback =
                new Session(retuned, new SessionOptions { Mode = SessionMode.Playback, Replay = replay });
            playback.Seek(20);
            ObjectId id = playback.Predicted.Single<Door>();
            Check.True(playback.Predicted.GetState<Seen>(id).Sum == 16
                && playback.Predicted.Config<Door>(id).Speed == 7);
            Check.Equal((Fx)2, door.Speed);
        }
    }
}
