using System;
using System.Collections.Generic;
using System.Text;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class SessionTests
    {
        private sealed class Strict : SimBehaviour<RunInput, int>
        {
            protected override void SanitizeInput(ref RunInput input) => input = default;
        }

        private static Game NewGame() => Stage.Players(new Sprinter()).Build();

        [Test]
        private static void AHostTwoClientsAndASpectatorAgreeOnABadLink()
        {
            using var table = new Table();
            Session host = table.Add(NewGame(), SessionMode.Host);
            Session client = table.Add(NewGame(), SessionMode.Client);
            table.Add(NewGame(), SessionMode.Client);
            table.Add(NewGame(), SessionMode.Spectator);
            int predicted = 0, settled = 0, confirmed = 0, verified = 0;
            client.Listen((in Leapt leapt, in EventInfo info) =>
            {
                predicted += info.Status == EventStatus.Predicted ? 1 : 0;
                settled += info.IsFirst ? 0 : 1;
                confirmed += info.Status == EventStatus.Confirmed ? 1 : 0;
            });
            client.Listen((in Leapt leapt, in EventInfo info) => verified++, verifiedOnly: true);
            table.Run(600);

            var peers = new List<PeerInfo>();
            Check.True(host.GetPeers(peers) == 3 && peers[0].RoundTripUs > 80_000 && host.IsAuthority
                && !client.IsAuthority);
            Check.True(client.LocalPlayers.Count == 1 && client.LocalPlayers.Contains(client.LocalPlayer));
            table.CheckAgreement();
            Check.True(client.Stats.Rollbacks > 50 && client.Stats.Desyncs == 0);
            Check.True(predicted > 5 && predicted == settled && confirmed > 15 && confirmed == verified);
            var runners = new List<ObjectId>();
            Check.Equal(3, host.Verified.FindAll<Sprinter>(runners));
            foreach (ObjectId id in runners) Check.Near(0.5, host.Verified.GetState<RunState>(id).Farthest, 1e-4);
        }

        [Test]
        private static void ASteadyFrameWithRollbacksAllocatesNothing()
        {
            using var table = new Table();
            Session host = table.Add(NewGame(), SessionMode.Host);
            Session client = table.Add(NewGame(), SessionMode.Client);
            table.Add(NewGame(), SessionMode.Client);
            host.AddBot();
            host.SetBotSampler((ref RunInput input, InputContext context) =>
                input.X = context.State.Tick % 40 < 20 ? 1 : -1);
            int leaps = 0;
            client.Listen((in Leapt leapt, in EventInfo info) => leaps++);
            var peers = new List<PeerInfo>();
            void Run(int frames)
            {
                for (; frames > 0; frames--)
                {
                    table.Run(1);
                    while (client.TryPollNotice(out _)) host.GetPeers(peers);
                    host.GetPeers(peers);
                }
            }
            Run(300);

            (ulong rollbacks, int leapsBefore) = (client.Stats.Rollbacks, leaps);
            long before = GC.GetAllocatedBytesForCurrentThread();
            Run(600);
            long after = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(new object[1]);
            Check.True(GC.GetAllocatedBytesForCurrentThread() > after,
                "this runtime's counter misses a small allocation");
            Check.Equal(0, after - before, "bytes");
            Check.True(client.Stats.Rollbacks > rollbacks + 100 && leaps > leapsBefore + 10);
        }

        [Test]
        private static void SamplersFeedPeopleAndBots()
        {
            using var table = new Table();
            Session session = table.Add(NewGame(), SessionMode.Offline);
            PlayerId guest = session.AddPlayer(), bot = session.AddBot();
            InputContext kept = null;
            session.SetSampler<RunInput>(null, (ref RunInput input, InputContext context) =>
                input.X = context.Player == guest ? 0.25f : 0);
            session.SetBotSampler((ref RunInput input, InputContext context) =>
            {
                kept = context;
                input.X = context.IsBot && context.Space.CastRay(new FxVec3(50, 1, 0), FxVec3.Down, 2, out _)
                    ? 0.125f : 0;
            });
            session.SetInputDelay(2);
            table.Run(20);

            var runners = new List<ObjectId>();
            session.Predicted.FindAll(runners);
            double[] expected = { 0, 0.25, 0.125 };
            for (int seat = 0; seat < 3; seat++)
            {
                Check.Near(expected[seat], session.Predicted.GetState<RunState>(runners[seat]).Farthest, 1e-4);
            }
            Check.Throws<InvalidOperationException>(() => _ = kept.State.Tick, "Do not keep it");
            session.RemovePlayer(bot);
            table.Run(5);
            Check.Equal(2, session.Predicted.Players.Count);

            using var resumed =
                new Session(session.Game, new SessionOptions { Snapshot = new Snapshot(session.Verified) });
            Check.Equal(session.Verified.Hash, resumed.Verified.Hash);
        }

        [Test]
        private static void TwoSanitizersOfOneInputAreRefused() => Check.Throws<SchemaException>(
            () => Stage.Players(new Sprinter(), new Strict()).Build(), "Sprinter and Strict", "SanitizeInput");

        [Test]
        private static void TheAuthorityDecidesWhoPlays()
        {
            using var table = new Table();
            Session server = table.Add(NewGame(), SessionMode.Server, new SessionOptions
            {
                Admit = applicant =>
                {
                    if (Encoding.UTF8.GetString(applicant.Credentials) != "sesame")
                    {
                        applicant.Refuse("wrong password" + new string('é', 300));
                    }
                    applicant.Payload = null;
                },
            });
            byte[] password = Encoding.UTF8.GetBytes("sesame");
            Session friend = table.Add(NewGame(), SessionMode.Client, new SessionOptions { Credentials = password });
            Session stranger = table.Add(NewGame(), SessionMode.Client);
            Session outdated = table.Add(Stage.Players(new Probe()).Build(), SessionMode.Client);
            table.Run(120);
            Check.Equal(SessionPhase.Running, friend.Phase);
            Check.True(stranger.CloseReason.Cause == DisconnectCause.Refused
                && stranger.CloseReason.Text.Contains("wrong passwordé"));
            Check.Equal(DisconnectCause.Incompatible, outdated.CloseReason.Cause);

            // The program restarts, and gets its seat back.
            (byte[] ticket, PlayerId seat) = (friend.GetTicket(), friend.LocalPlayer);
            friend.Dispose();
            Session again =
                table.Add(NewGame(), SessionMode.Client, new SessionOptions { Ticket = ticket });
            table.Run(120);
            Check.True(again.LocalPlayer == seat && server.Verified.Players.Count == 1);
            server.RemovePeer(4, "be nice");
            table.Run(60);
            Check.True(again.CloseReason.Cause == DisconnectCause.Removed
                && again.CloseReason.Text.Contains("be nice"));
        }

        [Test]
        private static void AClientPinsItsServersLastingKey()
        {
            using var table = new Table();
            byte[] key = Keys.NewPrivateKey();
            Session server = table.Add(NewGame(), SessionMode.Server, new SessionOptions { PrivateKey = key });
            Session Pin(string pinned) => table.Add(NewGame(), SessionMode.Client, new SessionOptions { ServerKey = pinned });
            Session right = Pin(Keys.PublicKeyOf(key)), wrong = Pin(Keys.PublicKeyOf(Keys.NewPrivateKey()));
            table.Run(120);
            Check.True(right.Phase == SessionPhase.Running && right.GetServerKey() == server.GetServerKey());
            Check.Equal(DisconnectCause.WrongKey, wrong.CloseReason.Cause);
            Check.Throws<LockstrideException>(() => Pin(""), "64 hexadecimal digits");
            Check.Throws<ArgumentException>(() => Keys.PublicKeyOf(new byte[16]), "32 bytes");
        }

        [Test]
        private static void ClosingDeliversCommandsAndASlowLinkIsNoticed()
        {
            using var table = new Table();
            Session server = table.Add(NewGame(), SessionMode.Server);
            Session leaver = table.Add(NewGame(), SessionMode.Client);
            var narrow = new LaggyTransport(table.Network.Open(2), LinkSettings.Default);
            table.Add(NewGame(), SessionMode.Client, new SessionOptions { Transport = narrow });
            table.Run(120);
            leaver.SendCommand(leaver.LocalPlayer, new byte[1]);
            leaver.Close();
            Check.True(leaver.IsClosing);
            table.Run(60);
            Check.True(!leaver.IsClosing && leaver.Stats.CommandsDropped == 0 && server.Verified.Players.Count == 1);

            LinkSettings link = LinkSettings.Default;
            link.BitsPerSecond = 8000;
            narrow.SetSettings(link);
            table.Run(400);
            bool isTold = false;
            while (server.TryPollNotice(out Notice notice)) isTold |= notice.Kind == NoticeKind.LinkTooSlow && notice.Peer == 2;
            Check.True(isTold && narrow.QueueDelayUs(table.NowUs) > 100_000);
            narrow.Dispose();
        }

        [Test]
        private static void ADesyncIsRepairedAndItsFieldNamed()
        {
            using var table = new Table();
            table.Add(NewGame(), SessionMode.Server);
            Session client = table.Add(NewGame(), SessionMode.Client);
            table.Run(120);
            client.CorruptVerified(client.Verified.Single<Sprinter>(), "Sprinter.Jumps");
            table.Run(120);
            var notices = new List<Notice>();
            while (client.TryPollNotice(out Notice notice)) notices.Add(notice);
            Check.True(notices.Find(notice => notice.Kind == NoticeKind.Desync).ToString().Contains("Sprinter.Jumps"));
            table.CheckAgreement();
        }
    }
}
