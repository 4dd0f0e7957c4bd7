using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Lockstride.UnityTests
{
    /// <summary>One player's copy of the scene, and their keyboard.</summary>
    internal sealed class Machine
    {
        private readonly HashSet<KeyCode> taps = new HashSet<KeyCode>();

        internal Machine(Scene scene) => (Scene, Manager) = (scene, Project.All<LockstrideManager>(scene).Single());

        internal Scene Scene { get; }
        internal LockstrideManager Manager { get; }
        internal Session Session => Manager.Session;
        internal (float X, float Z) Stick { get; set; }
        internal HashSet<KeyCode> Held { get; } = new HashSet<KeyCode>();

        /// <summary>The local player's object as it is drawn, or null.</summary>
        internal LockstrideView Own => Visible<LockstrideView>().FirstOrDefault(view => view.IsOwner);

        internal T[] Visible<T>() where T : Component =>
            Project.All<T>(Scene).Where(part => part.gameObject.activeInHierarchy).ToArray();

        /// <summary>Where this machine draws an object.</summary>
        internal Vector3 Sees(ObjectId id) => Visible<LockstrideView>().Single(view => view.Id == id).Graphics.position;

        internal void Tap(KeyCode key) => taps.Add(key);

        internal void Frame()
        {
            (Input.Horizontal, Input.Vertical) = Stick;
            Input.WentDown.UnionWith(taps);
            Input.Held.UnionWith(Held);
            taps.Clear();
            Player.Frame(Scene);
            Input.WentDown.Clear();
            Input.Held.Clear();
        }
    }
}
