using System;
using UnityEditor;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>Draws in the scene view what has no Unity collider to show it.</summary>
    internal static class PartGizmos
    {
        private const int Segments = 24;
        private const GizmoType WhenSelected = GizmoType.Selected | GizmoType.InSelectionHierarchy;

        /// <summary>The character's outline, with a ring at the height of its highest step.</summary>
        [DrawGizmo(WhenSelected)]
        internal static void DrawCharacter(LockstrideCharacter character, GizmoType type)
        {
            Vector3 position = character.transform.position;
            float radius = character.radius.ToFloat();
            Gizmos.color = new Color(0.3f, 0.9f, 1);
            if (character.shape == CharacterShape.Sphere)
            {
                Capsule(position - Vector3.up * radius, radius, 2 * radius);
                return;
            }
            Capsule(position, radius, character.height.ToFloat());
            Gizmos.color = new Color(1, 0.8f, 0.2f);
            Arc(position + Vector3.up * character.stepHeight.ToFloat(), Vector3.right * radius,
                Vector3.forward * radius, 1);
        }

        /// <summary>A character of the default size, and the way that it will face.</summary>
        [DrawGizmo(WhenSelected | GizmoType.NotInSelectionHierarchy | GizmoType.Pickable)]
        internal static void DrawSpawnPoint(LockstrideSpawnPoint point, GizmoType type)
        {
            Vector3 feet = point.transform.position;
            Gizmos.color = new Color(0.4f, 1, 0.4f);
            Capsule(feet, 0.5f, 2);
            Gizmos.DrawLine(feet + Vector3.up, feet + Vector3.up + point.transform.rotation * Vector3.forward);
        }

        private static void Capsule(Vector3 feet, float radius, float height)
        {
            Vector3 up = Vector3.up * radius, low = feet + up, high = feet + Vector3.up * height - up;
            Arc(low, Vector3.right * radius, Vector3.forward * radius, 1);
            Arc(high, Vector3.right * radius, Vector3.forward * radius, 1);
            foreach (Vector3 side in new[] { Vector3.right * radius, Vector3.forward * radius })
            {
                Arc(high, side, up, 0.5);
                Arc(low, side, up * -1, 0.5);
                Gizmos.DrawLine(low + side, high + side);
                Gizmos.DrawLine(low - side, high - side);
            }
        }

        private static void Arc(Vector3 centre, Vector3 from, Vector3 toward, double turns)
        {
            Vector3 last = centre + from;
            for (int i = 1; i <= Segments; i++)
            {
                double angle = 2 * Math.PI * turns * i / Segments;
                Vector3 next = centre + from * (float)Math.Cos(angle) + toward * (float)Math.Sin(angle);
                Gizmos.DrawLine(last, next);
                last = next;
            }
        }
    }
}
