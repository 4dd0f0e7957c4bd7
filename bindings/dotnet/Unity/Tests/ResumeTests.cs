using System.IO;
using System.Linq;
using Lockstride.Testing;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    /// <summary>The manager's save and ticket files, and the overlay's buttons for seats.</summary>
    internal static class ResumeTests
    {
        private static Machine[] PlayWithFiles(Project project)
        {
            Menu("Set Up Walker Sample");
            return project.PlayThree(machine =>
            {
                string folder = $"machine {project.Machines.IndexOf(machine)}";
                (machine.Manager.SaveFile, machine.Manager.TicketFile) = ($"{folder}/save", $"{folder}/ticket");
            });
        }

        [Test]
        private static void AFriendHostsTheirOwnSaveAndTheOverlayDealsWithTheSeatsThatWait() => Run(project =>
        {
            Machine[] machines = PlayWithFiles(project);
            ObjectId[] own = machines.Select(machine => machine.Own.Id).ToArray();
            machines[2].Click("Save");
            foreach (Machine machine in machines) machine.Do(machine.Manager.Stop);

            var network = new LoopbackNetwork(LinkSettings.Default, 8);
            (Machine host, Machine client) = (machines[2], machines[0]);
            host.Do(() => host.Manager.StartMatch(SessionMode.Host, network.Open(0)));
            client.Do(() => client.Manager.StartMatch(SessionMode.Client, network.Open(1)));
            project.Wait(2);
            Check.Equal((own[2], own[0]), (host.Own.Id, client.Own.Id));

            host.Click("Give player 2 to the next to join");
            client.Click("Add a local player");
            project.Wait(1);
            Check.Equal(2, client.Visible<LockstrideView>().Count(view => view.IsOwner));
            client.Click("Remove player 1");
            project.Wait(1);
            Check.Equal((own[1], 2), (client.Own.Id, host.Visible<Walker>().Length));
        });

        [Test]
        private static void ArgumentsNameTheFilesAndAGamesOwnAreLeftToIt() => Run(project =>
        {
            LockstrideManager manager = Add<LockstrideManager>("Manager");
            manager.ReadCommandLine("-saveFile a -ticketFile b -save slot -ticket token".Split(' '));
            Check.Equal(("a", "b"), (manager.SaveFile, manager.TicketFile));
        });

        [Test]
        private static void AHostSavesByItselfAndADamagedSaveIsLeftAlone() => Run(project =>
        {
            Machine[] machines = PlayWithFiles(project);
            Machine host = machines[0];
            string path = Path.Combine(Application.persistentDataPath, "machine 0", "save");
            host.Manager.saveSeconds = 1;
            project.Wait(1.5);
            Check.True(File.Exists(path) && !File.Exists(path.Replace("machine 0", "machine 1")));
            ulong tick = host.Session.Verified.Tick;
            foreach (Machine machine in machines) machine.Do(machine.Manager.Stop);

            host.Do(() => host.Manager.StartMatch(SessionMode.Offline));
            Check.Equal((tick, 2), (host.Session.Verified.Tick, host.Session.WaitingPlayers.Count));
            host.Click("Give player 2 to a bot");
            host.Click("Free player 3");
            project.Wait(0.5);
            Check.Equal((0, 2), (host.Session.WaitingPlayers.Count, host.Visible<Walker>().Length));
            host.Do(host.Manager.Stop);

            File.WriteAllText(path, "a poem");
            Check.Throws<IOException>(() => host.Do(() => host.Manager.StartMatch(SessionMode.Offline)), "Save File");
            Check.Equal("a poem", File.ReadAllText(path));
        });
    }
}
