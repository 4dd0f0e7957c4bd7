using System;
using Lockstride.Testing;
using Lockstride.Tests.Twin;

namespace Lockstride.Tests
{
    /// <summary>The same game as in Rust and C, played by the same script.</summary>
    internal static class TwinTests
    {
        private const int Ticks = 240, Depth = 7, Seed = 5;

        private static string Expected => Environment.GetEnvironmentVariable("LOCKSTRIDE_WALK")
            ?? throw new CheckException("Set LOCKSTRIDE_WALK to what ffi/tests/c/walk.c prints, as xtask does.");

        [Test]
        private static void ASessionReachesTheHashOfRustAndC()
        {
            using Game game = WalkerGame.Build();
            using var session = new Session(game, new SessionOptions { Seed = Seed });
            session.SetSampler((ref Controls input, InputContext context) =>
                input = WalkerGame.Script(context.State.Tick + 1));
            int jumps = 0;
            session.Listen((in Jumped jumped, in EventInfo info) =>
            {
                Check.True(info.Tick == 110 && info.IsFirst && info.Status == EventStatus.Confirmed);
                Check.Near(5.5, jumped.from.x, 0.1);
                jumps++;
            });
            for (ulong nowUs = 0; session.Predicted.Tick < Ticks; nowUs += Stage.FrameUs) session.Update(nowUs);
            Check.Equal(1, jumps);
            CheckOutcome(game, session.Predicted);
        }

        [Test]
        private static void SoDoesAWorldThatRollsBackOnEveryTick()
        {
            using Game game = WalkerGame.Build();
            using var world = new World(game, Seed);
            using var input = new TickInput(game);
            var ring = new Snapshot[Depth];
            for (int index = 0; index < Depth; index++) ring[index] = new Snapshot(world.State);
            for (ulong tick = 1; tick <= Ticks; tick++)
            {
                world.Restore(ring[tick % Depth]);
                for (ulong next = world.State.Tick + 1; next <= tick; next++)
                {
                    input.Clear();
                    if (next == 1) input.Join(Stage.First);
                    input.Set(Stage.First, WalkerGame.Script(next));
                    world.Step(input);
                }
                ring[tick % Depth].Save(world.State);
            }
            CheckOutcome(game, world.State);
        }

        // It walked up the step, jumped once onto the ledge, and stands against the wall.
        private static void CheckOutcome(Game game, StateReader state)
        {
            CharacterStatus character = state.GetCharacterStatus(state.Single<Walker>());
            Check.Near(9.48, character.Position.x, 0.01);
            Check.Near(1.02, character.Position.y, 0.01);
            Check.Equal(1, state.GetState<Tally>(state.Single<Tally>()).jumps);
            Check.Equal(Expected, $"{game.Fingerprint:x16} {state.Hash:x16}");
        }
    }
}
