namespace Lockstride.Tests.Twin
{
    // The game of ffi/tests/c/walker.h and twin.rs. Names are part of a fingerprint, so they are as there.

    internal struct Controls
    {
        public FixedArray2<Axis> walk;
        public Press jump;
    }

    internal struct Tally
    {
        public byte jumps;
        public Fx highest;
    }

    internal struct Jumped
    {
        public FxVec3 from;
    }

    [Raises(typeof(Jumped))]
    internal sealed class Walker : SimBehaviour<Controls, Tally>
    {
        [Config] private readonly Fx pace = 0.8m;

        protected override void Simulate(in Controls input, ref Tally state, Sim sim)
        {
            sim.Motor.Step(new FxVec3(input.walk[0], 0, input.walk[1]) * pace, input.jump);
            FxVec3 position = sim.Character.Status.Position;
            state.highest = Fx.Max(state.highest, position.y);
            if (!sim.Motor.HasJumped) return;
            state.jumps++;
            sim.Raise(new Jumped { from = position });
        }
    }

    internal static class WalkerGame
    {
        public static Game Build()
        {
            using var course = new LevelBuilder();
            Stage.AddBox(course, new FxVec3(60, 1, 60), new FxVec3(0, -0.5m, 0));
            Stage.AddBox(course, new FxVec3(10, 0.25m, 20), new FxVec3(7, 0.125m, 0));
            Stage.AddBox(course, new FxVec3(6, 1, 20), new FxVec3(9, 0.5m, 0));
            Stage.AddBox(course, new FxVec3(2, 8, 20), new FxVec3(11, 4, 0));
            using Level level = course.Build();

            MotorSettings motor = MotorSettings.Default;
            motor.JumpHeight = 1.2m;
            Prefab player =
                new Prefab("Player") { Character = CharacterSettings.Default, Motor = motor }.With(new Walker());
            FxPose[] spawns = { Stage.At(0, 0.02m, 0), Stage.At(0, 0.02m, 4), Stage.At(0, 0.02m, -4) };
            return new GameBuilder().AddLevel(level).AddPrefab(player).AddPlayerSpawner(player.Id, spawns).Build();
        }

        public static Controls Script(ulong tick)
        {
            var controls = new Controls { jump = tick == 110 };
            controls.walk[0] = tick >= 10 ? 1 : 0;
            controls.walk[1].raw = tick >= 200 ? (short)-9000 : (short)0;
            return controls;
        }
    }
}
