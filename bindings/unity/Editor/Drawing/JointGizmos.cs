using System;
using UnityEditor;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>Draws a selected joint as it is set up: its anchors, its axis and its limits.</summary>
    internal static class JointGizmos
    {
        private const int Segments = 24;

        /// <summary>The length of an axis and the radius of an arc, in metres.</summary>
        private const float Size = 0.3f;

        [DrawGizmo(GizmoType.Selected | GizmoType.InSelectionHierarchy)]
        internal static void DrawJoint(LockstrideJoint joint, GizmoType type)
        {
            // While a match runs, the object has left its rest pose, and the manager draws the real joint.
            if (joint.TryGetComponent(out LockstrideView view) && view.Session != null) return;
            Transform own = joint.transform;
            Vector3 anchor = own.TransformPoint(joint.anchor.ToVector3()), other = anchor;
            if (!joint.autoConfigureConnectedAnchor)
            {
                other = joint.connectedAnchor.ToVector3();
                if (joint.connectedBody != null) other = joint.connectedBody.transform.TransformPoint(other);
            }
            Gizmos.color = new Color(1, 0.6f, 0.1f);
            Cross(anchor);
            Cross(other);
            Gizmos.DrawLine(anchor, other);
            Vector3 axis = own.rotation * joint.Axis.Normalized.ToVector3();
            Gizmos.DrawLine(anchor, anchor + axis * Size);

            Gizmos.color = new Color(1, 0.9f, 0.3f);
            if (joint is LockstrideBallJoint ball && ball.useSwingLimit) Cone(anchor, axis, Radians(ball.swingLimit));
            if (!(joint is LockstrideDrivenJoint driven) || !driven.useLimits) return;
            (Fx min, Fx max) = (driven.limits.min, driven.limits.max);
            if (driven.IsAngular)
            {
                Vector3 zero = Across(axis, own.position - anchor) * Size;
                Sector(anchor, zero, Vector3.Cross(axis, zero), Radians(min), Radians(max));
                return;
            }
            Vector3 along = axis;
            if (joint is LockstrideWheelJoint wheel) along = own.rotation * wheel.suspensionAxis.Normalized.ToVector3();
            if (joint is LockstrideDistanceJoint) along = Unit(anchor - other);
            Cross(other + along * min.ToFloat());
            Cross(other + along * max.ToFloat());
            Gizmos.DrawLine(other + along * min.ToFloat(), other + along * max.ToFloat());
        }

        private static double Radians(Fx degrees) => degrees.ToDouble() * Math.PI / 180;

        private static Vector3 Unit(Vector3 vector) => vector * (1 / Math.Max(vector.magnitude, 1e-6f));

        /// <summary>A direction at right angles to the axis, on the side of <paramref name="toward"/>.</summary>
        private static Vector3 Across(Vector3 axis, Vector3 toward)
        {
            if (Vector3.Cross(axis, toward).magnitude < 0.001f)
            {
                toward = Math.Abs(axis.y) < 0.9f ? Vector3.up : Vector3.forward;
            }
            return Unit(Vector3.Cross(Vector3.Cross(axis, toward), axis));
        }

        private static void Cross(Vector3 point)
        {
            foreach (Vector3 arm in new[] { Vector3.right, Vector3.up, Vector3.forward })
            {
                Gizmos.DrawLine(point - arm * (Size / 10), point + arm * (Size / 10));
            }
        }

        private static void Sector(Vector3 centre, Vector3 zero, Vector3 quarter, double from, double to)
        {
            Vector3 last = centre;
            for (int i = 0; i <= Segments; i++)
            {
                Vector3 next = centre + Turned(zero, quarter, from + (to - from) * i / Segments);
                Gizmos.DrawLine(last, next);
                last = next;
            }
            Gizmos.DrawLine(last, centre);
        }

        private static void Cone(Vector3 tip, Vector3 axis, double angle)
        {
            Vector3 zero = Across(axis, Vector3.zero), quarter = Vector3.Cross(axis, zero), last = default;
            for (int i = 0; i <= Segments; i++)
            {
                Vector3 next = tip + Turned(axis, Turned(zero, quarter, 2 * Math.PI * i / Segments), angle) * Size;
                if (i > 0) Gizmos.DrawLine(last, next);
                if (i % (Segments / 4) == 0) Gizmos.DrawLine(tip, next);
                last = next;
            }
        }

        private static Vector3 Turned(Vector3 zero, Vector3 quarter, double angle) =>
            zero * (float)Math.Cos(angle) + quarter * (float)Math.Sin(angle);
    }
}
