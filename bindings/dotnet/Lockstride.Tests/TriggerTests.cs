using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class TriggerTests
    {
        private struct Visits
        {
            public int Enters, Exits;
        }

        private sealed class Rocket : SimBehaviour<Visits>
        {
            protected override void Simulate(ref Visits state, Sim sim) => sim.Position += FxVec3.Forward * 5;
            protected override void OnTriggerEntered(ObjectId other, ref Visits state, Sim sim) => state.Enters++;
            protected override void OnTriggerExited(ObjectId other, ref Visits state, Sim sim) => state.Exits++;
        }

        [Test]
        private static void ARocketCrossesAThinGateOnceIfItAsksToBeDetected()
        {
            foreach (int wanted in new[] { 0, 1 })
            {
                using Shape ball = Shape.Sphere(0.1m), pane = Shape.Box(new FxVec3(2, 2, 0.01m));
                using MovingCollider nose = new MovingCollider(ball), gate = new MovingCollider(pane, isTrigger: true);
                using var level = new LevelBuilder();
                level.AddPlacement("Rocket", Stage.At(0, 0, -2));
                level.AddPlacement("Gate", FxPose.Identity);
                var rocket = new Prefab("Rocket") { Collider = nose, IsDetectedByTriggers = wanted == 1 };
                using Game game = new GameBuilder().AddLevel(level.Build()).AddPrefab(rocket.With(new Rocket()))
                    .AddPrefab(new Prefab("Gate") { Trigger = gate }).Build();
                using var world = new World(game);
                Stage.Step(world, game, 2);
                Visits visits = world.State.GetState<Visits>(game.PlacedObject(0, 0));
                Check.Equal((wanted, wanted), (visits.Enters, visits.Exits));
            }
        }
    }
}
