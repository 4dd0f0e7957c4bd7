using System.Collections.Generic;

namespace Lockstride.Tests
{
    // A game that uses a little of everything on each tick.

    [Extrapolation(RepeatFactor = "0.5")]
    internal struct RunInput
    {
        public Axis X, Z;
        public Press Jump;
        [Keep] public byte Weapon;
    }

    internal struct RunState
    {
        public int Jumps, Neighbours;
        public Fx Farthest;
    }

    internal struct Leapt
    {
        public int Count;
    }

    internal sealed class Sprinter : SimBehaviour<RunInput, RunState>, IEventListener<Leapt>
    {
        public static readonly Fx Limit = 0.5m;

        [NotConfig] public int Frames, Leaps, VerifiedFrames;

        [Config] private readonly Fx pace = 1;
        private readonly List<Hit> hits = new List<Hit>(16);
        private readonly List<ObjectId> others = new List<ObjectId>(16);

        public void OnEvent(in Leapt payload, in EventInfo info) =>
            Leaps += info.Status == EventStatus.Confirmed ? 1 : 0;

        // It changes often, so that others guess wrong.
        protected override void UpdateInput(ref RunInput input)
        {
            input.X = Frames / 7 % 2 == 0 ? 1f : -0.3f;
            input.Z = Frames / 11 % 2 == 0 ? 0.2f : -0.2f;
            input.Jump = Frames % 70 == 40;
            input.Weapon = 2;
        }

        protected override void SanitizeInput(ref RunInput input) => input.X = (Axis)Fx.Min(input.X, Limit);
        protected override void ModifyExtrapolatedInput(ref RunInput input) => input.Z = 0;

        protected override void Simulate(in RunInput input, ref RunState state, Sim sim)
        {
            sim.Motor.Step(FxVec3.ClampMagnitude(new FxVec3(input.X, 0, input.Z), 0.4m) * pace, input.Jump);
            sim.Rotation = FxQuat.FromYawDegrees(sim.Random.Range(0, 360));
            state.Farthest = Fx.Max(state.Farthest, input.X);
            state.Neighbours = sim.Space.OverlapSphere(sim.Position, 6, hits, QueryFilter.Ignoring(sim.Id));
            sim.FindAll<Sprinter>(others);
            foreach (ObjectId other in others)
            {
                state.Neighbours += sim.State<RunState>(other).Jumps + (int)sim.Config<Sprinter>(other).pace;
            }
            foreach (PlayerId player in sim.Players) state.Neighbours += sim.Input<RunInput>(player).Weapon;
            if (sim.Motor.HasJumped) sim.Raise(new Leapt { Count = ++state.Jumps });
        }

        protected override void UpdateView(in RunState state, RunState? verified)
        {
            Frames++;
            if (verified.HasValue) VerifiedFrames++;
        }
    }
}
