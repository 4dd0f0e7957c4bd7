using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Text;
using Lockstride.Testing;

#pragma warning disable 649 // Some of these fields are only ever looked at by reflection.

namespace Lockstride.Tests
{
    /// <summary>The code that a first game is likely to have, right or wrong.</summary>
    internal static class FirstGameTests
    {
        private struct Aim { public Fx Range; }
        private struct Slot { public int Count; }
        private struct Bag { public FixedArray2<int> Ammo; public FixedArray2<Slot> Slots; }
        private struct WithNullable { public int Health; public int? Target; }
        [Extrapolation(RepeatFactor = "0,5")] private struct WithComma { public bool IsHeld; }

        private sealed class Keeps<TState> : SimBehaviour<TState> where TState : unmanaged { }

        private sealed class Gunner : SimBehaviour<Aim, Fx>
        {
            protected override void UpdateInput(ref Aim aim)
            {
                Check.True(Session.View.TryGet(Shown.Id, out Shown self) && self.Owner == Session.LocalPlayer);
                Check.True(Session.Predicted.Exists(self.Id) && Session.Verified.Tick <= Session.Predicted.Tick);
                FxVec3 eye = self.Pose.position + FxVec3.Up;
                Session.Space.CastRay(eye, -FxVec3.Up, 10, out Hit hit, QueryFilter.Ignoring(self.Id));
                if (aim.Range == 0) Session.SendCommand(Session.LocalPlayer, new byte[] { 7 });
                aim.Range = hit.Distance;
            }

            protected override void Simulate(in Aim aim, ref Fx range, Sim sim) => range = aim.Range;
        }

        private sealed class Listens : GameRules
        {
            public readonly HashSet<PlayerId> Senders = new HashSet<PlayerId>();

            protected override void OnCommand(PlayerId player, ReadOnlySpan<byte> command, Sim sim) =>
                Senders.Add(player);
        }

        private sealed class Node
        {
            public int Visits;
            public Node Next;
        }

        private sealed class Hoarder : SimBehaviour<int, int>
        {
            public readonly List<int> List = new List<int> { 1 };
            public readonly Dictionary<string, int> Dictionary = new Dictionary<string, int> { ["a"] = 1 };
            public readonly HashSet<int> Set = new HashSet<int>();
            public readonly Queue<int> Queue = new Queue<int>();
            public readonly List<int>[] Lists = { new List<int>() };
            public readonly (List<int> Items, int Spare) Pair = (new List<int>(), 0);
            public readonly Node Ring = new Node { Next = new Node() };
            public readonly Random Dice = new Random(1);
            public readonly StringBuilder Text = new StringBuilder();
            [NotConfig] public readonly List<int> Scratch = new List<int>();
            [NotConfig] public Action<Hoarder> OnTick, OnInput;

            protected override void Simulate(in int input, ref int state, Sim sim) => OnTick?.Invoke(this);
            protected override void GetFinalInput(ref int input) => OnInput?.Invoke(this);
        }

        [Test]
        private static void UpdateInputReadsTheSessionAndSendsACommand()
        {
            var rules = new Listens();
            using var table = new Table();
            Session host = table.Add(Stage.Players(new Gunner()).AddRules(rules).Build(), SessionMode.Host);
            table.Add(Stage.Players(new Gunner()).AddRules(new Listens()).Build(), SessionMode.Client);
            table.Run(180);
            var gunners = new List<ObjectId>();
            Check.Equal((2, 2), (host.Verified.FindAll<Gunner>(gunners), rules.Senders.Count));
            foreach (ObjectId id in gunners) Check.Near(1.02, host.Verified.GetState<Fx>(id), 0.01);
            table.CheckAgreement();
        }

        [Test]
        private static void AWriteThroughTheSimsGetStateIsNotLost()
        {
            var probe = new Probe();
            using Game game = Stage.Players(new Keeps<Bag>(), probe).Build();
            using World world = Stage.Joined(game);
            probe.OnTick = sim =>
            {
                sim.GetState<Bag>(sim.Id).Ammo[0] = 7;
                sim.GetState<Bag>(sim.Id).Slots[1].Count++;
                Bag copy = sim.GetState<Bag>(sim.Id);
                copy.Ammo[1] = 9;
            };
            Stage.Step(world, game);
            Bag bag = world.State.GetState<Bag>(world.State.Single<Bag>());
            Check.Equal((7, 0, 1), (bag.Ammo[0], bag.Ammo[1], bag.Slots[1].Count));
        }

        [Test]
        private static void ACollectionOrObjectThatATickChangesIsNamed()
        {
            var changes = new (string Field, Action<Hoarder> Change)[]
            {
                ("List", it => it.List.Add(0)),
                ("List", it => it.List[0]++),
                ("Dictionary", it => it.Dictionary["a"]++),
                ("Set", it => it.Set.Add(3)),
                ("Queue", it => it.Queue.Enqueue(0)),
                ("Lists", it => it.Lists[0].Add(0)),
                ("Pair", it => it.Pair.Items.Add(0)),
                ("Ring", it => it.Ring.Next.Visits++),
                ("Dice", it => it.Dice.Next()),
                ("Text", it => it.Text.Append('x')),
            };
            foreach ((string field, Action<Hoarder> change) in changes)
            {
                var hoarder = new Hoarder();
                hoarder.Ring.Next.Next = hoarder.Ring;
                using Table table = Checked(hoarder);
                table.Run(5);
                hoarder.OnTick = change;
                Check.Throws<SchemaException>(() => table.Run(2), $"`Hoarder.{field}` changed", "STATE");
                table.Run(5);
            }
        }

        [Test]
        private static void ReadingOneOrChangingItOutsideATickIsNot()
        {
            int reads = 0;
            var hoarder = new Hoarder { OnInput = it => it.List.Add(1) };
            hoarder.OnTick = it =>
            {
                reads += it.Dictionary.Keys.Count;
                it.Scratch.Add(it.List.Count);
            };
            using Table table = Checked(hoarder);
            for (; hoarder.Ring.Visits < 20; hoarder.Ring.Visits++) table.Run(1);
            Check.True(reads > 10 && hoarder.List.Count > 10);
        }

        [Test]
        private static void WhatCannotBeSimulatedIsRefusedByName()
        {
            Check.Throws<SchemaException>(() => Stage.Players(new Keeps<WithNullable>()),
                "`WithNullable.Target` is a nullable Int32", "Optional<Int32>");
            Check.Throws<SchemaException>(() => new GameBuilder().AddInput<WithComma>().Build(),
                "RepeatFactor of `WithComma`", "0,5");
        }

        [Test]
        private static void CredentialsOnAServerAreRefused()
        {
            using var table = new Table();
            var options = new SessionOptions { Credentials = new byte[] { 1 } };
            Check.Throws<LockstrideException>(
                () => table.Add(Stage.Players().Build(), SessionMode.Server, options), "`credentials`", "`admit`");
        }

        [Test]
        private static void OnlyADebugBuildChecksTemplatesUnasked()
        {
            Check.True(TemplateGuard.IsWantedBy(new DebuggableAttribute(true, isJITOptimizerDisabled: true)));
            Check.True(!TemplateGuard.IsWantedBy(new DebuggableAttribute(true, isJITOptimizerDisabled: false)));
            Check.True(!TemplateGuard.IsWantedBy(null));
        }

        private static Table Checked(Hoarder hoarder)
        {
            GameBuilder builder = Stage.Players(hoarder);
            builder.ChecksTemplates = true;
            var table = new Table();
            table.Add(builder.Build(), SessionMode.Offline);
            return table;
        }
    }
}
