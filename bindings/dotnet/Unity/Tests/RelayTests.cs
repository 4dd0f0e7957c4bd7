using System;
using System.IO;
using System.Threading;
using Lockstride.Testing;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    internal static class RelayTests
    {
        private static void WaitInRealTime(Project project, Func<bool> isDone, string what)
        {
            for (int count = 0; !isDone(); count++)
            {
                Check.True(count < 500, $"waited in vain for {what}");
                project.Wait(0.1, () => Thread.Sleep(10));
            }
        }

        private static string Overlay(Machine machine)
        {
            machine.Frame();
            return string.Join("\n", GUILayout.Drawn);
        }

        [Test]
        private static void AFriendJoinsByAPastedInvitationAndTakesOver() => Run(project =>
        {
            Menu("Set Up Walker Sample");
            (Machine host, Machine friend) = (project.Play(), project.AddMachine());
            host.Manager.startsByItself = friend.Manager.startsByItself = false;
            host.Manager.allowLoneSurvivor = friend.Manager.allowLoneSurvivor = true;
            host.Manager.Relay = TestRelay.Text;
            friend.Manager.ReadCommandLine(new[] { "game", "-relay", TestRelay.Text });
            Check.Throws<IOException>(() => friend.Manager.StartMatch(SessionMode.Client), "an invitation has 24");
            friend.Manager.ListenAddress = "0.0.0.0";
            Check.Throws<IOException>(() => friend.Manager.StartMatch(SessionMode.Host), "Listen Address");

            string announced = null;
            host.Manager.InvitationChanged += invitation => announced = invitation;
            host.Click("Host");
            WaitInRealTime(project, () => announced != null, "an invitation");
            host.Click("Copy invitation");
            friend.Click("Paste invitation");
            Check.Equal(announced, friend.Manager.Address);
            friend.Click("Client");
            WaitInRealTime(project, () => friend.Own != null && Overlay(friend).Contains(", direct"), "a direct route");
            Check.True(friend.Manager.Invitation == null, "only a host's invitation is of use");

            friend.Manager.InvitationChanged += invitation => announced = invitation;
            host.Click("Stop");
            WaitInRealTime(project, () => announced != friend.Manager.Address, "the successor's invitation");
            Check.True(friend.Session.IsAuthority && Overlay(friend).Contains(announced), Overlay(friend));
        });

        [Test]
        private static void WithNoRelayAFriendTakesOverIfTheManagersAllow() => Run(project =>
        {
            Menu("Set Up Walker Sample");
            (Machine host, Machine friend) = (project.Play(), project.AddMachine());
            host.Manager.startsByItself = friend.Manager.startsByItself = false;
            host.Manager.allowLoneSurvivor = friend.Manager.allowLoneSurvivor = true;
            host.Manager.HostMigration = friend.Manager.HostMigration = true;
            host.Manager.Port = 0;
            host.Click("Host");
            friend.Manager.Port = (ushort)host.Manager.LocalEndPoint.Port;
            friend.Click("Client");
            WaitInRealTime(project, () => friend.Own != null && friend.Session.HasHostMigration, "the friend to join");
            host.Click("Stop");
            WaitInRealTime(project, () => friend.Session.IsAuthority, "the friend to take over");
        });
    }
}
