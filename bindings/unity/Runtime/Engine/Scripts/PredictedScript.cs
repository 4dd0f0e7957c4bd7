using System;
using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// What every predicted script has. Derive from <see cref="Predicted{TState}"/> or
    /// <see cref="Predicted{TInput, TState}"/>.
    /// </summary>
    /// <remarks>
    /// Callbacks that take a <see cref="Sim"/> run on one inactive copy of the prefab, on behalf of all its objects
    /// and perhaps many times for one tick. That copy gets no Awake or Start. Input and view callbacks run on the
    /// instance that is seen.
    /// </remarks>
    [RequireComponent(typeof(LockstrideView))]
    public abstract class PredictedScript : MonoBehaviour
    {
        private protected PredictedScript() { }

        /// <summary>The object that this instance shows. Not for simulation callbacks.</summary>
        public LockstrideView View => TryGetComponent(out LockstrideView view) ? view.Visible(this) : null;

        /// <summary>Whether a player on this machine owns the object. Not for simulation callbacks.</summary>
        public bool IsOwner => View.IsOwner;

        /// <summary>The running match, or null while the instance is hidden. Not for simulation callbacks.</summary>
        public Session Session => View.Session;

        /// <summary>
        /// The instance has begun to show an object. It may have shown another before, so reset it here.
        /// </summary>
        protected virtual void OnShown() { }

        /// <summary>The object has gone, and the instance is about to be switched off.</summary>
        protected virtual void OnHidden() { }

        /// <summary>Virtual, so that IL2CPP sees each generic instance at compile time.</summary>
        internal abstract SimBehaviour NewBehaviour();

        /// <summary>Another template beside this one, to take the CONFIG that a replay was recorded with.</summary>
        internal PredictedScript CopyTemplate()
        {
            PredictedScript copy = Instantiate(this, transform.parent);
            LockstrideView[] from = gameObject.GetComponentsInChildren<LockstrideView>(true);
            LockstrideView[] to = copy.gameObject.GetComponentsInChildren<LockstrideView>(true);
            for (int i = 0; i < from.Length; i++)
            {
                (to[i].isTemplate, to[i].prefab, to[i].id) = (true, from[i].prefab, from[i].id);
                (to[i].parent, to[i].childName) = (from[i].parent, from[i].childName);
            }
            return copy;
        }
    }

    /// <summary>The callbacks that scripts with and without input share.</summary>
    public abstract class PredictedScript<TState> : PredictedScript where TState : unmanaged
    {
        private protected PredictedScript() { }

        /// <summary>
        /// The STATE that is drawn, with its numbers, angles, vectors and rotations blended as the pose is. Not for
        /// simulation callbacks.
        /// </summary>
        public TState BlendedState
        {
            get
            {
                LockstrideView view = View;
                if (view.Session != null && view.Session.View.TryGetView(view.Id, out IView shown))
                {
                    for (int slot = 0; slot < shown.Behaviours.Count; slot++)
                    {
                        if (shown.Behaviours[slot] is SimBehaviourBase<TState> own && ReferenceEquals(own.Script, this))
                        {
                            return own.BlendedState;
                        }
                    }
                }
                throw new InvalidOperationException($"'{name}' shows no object, so it has no blended STATE.");
            }
        }

        /// <summary>The STATE that each object starts with. It is asked for once, as the match starts.</summary>
        protected virtual TState GetInitialState() => default;

        /// <summary>Names the signals that it listens for, alike on every instance of the script.</summary>
        protected virtual void Subscribe(Subscriptions<TState> signals) { }

        /// <summary>Runs once, in the tick after the object was created.</summary>
        protected virtual void OnCreate(ref TState state, Sim sim) { }

        /// <summary>Runs at the end of the tick that deleted the object.</summary>
        protected virtual void OnDelete(ref TState state, Sim sim) { }

        /// <summary>A trigger has begun to touch something. Both objects are told.</summary>
        protected virtual void OnTriggerEntered(ObjectId other, ref TState state, Sim sim) { }

        /// <summary>A trigger has stopped touching something. The other object may have been deleted.</summary>
        protected virtual void OnTriggerExited(ObjectId other, ref TState state, Sim sim) { }

        /// <summary>
        /// A body has begun to touch something, which is the level if the contact has no other object.
        /// </summary>
        protected virtual void OnContactEnter(in BodyContact contact, ref TState state, Sim sim) { }

        /// <summary>A body has stopped touching something.</summary>
        protected virtual void OnContactExit(in BodyContact contact, ref TState state, Sim sim) { }

        /// <summary>A joint with an end on this object has broken. The objects at both ends are told.</summary>
        protected virtual void OnJointBreak(in BrokenJoint joint, ref TState state, Sim sim) { }

        /// <summary>
        /// Runs each frame on the visible instance, with the STATE that is drawn and the last one that is final.
        /// </summary>
        protected virtual void UpdateView(in TState state, TState? verified) { }
    }
}
