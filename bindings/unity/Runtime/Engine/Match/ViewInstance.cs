using System;
using System.Collections.Generic;
using UnityEngine;

namespace Lockstride
{
    /// <summary>Binds one GameObject to whichever object it shows.</summary>
    internal sealed class ViewInstance : IView
    {
        private readonly Transform root, graphics;

        // The graphics' own pose, as the designer left it, and the same relative to the root in metres.
        private readonly Vector3 restPosition, offset;
        private readonly Quaternion restRotation, turn;

        // The root's own scale, and the scale of its body that is shown on top of that.
        private readonly Vector3 restScale;
        private readonly bool hasBody;
        private Vector3 bodyScale = Vector3.one;

        // Where it was last placed: as drawn, and as in the newest tick.
        private FxPose drawn, simulated;

        internal ViewInstance(LockstrideView view, Templates.Entry entry)
        {
            (View, root, IsChild) = (view, view.transform, entry.Parent != null);
            foreach (Templates.Entry child in entry.Children)
            {
                LockstrideView inner = Templates.ChildOf(view, child.ChildName);
                if (inner == null) continue;
                // It is seen while its own object exists.
                inner.gameObject.SetActive(false);
                Children.Add(new ViewInstance(inner, child));
            }
            (restScale, hasBody) = (root.localScale, view.TryGetComponent(out LockstrideBody _));
            Behaviours = Array.ConvertAll(view.GetComponents<PredictedScript>(), script => script.NewBehaviour());
            if (view.Graphics == root) return;
            graphics = view.Graphics;
            (restPosition, restRotation) = (graphics.localPosition, graphics.localRotation);
            Quaternion toRoot = Quaternion.Inverse(root.rotation);
            (offset, turn) = (toRoot * (graphics.position - root.position), toRoot * graphics.rotation);
        }

        public IReadOnlyList<SimBehaviour> Behaviours { get; }

        internal LockstrideView View { get; }

        /// <summary>Whether it is a part of its parent's instance, and is destroyed or reused only with that.</summary>
        internal bool IsChild { get; }

        internal List<ViewInstance> Children { get; } = new List<ViewInstance>();

        /// <summary>Whether it is a scene's own GameObject, which is never destroyed or reused.</summary>
        internal bool IsPlaced { get; set; }

        /// <summary>Otherwise, what it is a copy of.</summary>
        internal LockstrideView Origin { get; set; }

        public void Place(in Shown shown)
        {
            if (View == null) return;
            (View.owner, View.isOwner, View.drawnTime) = (shown.Owner, shown.IsOwner, shown.Time);
            drawn = simulated = shown.Pose;
            if (hasBody && View.Session.View.TryGetScale(shown.Id, out FxVec3 scale)) SetBodyScale(scale.ToVector3());
            // On the verified timeline an object is drawn for a while after its predicted end.
            StateReader predicted = View.Session.Predicted;
            if (graphics != null && predicted.Exists(shown.Id)) simulated = predicted.GetObject(shown.Id).Pose;
            WritePose();
        }

        internal void Show(Session session, in Shown shown)
        {
            (View.Session, View.id) = (session, shown.Id);
            Place(shown);
            View.gameObject.SetActive(true);
        }

        internal void Hide()
        {
            View.gameObject.SetActive(false);
            (View.Session, View.owner, View.isOwner) = (null, PlayerId.None, false);
            // The next match measures an object of a scene again, and must not find a correction in the offset.
            if (graphics != null) (graphics.localPosition, graphics.localRotation) = (restPosition, restRotation);
            SetBodyScale(Vector3.one);
        }

        private void WritePose()
        {
            root.SetPositionAndRotation(simulated.position.ToVector3(), simulated.rotation.ToQuaternion());
            if (graphics != null)
            {
                Quaternion rotation = drawn.rotation.ToQuaternion();
                graphics.SetPositionAndRotation(drawn.position.ToVector3() + rotation * Scaled(offset), rotation * turn);
            }
            // Unity has moved the children too, and one that is still will not be placed again.
            foreach (ViewInstance child in Children)
            {
                if (child.View != null && child.View.Session != null) child.WritePose();
            }
        }

        /// <summary>It writes only a change, so a script may animate the scale of a body that keeps its size.</summary>
        private void SetBodyScale(Vector3 scale)
        {
            if (scale.x == bodyScale.x && scale.y == bodyScale.y && scale.z == bodyScale.z) return;
            bodyScale = scale;
            root.localScale = Scaled(restScale);
        }

        private Vector3 Scaled(Vector3 vector) =>
            new Vector3(vector.x * bodyScale.x, vector.y * bodyScale.y, vector.z * bodyScale.z);
    }
}
