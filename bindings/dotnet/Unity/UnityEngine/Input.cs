using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public enum KeyCode
    {
        None = 0, Backspace = 8, Return = 13, Space = 32, Exclaim = 33, Alpha1 = 49, BackQuote = 96, A = 97, D = 100,
        F = 102, S = 115, W = 119, Keypad1 = 257, KeypadEnter = 271, UpArrow = 273, DownArrow = 274, RightArrow = 275,
        LeftArrow = 276, LeftShift = 304, LeftControl = 306, Print = 316, Menu = 319, Mouse0 = 323, Mouse1 = 324,
        Mouse2 = 325,
    }

    /// <summary>What a person does in one frame, for either of Unity's input APIs to read.</summary>
    internal sealed class Devices
    {
        /// <summary>The project's Active Input Handling: InputManager, InputSystem, Both, or NoPackage.</summary>
        internal static string Handling { get; } =
            Environment.GetEnvironmentVariable("LOCKSTRIDE_INPUT_HANDLING") ?? "InputManager";

        internal static bool HasInputManager => Handling == "InputManager" || Handling == "Both";
        internal static Devices Current { get; set; } = new Devices();

        internal bool ArePluggedIn { get; set; } = true;
        internal (float X, float Z) Stick { get; set; }
        internal HashSet<KeyCode> WentDown { get; } = new HashSet<KeyCode>();
        internal HashSet<KeyCode> Held { get; } = new HashSet<KeyCode>();

        /// <summary>In pixels from the top left.</summary>
        internal Vector2 Pointer { get; set; }

        /// <summary>In this frame, in pixels to the right and up.</summary>
        internal Vector2 MouseDelta { get; set; }

        internal string Typed { get; set; } = "";
        internal Action<char> TextListeners { get; set; }
    }

    public enum CursorLockMode { None = 0, Locked = 1 }

    public class Cursor
    {
        /// <summary>A locked cursor is in the middle of the screen.</summary>
        public static CursorLockMode lockState
        {
            set
            {
                if (value == CursorLockMode.Locked) Devices.Current.Pointer = new Vector2(400, Screen.height / 2);
            }
        }
    }

    public class Input
    {
        private static Devices Active =>
            Devices.HasInputManager ? Devices.Current : throw new InvalidOperationException(
            "UnityEngine.Input was read, and Active Input Handling is the Input System.");

        public static bool GetKey(KeyCode key) => Active.Held.Contains(key);
        public static bool GetKeyDown(KeyCode key) => Active.WentDown.Contains(key);

        public static float GetAxisRaw(string axisName) => axisName switch
        {
            "Horizontal" => Clamp(Active.Stick.X + Of(KeyCode.D, KeyCode.RightArrow) - Of(KeyCode.A, KeyCode.LeftArrow)),
            "Vertical" => Clamp(Active.Stick.Z + Of(KeyCode.W, KeyCode.UpArrow) - Of(KeyCode.S, KeyCode.DownArrow)),
            "Mouse X" => Active.MouseDelta.x / 10,
            "Mouse Y" => Active.MouseDelta.y / 10,
            _ => throw new ArgumentException($"Input Axis {axisName} is not setup."),
        };

        private static float Clamp(float value) => Math.Clamp(value, -1, 1);
        private static int Of(KeyCode key, KeyCode alternative) => GetKey(key) || GetKey(alternative) ? 1 : 0;
    }
}
