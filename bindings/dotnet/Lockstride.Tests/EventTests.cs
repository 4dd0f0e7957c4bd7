using System.Collections.Generic;
using System.Linq;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>What a client's listeners are left believing, when its guesses at the host's input are wrong.</summary>
    internal static class EventTests
    {
        private struct Aim { public byte Victim; }
        private struct Kill { public byte Victim; }
        private struct Burst { public byte Victim; }

        [Tolerance(1000)]
        private struct Footstep { public Fx Place; }

        /// <summary>Payloads by serial.</summary>
        private sealed class Beliefs : Dictionary<ulong, byte>
        {
            public int Cancelled;

            public void Hear(byte victim, in EventInfo info)
            {
                if (info.IsFirst) Add(info.Serial, victim);
                else if (info.Status == EventStatus.Confirmed) Check.Equal(victim, this.GetValueOrDefault(info.Serial, victim));
                if (info.Status != EventStatus.Cancelled) return;
                Check.True(Remove(info.Serial, out byte believed) && believed == victim);
                Cancelled++;
            }
        }

        [Raises(typeof(Kill), typeof(Footstep))]
        private sealed class Sniper : SimBehaviour<Aim, int>
        {
            protected override void Simulate(in Aim aim, ref int state, Sim sim)
            {
                if (sim.Tick % 10 != 0 || sim.Tick < 100 || sim.Owner != Stage.First) return;
                sim.Raise(new Kill { Victim = aim.Victim });
                sim.Raise(new Footstep { Place = aim.Victim });
                sim.State<byte>(sim.Create(PrefabId.Named("Shell"), default(FxPose))) = aim.Victim;
            }
        }

        /// <summary>Its view is hidden long before its event is settled.</summary>
        [Raises(typeof(Burst))]
        private sealed class Shell : SimBehaviour<byte>, IEventListener<Burst>
        {
            [NotConfig] public Beliefs Heard;

            public void OnEvent(in Burst burst, in EventInfo info) => Heard.Hear(burst.Victim, info);

            protected override void Simulate(ref byte victim, Sim sim)
            {
                if (sim.Tick % 10 != 3) return;
                sim.Raise(new Burst { Victim = victim });
                sim.Delete();
            }
        }

        private static Session Join(Table table, SessionMode mode, Beliefs kills, Beliefs bursts)
        {
            Prefab shell = new Prefab("Shell").With(new Shell { Heard = bursts });
            Session session = table.Add(Stage.Players(new Sniper()).AddPrefab(shell).Build(), mode);
            session.SetSampler(null, (ref Aim aim, InputContext context) => aim.Victim = (byte)(context.State.Tick / 17));
            session.Listen((in Kill kill, in EventInfo info) => kills.Hear(kill.Victim, info));
            return session;
        }

        [Test]
        private static void ListenersAndHiddenViewsAreToldOfEachWrongPayload()
        {
            using var table = new Table();
            Beliefs killed = new Beliefs(), kills = new Beliefs(), burst = new Beliefs(), bursts = new Beliefs();
            Join(table, SessionMode.Host, killed, burst);
            Session client = Join(table, SessionMode.Client, kills, bursts);
            int steps = 0;
            client.Listen((in Footstep step, in EventInfo info) => steps += info.IsFirst ? 1 : 0);
            table.Run(605);
            table.CheckAgreement();

            Check.True(kills.Cancelled > 10 && bursts.Cancelled > 5, $"{kills.Cancelled} and {bursts.Cancelled}");
            Check.True(kills.Values.OrderBy(it => it).SequenceEqual(killed.Values.OrderBy(it => it)));
            List<byte> happened = burst.Values.ToList();
            Check.True(bursts.Values.All(happened.Remove), "a view believes in a burst that did not happen");
            Check.True(steps - killed.Count <= 1, "only a step past the final tick may be heard in vain");
        }

        [Test]
        private static void DisposingCancelsWhatIsStillPredicted()
        {
            using var table = new Table();
            var kills = new Beliefs();
            Join(table, SessionMode.Host, new Beliefs(), new Beliefs());
            Session client = Join(table, SessionMode.Client, kills, new Beliefs());
            int unsettled = 0;
            client.Listen((in Kill kill, in EventInfo info) =>
                unsettled += info.Status == EventStatus.Predicted ? 1 : info.IsFirst ? 0 : -1);
            for (int frame = 0; frame < 300 && unsettled == 0; frame++) table.Run(1);
            Check.Equal(1, unsettled);
            client.Dispose();
            Check.Equal((0, 0, 1), (unsettled, kills.Count, kills.Cancelled));
        }
    }
}
