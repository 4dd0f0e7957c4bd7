using System;
using System.Diagnostics;
using System.Linq;
using Lockstride;

// The C# half of `cargo xtask bench-csharp`; ffi/examples/walker.rs is the same in Rust.

internal struct WalkInput { public Axis x, z; public Press jump; }
internal struct WalkState { public FxVec3 velocity; }

internal sealed class Walker : SimBehaviour<WalkInput, WalkState>
{
    public Fx speed = 5, gravity = -10, jumpHeight = 1;

    protected override void Simulate(in WalkInput input, ref WalkState state, Sim sim)
    {
        bool grounded = sim.Character.IsGrounded;
        if (grounded && state.velocity.y < 0) state.velocity.y = 0;
        if (grounded && input.jump) state.velocity.y = Fx.Sqrt(-2 * gravity * jumpHeight);
        state.velocity.y += gravity * sim.Delta;

        var walk = FxVec3.ClampMagnitude(new FxVec3(input.x, 0, input.z), 1) * speed;
        sim.Character.Move((walk + state.velocity) * sim.Delta);
    }
}

internal static class Program
{
    private const int Players = 64, Ticks = 600, Plays = 12;

    private static void Main(string[] arguments)
    {
        using Game game = NewGame(crates: int.Parse(arguments[0]));
        TickInput[] ticks = Script(game);
        (long[] best, ulong hash) = (new long[Ticks], 0);
        Array.Fill(best, long.MaxValue);
        for (int play = 0; play < Plays; play++)
        {
            using var world = new World(game);
            world.Step(ticks[0]);
            for (int tick = 0; tick < Ticks; tick++)
            {
                long started = Stopwatch.GetTimestamp();
                world.Step(ticks[tick + 1]);
                best[tick] = Math.Min(best[tick], Stopwatch.GetTimestamp() - started);
            }
            hash = world.State.Hash;
        }
        double nanoseconds = best.Sum() * 1e9 / Stopwatch.Frequency / (Ticks * Players);
        Console.WriteLine(FormattableString.Invariant($"{nanoseconds:F1} {hash:x16}"));
    }

    private static Game NewGame(int crates)
    {
        using var level = new LevelBuilder();
        var dice = new Rng(1);
        level.Add(Shape.Box(new FxVec3(190, 2, 190)), new FxPose(FxVec3.Down));
        for (; crates > 0; crates--)
        {
            using Shape crate = Shape.Box(new FxVec3(2, Fx.FromRatio(dice.Range(2, 16), 10), 2));
            var position = new FxVec3(dice.Range(-40, 40), 0, dice.Range(-40, 40));
            level.Add(crate, new FxPose(position, FxQuat.FromYawDegrees(dice.Range(0, 90))));
        }
        var starts = new FxPose[Players];
        for (int seat = 0; seat < Players; seat++)
        {
            starts[seat] = new FxPose(new FxVec3(seat % 8 * 6 - 21, 1, seat / 8 * 6 - 21));
        }
        Prefab player = new Prefab("Player") { Character = CharacterSettings.Default }.With(new Walker());
        return new GameBuilder().AddLevel(level.Build()).AddPrefab(player).AddPlayerSpawner(player.Id, starts).Build();
    }

    private static TickInput[] Script(Game game)
    {
        var dice = new Rng(2);
        var held = new (int X, int Z)[Players];
        var ticks = new TickInput[Ticks + 1];
        for (int index = 0; index <= Ticks; index++)
        {
            ticks[index] = new TickInput(game);
            for (int seat = 0; seat < Players; seat++)
            {
                PlayerId player = PlayerId.FromSeat(seat);
                if (index == 0) ticks[index].Join(player);
                while (held[seat] == (0, 0) || dice.Range(0, 60) == 0)
                {
                    held[seat] = (dice.Range(-1, 2), dice.Range(-1, 2));
                }
                ticks[index].Set(player,
                    new WalkInput { x = held[seat].X, z = held[seat].Z, jump = dice.Range(0, 300) == 0 });
            }
        }
        return ticks;
    }
}
