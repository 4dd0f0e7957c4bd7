using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Lockstride.Testing;
using Lockstride.Tests.Twin;

namespace Lockstride.Tests
{
    internal static class MessageTests
    {
        private const ulong Second = 1_000_000;

        private static VirtualMatch Start(Game game, MessageFilter filter = null)
        {
            var match = new VirtualMatch(1);
            match.Add(game, new SessionOptions { Mode = SessionMode.Server, FilterMessage = filter });
            match.Add(game, new SessionOptions { Mode = SessionMode.Client }, Stage.BadLink());
            match.Add(game, new SessionOptions { Mode = SessionMode.Client }, Stage.BadLink());
            match.Add(game, new SessionOptions { Mode = SessionMode.Spectator }, Stage.BadLink());
            match.RunFor(3 * Second);
            return match;
        }

        private static ulong Say(Session session, Recipients to, string text) =>
            session.SendMessage(PlayerId.None, to, Encoding.UTF8.GetBytes(text));

        private static string Heard(Session session)
        {
            var lines = new List<string>();
            while (session.TryPollMessage(out SessionMessage message))
            {
                lines.Add($"{message.From}: {Encoding.UTF8.GetString(message.Bytes)}");
            }
            return string.Join("; ", lines);
        }

        [Test]
        private static void MessagesReachOnlyTheirRecipients()
        {
            using Game game = WalkerGame.Build();
            using VirtualMatch match = Start(game);
            PlayerId first = match.Sessions[1].LocalPlayer, second = match.Sessions[2].LocalPlayer;
            Say(match.Sessions[0], Recipients.Of(first), "a card");
            match.RunFor(Second);
            Say(match.Sessions[1], Recipients.Of(new[] { second, PlayerId.Authority }), "");
            match.RunFor(Second);
            Say(match.Sessions[3], Recipients.AllPlayers, "gg");
            match.RunFor(Second);
            Check.Equal($"{first}: |the authority: a card; nobody: gg|{first}: ; nobody: gg|",
                string.Join("|", match.Sessions.Select(Heard)));

            var longest = new byte[SessionMessage.MaxBytes];
            new Random(1).NextBytes(longest);
            int sent = 0;
            while (match.Sessions[1].TrySendMessage(first, Recipients.AllSpectators, longest, out _)) sent++;
            Check.Throws<LockstrideException>(() => Say(match.Sessions[1], Recipients.All, "more"), "too many");
            match.RunFor(20 * Second);
            Check.True(sent == 8 && match.Sessions[3].TryPollMessage(out SessionMessage got) && got.Bytes.SequenceEqual(longest));
            Check.Throws<LockstrideException>(() => match.Sessions[1].SendCommand(PlayerId.Authority, default), "only the authority");
            match.Sessions[0].SendCommand(PlayerId.Authority, default);
            Check.True(match.Finish());
        }

        [Test]
        private static void AFilterRefusesRewritesAndMayThrow()
        {
            using Game game = WalkerGame.Build();
            using VirtualMatch match = Start(game, (message, state) =>
            {
                Check.True(state.Tick > 0 && message.Peer == 1);
                string text = Encoding.UTF8.GetString(message.Bytes);
                (message.Bytes, message.To) = (Encoding.UTF8.GetBytes(text + "!"), Recipients.AllSpectators);
                return text == "boom" ? throw new InvalidOperationException("a broken filter") : text != "spam";
            });
            Session sender = match.Sessions[1];
            ulong[] refused = { Say(sender, Recipients.All, "spam"), Say(sender, Recipients.All, "boom") };
            Say(sender, Recipients.All, "hello");
            Check.Throws<CallbackException>(() => match.RunFor(2 * Second), "The message was refused");
            match.RunFor(2 * Second);
            Check.Equal($"|||{sender.LocalPlayer}: hello!", string.Join("|", match.Sessions.Select(Heard)));
            var told = new List<ulong>();
            while (sender.TryPollNotice(out Notice notice))
            {
                if (notice.Kind == NoticeKind.MessageRefused) told.Add(notice.MessageId);
            }
            Check.True(told.SequenceEqual(refused));
        }

        [Test]
        private static void AClipCutInAListenerHoldsThePredictedEventAndCanBeSaved()
        {
            using Game game = WalkerGame.Build();
            using VirtualMatch match = Start(game);
            Session live = match.Sessions[1];
            Check.Throws<LockstrideException>(() => live.Clip(0, 1), "replay buffer is off");
            live.SetReplayBuffer(2 * Second);
            match.RunFor(2 * Second);

            (Replay clip, Session killCam, ulong jumpTick, int samples) = (null, null, 0, 0);
            live.SetSampler<Controls>(null, (ref Controls input, InputContext _) => input.jump = ++samples == 10);
            live.Listen((in Jumped _, in EventInfo info) =>
            {
                if (!info.IsFirst) return;
                Check.True(info.Tick > live.Verified.Tick);
                (clip, jumpTick) = (live.Clip(info.Tick - 30, info.Tick), info.Tick);
                killCam = new Session(game, new SessionOptions { Mode = SessionMode.Playback, Replay = clip });
                killCam.Follow(live.LocalPlayer);
            });
            match.RunFor(Second);
            using (clip)
            using (killCam)
            {
                var heard = new List<ulong>();
                killCam.Listen((in Jumped _, in EventInfo info) => heard.Add(info.Tick));
                for (ulong frame = 0; frame <= 31; frame++) killCam.Update(frame * 16_667);
                Check.True(heard.SequenceEqual(new[] { jumpTick }) && killCam.Phase == SessionPhase.Ended);
                Check.True(killCam.GetFollowedInput<Controls>().jump && killCam.FollowedPlayer == live.LocalPlayer);
                using Replay saved = Replay.FromBytes(clip.ToBytes());
                Check.True(saved.Info.LastTick == jumpTick && !saved.Verify(game).Differs);
            }
        }
    }
}
