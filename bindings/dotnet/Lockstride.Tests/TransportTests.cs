using System;
using System.Collections.Generic;
using System.Net;
using System.Net.Sockets;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class TransportTests
    {
        private static readonly IPEndPoint AnyLocalPort = new IPEndPoint(IPAddress.Loopback, 0);

        [Test]
        private static void AMatchIsPlayedOverUdpWithLagInFront()
        {
            using Game game = Stage.Players(new Sprinter()).Build();
            using UdpTransport listening = UdpTransport.Listen(AnyLocalPort);
            using UdpTransport direct = UdpTransport.Connect("127.0.0.1", listening.LocalEndPoint.Port);
            using var laggy = new LaggyTransport(UdpTransport.Connect(listening.LocalEndPoint), Stage.BadLink());
            using var table = new Table();
            Session server = table.Add(game, SessionMode.Server, new SessionOptions { Transport = listening });
            table.Add(game, SessionMode.Client, new SessionOptions { Transport = direct });
            table.Add(game, SessionMode.Client, new SessionOptions { Transport = laggy });

            // An empty datagram, and one longer than any session's.
            direct.Send(0, 0, default);
            direct.Send(0, 0, new byte[20_000]);
            table.Run(300);
            var peers = new List<PeerInfo>();
            Check.Equal(2, server.GetPeers(peers));
            peers.Sort((a, b) => a.RoundTripUs.CompareTo(b.RoundTripUs));
            Check.True(peers[0].RoundTripUs < 50_000 && peers[1].RoundTripUs > 80_000);
            Check.Equal(direct.LocalEndPoint, listening.AddressOf(peers[0].Peer));
            table.CheckAgreement();
        }

        [Test]
        private static void AUdpClientAllocatesNothing()
        {
            using Game game = Stage.Players(new Sprinter()).Build();
            using UdpTransport listening = UdpTransport.Listen(AnyLocalPort);
            using UdpTransport dialling = UdpTransport.Connect(listening.LocalEndPoint);
            using var host = new Session(game, new SessionOptions { Mode = SessionMode.Host, Transport = listening });
            using var client =
                new Session(game, new SessionOptions { Mode = SessionMode.Client, Transport = dialling });
            long allocated = 0;
            for (ulong frame = 0; frame < 500; frame++)
            {
                host.Update(frame * Stage.FrameUs);
                long before = GC.GetAllocatedBytesForCurrentThread();
                client.Update(frame * Stage.FrameUs);
                if (frame >= 300) allocated += GC.GetAllocatedBytesForCurrentThread() - before;
            }
            Check.Equal(SessionPhase.Running, client.Phase);
            Check.Equal(0, allocated, "bytes");
        }

        [Test]
        private static void AClientMayStartBeforeItsServer()
        {
            using Game game = Stage.Players(new Sprinter()).Build();
            IPEndPoint address;
            using (UdpTransport first = UdpTransport.Listen(AnyLocalPort))
            {
                address = first.LocalEndPoint;
                Check.Throws<SocketException>(() => UdpTransport.Listen(address));
            }
            using UdpTransport dialling = UdpTransport.Connect(address);
            using var table = new Table();
            Session client = table.Add(game, SessionMode.Client, new SessionOptions { Transport = dialling });
            table.Run(60);
            using UdpTransport listening = UdpTransport.Listen(address);
            table.Add(game, SessionMode.Server, new SessionOptions { Transport = listening });
            table.Run(120);
            Check.Equal(SessionPhase.Running, client.Phase);
        }

        [Test]
        private static void StrangersAreForgottenAndKeepTheirNumbers()
        {
            var book = new AddressBook();
            ulong friend = book.Remember(new IPEndPoint(IPAddress.IPv6Loopback, 1));
            ulong stranger = book.Remember(new IPEndPoint(IPAddress.Loopback, 1));
            for (int port = 2; port < 3 * AddressBook.Generation; port++)
            {
                book.Remember(new IPEndPoint(IPAddress.Loopback, port));
                if (port % 4096 == 0) Check.Equal(IPAddress.IPv6Loopback, book.Find(friend).Address);
            }
            Check.True(book.Find(stranger) == null && book.Remember(new IPEndPoint(IPAddress.Loopback, 1)) == stranger);
        }

        [Test]
        private static void ALoopbackNetworkCanBeCutAndNeverJams()
        {
            using var network = new LoopbackNetwork(LinkSettings.Default);
            ITransport a = network.Open(1), b = network.Open(2);
            Check.Throws<ArgumentException>(() => network.Open(2), "already open");
            var buffer = new byte[4];
            a.Send(0, 2, new byte[] { 1, 2, 3, 4, 5, 6 });
            Check.True(b.TryReceive(0, buffer, out ulong peer, out int length) && peer == 1 && length == 4
                && buffer[3] == 4);

            LinkSettings cut = LinkSettings.Default;
            cut.Loss = 1;
            network.SetSettings(cut);
            a.Send(0, 2, buffer);
            Check.True(!b.TryReceive(1, buffer, out _, out _));
        }
    }
}
