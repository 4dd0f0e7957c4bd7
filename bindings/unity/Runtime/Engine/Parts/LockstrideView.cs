using System;
using System.Collections.Generic;
using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Makes a prefab, or an object in a scene, one of the simulation's, and draws it. A serialised field of this type
    /// is how a predicted script refers to a prefab to create, or to another object of its scene. One that
    /// is under another in the hierarchy is a child of that one's object.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride View")]
    [DisallowMultipleComponent]
    public sealed class LockstrideView : MonoBehaviour
    {
        /// <summary>A timeline as assets store it. The default is zero, so that it is what an untouched view has.</summary>
        internal enum Choice { Automatic = 0, Predicted = 3, Verified = 1, PredictedIfOwned = 2 }

        [Tooltip("A child that gets the smoothed pose, while this transform gets the newest tick's. Put meshes and " +
            "cameras under it. With none, this transform is smoothed.")]
        [SerializeField] internal Transform graphics;

        [Tooltip("Switch an instance off and use it again when its object goes, instead of destroying it.")]
        [SerializeField] internal bool isPooled = true;

        [Tooltip("In a game with hitboxes: the time at which shots meet it, and so the timeline that it is drawn " +
            "on. Automatic is Verified with hitboxes or a Lockstride Collider.")]
        [SerializeField] internal RewindMode rewind;

        [Tooltip("When a client predicts it: within the manager's Prediction Radius, at any distance, or only while it " +
            "touches something predicted. Children follow the top of their hierarchy.")]
        [SerializeField] internal PredictionMode prediction;

        [Header("Smoothing")]
        [Tooltip("Predicted is drawn where the local player can touch it. Verified is never wrong, and always late. " +
            "Automatic is whichever makes shots land where they were aimed, and predicted if nothing has a hitbox.")]
        [SerializeField] internal Choice timeline = Choice.Automatic;

        [Tooltip("Seconds over which a correction fades; 0 for none. Too short, and the object jerks; too long, " +
            "and it is drawn where it cannot be hit.")]
        [SerializeField, Range(0, 2)] internal float fadeTime = 0.15f;

        [Tooltip("Metres. A larger correction snaps. Too low, and the object pops; too high, and it glides through " +
            "walls.")]
        [SerializeField] internal Fx snapDistance = 5;

        [Tooltip("Degrees. The same for a correction of its rotation.")]
        [SerializeField] internal Fx snapAngle = 50;

        [Tooltip("Seconds for which it coasts on the verified timeline when ticks stop coming.")]
        [SerializeField, Range(0, 2)] internal float maxExtrapolation;

        // Not serialised, even through a script reload, which ends the match that gave them.
        [NonSerialized] internal PrefabId prefab;
        [NonSerialized] internal ObjectId id;
        [NonSerialized] internal PlayerId owner;
        [NonSerialized] internal TickTime drawnTime;
        [NonSerialized] internal bool isOwner, isTemplate;
        [NonSerialized] internal LockstrideView parent;
        [NonSerialized] internal string childName;
        [NonSerialized] internal LockstrideJoint[] joints;

        /// <summary>
        /// The object that it shows. One that was placed in a scene has the same id all through the match, on every
        /// machine, so a simulation callback may use that of a serialised reference.
        /// </summary>
        public ObjectId Id => id;

        /// <summary>What its object is made from. On a prefab asset, what to pass to <c>sim.Create</c>.</summary>
        public PrefabId Prefab => prefab.IsNone ? PrefabId.Named(name) : prefab;

        /// <summary>The player who controls its object, or none. Not for simulation callbacks.</summary>
        public PlayerId Owner => Visible(this).owner;

        /// <summary>Whether that player is on this machine. Not for simulation callbacks.</summary>
        public bool IsOwner => Visible(this).isOwner;

        /// <summary>The time at which its object is drawn. Not for simulation callbacks.</summary>
        public TickTime DrawnTime => Visible(this).Session?.View.Binder.BindingOf(id) is ViewBinder.Binding binding
            ? Session.View.Binder.Present(binding).Time
            : drawnTime;

        /// <summary>The transform that moves smoothly, for a camera to follow.</summary>
        public Transform Graphics => graphics != null ? graphics : transform;

        [field: NonSerialized]
        internal Session Session { get; set; }

        internal LockstrideJoint[] Joints => joints ??= GetComponents<LockstrideJoint>();

        /// <summary>Lets a serialised reference to a prefab be passed to <c>sim.Create</c>.</summary>
        public static implicit operator PrefabId(LockstrideView prefab) => prefab != null
            ? prefab.Prefab
            : throw new ArgumentNullException(
            nameof(prefab), "A LockstrideView field is empty. Assign a prefab to it in the inspector.");

        /// <summary>
        /// In a simulation callback: the object that a serialised reference stands for. Within the script's own
        /// hierarchy that is the running object's relative, and otherwise it is <see cref="Id"/>.
        /// </summary>
        public ObjectId IdIn(Sim sim)
        {
            LockstrideView top = this;
            while (top.parent is object) top = top.parent;
            for (ObjectId above = sim.Id; sim.Exists(above); above = sim.GetParent(above))
            {
                if (sim.GetObject(above).Prefab == top.prefab) return IdUnder(above);
            }
            return id;
        }

        /// <summary>Its id, if the top of its hierarchy has this one.</summary>
        internal ObjectId IdUnder(ObjectId root) => parent is null ? root : parent.IdUnder(root).Child(childName);

        /// <summary>The nearest view above it, or null.</summary>
        internal LockstrideView FindParent()
        {
            for (Transform node = transform.parent; node != null; node = node.parent)
            {
                if (node.TryGetComponent(out LockstrideView view)) return view;
            }
            return null;
        }

        /// <summary>The nearest views under it, active or not.</summary>
        internal List<LockstrideView> FindChildren()
        {
            var found = new List<LockstrideView>(gameObject.GetComponentsInChildren<LockstrideView>(true));
            found.RemoveAll(view => view.FindParent() != this);
            return found;
        }

        internal LockstrideView Visible(Component asker) => !isTemplate ? this : throw new InvalidOperationException(
            $"{asker.GetType().Name} on '{name}' asked about its view in a simulation callback. The answer differs " +
            "between machines, so use sim.Id and sim.Owner there.");

        internal ViewSettings ToSettings()
        {
            ViewSettings settings = ViewSettings.Default;
            settings.Timeline = timeline switch
            {
                Choice.Predicted => Timeline.Predicted,
                Choice.Verified => Timeline.Verified,
                Choice.PredictedIfOwned => Timeline.PredictedIfOwned,
                _ => Timeline.Automatic,
            };
            settings.SnapDistance = snapDistance;
            settings.SnapDegrees = snapAngle;
            settings.FadeUs = Microseconds.Of(fadeTime);
            settings.MaxExtrapolationUs = Microseconds.Of(maxExtrapolation);
            return settings;
        }

        private void Reset()
        {
            for (int i = 0; i < transform.childCount; i++)
            {
                if (transform.GetChild(i).name == "Graphics") graphics = transform.GetChild(i);
            }
        }
    }
}
