using System;
using System.Collections.Generic;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class StillObjectTests
    {
        private const int Rocks = 40;

        /// <summary>Rests until its tick comes, and then moves once or goes.</summary>
        private sealed class Rock : SimBehaviour<int>
        {
            [NotConfig] public int Frames;

            protected override void Simulate(ref int state, Sim sim)
            {
                if (sim.Tick != 120 + sim.Id.raw % 100) return;
                if (sim.Id.raw % 3 == 0) sim.Delete();
                else sim.Position += FxVec3.Up;
            }

            protected override void UpdateView(in int state, int? verified) => Frames++;
        }

        private sealed class Quarry : GameRules
        {
            protected override void OnStart(Sim sim)
            {
                for (int index = 0; index < Rocks; index++) sim.Create(PrefabId.Named("Rock"), Stage.At(index, 0, 0));
            }
        }

        private sealed class Engine : IViewFactory
        {
            public readonly HashSet<Instance> Instances = new HashSet<Instance>();
            public int Placings;

            public IView Show(in Shown shown)
            {
                var instance = new Instance { Engine = this };
                Instances.Add(instance);
                return instance;
            }

            public void Hide(IView view) => Check.True(Instances.Remove((Instance)view));

            /// <summary>It has just what the view shows, in the same places and at the same times.</summary>
            public void CheckAgainst(Session session)
            {
                Check.Equal(session.View.Shown.Length, Instances.Count);
                foreach (Instance instance in Instances)
                {
                    Check.True(session.View.TryGet(instance.Placed.Id, out Shown shown));
                    Check.Equal(shown.Pose, instance.Placed.Pose);
                    Check.Equal(shown.Time, instance.Behaviours[0].Shown.Time);
                }
            }
        }

        private sealed class Instance : IView
        {
            public Engine Engine;
            public Shown Placed;

            public IReadOnlyList<SimBehaviour> Behaviours { get; } = new[] { new Rock() };

            public void Place(in Shown shown) => (Placed, Engine.Placings) = (shown, Engine.Placings + 1);
        }

        private sealed class Flaky : ITransport
        {
            public ITransport Inner;
            public bool IsBroken;

            public void Send(ulong nowUs, ulong peer, ReadOnlySpan<byte> datagram)
            {
                if (IsBroken) throw new TimeoutException();
                Inner.Send(nowUs, peer, datagram);
            }

            public bool TryReceive(ulong nowUs, Span<byte> buffer, out ulong peer, out int length) =>
                Inner.TryReceive(nowUs, buffer, out peer, out length);

            public void Dispose() => Inner.Dispose();
        }

        private static Game Build() =>
            new GameBuilder().AddPrefab(new Prefab("Rock").With(new Rock())).AddRules(new Quarry()).Build();

        [Test]
        private static void AStillObjectIsNotPlacedButKeepsTimeAndItsUpdateView()
        {
            foreach (Timeline timeline in new[] { Timeline.Predicted, Timeline.Verified })
            {
                using var table = new Table();
                Session session = table.Add(Build(), SessionMode.Offline);
                (ViewSettings settings, Engine engine) = (ViewSettings.Default, new Engine());
                settings.Timeline = timeline;
                session.View.SetSettings(settings);
                session.View.Factory = engine;
                table.Run(60);
                engine.Placings = 0;
                table.Run(40);
                Check.Equal((0, Rocks), (engine.Placings, engine.Instances.Count));
                foreach (Instance instance in engine.Instances) Check.Equal(100, ((Rock)instance.Behaviours[0]).Frames);

                session.View.Factory = engine;
                for (int frame = 0; frame < 200; frame++)
                {
                    table.Run(1);
                    engine.CheckAgainst(session);
                }
                Check.True(engine.Instances.Count < Rocks && session.View.Changed.IsEmpty);
            }
        }

        [Test]
        private static void ChangesAreNotLostWithFramesThatEndedEarly()
        {
            using var table = new Table();
            Session host = table.Add(Build(), SessionMode.Host);
            (Flaky flaky, Engine engine) = (new Flaky { Inner = table.Network.Open(1) }, new Engine());
            Session client = table.Add(host.Game, SessionMode.Client, new SessionOptions { Transport = flaky });
            client.View.Factory = engine;
            int lost = 0;
            for (int frame = 0; frame < 300; frame++)
            {
                flaky.IsBroken = frame > 100 && frame % 2 == 0;
                try
                {
                    table.Run(1);
                    engine.CheckAgainst(client);
                }
                catch (TimeoutException)
                {
                    lost += client.View.Disappeared.Length;
                }
            }
            Check.True(lost > 0, "no object went in a frame that ended early");
        }
    }
}
