using System;
using System.IO;
using System.Text;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class ReplayTests
    {
        private sealed class Leaky : SimBehaviour<int>
        {
            private int calls;

            protected override void Simulate(ref int state, Sim sim) => state = ++calls;
        }

        [Test]
        private static void AMatchIsRecordedVerifiedAndPlayed()
        {
            GameBuilder builder = Stage.Players(new Sprinter());
            builder.BuildId = "build 7";
            using Game game = builder.Build();
            var (hosts, clients) = (new MemoryStream(), new MemoryStream());
            using var table = new Table();
            Session host = table.Add(game, SessionMode.Host);
            host.StartRecording(hosts);
            table.Add(game, SessionMode.Client).StartRecording(clients);
            table.Run(300);
            Check.True(host.IsRecording);
            Check.Equal(ReplayEnding.CutShort, Replay.FromBytes(hosts.ToArray()).Info.Ending);
            table.CheckAgreement();

            using Replay replay = Replay.FromBytes(hosts.ToArray());
            Check.True(replay.Info.Ending == ReplayEnding.Whole && replay.Info.BuildId == "build 7"
                && !host.IsRecording);
            Check.Equal(1u, replay.GetLevel(0).Summary.Colliders);
            ReplayReport verified = replay.Verify(game), compared = replay.Compare(Replay.FromBytes(clients.ToArray()));
            Check.True(!verified.Differs && verified.AgreedTicks > 290, verified.Text);
            Check.True(!compared.Differs && compared.AgreedTicks > 200, compared.Text);

            Session playback = table.Add(game, SessionMode.Playback, new SessionOptions { Replay = replay });
            playback.Seek(200);
            Check.Equal(200ul, playback.Verified.Tick);
            playback.SetPlaybackSpeed(400);
            table.Run(30);
            Check.True(playback.Phase == SessionPhase.Ended && playback.Verified.Hash == host.Verified.Hash);
        }

        [Test]
        private static void PlaybackGoesOnPastDamageAndReportsTheGap()
        {
            using Game game = Stage.Players(new Sprinter()).Build();
            using var table = new Table();
            var file = new MemoryStream();
            Session live = table.Add(game, SessionMode.Offline);
            RecordSettings settings = RecordSettings.Default;
            settings.PoseIntervalTicks = 3;
            live.StartRecording(file, settings);
            table.Run(200);
            live.StopRecording();
            byte[] bytes = file.ToArray();
            bytes[Encoding.ASCII.GetString(bytes).IndexOf("TICK", StringComparison.Ordinal) + 40] ^= 1;

            using Replay replay = Replay.FromBytes(bytes);
            Check.True(replay.Info.Ending == ReplayEnding.Damaged && replay.Info.Gaps == 1 && replay.Info.HasPoses);
            Check.Equal(120ul, replay.GetGap(0).ToTick);
            Session playback = table.Add(game, SessionMode.Playback, new SessionOptions { Replay = replay });
            playback.Seek(30);
            Check.True(playback.TryPollNotice(out Notice seen) && playback.Verified.Tick == 120);
            table.Run(100);
            Check.True(seen.Kind == NoticeKind.ReplayGap && seen.Count == 120, seen.Text);
            Check.Equal(replay.Info.LastHash, playback.Verified.Hash);
        }

        [Test]
        private static void AFullDiskEndsTheRecordingButNotTheMatch()
        {
            using var table = new Table();
            Session session = table.Add(Stage.Players(new Sprinter()).Build(), SessionMode.Offline);
            var (broken, second) = (new MemoryStream(), new MemoryStream());
            session.StartRecording(broken);
            broken.Dispose();
            Check.Throws<IOException>(() => table.Run(120), "recording has stopped");
            session.StartRecording(second);
            table.Run(30);
            session.StopRecording();
            Check.Equal(ReplayEnding.Whole, Replay.FromBytes(second.ToArray()).Info.Ending);
        }

        [Test]
        private static void FuzzingFindsStateKeptOutsideState()
        {
            var (dice, bytes) = (new Rng(3), new byte[2000]);
            for (int index = 0; index < bytes.Length; index++) bytes[index] = (byte)dice.NextUInt32();
            Stage.Players(new Sprinter()).Build().Fuzz(bytes, maxTicks: 100);
            Game leaky = Stage.Players(new Leaky()).Build();
            Check.Equal(Status.SyncTestFailed,
                Check.Throws<LockstrideException>(() => leaky.Fuzz(bytes), "Leaky").Status);
        }

        [Test]
        private static void TheSyncTestFindsStateKeptOutsideState()
        {
            using var table = new Table();
            table.Add(Stage.Players(new Sprinter()).Build(), SessionMode.Offline).SetSyncTest(4);
            table.Run(60);
            table.Add(Stage.Players(new Leaky()).Build(), SessionMode.Offline).SetSyncTest(4);
            Check.Equal(Status.SyncTestFailed, Check.Throws<LockstrideException>(() => table.Run(60), "Leaky").Status);
        }
    }
}
