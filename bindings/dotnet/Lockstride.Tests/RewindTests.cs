using System.Collections.Generic;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class RewindTests
    {
        private const ulong Head = 1, Body = 2, Second = 1_000_000;

        private static Prefab Soldier() => new Prefab("Soldier") { Character = CharacterSettings.Default }
            .WithHitbox(Hitbox.Sphere(Head, new FxVec3(0, 1.85m, 0), 0.15m))
            .WithHitbox(Hitbox.Capsule(Body, Stage.At(0, 0.85m, 0), 0.3m, 1.7m));

        /// <summary>The first player shoots at the head that is drawn, and past it, while both strafe.</summary>
        private static Score PlayRange(Game game, ulong pingUs)
        {
            using var match = new VirtualMatch(1);
            LinkSettings link = LinkSettings.Default;
            link.DelayUs = pingUs / 2;
            Session server = match.Add(game, new SessionOptions { Mode = SessionMode.Server });
            Session shooter = match.Add(game, new SessionOptions { Mode = SessionMode.Client }, link);
            match.RunFor(3 * Second / 2);
            Session target = match.Add(game, new SessionOptions { Mode = SessionMode.Client }, link);
            match.RunFor(3 * Second / 2);
            MatchMachine timing = match.GetMachine(1);
            timing.FrameUs = Second / 144;
            match.SetMachine(1, timing);

            var soldiers = new List<ObjectId>();
            server.Verified.FindAll<Marksman>(soldiers);
            var drawn = new List<Hitbox>();
            FxVec3 Drawn(int index) =>
                shooter.View.GetHitboxes(soldiers[index], drawn) == 2 ? drawn[0].Pose.position : FxVec3.Zero;
            Check.Equal(0, shooter.View.GetHitboxes(ObjectId.None, drawn));
            int frames = 0;
            target.SetSampler((ref Trigger input, InputContext context) =>
                input.Walk = context.State.Tick % 54 < 27 ? 5 : -5);
            shooter.SetSampler((ref Trigger input, InputContext context) =>
            {
                input.Walk = ++frames % 170 < 85 ? 4 : -4;
                if (frames % 17 != 0) return;
                (input.Fire, input.IsAimedPast) = (true, !input.IsAimedPast);
                input.Aim = Drawn(1) - Drawn(0) + (input.IsAimedPast ? FxVec3.Right / 4 : FxVec3.Zero);
            });
            match.RunFor(6 * Second);
            Check.True(match.Finish());
            Check.True(server.Verified.TryGetState(soldiers[0], out Score score));
            return score;
        }

        [Test]
        private static void ShotsLandWhereTheyWereAimedAtAnyPing()
        {
            Prefab soldier = Soldier().With(new Marksman());
            using Game game = new GameBuilder().AddLevel(Stage.Floor().Build()).AddPrefab(soldier)
                .AddPlayerSpawner(soldier.Id, Stage.At(0, 0.05m, 0), Stage.At(0, 0.05m, 15)).Build();
            foreach (ulong pingUs in new ulong[] { 0, 50_000, 100_000, 200_000 })
            {
                Score score = PlayRange(game, pingUs);
                Check.True(score.Aimed >= 20 && score.AimedPast >= 20, $"too few shots at {pingUs}");
                Check.Equal((score.Aimed, 0), (score.Heads, score.Strays), $"hits at {pingUs}");
            }
        }

        [Test]
        private static void AFalseTimeIsClampedAndScriptsPoseHitboxes()
        {
            var probe = new Probe();
            Prefab soldier = Soldier().WithHitbox(Hitbox.Box(3, Stage.At(0, 4, 0), FxVec3.One)).With(probe);
            soldier.Rewind = RewindMode.Verified;
            using var level = new LevelBuilder();
            level.AddPlacement("Soldier", Stage.At(0, 0, 15));
            using Game game = new GameBuilder { MaxRewindUs = 100_000, ChecksTemplates = false }
                .AddLevel(level.Build()).AddPrefab(soldier).Build();
            var (hits, boxes, lines) = (new List<Hit>(), new List<Hitbox>(), new List<DebugLine>());
            probe.OnTick = sim =>
            {
                sim.Position = new FxVec3((int)sim.Tick, 0, 15);
                if (sim.Tick != 20) return;
                Rewound seen = sim.Rewind(Stage.First);
                Check.True(seen.TryGetObject(sim.Id, out SeenObject me) && me.Pose.position.x == 14 && me.Height == 2);
                Check.True(seen.Time.Tick == 14 && !seen.TryGetObject(ObjectId.None, out _));
                QueryShape ball = QueryShape.Sphere(new FxVec3(14, 1, 0), 0.1m);
                Check.True(seen.Cast(ball, FxVec3.Forward, 50, out Hit hit) && hit.Object == sim.Id);
                Check.True(seen.CastAll(ball, FxVec3.Forward, 50, hits) == 1 && hits[0].Tag == Body);
                Check.True(seen.Overlap(QueryShape.Point(new FxVec3(14, 4, 15)), hits) == 1 && hits[0].Tag == 3);
                Check.True(seen.GetHitboxes(sim.Id, boxes) == 3 && boxes[2].DebugDraw(lines, true) == 12);

                sim.Self.SetHitboxPose(2, Stage.At(1, 1, 1));
                sim.Self.SetHitboxPose(0, null);
                sim.Self.SetHitboxEnabled(1, false);
                Check.True(sim.GetHitboxes(sim.Id, boxes) == 2 && boxes[1].Pose.position == new FxVec3(21, 1, 16));
                sim.Self.SetHitboxesEnabled(false);
                Check.Equal(0, seen.GetHitboxes(sim.Id, boxes));
            };
            using var world = new World(game);
            using var input = new TickInput(game);
            input.Join(Stage.First);
            input.SetViewLag(Stage.First, 1, 15);
            for (int tick = 0; tick < 20; tick++) world.Step(input);
            Check.Equal(LineKinds.RewoundHitboxes, lines[0].Kind);

            Check.Throws<LockstrideException>(() => new GameBuilder { MaxRewindUs = 1 }.Build(), "no prefab has");
        }

        private struct Trigger
        {
            public Fx Walk;
            public FxVec3 Aim;
            public Press Fire;
            public bool IsAimedPast;
        }

        private struct Score
        {
            public int Aimed, Heads, AimedPast, Strays;
        }

        private sealed class Marksman : SimBehaviour<Trigger, Score>
        {
            protected override void Simulate(in Trigger input, ref Score score, Sim sim)
            {
                sim.Character.Move(new FxVec3(input.Walk, -1, 0) * sim.Delta);
                Rewound seen = sim.Rewind(sim.Owner);
                if (!input.Fire || !seen.TryGetObject(sim.Id, out SeenObject me)) return;
                FxVec3 eye = me.Pose.position + FxVec3.Up * (me.Height - 0.15m);
                bool isOnTarget = seen.CastRay(eye, input.Aim, 100, out Hit hit, QueryFilter.Ignoring(sim.Id))
                    && hit.Collider.Kind == ColliderKind.Hitbox;
                (input.IsAimedPast ? ref score.AimedPast : ref score.Aimed)++;
                if (isOnTarget && input.IsAimedPast) score.Strays++;
                else if (isOnTarget && hit.Tag == Head) score.Heads++;
            }
        }
    }
}
