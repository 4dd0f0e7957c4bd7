using System;
using System.Collections.Generic;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>Box queries, all hits, contact points, a trigger's contents and debug drawing.</summary>
    internal static class QueryTests
    {
        private sealed class Lander : SimBehaviour<int>
        {
            protected override void OnContactEnter(in BodyContact contact, ref int points, Sim sim) =>
                points = sim.GetContactPoints(new List<BodyContactPoint>());
        }

        /// <summary>A crate that has fallen into a trigger, beside a row of 90 posts.</summary>
        private static void Landed(Action<Session, ObjectId, ObjectId> test)
        {
            using LevelBuilder level = Stage.Floor();
            for (int post = 1; post <= 90; post++)
            {
                Stage.AddBox(level, new FxVec3(1, 4, 1), new FxVec3(2 * post + 2, 2, 0));
            }
            level.AddPlacement("Crate", Stage.At(0, 1, 0));
            level.AddPlacement("Zone", FxPose.Identity);
            BodySettings body = BodySettings.Default;
            (body.Shape, body.BoxSize) = (BodyShape.Box, FxVec3.One);
            using Shape room = Shape.Box(FxVec3.One * 3);
            using var zone = new MovingCollider(room, isTrigger: true);
            using Game game = new GameBuilder().AddLevel(level.Build())
                .AddPrefab(new Prefab("Crate") { Body = body }.With(new Lander()))
                .AddPrefab(new Prefab("Zone") { Trigger = zone }).Build();
            using var session = new Session(game, new SessionOptions());
            for (ulong frame = 0; frame < 60; frame++) session.Update(frame * Stage.FrameUs);
            test(session, game.PlacedObject(0, 0), game.PlacedObject(0, 1));
        }

        [Test]
        private static void EveryShapeIsCastThroughAllThePosts() => Landed((session, crate, zone) =>
        {
            (var from, var hits) = (new FxVec3(0, 3, 0), new List<Hit>());
            QueryShape cube = QueryShape.Box(new FxPose(from), FxVec3.One);
            Check.True(session.Space.Cast(cube, FxVec3.Right, 999, out Hit first) && first.Distance == 3);
            QueryShape[] shapes =
            {
                cube, QueryShape.Point(from), QueryShape.Sphere(from, 1), QueryShape.Capsule(from, from * 2, 1),
            };
            foreach (QueryShape shape in shapes)
            {
                Check.Equal(90, session.Space.CastAll(shape, FxVec3.Right, 999, hits));
                Check.Equal(90ul, hits[89].Collider.Id);
            }
            Span<Hit> nearest = stackalloc Hit[2];
            Check.Equal(2, session.Space.CastAll(cube, FxVec3.Right, 999, nearest));
            Check.Equal((Fx)5, nearest[1].Distance);
            Check.Equal(2, session.Space.Overlap(QueryShape.Box(Stage.At(5, 3, 0), new FxVec3(2, 1, 1)), hits));
        });

        [Test]
        private static void ACrateRestsOnFourPointsInsideItsTrigger() => Landed((session, crate, zone) =>
        {
            (StateReader state, var points, var ids) =
                (session.Predicted, new List<BodyContactPoint>(), new List<ObjectId>());
            Check.Equal((4, 4), (state.GetContactPoints(crate, points), state.GetState<int>(crate)));
            Check.Near(0.5, Fx.Abs(points[0].Point.x), 0.01);
            Check.Equal((1, crate), (state.GetObjectsInTrigger(zone, ids), ids[0]));
            Check.Equal((1, zone), (state.GetTriggersContaining(crate, ids), ids[0]));
        });

        [Test]
        private static void ASpaceAStateAndAViewGiveTheirLines() => Landed((session, crate, zone) =>
        {
            (var lines, DebugDrawSettings settings) = (new List<DebugLine>(), DebugDrawSettings.Default);
            Check.Equal(93 * 12, session.Space.DebugDraw(lines));
            settings.Kinds = LineKinds.Contacts | LineKinds.Triggers;
            Check.Equal(4 + 12, session.Verified.DebugDraw(lines, settings));
            Check.Equal(4 + 12, session.View.DebugDraw(lines, settings));
            Check.Equal((zone, LineKinds.Triggers), (lines[0].Object, lines[0].Kind));
        });
    }
}
