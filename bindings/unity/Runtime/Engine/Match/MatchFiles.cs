using System.IO;
using UnityEngine;

namespace Lockstride
{
    /// <summary>The files that let a match go on another time: a save, and this player's ticket.</summary>
    internal static class MatchFiles
    {
        /// <summary>Null for an empty name. A relative one is in the folder that outlasts updates of the game.</summary>
        internal static string PathOf(string name) =>
            string.IsNullOrWhiteSpace(name) ? null : Path.Combine(Application.persistentDataPath, name.Trim());

        /// <summary>A file that holds anything but a ticket is left alone.</summary>
        internal static byte[] ReadOrMakeTicket(string path)
        {
            byte[] fresh = Keys.NewTicket();
            if (!File.Exists(path)) Write(path, fresh);
            byte[] ticket = File.ReadAllBytes(path);
            if (ticket.Length == fresh.Length) return ticket;
            throw new IOException($"'{path}' is not a ticket file. Give Ticket File another name.");
        }

        /// <summary>Null if there is no file yet.</summary>
        internal static Snapshot ReadSave(string path, Game game)
        {
            try
            {
                return File.Exists(path) ? Snapshot.FromBytes(game, File.ReadAllBytes(path)) : null;
            }
            catch (LockstrideException cause)
            {
                throw new IOException($"Cannot go on from the Save File '{path}': {cause.Message}", cause);
            }
        }

        /// <summary>A program that is killed meanwhile leaves the old file whole.</summary>
        internal static void Write(string path, byte[] bytes)
        {
            string draft = path + ".part";
            Directory.CreateDirectory(Path.GetDirectoryName(path));
            using (var file = new FileStream(draft, FileMode.Create))
            {
                file.Write(bytes, 0, bytes.Length);
                file.Flush(true);
            }
            if (File.Exists(path)) File.Replace(draft, path, null);
            else File.Move(draft, path);
        }
    }
}
