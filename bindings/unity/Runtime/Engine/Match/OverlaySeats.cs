using System;
using System.Collections.Generic;

namespace Lockstride
{
    /// <summary>The overlay's buttons for saving, for a split screen, and for the seats that wait.</summary>
    internal static class OverlaySeats
    {
        /// <summary>More would run off the screen. The rest get their buttons as these are dealt with.</summary>
        private const int MaxWaitingShown = 4;

        internal static void List(LockstrideManager manager, List<(string Text, Action Click)> buttons)
        {
            buttons.Clear();
            Session session = manager.Session;
            if (session?.Phase != SessionPhase.Running || !manager.HasSeats) return;
            if (!string.IsNullOrWhiteSpace(manager.SaveFile)) buttons.Add(("Save", manager.Save));
            buttons.Add(("Add a local player", () => manager.RequestPlayer()));
            foreach (PlayerId player in session.LocalPlayers)
            {
                if (session.LocalPlayers.Count > 1) buttons.Add(($"Remove {player}", () => session.RemovePlayer(player)));
            }
            int shown = 0;
            foreach (PlayerId player in session.WaitingPlayers)
            {
                if (++shown > MaxWaitingShown) break;
                buttons.Add(($"Give {player} to the next to join", () => session.OpenSeat(player)));
                buttons.Add(($"Give {player} to a bot", () => session.GiveToBot(player)));
                buttons.Add(($"Free {player}", () => session.RemovePlayer(player)));
            }
        }
    }
}
