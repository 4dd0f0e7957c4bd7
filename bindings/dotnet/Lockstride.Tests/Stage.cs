using System;
using System.Collections.Generic;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>What many tests set up.</summary>
    internal static class Stage
    {
        public const ulong FrameUs = 16_667;

        public static readonly PlayerId First = PlayerId.FromSeat(0);

        public static FxPose At(Fx x, Fx y, Fx z) => new FxPose(new FxVec3(x, y, z));

        public static int AddBox(LevelBuilder builder, FxVec3 size, FxVec3 centre, Surface surface = default)
        {
            using Shape box = Shape.Box(size);
            return builder.Add(box, new FxPose(centre), surface);
        }

        /// <summary>A builder that holds a wide floor, whose top is at y = 0.</summary>
        public static LevelBuilder Floor()
        {
            var builder = new LevelBuilder();
            AddBox(builder, new FxVec3(2000, 1, 2000), new FxVec3(0, -0.5m, 0));
            return builder;
        }

        /// <summary>A game on the floor, in which each player gets a character with these behaviours.</summary>
        public static GameBuilder Players(params SimBehaviour[] behaviours)
        {
            var player = new Prefab("Player") { Character = CharacterSettings.Default, Motor = MotorSettings.Default };
            foreach (SimBehaviour behaviour in behaviours) player.With(behaviour);
            FxPose[] spawns = { At(0, 0.02m, 0), At(0, 0.02m, 5), At(0, 0.02m, 10) };
            return new GameBuilder().AddLevel(Floor().Build()).AddPrefab(player).AddPlayerSpawner(player.Id, spawns);
        }

        /// <summary>A world whose first player has joined, and simulates from the next step on.</summary>
        public static World Joined(Game game)
        {
            var world = new World(game);
            using var input = new TickInput(game);
            input.Join(First);
            world.Step(input);
            return world;
        }

        public static void Step(World world, Game game, int ticks = 1)
        {
            using var input = new TickInput(game);
            while (ticks-- > 0) world.Step(input);
        }

        public static LinkSettings BadLink()
        {
            LinkSettings link = LinkSettings.Default;
            (link.DelayUs, link.JitterUs, link.Loss) = (50_000, 10_000, 0.05m);
            return link;
        }
    }

    /// <summary>Sessions on a bad network and a virtual clock.</summary>
    internal sealed class Table : IDisposable
    {
        public readonly LoopbackNetwork Network = new LoopbackNetwork(Stage.BadLink(), 7);
        public readonly List<Session> Sessions = new List<Session>();
        public ulong NowUs;

        /// <summary>Where skipped callbacks are listed. Without it, <see cref="Run"/> throws the first.</summary>
        public List<CallbackException> Failures;

        private CallbackException unexpected;

        public Session Add(Game game, SessionMode mode, SessionOptions options = null)
        {
            options ??= new SessionOptions();
            options.Mode = mode;
            options.Transport ??= Network.Open((ulong)Sessions.Count);
            var session = new Session(game, options);
            session.CallbackFailed += failure =>
            {
                if (Failures == null) unexpected ??= failure;
                else Failures.Add(failure);
            };
            Sessions.Add(session);
            return session;
        }

        public void Run(int frames)
        {
            for (; frames > 0; frames--)
            {
                NowUs += Stage.FrameUs;
                foreach (Session session in Sessions)
                {
                    if (!session.IsDisposed) session.Update(NowUs);
                }
                CallbackException failure = unexpected;
                unexpected = null;
                if (failure != null) throw failure;
            }
        }

        /// <summary>Ends the match, and checks that everybody verified the same final state.</summary>
        public void CheckAgreement()
        {
            Sessions[0].EndMatch();
            Run(120);
            foreach (Session session in Sessions)
            {
                Check.Equal(SessionPhase.Ended, session.Phase);
                Check.Equal("", Sessions[0].Verified.Differences(session.Verified));
                Check.Equal(Sessions[0].Verified.Hash, session.Verified.Hash);
            }
        }

        public void Dispose()
        {
            Sessions.ForEach(session => session.Dispose());
            Network.Dispose();
        }
    }

    /// <summary>Runs a test's code as a behaviour's Simulate.</summary>
    internal sealed class Probe : SimBehaviour<int>
    {
        [NotConfig] public Action<Sim> OnTick = null;

        protected override void Simulate(ref int state, Sim sim)
        {
            state++;
            OnTick?.Invoke(sim);
        }
    }
}
