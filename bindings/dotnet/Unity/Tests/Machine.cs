using System.Collections.Generic;
using System.Linq;
using Lockstride.Testing;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Lockstride.UnityTests
{
    /// <summary>One player's copy of the scene, and their keyboard.</summary>
    internal sealed class Machine
    {
        internal Machine(Scene scene)
        {
            (Scene, Manager) = (scene, Project.All<LockstrideManager>(scene).Single());
            scene.Contents.Process = Process;
        }

        internal Scene Scene { get; }
        internal LockstrideManager Manager { get; }
        internal Session Session => Manager.Session;
        internal Process Process { get; } = new Process();
        internal Devices Devices { get; } = new Devices();
        internal (float X, float Z) Stick { get => Devices.Stick; set => Devices.Stick = value; }
        internal HashSet<KeyCode> Held => Devices.Held;

        /// <summary>The local player's object as it is drawn, or null.</summary>
        internal LockstrideView Own => Visible<LockstrideView>().FirstOrDefault(view => view.IsOwner);

        internal T[] Visible<T>() where T : Component =>
            Process.Scenes.SelectMany(Project.All<T>).Where(part => part.gameObject.activeInHierarchy).ToArray();

        /// <summary>Where this machine draws an object.</summary>
        internal Vector3 Sees(ObjectId id) => Visible<LockstrideView>().Single(view => view.Id == id).Graphics.position;

        internal void Tap(KeyCode key) => Devices.WentDown.Add(key);

        /// <summary>Clicks the overlay's control that has this text, and lets the click take effect.</summary>
        internal void Click(string text)
        {
            Frame();
            Check.True(GUILayout.Drawn.Contains(text), $"there is no {text} to click");
            Rect control = GUILayout.Row(GUILayout.Drawn.IndexOf(text));
            Devices.Pointer = new Vector2(control.x + 5, control.y + 5);
            Tap(KeyCode.Mouse0);
            Frame();
            Frame();
        }

        /// <summary>Types one character in each frame.</summary>
        internal void Type(string text)
        {
            foreach (char letter in text)
            {
                Devices.Typed = letter.ToString();
                if (letter == '\b') Tap(KeyCode.Backspace);
                Frame();
            }
        }

        /// <summary>Runs code as one of this machine's scripts would, blind to the other machines' scenes.</summary>
        internal void Do(System.Action action)
        {
            Process.Current = Process;
            try { action(); }
            finally { Process.Current = null; }
        }

        internal void Frame()
        {
            Devices.Current = Devices;
            Do(Player.Frame);
            Devices.WentDown.Clear();
            (Devices.Typed, Devices.MouseDelta) = ("", default);
        }
    }
}
