using System;
using System.Collections.Generic;
using System.Linq;
using Lockstride.Testing;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    internal static class ClipTests
    {
        [Test]
        private static void AClipIsShownInPlaceOfTheMatchWhichGoesOn() => Run(project =>
        {
            Menu("Set Up Walker Sample");
            Machine[] machines = project.PlayThree(machine => machine.Manager.ReplayBufferSeconds = 3);
            (Machine watcher, Machine walker) = (machines[1], machines[2]);
            (ObjectId own, ObjectId other) = (watcher.Own.Id, walker.Own.Id);
            var calls = new List<string>();
            watcher.Manager.ClipStarted += clip => calls.Add(clip.FollowedPlayer.ToString());
            watcher.Manager.ClipStopped += () => calls.Add("stopped");

            Vector3 start = watcher.Sees(other);
            ulong from = watcher.Session.Verified.Tick;
            (walker.Stick, watcher.Stick) = ((start.x / 8, start.z / 8), (0.2f, 0));
            project.Wait(1);
            walker.Stick = (0, 0);
            project.Wait(0.5);
            Vector3 end = watcher.Sees(other);
            watcher.Do(() =>
            {
                using Replay clip = watcher.Session.Clip(from, watcher.Session.Verified.Tick);
                watcher.Manager.PlayClip(clip, walker.Session.LocalPlayer);
            });
            project.Wait(0.05);
            Check.True((end - start).magnitude > 2 && watcher.Own.Id == other && watcher.Visible<LockstrideView>().Length == 3);
            Check.True(watcher.Manager.TryGetView(other, out LockstrideView view) && view.Session == watcher.Manager.ClipSession);
            SampleTests.Near(start, watcher.Sees(other));

            // The watcher's stick is still held, and nothing samples it.
            project.Wait(0.7);
            Vector3 waiting = machines[0].Sees(own);
            project.Wait(0.9);
            SampleTests.Near(end, watcher.Sees(other));
            SampleTests.Near(waiting, machines[0].Sees(own));

            project.Wait(1, () => Check.Equal(3, watcher.Visible<LockstrideView>().Length));
            Check.True(watcher.Manager.ClipSession == null && watcher.Own.Id == own && machines[0].Sees(own).x > waiting.x + 0.2);
            Check.True(calls.SequenceEqual(new[] { walker.Session.LocalPlayer.ToString(), "stopped" }));
            watcher.Stick = (0, 0);
            project.CheckAgreement();
        });

        [Test]
        private static void TheOverlayPlaysAnInstantReplayAndAStopEndsIt() => Run(project =>
        {
            Menu("Set Up Walker Sample");
            Machine machine = project.Play();
            machine.Manager.ReplayBufferSeconds = 2;
            project.Wait(3);
            machine.Click("Instant replay");
            machine.Frame();
            Session first = machine.Manager.ClipSession;
            Check.True(first.Predicted.Tick < machine.Session.Predicted.Tick - 100);
            machine.Click("Back to the match");
            machine.Frame();
            Check.True(first.IsDisposed && machine.Manager.ClipSession == null);

            machine.Click("Instant replay");
            machine.Frame();
            Session second = machine.Manager.ClipSession;
            machine.Do(machine.Manager.Stop);
            Check.True(second.IsDisposed && machine.Visible<LockstrideView>().Length == 0);
            Check.Throws<InvalidOperationException>(() => machine.Manager.PlayClip(null), "none is running");
        });

        [Test]
        private static void TheOverlaySendsAndShowsMessages() => Run(project =>
        {
            Menu("Set Up Walker Sample");
            Machine[] machines = project.PlayThree();
            var heard = new List<SessionMessage>();
            machines[2].Manager.MessageReceived += heard.Add;
            machines[1].Click("");
            machines[1].Type("<b>hi");
            machines[1].Click("Send to all");
            project.Wait(1);
            machines[0].Session.SendMessage(PlayerId.Authority, Recipients.AllPlayers, new byte[] { 0, 255 });
            project.Wait(1);
            machines[2].Frame();
            Check.True(heard.Select(message => message.From).SequenceEqual(new[] { machines[1].Session.LocalPlayer, PlayerId.Authority }));
            Check.True(GUILayout.Drawn.Contains($"{machines[1].Session.LocalPlayer}: <b>hi"));
            Check.True(GUILayout.Drawn.Contains("the authority: (2 bytes)"));
        });
    }
}
