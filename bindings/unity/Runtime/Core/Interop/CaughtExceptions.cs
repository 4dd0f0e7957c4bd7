using System;
using System.Collections.Generic;

namespace Lockstride.Interop
{
    /// <summary>
    /// What simulation callbacks threw during one call to the library. Only the library knows which of them count,
    /// and its reports quote their text, by which the exception and its stack trace are found again.
    /// </summary>
    internal sealed class CaughtExceptions
    {
        /// <summary>Twice as many as the library tells apart.</summary>
        private const int MaxPerCallback = 8;
        /// <summary>A report is cut to about a thousand bytes.</summary>
        private const int MaxKeyLength = 200;

        private readonly List<(string Callback, string Key, Exception Cause)> caught =
            new List<(string, string, Exception)>();

        /// <summary>Keeps the first exception with each text, and always the latest text.</summary>
        public void Add(string callback, string text, Exception cause)
        {
            string key = text.Length > MaxKeyLength ? text.Substring(0, MaxKeyLength) : text;
            int count = 0, last = 0;
            for (int index = 0; index < caught.Count; index++)
            {
                if (caught[index].Callback != callback) continue;
                if (caught[index].Key == key) return;
                (count, last) = (count + 1, index);
            }
            if (count < MaxPerCallback) caught.Add((callback, key, cause));
            else caught[last] = (callback, key, cause);
        }

        /// <summary>The exception that a report quotes, or null, and a key that is the same for its repeats.</summary>
        public Exception Find(string report, out string key)
        {
            Exception found = null;
            key = "";
            foreach ((string _, string each, Exception cause) in caught)
            {
                if (each.Length > key.Length && report.Contains(each)) (key, found) = (each, cause);
            }
            return found;
        }
    }
}
