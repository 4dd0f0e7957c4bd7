using System;
using System.Collections.Generic;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class ViewTests
    {
        private struct Popped { }

        /// <summary>Stands for an engine's component, which cannot derive from a behaviour.</summary>
        private abstract class Component
        {
            public readonly List<string> Log = new List<string>();

            public virtual void Simulate(ref int age, Sim sim) { }
            public virtual void UpdateView(int age) { }
        }

        private sealed class Bubble : Component, IEventListener<Popped>
        {
            public int Life = 3;

            public void OnEvent(in Popped payload, in EventInfo info) => Log.Add("popped");
            public override void UpdateView(int age) => Log.Add($"{age}");

            public override void Simulate(ref int age, Sim sim)
            {
                if (++age < Life) return;
                sim.Raise(new Popped());
                sim.Delete();
            }
        }

        private sealed class Adapter : SimBehaviour<int>, IView
        {
            public Adapter(Component script) : base(script) => Behaviours = new[] { this };

            public IReadOnlyList<SimBehaviour> Behaviours { get; }
            public Component Component => (Component)Script;
            public FxPose Pose { get; private set; }

            public void Place(in Shown shown) => Pose = shown.Pose;
            protected override void Simulate(ref int state, Sim sim) => Component.Simulate(ref state, sim);
            protected override void UpdateView(in int state, int? verified) => Component.UpdateView(state);
            protected override void OnShown() => Component.Log.Add($"shown {IsOwner}");
            protected override void OnHidden() => Component.Log.Add("hidden");
        }

        private sealed class Pool : IViewFactory
        {
            public readonly List<Adapter> Made = new List<Adapter>();
            public int Hidden, FailsAt = -1;

            public IView Show(in Shown shown)
            {
                Made.Add(new Adapter(new Bubble()));
                return Made[Made.Count - 1];
            }

            public void Hide(IView view)
            {
                if (Hidden++ == FailsAt) throw new TimeoutException();
            }
        }

        [Test]
        private static void AViewHearsItsLastEventBeforeItIsHidden()
        {
            var (template, pool) = (new Bubble(), new Pool());
            using var table = new Table();
            Session session = table.Add(Stage.Players(new Adapter(template)).Build(), SessionMode.Offline);
            session.View.Factory = pool;
            int appeared = 0, disappeared = 0;
            for (int frame = 0; frame < 10; frame++)
            {
                table.Run(1);
                Check.Equal(session.View.Shown.Length, session.View.Changed.Length);
                (appeared, disappeared) =
                    (appeared + session.View.Appeared.Length, disappeared + session.View.Disappeared.Length);
            }
            Check.True(pool.Made.Count == 1 && pool.Hidden == 1 && appeared == 1 && disappeared == 1
                && template.Log.Count == 0);
            Check.Equal("shown True, 0, 1, 2, popped, hidden", string.Join(", ", pool.Made[0].Component.Log));
            Check.True(pool.Made[0].Session == null && pool.Made[0].Pose.position.y > 0);
        }

        [Test]
        private static void AListenerMayThrowUnsubscribeOrDisposeTheSession()
        {
            var pool = new Pool();
            using var table = new Table();
            Session session = table.Add(Stage.Players(new Adapter(new Bubble())).Build(), SessionMode.Offline);
            session.View.Factory = pool;
            session.AddPlayer();
            session.AddPlayer();
            int once = 0, heard = 0;
            IDisposable subscription = null;
            subscription = session.Listen((in Popped popped, in EventInfo info) =>
            {
                once++;
                subscription.Dispose();
                throw new TimeoutException();
            });
            session.Listen((in Popped popped, in EventInfo info) =>
            {
                if (++heard == 2) session.Dispose();
            });
            Check.Throws<CallbackException>(() => table.Run(10), "listener to Popped", "TimeoutException");
            Check.True(once == 1 && heard == 2 && session.IsDisposed && pool.Hidden == 3);
        }

        [Test]
        private static void DisposingHidesEveryViewEvenIfOneThrows()
        {
            var pool = new Pool { FailsAt = 0 };
            using var table = new Table();
            Session session = table.Add(Stage.Players(new Adapter(new Bubble())).Build(), SessionMode.Offline);
            session.View.Factory = pool;
            session.AddPlayer();
            table.Run(2);
            Check.Throws<CallbackException>(session.Dispose, "Hide", "TimeoutException");
            Check.True(session.IsDisposed && pool.Hidden == 2);
        }

        [Test]
        private static void WithoutAnEngineViewsAreCopiesOfTheTemplates()
        {
            var template = new Sprinter();
            using var table = new Table();
            Session host = table.Add(Stage.Players(template).Build(), SessionMode.Host);
            Session client = table.Add(host.Game, SessionMode.Client);
            table.Run(200);
            ObjectId id = host.View.Shown[0].Id;
            Check.True(host.View.TryGetView(id, out IView view) && template.Frames == 0);
            var sprinter = (Sprinter)view.Behaviours[0];
            Check.True(sprinter.IsOwner && sprinter.Session == host && sprinter.VerifiedFrames > 190);
            Check.Equal(host.Verified.GetState<RunState>(id).Jumps, sprinter.Leaps);
            Check.True(sprinter.Leaps > 1 && client.View.TryGet(id, out Shown shown) && !shown.IsOwner);

            host.View.Factory = null;
            Check.True(!host.View.TryGetView(id, out _) && sprinter.Session == null);
        }

        [Test]
        private static void SettingsChooseTheTimeline()
        {
            ViewSettings late = ViewSettings.Default;
            late.Timeline = Timeline.Verified;
            Action<SessionView, Shown>[] ways =
            {
                (view, shown) => view.SetSettings(late),
                (view, shown) => view.SetSettings(shown.Prefab, late),
                (view, shown) => view.SetSettings(shown.Id, late),
                (view, shown) => view.SetEnabled(false),
            };
            foreach (Action<SessionView, Shown> way in ways)
            {
                using var table = new Table();
                var walker = new Probe { OnTick = sim => sim.Motor.Step(FxVec3.Right) };
                Session session = table.Add(Stage.Players(walker).Build(), SessionMode.Offline);
                session.View.SetVerifiedDelay(400_000);
                table.Run(60);
                ObjectId id = session.Predicted.Single<Probe>();
                Fx Lag() => session.Predicted.GetObject(id).Pose.position.x - session.View.Shown[0].Pose.position.x;
                Check.True(Lag() < 0.1m);
                way(session.View, session.View.Shown[0]);
                table.Run(120);
                Check.True(Lag() > 1.5m, $"it lags by {Lag()}");
            }
        }
    }
}
