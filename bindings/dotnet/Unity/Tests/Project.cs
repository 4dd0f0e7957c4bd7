using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using Lockstride.Editing;
using Lockstride.Testing;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace Lockstride.UnityTests
{
    /// <summary>A new Unity project with an empty scene open, and what a user does in it.</summary>
    internal sealed class Project
    {
        internal const string ScenePath = "Assets/Test.unity";

        static Project()
        {
            foreach (MethodInfo method in EditorMethods<InitializeOnLoadMethodAttribute>()) method.Invoke(null, null);
        }

        private Project()
        {
            EditorApplication.isPlaying = false;
            AssetDatabase.Assets.Clear();
            AssetDatabase.Dirty.Clear();
            EditorBuildSettings.scenes = Array.Empty<EditorBuildSettingsScene>();
            AssetDatabase.Folders.RemoveWhere(folder => folder != "Assets");
            (Application.isBatchMode, Application.runInBackground, Application.targetFrameRate) = (false, false, -1);
            (Application.isEditor, Application.ExitCode) = (true, null);
            (Time.timeScale, Time.timeAsDouble, Time.unscaledTimeAsDouble) = (1, 0, 0);
            (Debug.isDebugBuild, Player.LastFileId) = (true, 0);
            Scene = EditorSceneManager.NewScene(NewSceneSetup.EmptyScene, NewSceneMode.Single);
            Debug.Problems.Clear();
        }

        /// <summary>The scene that the project began with. Play mode and reopening replace it.</summary>
        internal Scene Scene { get; }

        internal List<Machine> Machines { get; } = new List<Machine>();

        /// <summary>
        /// Runs a test, leaves play mode, and fails on anything in the console that the test did not expect.
        /// </summary>
        internal static void Run(Action<Project> test)
        {
            FileUtil.ProjectFolder = Path.Combine(Path.GetTempPath(), $"lockstride-unity-{Guid.NewGuid():N}");
            Directory.CreateDirectory(FileUtil.ProjectFolder);
            Application.persistentDataPath = Path.Combine(FileUtil.ProjectFolder, "Data");
            try
            {
                test(new Project());
            }
            finally
            {
                Directory.Delete(FileUtil.ProjectFolder, true);
            }
            EditorApplication.isPlaying = false;
            Check.Equal(0, SceneManager.Listeners.Count, "listeners to Unity's static events");
            Check.Equal("", string.Join("\n", Debug.Problems.Select(problem => problem.Text).Take(3)));
        }

        /// <summary>Takes out of the console the messages that have all these words. There must be one.</summary>
        internal static (int Count, Object Context) Logged(params string[] words)
        {
            bool Matches((string Text, Object Context) problem) => words.All(problem.Text.Contains);
            Check.True(Debug.Problems.Any(Matches),
                $"no '{string.Join("', '", words)}' in: {string.Join("\n", Debug.Problems.Select(p => p.Text))}");
            Object context = Debug.Problems.First(Matches).Context;
            return (Debug.Problems.RemoveAll(Matches), context);
        }

        internal static IEnumerable<MethodInfo> EditorMethods<T>() where T : Attribute =>
            new[] { typeof(PlayableScene).Assembly, typeof(Walker).Assembly }.SelectMany(
                assembly => assembly.GetTypes())
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic))
                .Where(method => method.IsDefined(typeof(T)));

        internal static void Menu(string item) => EditorMethods<MenuItem>()
            .Single(method => method.GetCustomAttribute<MenuItem>().menuItem == $"Tools/Lockstride/{item}").Invoke(
                null, null);

        internal static T[] All<T>(Scene scene) =>
            scene.GetRootGameObjects().SelectMany(root => root.GetComponentsInChildren<T>(true)).ToArray();

        internal static T Add<T>(string name, float x = 0, float y = 0, float z = 0) where T : Component
        {
            var holder = new GameObject(name);
            holder.transform.localPosition = new Vector3(x, y, z);
            return holder.AddComponent<T>();
        }

        internal static LockstrideView Prefab(Component part)
        {
            GameObject prefab = PrefabUtility.SaveAsPrefabAsset(part.gameObject, $"Assets/{part.name}.prefab");
            Object.DestroyImmediate(part.gameObject);
            return prefab.GetComponent<LockstrideView>();
        }

        internal static void Assign(Component script, string field, Object value)
        {
            var inspector = new SerializedObject(script);
            inspector.FindProperty(field).objectReferenceValue = value;
            inspector.ApplyModifiedPropertiesWithoutUndo();
        }

        /// <summary>A floor whose top is at zero, and a manager that gives each player this prefab, if any.</summary>
        internal static LockstrideManager Arena(LockstrideView player = null)
        {
            Add<BoxCollider>("Floor", y: -0.5f).size = new Vector3(100, 1, 100);
            var manager = Add<LockstrideManager>("Manager");
            if (player != null) manager.gameObject.AddComponent<LockstridePlayerSpawner>().playerPrefab = player;
            return manager;
        }

        internal void Save() => EditorSceneManager.SaveScene(Scene, ScenePath);

        /// <summary>Presses Play, with no frame run yet.</summary>
        internal Machine Play()
        {
            EditorApplication.isPlaying = true;
            Check.True(EditorApplication.isPlaying, $"play was refused: {Debug.Problems.FirstOrDefault().Text}");
            Machines.Clear();
            Machines.Add(new Machine(SceneManager.GetActiveScene()));
            return Machines[0];
        }

        /// <summary>Another machine, which runs the first one's scene as it was saved.</summary>
        internal Machine AddMachine()
        {
            Machines.Add(new Machine(EditorSceneManager.OpenScene(Machines[0].Scene.path, OpenSceneMode.Additive)));
            return Machines[Machines.Count - 1];
        }

        /// <summary>Runs every machine at 75 frames a second, so that some frames have no tick.</summary>
        internal void Wait(double seconds, Action eachFrame = null)
        {
            for (int frame = 0; frame < Math.Max(1, Math.Round(seconds * 75)); frame++)
            {
                Time.unscaledTimeAsDouble += 1.0 / 75;
                Time.timeAsDouble += Time.timeScale / 75.0;
                Machines.ForEach(machine => machine.Frame());
                eachFrame?.Invoke();
            }
        }

        internal void WaitUntil(Func<bool> isDone, string what)
        {
            for (int frame = 0; frame < 750 && !isDone(); frame++) Wait(0);
            Check.True(isDone(), $"waited 10 s for {what}; {Debug.Problems.FirstOrDefault().Text}");
        }

        /// <summary>
        /// Presses Play as a host, and joins two clients to it over a link with 100 ms of round trip and 10% loss.
        /// </summary>
        internal Machine[] PlayThree(Action<Machine> beforeStart = null, bool hostMigration = false)
        {
            LinkSettings link = LinkSettings.Default;
            (link.DelayUs, link.JitterUs, link.Loss, link.Repeat) = (50_000, 15_000, 0.1m, 0.02m);
            var network = new LoopbackNetwork(link, 7) { HostMigration = hostMigration };
            for (int peer = 0; peer < 3; peer++)
            {
                Machine machine = peer == 0 ? Play() : AddMachine();
                beforeStart?.Invoke(machine);
                machine.Do(() => machine.Manager.StartMatch(
                    peer == 0 ? SessionMode.Host : SessionMode.Client, network.Open((ulong)peer)));
                WaitUntil(() => machine.Session.Phase == SessionPhase.Running && machine.Own != null,
                    $"machine {peer} to join");
            }
            Wait(0.5);
            return Machines.ToArray();
        }

        /// <summary>
        /// Ends the match, and checks that the clients predicted it and still reached the host's bits unaided.
        /// </summary>
        internal void CheckAgreement()
        {
            Session host = Machines[0].Session;
            host.EndMatch();
            WaitUntil(() => Machines.All(machine => machine.Session.Phase == SessionPhase.Ended),
                "the end of the match");
            foreach (Session client in Machines.Skip(1).Select(machine => machine.Session))
            {
                Check.Equal(host.Verified.Tick, client.Verified.Tick);
                Check.Equal(host.Verified.Hash, client.Verified.Hash);
                Check.Equal(0UL, client.Stats.Desyncs);
                Check.True(client.Stats.Rollbacks > 0, "a client never rolled back");
            }
        }
    }
}
