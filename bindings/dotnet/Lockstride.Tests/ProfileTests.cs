using System;
using System.Collections.Generic;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class ProfileTests
    {
        private sealed class Nesting : IProfileMarkers
        {
            public readonly Stack<int> Open = new Stack<int>();
            public int Begun;
            public bool Throws;

            public void Begin(int counter)
            {
                Begun++;
                Open.Push(counter);
            }

            public void End(int counter)
            {
                Check.Equal(Open.Pop(), counter);
                if (Throws) throw new TimeoutException();
            }
        }

        [Test]
        private static void AScriptIsChargedWhatItSpends()
        {
            ulong nowNs = 0;
            using var table = new Table();
            var slow = new Probe { OnTick = sim => nowNs += 70 };
            Session session = table.Add(Stage.Players(slow).Build(), SessionMode.Offline);
            table.Run(5);
            session.SetClock(() => nowNs);
            session.SetProfiling(true);
            table.Run(10);
            session.SetProfiling(false);
            table.Run(10);
            var counters = new List<ProfileCounter>();
            session.GetCounters(counters);
            ProfileCounter script = counters.Find(it => it.IsBehaviour);
            ProfileCounter phase = counters.Find(it => it.Name == "Simulate");
            Check.Equal(("Probe", 10UL, 700UL), (script.Name, script.Calls, script.SelfNs));
            Check.Equal((2, 700UL, 0UL), (phase.Depth, phase.TotalNs, phase.SelfNs));

            session.SetClock(null);
            session.SetProfiling(true);
            table.Run(1);
            session.GetCounters(counters);
            Check.True(counters[0].Calls == 1 && counters[0].TotalNs > 0);
        }

        [Test]
        private static void AClockOrAMarkerThatThrowsIsReportedAndChangesNoResult()
        {
            using var table = new Table();
            Session host = table.Add(Stage.Players(new Sprinter()).Build(), SessionMode.Host);
            Session client = table.Add(host.Game, SessionMode.Client);
            var markers = new Nesting();
            client.SetMarkers(markers);
            table.Run(100);
            markers.Throws = true;
            Check.Throws<CallbackException>(() => table.Run(1), "EndMarker", "TimeoutException");
            Check.True(markers.Begun > 1000 && markers.Open.Count == 0);

            client.SetMarkers(null);
            client.SetClock(() => throw new DivideByZeroException());
            client.SetProfiling(true);
            Check.Throws<CallbackException>(() => table.Run(1), "ReadClock", "DivideByZeroException");
            client.SetClock(null);
            table.CheckAgreement();
            Check.Equal(0UL, client.Stats.Desyncs);
        }
    }
}
