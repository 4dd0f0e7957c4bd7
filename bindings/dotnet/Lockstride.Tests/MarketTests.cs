using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>The golden case <c>collections/market</c>: every collection, a typed command and signals.</summary>
    internal static class MarketTests
    {
        private static readonly string[] Names = { "Zoë", "Ann", "漢字", "Anna", "😀", "Ａ" };

        [Test]
        private static void ItReachesTheGoldenHashOfRustAndC()
        {
            using Game game = Market(new Shopper()).Build();
            using var world = new World(game, 5);
            using var input = new TickInput(game);
            for (int tick = 1; tick <= 300; tick++) Step(world, input, tick);
            string ending = $"game {game.Fingerprint:x16} ends on {world.State.Hash:x16}";
            Check.True(File.ReadAllText(Repository.Path("tests/golden/hashes.txt")).Contains(ending), ending);
        }

        [Test]
        private static void ItsTicksMakeNoGarbage()
        {
            GameBuilder builder = Market(new Shopper());
            builder.ChecksTemplates = false;
            using Game game = builder.Build();
            using var world = new World(game, 5);
            using var input = new TickInput(game);
            for (int tick = 1; tick <= 100; tick++) Step(world, input, tick);
            long before = GC.GetAllocatedBytesForCurrentThread(), sum = 0;
            for (int tick = 101; tick <= 300; tick++)
            {
                Step(world, input, tick);
                Tally tally = world.State.GetState<Tally>(world.State.Single<Tally>());
                foreach (KeyValuePair<FixedText16, int> entry in tally.scores) sum += entry.Value;
                if (tick == 101) before = GC.GetAllocatedBytesForCurrentThread();
            }
            Check.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
            Check.True(sum > 0);
        }

        [Test]
        private static void AClientsCommandReachesEveryMachineAndItsEventsKeepTheirText()
        {
            using Game game = Market(new Shopper()).Build();
            using var table = new Table();
            Session host = table.Add(game, SessionMode.Host), client = table.Add(game, SessionMode.Client);
            string heard = "";
            host.Listen((in Announced news, in EventInfo info) => heard = news.log[news.log.Count - 1].ToString());
            table.Run(120);
            client.Send(PlayerId.FromSeat(1), new Rename { name = "😀 Zoë" });
            Check.Throws<LockstrideException>(() => client.Send(PlayerId.FromSeat(1), new Paid()), "HandleCommands");
            table.Run(120);
            Check.Equal("😀 Zoë", heard);
            table.CheckAgreement();
        }

        [Test]
        private static void GoingPastACapacityNamesTheField()
        {
            var probe = new Probe();
            using Game game = Market(new Shopper(), probe).Build();
            using var world = new World(game, 5);
            probe.OnTick = sim =>
            {
                for (int count = 0; count < 9; count++) sim.State<Bag>(sim.Id).items.Add(default);
            };
            Check.Throws<CallbackException>(
                () => Stage.Step(world, game), "`Shopper.items` has no room: its capacity is 8");
            probe.OnTick = sim => sim.State<Bag>(sim.Id).name.Append("twelve bytes");
            Check.Throws<CallbackException>(() => Stage.Step(world, game), "`Shopper.name` has no room", "16 bytes");
            Check.Throws<CapacityException>(() => _ = new FixedSet4<int> { 1, 2, 3, 3, 4, 5 }, "The set has no room");
        }

        [Test]
        private static void TextIsNeverCutInsideACharacter()
        {
            FixedText16 text = FixedText16.Truncated("0123456789abc😀");
            Check.True(text == "0123456789abc" && text != "0123456789abc😀" && !text.TrySet("😀😀😀😀!"));
            text.Append('é');
            text.Append(7);
            Check.Equal("0123456789abcé7", text.ToString());
            Check.Equal("a\uFFFD", new FixedText16("a\uD83D").ToString());
        }

        [Test]
        private static void CollectionsBehaveAsTheRuntimesDoAndPackTheirContents()
        {
            (var map, var twin, var random) = (new FixedMap128<long, short>(), new SortedDictionary<long, short>(), new Rng());
            for (short round = 0; round < 2000; round++)
            {
                long key = (long)random.Below(120) - 60;
                if (round % 3 == 0) Check.Equal(twin.Remove(key), map.Remove(key));
                else twin[key] = map[key] = round;
            }
            Check.True(map.Count > 64 && map.SequenceEqual(twin));
            byte[] packed = Packing.Pack(map);
            Check.Equal(1 + 10 * map.Count, packed.Length);
            Check.Equal(2 + 10 * 128, Packing.SizeOf<FixedMap128<long, short>>());
            Check.True(Packing.TryUnpack(packed, out FixedMap128<long, short> copy) && copy.Equals(map));
            Check.True(!Packing.TryUnpack(packed, out FixedMap64<long, short> _));

            var shelves = new FixedArray2<Optional<FixedList4<FixedText16>>>();
            shelves[1] = new FixedList4<FixedText16> { "a", "bc" };
            shelves[1].Value.Remove("a");
            Check.Equal("00-01-01-02-62-63", BitConverter.ToString(Packing.Pack(shelves)));
        }

        [Test]
        private static void APlacementsConfigHoldsCollectionsAndItsIdsAreResolved()
        {
            var wiring = new Wiring { label = "a long label" };
            for (int index = 1; index <= 6; index++) wiring.doors[ObjectId.OfPlacement(index)] = index;
            using var level = new LevelBuilder();
            level.AddPlacement("Switch", FxPose.Identity, wiring, new Shopper { greeting = "Hi" });
            for (int index = 1; index <= 6; index++) level.AddPlacement("Door", FxPose.Identity);
            using Game game = new GameBuilder().AddLevel(level.Build()).AddPrefab(new Prefab("Door"))
                .AddPrefab(new Prefab("Switch").With(new Wiring()).With(new Shopper())).Build();
            using var world = new World(game);
            Stage.Step(world, game);
            ObjectId placed = game.PlacedObject(0, 0);
            Check.Equal("Hi", world.State.GetState<Bag>(placed).name.ToString());
            FixedList8<ObjectId> found = world.State.GetState<FixedList8<ObjectId>>(placed);
            for (int index = 1; index <= 6; index++) Check.Equal(game.PlacedObject(0, index), found[index - 1]);
        }

        private static GameBuilder Market(params SimBehaviour[] behaviours)
        {
            var shopper = new Prefab("Shopper");
            foreach (SimBehaviour behaviour in behaviours) shopper.With(behaviour);
            return new GameBuilder().AddPrefab(shopper).AddPrefab(new Prefab("Board").With(new Board()))
                .AddRules(new Opening());
        }

        private static void Step(World world, TickInput input, int tick)
        {
            input.Clear();
            if (tick == 1) input.Join(Stage.First);
            if (tick % 20 == 0) input.Send(Stage.First, new Rename { name = Names[tick / 20 % 6] });
            world.Step(input);
        }

        private struct Item
        {
            public ushort kind;
            public uint count;
            public FixedSet4<sbyte> tags;
        }

        private struct Cell
        {
            public short x;
            public sbyte y;
        }

        private struct Bag
        {
            public FixedText16 name;
            public int gold;
            public FixedList8<Item> items;
            public Optional<Item> held;
            public FixedSet16<Cell> visited;
        }

        private struct Tally
        {
            public FixedMap8<FixedText16, int> scores;
            public FixedList4<FixedText16> log;
        }

        private struct Rename { public FixedText16 name; }

        private struct Paid { public int total; }

        private struct Announced { public FixedList4<FixedText16> log; }

        private struct Scored
        {
            public FixedText16 name;
            public int points;
        }

        private sealed class Shopper : SimBehaviour<Bag>
        {
            public FixedText16 greeting = "Guest";
            public FixedMap4<ushort, int> prices = new FixedMap4<ushort, int> { [5] = 9, [1] = -4, [3] = 2, [6] = 1 };

            protected override void Subscribe(Subscriptions<Bag> signals) =>
                signals.On((in Paid paid, ref Bag bag, Sim sim) => bag.gold += paid.total);

            protected override void OnCreate(ref Bag bag, Sim sim) => bag.name = greeting;

            protected override void Simulate(ref Bag bag, Sim sim)
            {
                (ulong action, var kind) = (sim.Random.Below(8), (ushort)sim.Random.Below(7));
                var signed = (sbyte)(kind - 3);
                if (action <= 2)
                {
                    if (bag.items.IsFull) bag.items.RemoveAt(0);
                    var tags = new FixedSet4<sbyte> { signed, (sbyte)-signed };
                    bag.items.Insert(bag.items.Count / 2, new Item { kind = kind, count = (uint)sim.Tick, tags = tags });
                }
                else if (action == 3)
                {
                    // These leave stale bytes past both lengths.
                    bag.held.length = 0;
                    if (kind == 0 || bag.items.Count == 0) return;
                    bag.held = bag.items[bag.items.Count - 1];
                    bag.items.length--;
                }
                else if (action == 4)
                {
                    var cell = new Cell { x = (short)(signed * 100), y = (sbyte)((int)(sim.Tick % 3) - 1) };
                    if (!bag.visited.Remove(cell) && !bag.visited.IsFull) bag.visited.Add(cell);
                }
                else if (prices.TryGetValue(kind, out int points))
                {
                    sim.Broadcast(new Scored { name = bag.name, points = points });
                }
            }
        }

        [Raises(typeof(Announced))]
        private sealed class Board : SimBehaviour<Tally>
        {
            protected override void Subscribe(Subscriptions<Tally> signals) => signals.On<Scored>(OnScored);

            private void OnScored(in Scored scored, ref Tally tally, Sim sim)
            {
                int total = tally.scores.GetOrAdd(scored.name) += scored.points;
                if (total < 0) tally.scores.Remove(scored.name);
                if (tally.log.IsFull) tally.log.RemoveAt(0);
                tally.log.Add(scored.name);
                sim.Raise(new Announced { log = tally.log });
                sim.Signal(sim.Sender, new Paid { total = total });
            }
        }

        private sealed class Opening : GameRules
        {
            protected override void HandleCommands(CommandHandlers commands) => commands.On<Rename>(OnRename);

            protected override void OnStart(Sim sim)
            {
                sim.Create(PrefabId.Named("Board"), FxPose.Identity);
                sim.Create(PrefabId.Named("Shopper"), FxPose.Identity);
            }

            private void OnRename(PlayerId player, in Rename rename, Sim sim) =>
                sim.State<Bag>(sim.Single<Bag>()).name = rename.name;
        }

        private sealed class Wiring : SimBehaviour<FixedList8<ObjectId>>
        {
            public FixedText256 label;
            public FixedMap8<ObjectId, int> doors = default;

            protected override void OnCreate(ref FixedList8<ObjectId> state, Sim sim)
            {
                foreach (KeyValuePair<ObjectId, int> _ in doors) state.Add(default);
                foreach (KeyValuePair<ObjectId, int> door in doors) state[doors[door.Key] - 1] = door.Key;
            }
        }
    }
}
