using System;
using System.Net.Sockets;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class RelayTests
    {
        private const uint FrameUs = 16_667;

        private static void RunUntil(Func<bool> isDone, UdpTransport clock, Action frame)
        {
            for (int count = 0; !isDone(); count++)
            {
                Check.True(count < 3000, "it did not happen in 50 s");
                clock.WaitForFrame(FrameUs);
                frame();
            }
        }

        [Test]
        private static void AFriendJoinsByInvitation()
        {
            using Game game = Stage.Players(new Sprinter()).Build();
            using UdpTransport hosting = UdpTransport.ListenWithRelay(TestRelay.Text);
            using var table = new Table();
            table.Add(game, SessionMode.Host, new SessionOptions { Transport = hosting });
            Check.True(hosting.Invitation == null, "the relay cannot have answered yet");
            RunUntil(() => hosting.Invitation != null, hosting, () => table.Run(1));
            Check.True(ReferenceEquals(hosting.Invitation, hosting.Invitation), "each read made a string");

            string pasted = $"\u201c{hosting.Invitation.ToLowerInvariant()}\u201d\r\n";
            using UdpTransport joining = UdpTransport.ConnectWithRelay(TestRelay.Text, pasted);
            Check.Equal((0ul, PeerRoute.Relayed), (joining.DialInvitation(hosting.Invitation), joining.RouteOf(0).Value));
            Session client = table.Add(game, SessionMode.Client, new SessionOptions { Transport = joining });
            RunUntil(() => client.Phase == SessionPhase.Running && joining.RouteOf(0) == PeerRoute.Direct,
                hosting, () => table.Run(1));
            Check.True(joining.RouteOf(7) == null && joining.RelayFault == RelayFault.None);
            table.Run(60);
            table.CheckAgreement();
        }

        [Test]
        private static void MistakesAreNamed()
        {
            Check.Throws<SocketException>(() => UdpTransport.ListenWithRelay("127.0.0.1"), "has no user");
            Check.Throws<SocketException>(() => UdpTransport.ConnectWithRelay(TestRelay.Text, "7GQ4"), "this has 4");
            using UdpTransport udp = UdpTransport.ListenWithRelay("stranger" + TestRelay.Text);
            RunUntil(() => udp.RelayFault != RelayFault.None, udp, () => udp.TryReceive(0, new byte[1], out _, out _));
            Check.Equal("the relay refused the user or the password", UdpTransport.Describe(udp.RelayFault));
        }
    }
}
