using System.Collections.Generic;
using System.Linq;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class HostMigrationTests
    {
        private static List<Notice> Notices(Session session)
        {
            var notices = new List<Notice>();
            while (session.TryPollNotice(out Notice notice)) notices.Add(notice);
            return notices;
        }

        [Test]
        private static void AMatchOutlivesAHostThatCrashesAndOneThatLeaves()
        {
            using Game game = Stage.Players(new Sprinter()).Build();
            using var table = new Table();
            table.Network.HostMigration = true;
            SessionSettings settings = SessionSettings.Default;
            settings.AllowLoneSurvivor = true;
            Session first = table.Add(game, SessionMode.Host);
            table.Add(game, SessionMode.Client, new SessionOptions { Settings = settings });
            var laggy = new LaggyTransport(table.Network.Open(2), Stage.BadLink());
            table.Add(game, SessionMode.Client, new SessionOptions { Settings = settings, Transport = laggy });
            table.Run(240);
            Check.True(table.Sessions.All(session => session.HasHostMigration && session.Epoch == 0));

            first.Dispose();
            table.Run(240);
            Session second = table.Sessions.Skip(1).Single(session => session.IsAuthority);
            Session last = table.Sessions.Skip(1).Single(session => !session.IsAuthority);
            Check.Equal(1UL, Notices(second).Single(notice => notice.Kind == NoticeKind.BecameHost).Count);
            Check.Equal(
                (ulong)table.Sessions.IndexOf(second), Notices(last).Single(notice => notice.Kind == NoticeKind.HostChanged).Peer);

            PlayerId player = last.LocalPlayer;
            second.Close();
            table.Run(60);
            Check.Equal((true, 2U, player), (last.IsAuthority, last.Epoch, last.LocalPlayer));
            Check.Throws<LockstrideException>(() => last.SetPeerAddress(0, new byte[Session.MaxAddressBytes + 1]), "address");
            laggy.Dispose();
        }

        [Test]
        private static void AVirtualHostThatWasCutOffRejoins()
        {
            using Game game = Stage.Players(new Sprinter()).Build();
            using var match = new VirtualMatch(1);
            foreach (SessionMode mode in new[] { SessionMode.Host, SessionMode.Client, SessionMode.Client })
            {
                match.Add(game, new SessionOptions { Mode = mode }).SetLocalAddress();
            }
            foreach (uint partition in new uint[] { 0, 1, 0 })
            {
                MatchMachine host = match.GetMachine(0);
                host.Partition = partition;
                match.SetMachine(0, host);
                match.RunFor(2_000_000);
            }
            Check.True(match.Authority > 0 && !match.Sessions[0].IsAuthority && match.Finish());
        }
    }
}
