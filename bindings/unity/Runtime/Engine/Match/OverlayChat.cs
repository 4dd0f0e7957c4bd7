using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using UnityEngine;

namespace Lockstride
{
    /// <summary>The overlay's last few messages, and a field from which to send one to everybody.</summary>
    internal sealed class OverlayChat
    {
        private const int MaxLines = 5, MaxLetters = 200;

        private readonly Queue<string> lines = new Queue<string>();
        private GUIStyle plain;
        private string typed = "";

        internal void Clear() => lines.Clear();

        internal void Add(SessionMessage message)
        {
            string text = message.Bytes.Length <= 4 * MaxLetters ? Encoding.UTF8.GetString(message.Bytes) : "";
            // A game's own messages need not be text.
            bool isText = text != "" && !text.Any(letter => char.IsControl(letter) || letter == '\uFFFD');
            string sender = message.From.IsNone ? "a spectator" : message.From.ToString();
            if (lines.Count == MaxLines) lines.Dequeue();
            lines.Enqueue($"{sender}: {(isText ? text : $"({message.Bytes.Length} bytes)")}");
        }

        /// <summary>Gives what to do for a click, or null.</summary>
        internal Action Draw(OverlayControls controls, Session session)
        {
            // Or a player's tags would restyle the overlay.
            plain ??= new GUIStyle(GUI.skin.label) { richText = false };
            foreach (string line in lines) GUILayout.Label(line, plain);
            typed = controls.TextField(typed);
            if (!controls.Button("Send to all") || typed == "") return null;
            return () =>
            {
                session.SendMessage(PlayerId.None, Recipients.All, Encoding.UTF8.GetBytes(typed));
                typed = "";
            };
        }
    }
}
