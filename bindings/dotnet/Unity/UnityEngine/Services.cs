using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    public class Application
    {
        public static bool isPlaying { get; internal set; }
        public static bool isBatchMode { get; internal set; }
        public static string version { get; internal set; } = "1.0";
        public static string persistentDataPath { get; internal set; } = "";
        public static bool runInBackground { get; set; }
        public static int targetFrameRate { get; set; } = -1;
        public static bool isEditor { get; internal set; } = true;

        /// <summary>What Quit was last given.</summary>
        internal static int? ExitCode { get; set; }

        public static void Quit(int exitCode) => ExitCode = exitCode;
    }

    public class Time
    {
        public static float timeScale { get; set; } = 1;
        public static double timeAsDouble { get; internal set; }
        public static double unscaledTimeAsDouble { get; internal set; }
    }

    public class Debug
    {
        public static bool isDebugBuild { get; internal set; } = true;

        /// <summary>The console's warnings and errors.</summary>
        internal static List<(string Text, Object Context)> Problems { get; } = new List<(string, Object)>();

        internal static string LastMessage { get; private set; }

        public static void Log(object message, Object context) => LastMessage = message.ToString();
        public static void LogWarning(object message, Object context) => Problems.Add(($"warning: {message}", context));
        public static void LogError(object message, Object context) => Problems.Add(($"error: {message}", context));
        public static void LogException(Exception exception, Object context) =>
            Problems.Add(($"exception: {exception}", context));
    }

    public sealed class Camera : Behaviour
    {
        public static Camera current => null;

        public static Camera main => Enumerable.Range(0, SceneManager.sceneCount)
            .SelectMany(index => SceneManager.GetSceneAt(index).GetRootGameObjects())
            .FirstOrDefault(root => root.CompareTag("MainCamera"))?.GetComponent<Camera>();
    }

    public class TextAsset : Object
    {
        /// <summary>A new copy each time.</summary>
        public byte[] bytes => (byte[])Alive(this).Contents.Clone();

        internal byte[] Contents { get; set; }
    }

    public struct Hash128
    {
        private ulong low, high;

        public Hash128(ulong u64_0, ulong u64_1) => (low, high) = (u64_0, u64_1);

        public void Append(string data) => Mix(MemoryMarshal.AsBytes(data.AsSpan()));
        public void Append<T>(T[] data) where T : struct => Mix(MemoryMarshal.AsBytes(data.AsSpan()));
        public void Append<T>(ref T val) where T : unmanaged =>
            Mix(MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref val, 1)));
        public int CompareTo(Hash128 rhs) => low != rhs.low ? low.CompareTo(rhs.low) : high.CompareTo(rhs.high);
        public override string ToString() => $"{low:x16}{high:x16}";

        private void Mix(ReadOnlySpan<byte> bytes)
        {
            ReadOnlySpan<ulong> words = MemoryMarshal.Cast<byte, ulong>(bytes);
            foreach (ulong word in words) Mix(word);
            foreach (byte rest in bytes.Slice(8 * words.Length)) Mix(rest);
        }

        private void Mix(ulong word)
        {
            ulong product = (low + word + 1) * 0x9E3779B97F4A7C15;
            (low, high) = (high ^ product ^ (product >> 29), product);
        }
    }
}
