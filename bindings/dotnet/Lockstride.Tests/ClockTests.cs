using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>An object's pose, STATE and events belong to the time at which it is drawn.</summary>
    internal static class ClockTests
    {
        private struct Flight
        {
            public int Age;
            public Angle Spin;
            public FxQuat Facing;
            public FxVec3 Flown;
        }

        private struct Exploded { public FxVec3 At; }

        private sealed class Rocket : SimBehaviour<Flight>, IEventListener<Exploded>
        {
            public static int Frames, Explosions;

            private int lastAge;

            public void OnEvent(in Exploded payload, in EventInfo info)
            {
                Check.True(info.IsFirst && info.Status == EventStatus.Confirmed && lastAge >= 197);
                Check.True(FxVec3.Distance(payload.At, Shown.Pose.position) < 1);
                Explosions++;
            }

            protected override Flight GetInitialState() => new Flight { Facing = FxQuat.Identity };

            protected override void Simulate(ref Flight state, Sim sim)
            {
                state.Age++;
                state.Spin = Angle.FromDegrees(state.Age * 50);
                sim.Rotation = state.Facing = FxQuat.FromYawDegrees(state.Age * 50);
                sim.Position = state.Flown = sim.Position + new FxVec3(0.3m, 0, 0);
                if (state.Age < 200) return;
                sim.Raise(new Exploded { At = sim.Position });
                sim.Delete();
            }

            protected override void UpdateView(in Flight state, Flight? verified)
            {
                lastAge = state.Age;
                if (state.Age < 60) return;
                Flight blended = BlendedState;
                Check.True(FxVec3.Distance(blended.Flown, Shown.Pose.position) < 0.001m);
                Check.True(FxQuat.Angle(blended.Facing, Shown.Pose.rotation) < 0.1m);
                Check.True(FxQuat.Angle(FxQuat.FromYawDegrees(blended.Spin.Degrees), blended.Facing) < 0.1m);
                Check.True(blended.Age == state.Age && (verified == null || verified.Value.Age > state.Age));

                SessionView view = Session.View;
                Check.True(view.TryGetState(Shown.Id, out Flight before, DrawnState.Previous));
                Check.Equal(state.Age - 1, before.Age);
                Check.True(view.RewindTime.Value.Tick == Shown.Time.Tick);
                Check.True(view.PredictedTime.Value.Tick > Shown.Time.Tick + 6);
                Check.True(view.TryGetCharacter(Shown.Id, out _) && view.TryGetMotor(Shown.Id, out _));
                Frames++;
            }
        }

        [Test]
        private static void ARocketExplodesWhereItIsDrawnAndItsStateIsBlendedAsItsPoseIs()
        {
            (Rocket.Frames, Rocket.Explosions) = (0, 0);
            using var table = new Table();
            Session server = table.Add(Stage.Players(new Rocket()).Build(), SessionMode.Server);
            Session client = table.Add(server.Game, SessionMode.Client);
            ViewSettings late = ViewSettings.Default;
            late.Timeline = Timeline.Verified;
            client.View.SetSettings(late);
            Check.True(client.View.PredictedTime == null);
            table.Run(330);
            Check.True(Rocket.Frames > 120 && Rocket.Explosions == 1, $"{Rocket.Frames}, {Rocket.Explosions}");
        }
    }
}
