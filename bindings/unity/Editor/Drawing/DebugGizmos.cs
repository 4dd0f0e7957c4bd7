using System.Collections.Generic;
using UnityEditor;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>Draws the simulation's own debug lines: those of a running match, and of a baked level or hitbox.</summary>
    internal static class DebugGizmos
    {
        /// <summary>More would slow the scene view to a crawl, so a large level is drawn around the camera.</summary>
        private const uint MaxLines = 60_000;

        /// <summary>How far the camera goes, in metres, before a level's lines are found again.</summary>
        private const int CameraSlack = 4;

        private static readonly List<DebugLine> Lines = new List<DebugLine>();

        // Loading a level and listing its lines are too slow for every repaint.
        private static (LockstrideLevelAsset Asset, string Key) loaded;
        private static StandaloneSpace space;
        private static FxVec3 levelCentre;
        private static Vector3[] levelEnds;

        [DrawGizmo(GizmoType.Selected | GizmoType.NonSelected)]
        internal static void DrawMatch(LockstrideManager manager, GizmoType type)
        {
            if (manager.Session == null || manager.gizmos == LineKinds.None) return;
            manager.Session.View.DebugDraw(Lines, AroundCamera(manager.gizmos));
            DrawLines();
        }

        /// <summary>A hitbox as it will be baked. During a match, the manager draws the simulation's own.</summary>
        [DrawGizmo(GizmoType.Selected | GizmoType.InSelectionHierarchy)]
        internal static void DrawHitbox(LockstrideHitbox hitbox, GizmoType type)
        {
            static BakeFrame FrameOf(Transform node) =>
                node == null ? BakeFrame.Identity : Survey.FrameOf(node, FrameOf(node.parent));
            hitbox.ToHitbox(FrameOf(hitbox.transform)).DebugDraw(Lines);
            DrawLines();
        }

        /// <summary>A selected level as it was baked: what characters really meet.</summary>
        [DrawGizmo(GizmoType.Selected)]
        internal static void DrawLevel(LockstrideLevel level, GizmoType type)
        {
            if (level.asset == null) return;
            if (loaded != (level.asset, level.asset.key))
            {
                space?.Dispose();
                // Set first, so that a level that fails to load is reported once and not on every repaint.
                (loaded, space, levelEnds) = ((level.asset, level.asset.key), null, null);
                using Level baked = level.asset.Load();
                space = new StandaloneSpace(baked);
            }
            if (space == null) return;
            DebugDrawSettings settings = AroundCamera(LineKinds.Level);
            if (levelEnds == null || FxVec3.Distance(settings.Centre, levelCentre) > CameraSlack)
            {
                (levelCentre, levelEnds) = (settings.Centre, new Vector3[2 * space.Queries.DebugDraw(Lines, settings)]);
                for (int index = 0; index < Lines.Count; index++)
                {
                    levelEnds[2 * index] = Lines[index].From.ToVector3();
                    levelEnds[2 * index + 1] = Lines[index].To.ToVector3();
                }
            }
            Handles.color = new Color(0.3f, 0.9f, 1);
            if (levelEnds.Length > 0) Handles.DrawLines(levelEnds);
        }

        private static void DrawLines()
        {
            foreach (DebugLine line in Lines)
            {
                Gizmos.color = line.ToColor();
                Gizmos.DrawLine(line.From.ToVector3(), line.To.ToVector3());
            }
        }

        private static DebugDrawSettings AroundCamera(LineKinds kinds)
        {
            DebugDrawSettings settings = DebugDrawSettings.Default;
            (settings.Kinds, settings.MaxLines) = (kinds, MaxLines);
            if (Camera.current != null) settings.Centre = Camera.current.transform.position.ToFxVec3();
            return settings;
        }
    }
}
