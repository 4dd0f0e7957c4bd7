using System;
using System.Collections.Generic;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>A callback's first move of its own object is put off, and nothing may show it.</summary>
    internal static class MoveTests
    {
        private static readonly FxVec3 Fall = new FxVec3(1, -3, 0);

        /// <summary>Two ticks of a player on the floor. Gives the world's hash.</summary>
        private static ulong Play(Action<Sim> first, Action<Sim> second = null)
        {
            var probe = new Probe { OnTick = first };
            using Game game = Stage.Players(probe).AddPrefab(new Prefab("Marker")).Build();
            using World world = Stage.Joined(game);
            Stage.Step(world, game);
            probe.OnTick = second;
            Stage.Step(world, game);
            return world.State.Hash;
        }

        [Test]
        private static void AMoveIsMadeOnceWhetherOrNotItsOutcomeIsRead()
        {
            ulong unread = Play(sim => sim.Character.Move(Fall), sim => Check.Near(1, sim.Position.x, 0.001));
            Check.Equal(unread, Play(sim => Check.Equal(MoveFlags.Below, sim.Character.Move(Fall).Flags)));
            Check.True(unread != Play(null));
        }

        [Test]
        private static void WhatFollowsAMoveSeesIt()
        {
            Play(sim =>
            {
                Check.True(sim.Character.IsGrounded);
                sim.Character.Move(new FxVec3(0, 2, 0));
                Check.True(!sim.Character.IsGrounded);
            }, sim =>
            {
                Check.True(!sim.Character.IsGrounded);
                CollisionSpace space = sim.Space;
                sim.Character.Move(new FxVec3(9, -3, 0));
                Check.Equal(1, space.OverlapSphere(new FxVec3(9, 1.5m, 0), 1, new List<Hit>()));
                Check.True(sim.Character.IsGrounded);
            });
        }

        [Test]
        private static void AMovesHitsAreItsOwnOrAreRefused()
        {
            Play(sim =>
            {
                sim.Character.Move(new FxVec3(0, 2, 0));
                Moved landing = sim.Character.Move(Fall);
                FxVec3 point = landing.Hits[0].Point;
                sim.Character.Move(new FxVec3(5, 2, 0));
                Check.True(sim.Character.Move(Fall).Hits[0].Point != point);
                for (int moves = 2; moves < 63; moves++) sim.Character.Move(FxVec3.Right);
                Check.Equal(point, landing.Hits[0].Point);

                sim.Character.Move(FxVec3.Right);
                string refusal = "";
                try { _ = landing.Hits; } catch (InvalidOperationException late) { refusal = late.Message; }
                Check.True(refusal.Contains("Copy them sooner"));
            });
        }

        [Test]
        private static void EachOutcomeOutlastsLaterMoves()
        {
            Play(sim =>
            {
                sim.Teleport(Stage.At(0, 1, 0));
                Moved first = sim.Character.Move(Fall);
                Moved second = sim.Character.Move(new FxVec3(0, 2, 0));
                Moved third = sim.Character.Move(new FxVec3(0, 0, 4));
                Check.Near(new FxVec3(1, -1, 0), first.Displacement, 0.03);
                Check.Near(new FxVec3(0, 2, 0), second.Displacement, 0.001);
                Check.Near(new FxVec3(0, 0, 4), third.Displacement, 0.001);
                Check.Equal((MoveFlags.Below, MoveFlags.None), (first.Flags, second.Flags));
                Check.Equal(FxVec3.Up, first.Hits[0].Normal);
            });
        }

        [Test]
        private static void AMotorsStepKeepsItsWalkAndItsJump()
        {
            foreach (bool jump in new[] { false, true })
            {
                Play(sim => sim.Character.Move(Fall), sim =>
                {
                    Moved moved = sim.Motor.Step(FxVec3.Forward, jump);
                    Check.Equal(jump, sim.Motor.HasJumped);
                    Check.True(moved.Displacement.z > 0 && moved.Displacement.x == 0);
                });
            }
        }

        [Test]
        private static void MovingWhatHasNoCharacterThrowsAtOnce()
        {
            Play(sim =>
            {
                SimObject marker = sim.Object(sim.Create(PrefabId.Named("Marker"), FxPose.Identity));
                Check.Throws<LockstrideException>(() => marker.Character.Move(Fall), "character");
            });

            var probe = new Probe();
            int ticks = 0;
            probe.OnTick = sim =>
            {
                Check.Throws<LockstrideException>(() => sim.Character.Move(Fall), "character");
                Check.Throws<LockstrideException>(() => sim.Motor.Step(Fall), "motor");
                ticks++;
            };
            Prefab bare = new Prefab("Bare").With(probe);
            using Game game = new GameBuilder().AddPrefab(bare).AddPlayerSpawner(bare.Id).Build();
            using World world = Stage.Joined(game);
            Stage.Step(world, game);
            Check.Equal(1, ticks);
        }
    }
}
