using System;
using System.Linq;
using Lockstride.Testing;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    /// <summary>What a bake makes of a scene's colliders, judged by rays into the level that comes out.</summary>
    internal static class BakeTests
    {
        [Test]
        private static void PrimitivesFollowUnitysRulesForScale() => Run(project =>
        {
            var box = Add<BoxCollider>("Box");
            (box.center, box.size, box.transform.localScale) =
                (Vector3.up, new Vector3(1, 2, 3), new Vector3(-2, 1, 1));
            // Under a parent that is turned a quarter about y and twice as large: 4 wide along z, 6 along x, from y = 0 to 4.
            Transform parent = Add<LockstrideLevel>("Parent", x: 10).transform;
            (parent.localRotation, parent.localScale) = (Quaternion.Euler(0, 90, 0), Vector3.one * 2);
            box.transform.SetParent(parent, false);
            Add<SphereCollider>("Sphere", x: 20).transform.localScale = new Vector3(1, -2, 4);
            var capsule = Add<CapsuleCollider>("Capsule", x: 30);
            (capsule.direction, capsule.height, capsule.transform.localScale) = (0, 4, new Vector3(2, 1, 3));

            using var level = new Probe(project);
            level.TopIs(4, 12.9m, 1.9m);
            level.Misses(13.1m, 0);
            level.Misses(10, 2.1m);
            level.TopIs(2, 20, 0);
            level.TopIs(1.5m, 32.5m, 0);
            level.Misses(34.1m, 0);
        });

        [Test]
        private static void UnreadableMeshesAreBakedWithAllTheirSubMeshes() => Run(project =>
        {
            Add<LockstrideLevel>("Level");
            // A flat quad at y = 1, a triangle at y = 2 beside it, and a line that is no surface.
            var mesh = new Mesh
            {
                Vertices = new[] { (0, 1, 0), (1, 1, 0), (1, 1, 1), (0, 1, 1), (3, 2, 0), (4, 2, 0), (4, 2, 1) }
                    .Select(v => new Vector3(v.Item1, v.Item2, v.Item3)).ToArray(),
                SubMeshes = new[] { (MeshTopology.Quads, new[] { 0, 1, 2, 3 }),
                (MeshTopology.Triangles, new[] { 4, 5, 6 }), (MeshTopology.Lines, new[] { 1, 4 }) },
            };
            var shell = Add<MeshCollider>("Shell");
            (shell.sharedMesh, shell.transform.localScale) = (mesh, new Vector3(1, 3, 1));
            var hull = Add<MeshCollider>("Hull", z: 10);
            (hull.sharedMesh, hull.convex) = (mesh, true);
            Add<MeshCollider>("Empty");

            using var level = new Probe(project);
            level.TopIs(3, 0.1m, 0.9m);
            level.TopIs(3, 0.9m, 0.1m);
            level.TopIs(6, 3.9m, 0.1m);
            level.Misses(2, 0.1m);
            level.TopIs(1.5m, 1.5m, 10.001m);
            Logged("warning", "'Empty'", "missing");
        });

        [Test]
        private static void TerrainKeepsItsAxesAndHolesAndIgnoresRotationAndScale() => Run(project =>
        {
            Add<LockstrideLevel>("Level");
            var heights = new float[5, 5];
            for (int i = 0; i < 25; i++) heights[i / 5, i % 5] = i % 5 / 4f;
            var terrain = Add<TerrainCollider>("Terrain", 100, 1, 0);
            terrain.terrainData = new TerrainData
            {
                size = new Vector3(8, 4, 40),
                Heights = heights,
                Holes = { (3, 0) },
            };
            (terrain.transform.localRotation, terrain.transform.localScale) =
                (Quaternion.Euler(0, 45, 0), Vector3.one * 2);

            using var level = new Probe(project);
            level.TopIs(1.5m, 101, 35);
            level.TopIs(4.5m, 107, 15);
            level.Misses(107, 5);
        });

        [Test]
        private static void OnlyStaticSolidCollidersOnTheChosenLayersAreBaked() => Run(project =>
        {
            Add<LockstrideLevel>("Level").layers = ~(1 << 9);
            var kept = Add<BoxCollider>("Kept");
            kept.gameObject.layer = 31;
            kept.gameObject.AddComponent<LockstrideSurface>().surfaceTag = 77;
            Add<BoxCollider>("Trigger").isTrigger = true;
            Add<BoxCollider>("Disabled").enabled = false;
            Add<BoxCollider>("Inactive").gameObject.SetActive(false);
            Add<BoxCollider>("Editor only").gameObject.tag = "EditorOnly";
            Add<BoxCollider>("Scenery").gameObject.layer = 9;
            Add<BoxCollider>("Object").gameObject.AddComponent<LockstrideView>();
            Add<BoxCollider>("Debris").transform.SetParent(Add<Rigidbody>("Cart").transform, false);
            Add<CharacterController>("Old player");

            using var level = new Probe(project);
            Check.Equal(1, (int)level.Level.Summary.Colliders);
            Check.Equal(77UL, level.Cast(0, 0, 1u << 31).Value.Tag);
            Check.True(level.Cast(0, 0, ~(1u << 31)) == null, "the layer should be the GameObject's");
            Logged("warning", "'Cart/Debris'", "Rigidbody");
            Logged("warning", "CharacterController of 'Old player'", "left out");
        });

        [Test]
        private static void RearrangingTheHierarchyChangesNoByte() => Run(project =>
        {
            var level = Add<LockstrideManager>("Manager").GetComponent<LockstrideLevel>();
            GameObject[] parts = Enumerable.Range(0, 6).SelectMany(i => new[]
            {
                Add<BoxCollider>("Box", i).gameObject.AddComponent<LockstrideSurface>().gameObject,
                Add<LockstrideSpawnPoint>("Point", i).gameObject,
                Add<LockstrideView>("Thing", i).gameObject,
            }).ToArray();
            project.Save();
            (byte[] before, int writes) = (level.asset.Bytes, AssetDatabase.Writes);
            foreach (GameObject part in parts.Reverse()) part.transform.SetParent(level.transform, true);
            Menu("Bake Open Scenes");
            Check.True(before.SequenceEqual(level.asset.Bytes)
                && !project.Scene.isDirty, "nothing should have been touched");
            Check.Equal(writes, AssetDatabase.Writes);

            using var probe = new Probe(project);
            foreach (LockstrideSurface box in All<LockstrideSurface>(project.Scene))
            {
                Check.Equal((ulong)box.ColliderIndex, probe.Cast((int)box.transform.position.x, 0).Value.Collider.Id);
            }
        });

        [Test]
        private static void WhatCannotBeBakedIsNamedAndStopsPlay()
        {
            Refuses(() => Add<SphereCollider>("Sun").With(sun => sun.radius = 50_000), "SphereCollider of 'Sun'");
            Refuses(() => Add<BoxCollider>("Far", x: 40_000), "BoxCollider of 'Far'");
            Refuses(() => Add<LockstrideSpawnPoint>("Far", x: 40_000), "'Far'", "cannot be placed");
            Refuses(() => Add<LockstrideLevel>("Second"), "second in its scene");
            Refuses(() => All<LockstrideLevel>(SceneManager.GetActiveScene())[0].gameObject.AddComponent<LockstrideView>(), "above the level's");
            Refuses(() => Add<LockstrideCollider>("Door"), "'Door'", "Is Trigger off");
            Refuses(() => Add<BoxCollider>("Zone").gameObject.AddComponent<LockstrideTrigger>(), "'Zone'",
                "Is Trigger on");
            Refuses(() => Add<LockstrideCharacter>("Golem").gameObject.AddComponent<LockstrideCollider>(), "'Golem'",
                "only one");
            Refuses(() => Add<LockstrideView>("Ear").With(ear =>
            {
                Transform head = Add<LockstrideView>("Head").transform;
                Add<LockstrideView>("Ear").transform.SetParent(head, false);
                ear.transform.SetParent(head, false);
            }), "'Head/Ear'", "rename one");
            Refuses(() => Add<LockstrideView>("Ghost")
                .With(ghost => ghost.graphics = new GameObject("Sheet").transform), "'Ghost'", "not under it");
            Refuses(() => Add<Plate>("Plate").With(plate =>
            {
                plate.gameObject.AddComponent<BoxCollider>().isTrigger = true;
                Assign(plate, "door", Add<LockstrideView>("Hidden").With(door => door.gameObject.SetActive(false)));
            }), "Plate of 'Plate'", "'Hidden'", "active object");
        }

        [Test]
        private static void TwoPrefabsOfOneNameAreRefused() => Run(project =>
        {
            LockstrideManager manager = Arena(Prefab(Add<LockstrideView>("Crate")));
            AssetDatabase.CreateFolder("Assets", "More");
            manager.prefabs.Add(PrefabUtility.SaveAsPrefabAsset(
                Add<LockstrideView>("Crate").gameObject, "Assets/More/Crate.prefab").GetComponent<LockstrideView>());
            Menu("Bake Open Scenes");
            Logged("error", "Assets/More/Crate.prefab", "rename one");
        });

        internal static T With<T>(this T target, Action<T> change)
        {
            change(target);
            return target;
        }

        internal static void Refuses(Func<Component> addCulprit, params string[] words) => Run(project =>
        {
            var level = Add<LockstrideLevel>("Level");
            project.Save();
            byte[] before = level.asset.Bytes;
            Component culprit = addCulprit();
            EditorApplication.isPlaying = true;
            Check.True(!EditorApplication.isPlaying, $"play should have been refused for {words[0]}");
            Check.True(Logged(words).Context == culprit, "a click on the message should select the culprit");
            Check.True(before.SequenceEqual(level.asset.Bytes), "the last good bake should be kept");
        });
    }
}
