using System;
using System.Collections.Generic;
using System.Linq;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class SeatTests
    {
        private const ulong Second = 1_000_000;

        private sealed class Heirs : GameRules
        {
            internal List<string> Seen { get; } = new List<string>();

            protected override void OnPlayerReplaced(PlayerId player, ReadOnlySpan<byte> payload, Sim sim) =>
                Seen.Add($"{player.Seat}:{payload[0]}");
        }

        [Test]
        private static void SeatsOfASaveWaitAndGoToOwnersBotsAndPlayersWhoDropIn()
        {
            var heirs = new Heirs();
            using Game hosted = Stage.Players(new Sprinter()).AddRules(heirs).Build();
            using Game joined = Stage.Players(new Sprinter()).AddRules(new Heirs()).Build();
            byte[][] tickets = Enumerable.Range(0, 4).Select(_ => Keys.NewTicket()).ToArray();
            PlayerId[] seats = Enumerable.Range(0, 4).Select(PlayerId.FromSeat).ToArray();
            using VirtualMatch first = new VirtualMatch(1), next = new VirtualMatch(2);
            foreach (byte[] ticket in tickets)
            {
                SessionMode mode = ticket == tickets[0] ? SessionMode.Host : SessionMode.Client;
                first.Add(joined, new SessionOptions { Mode = mode, Ticket = ticket });
                first.RunFor(Second);
            }
            using Snapshot save = Snapshot.FromBytes(hosted, first.Sessions[1].Verified.ToBytes());

            void Admit(Applicant applicant)
            {
                Check.True(!applicant.IsLocal && applicant.Waiting.Count == 2 && applicant.Seats.Contains(seats[2]));
                if (applicant.Credentials.Length == 0) applicant.Refuse("no password");
                applicant.Seats = new PlayerSet(seats[1]);
            }
            next.Add(hosted,
                new SessionOptions { Mode = SessionMode.Host, Ticket = tickets[3], Snapshot = save, Admit = Admit });
            next.Add(joined, new SessionOptions { Mode = SessionMode.Client, Ticket = tickets[0] });
            next.RunFor(Second);
            (Session host, Session client) = (next.Sessions[0], next.Sessions[1]);
            Check.Equal((seats[3], seats[0]), (host.LocalPlayer, client.LocalPlayer));
            Check.True(host.WaitingPlayers.SequenceEqual(new[] { seats[1], seats[2] }));
            Check.Throws<LockstrideException>(() => host.OpenSeat(seats[0]), "not waiting");

            host.GiveToBot(seats[1], new byte[] { 8 });
            host.OpenSeat(seats[2]);
            uint refused = client.RequestPlayer(), admitted = client.RequestPlayer(new byte[] { 9 }, new byte[] { 1 });
            next.RunFor(Second);
            var answers = new List<(NoticeKind, uint, PlayerId)>();
            while (client.TryPollNotice(out Notice notice)) answers.Add((notice.Kind, notice.Request, notice.Player));
            Check.Equal((NoticeKind.PlayerRefused, refused, default(PlayerId)), answers[1]);
            Check.Equal((NoticeKind.PlayerAdmitted, admitted, seats[1]), answers[2]);
            Check.Equal("1:8 1:9", string.Join(" ", heirs.Seen));

            client.RemovePlayer(seats[0]);
            next.RunFor(Second);
            Check.True(client.LocalPlayers.SequenceEqual(new[] { seats[1] }) && next.Finish());
        }
    }
}
