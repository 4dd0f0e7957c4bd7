using System;
using System.Runtime.CompilerServices;

namespace UnityEngine
{
    public class Object
    {
        private string ownName = "";

        public string name
        {
            get => Named.ownName;
            set => Named.ownName = value;
        }

        internal bool IsDestroyed { get; set; }

        /// <summary>The id in its file, which survives a save and a load.</summary>
        internal ulong FileId { get; set; } = Player.NextFileId();

        private Object Named => this is Component component ? component.gameObject : Alive(this);

        public static bool operator ==(Object x, Object y) => ReferenceEquals(OrNull(x), OrNull(y));
        public static bool operator !=(Object x, Object y) => !(x == y);
        public static implicit operator bool(Object exists) => exists != null;

        public static T Instantiate<T>(T original) where T : Object => Instantiate(original, null);

        public static T Instantiate<T>(T original, Transform parent) where T : Object =>
            Instantiate(original, parent, false);

        public static T Instantiate<T>(T original, Transform parent, bool worldPositionStays) where T : Object
        {
            GameObject source = original is Component component ? component.gameObject : (GameObject)(Object)original;
            var copier = new Copier(keepsIds: false);
            GameObject clone = copier.Copy(source)[0];
            clone.name += "(Clone)";
            clone.transform.SetParent(parent, worldPositionStays);
            if (parent == null) clone.MoveTo(SceneManagement.SceneManager.GetActiveScene());
            return (T)copier.CopyOf(original);
        }

        public static void Destroy(Object obj)
        {
            if (!Application.isPlaying)
            {
                throw new InvalidOperationException("Destroy may not be called from edit mode.");
            }
            Player.Doomed.Add(obj);
        }

        public static void DestroyImmediate(Object obj)
        {
            if (obj == null) return;
            if (obj is GameObject gameObject) gameObject.Dismantle();
            else if (obj is Component component) component.gameObject.Remove(component);
            obj.IsDestroyed = true;
        }

        public override bool Equals(object other) => (other == null || other is Object) && this == (Object)other;
        public override int GetHashCode() => RuntimeHelpers.GetHashCode(this);

        internal static T Alive<T>(T target) where T : Object => target.IsDestroyed
            ? throw new InvalidOperationException($"The {target.GetType().Name} has been destroyed.")
            : target;

        private static Object OrNull(Object target) => target is null || target.IsDestroyed ? null : target;
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject =>
            (T)Copier.FillNulls(Activator.CreateInstance(typeof(T), true));
    }

    public class Component : Object
    {
        public GameObject gameObject => Alive(this).Holder;
        public Transform transform => gameObject.transform;

        internal GameObject Holder { get; set; }

        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public T[] GetComponents<T>() => gameObject.GetComponents<T>();
        public bool TryGetComponent<T>(out T component) => gameObject.TryGetComponent(out component);
    }

    public class Behaviour : Component
    {
        [SerializeField] private bool isEnabled = true;

        public bool enabled
        {
            get => Alive(this).isEnabled;
            set
            {
                isEnabled = value;
                gameObject.Refresh();
            }
        }

        public bool isActiveAndEnabled => enabled && gameObject.activeInHierarchy;
    }

    public class MonoBehaviour : Behaviour
    {
        internal bool IsAwake { get; set; }
        internal bool IsRunning { get; set; }
        internal bool HasStarted { get; set; }
    }

    /// <summary>A component whose script has been deleted. GetComponents gives null in its place.</summary>
    internal sealed class MissingScript : MonoBehaviour { }
}
