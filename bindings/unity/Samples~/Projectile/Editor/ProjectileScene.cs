using Lockstride.Editing;
using UnityEditor;
using UnityEngine;

namespace Lockstride.Samples
{
    static class ProjectileScene
    {
        [MenuItem("Tools/Lockstride/Set Up Projectile Sample")]
        static void Create() => PlayableScene.Create("Projectile", scene =>
        {
            LockstrideView projectile = scene.AddPrefab<Projectile>(PrimitiveType.Sphere, 0.4f);
            var shooter = new SerializedObject(scene.Player.AddComponent<Shooter>());
            shooter.FindProperty("projectile").objectReferenceValue = projectile;
            shooter.ApplyModifiedPropertiesWithoutUndo();
        });
    }
}
