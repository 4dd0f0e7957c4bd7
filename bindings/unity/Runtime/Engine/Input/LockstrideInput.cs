using UnityEngine;
#if !ENABLE_LEGACY_INPUT_MANAGER && ENABLE_INPUT_SYSTEM && LOCKSTRIDE_INPUT_SYSTEM
using System;
using System.Collections.Generic;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.Controls;
#endif

namespace Lockstride
{
    /// <summary>
    /// Two axes, the keys and the mouse, under any Active Input Handling. It reads the Input Manager if that
    /// is on, and otherwise the Input System. A game with its own bindings reads those instead.
    /// </summary>
    public static class LockstrideInput
    {
        /// <summary>From -1 to 1: A and D, the arrows, or a gamepad's left stick.</summary>
        public static float Horizontal => ReadAxis(isVertical: false);

        /// <summary>From -1 to 1: S and W, the arrows, or a gamepad's left stick.</summary>
        public static float Vertical => ReadAxis(isVertical: true);

        /// <summary>How far the mouse has moved in this frame: about pixels, to the right and up.</summary>
        public static Vector2 MouseDelta => ReadMouseDelta();

        /// <summary>Whether a key or a mouse button is held.</summary>
        public static bool GetKey(KeyCode key) => ReadKey(key, isFirstFrame: false);

        /// <summary>Whether a key or a mouse button went down in this frame.</summary>
        public static bool GetKeyDown(KeyCode key) => ReadKey(key, isFirstFrame: true);

#if ENABLE_LEGACY_INPUT_MANAGER
        private static float ReadAxis(bool isVertical) => Input.GetAxisRaw(isVertical ? "Vertical" : "Horizontal");

        // The Input Manager's default sensitivity is a tenth.
        private static Vector2 ReadMouseDelta() =>
            new Vector2(Input.GetAxisRaw("Mouse X") * 10, Input.GetAxisRaw("Mouse Y") * 10);

        private static bool ReadKey(KeyCode key, bool isFirstFrame) =>
            isFirstFrame ? Input.GetKeyDown(key) : Input.GetKey(key);
#elif ENABLE_INPUT_SYSTEM && LOCKSTRIDE_INPUT_SYSTEM
        private static readonly Dictionary<KeyCode, Key> KeysByCode = MatchKeysByName();

        private static float ReadAxis(bool isVertical)
        {
            int keys = isVertical
                ? Either(KeyCode.W, KeyCode.UpArrow) - Either(KeyCode.S, KeyCode.DownArrow)
                : Either(KeyCode.D, KeyCode.RightArrow) - Either(KeyCode.A, KeyCode.LeftArrow);
            if (keys != 0 || Gamepad.current == null) return keys;
            Vector2 stick = Gamepad.current.leftStick.ReadValue();
            return isVertical ? stick.y : stick.x;
        }

        private static Vector2 ReadMouseDelta() => Mouse.current?.delta.ReadValue() ?? default;

        private static int Either(KeyCode first, KeyCode second) => GetKey(first) || GetKey(second) ? 1 : 0;

        private static bool ReadKey(KeyCode key, bool isFirstFrame)
        {
            // A device that is not plugged in is null.
            ButtonControl button = key switch
            {
                KeyCode.None => null,
                KeyCode.Mouse0 => Mouse.current?.leftButton,
                KeyCode.Mouse1 => Mouse.current?.rightButton,
                KeyCode.Mouse2 => Mouse.current?.middleButton,
                _ => KeysByCode.TryGetValue(key, out Key found)
                    ? Keyboard.current?[found]
                    : throw new ArgumentException($"The Input System has no key for KeyCode.{key}.", nameof(key)),
            };
            return button != null && (isFirstFrame ? button.wasPressedThisFrame : button.isPressed);
        }

        private static Dictionary<KeyCode, Key> MatchKeysByName()
        {
            var keys = new Dictionary<KeyCode, Key>
            {
                [KeyCode.Return] = Key.Enter,
                [KeyCode.Print] = Key.PrintScreen,
                [KeyCode.Menu] = Key.ContextMenu,
            };
            foreach (string code in Enum.GetNames(typeof(KeyCode)))
            {
                string name = code.Replace("Alpha", "Digit").Replace("Keypad", "Numpad").Replace("Control", "Ctrl");
                if (Enum.TryParse(name, true, out Key key)) keys[Enum.Parse<KeyCode>(code)] = key;
            }
            return keys;
        }
#else
        private static float ReadAxis(bool isVertical) => throw NoPackage();
        private static Vector2 ReadMouseDelta() => throw NoPackage();
        private static bool ReadKey(KeyCode key, bool isFirstFrame) => throw NoPackage();

        private static System.Exception NoPackage() => new System.InvalidOperationException(
            "Active Input Handling is set to the Input System, and its package is not installed. Install " +
            "com.unity.inputsystem, or choose the Input Manager in the player settings.");
#endif
    }
}
