using System;
using System.Runtime.CompilerServices;

namespace Lockstride.Testing
{
    internal sealed class CheckException : Exception
    {
        public CheckException(string message) : base(message) { }
    }

    /// <summary>
    /// Each failure names its line, since a program built ahead of time has none in its stack traces.
    /// </summary>
    internal static class Check
    {
        public static void True(bool condition, string what = "it is false", [CallerLineNumber] int line = 0)
        {
            if (!condition) throw new CheckException($"line {line}: {what}");
        }

        public static void Equal<T>(T expected, T actual, string what = "", [CallerLineNumber] int line = 0) =>
            True(Equals(expected, actual), $"expected {expected}, found {actual} {what}", line);

        public static void Near(double expected, double actual, double tolerance, [CallerLineNumber] int line = 0) =>
            True(Math.Abs(expected - actual) <= tolerance, $"expected {expected} within {tolerance}, found {actual}",
                line);

        public static void Near(double expected, Fx actual, double tolerance, [CallerLineNumber] int line = 0) =>
            Near(expected, actual.ToDouble(), tolerance, line);

        public static void Near(FxVec3 expected, FxVec3 actual, double tolerance, [CallerLineNumber] int line = 0) =>
            True(
            FxVec3.Distance(expected, actual).ToDouble() <= tolerance, $"expected {expected}, found {actual}", line);

        /// <summary>The action must throw, with each of the words in the message.</summary>
        public static TException Throws<TException>(Action action, params string[] words) where TException : Exception
        {
            try
            {
                action();
            }
            catch (TException thrown) when (!(thrown is CheckException))
            {
                string missing = Array.Find(words, word => !thrown.Message.Contains(word));
                return missing == null ? thrown : throw new CheckException($"no \"{missing}\" in: {thrown.Message}");
            }
            throw new CheckException($"expected a {typeof(TException).Name}, saying: {string.Join(", ", words)}");
        }
    }
}
