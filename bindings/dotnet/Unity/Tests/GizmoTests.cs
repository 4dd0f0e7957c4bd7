using Lockstride.Editing;
using Lockstride.Testing;
using UnityEditor;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    internal static class GizmoTests
    {
        [Test]
        private static void TheManagerDrawsTheKindsOfLineThatItIsSetTo() => Run(project =>
        {
            Arena();
            Add<BoxCollider>("Gate", y: 5, z: 12).With(box => box.isTrigger = true).gameObject
                .AddComponent<LockstrideTrigger>();
            project.Save();
            LockstrideManager manager = project.Play().Manager;
            project.Wait(0.2);
            manager.gizmos = LineKinds.Triggers;
            EditorTests.Outlines(manager, new Vector3(-0.5f, 4.5f, 11.5f), new Vector3(0.5f, 5.5f, 12.5f));
            Check.Equal((12 * 2, 1f), (Gizmos.Points.Count, Gizmos.color.r));

            Gizmos.Points.Clear();
            manager.gizmos = LineKinds.None;
            DebugGizmos.DrawMatch(manager, GizmoType.NonSelected);
            Check.Equal(0, Gizmos.Points.Count);
        });
    }
}
