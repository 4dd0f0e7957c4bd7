using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Application
    {
        public static bool isPlaying { get; internal set; }
        public static bool isBatchMode { get; internal set; }
        public static string version { get; internal set; } = "1.0";
        public static bool runInBackground { get; set; }
        public static int targetFrameRate { get; set; } = -1;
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

        public static void Log(object message, Object context) { }
        public static void LogWarning(object message, Object context) => Problems.Add(($"warning: {message}", context));
        public static void LogError(object message, Object context) => Problems.Add(($"error: {message}", context));
        public static void LogException(Exception exception, Object context) =>
            Problems.Add(($"exception: {exception}", context));
    }

    public enum KeyCode { Space = 32, F = 102, LeftShift = 304 }

    public class Input
    {
        internal static float Horizontal { get; set; }
        internal static float Vertical { get; set; }
        internal static HashSet<KeyCode> WentDown { get; } = new HashSet<KeyCode>();
        internal static HashSet<KeyCode> Held { get; } = new HashSet<KeyCode>();

        public static bool GetKey(KeyCode key) => Held.Contains(key);
        public static bool GetKeyDown(KeyCode key) => WentDown.Contains(key);

        public static float GetAxisRaw(string axisName) => axisName == "Horizontal" ? Horizontal
            : axisName == "Vertical" ? Vertical : throw new ArgumentException($"Input Axis {axisName} is not setup.");
    }

    public sealed class Camera : Behaviour { }

    public struct Hash128
    {
        private readonly ulong low, high;

        public Hash128(ulong u64_0, ulong u64_1) => (low, high) = (u64_0, u64_1);

        public override string ToString() => $"{low:x16}{high:x16}";
    }
}
