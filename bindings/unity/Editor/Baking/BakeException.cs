using System;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>Something in a scene or a prefab cannot be baked.</summary>
    internal sealed class BakeException : Exception
    {
        internal BakeException(Component culprit, string problem) : base(Describe(culprit, problem)) =>
            Culprit = culprit;

        /// <summary>What a click on the console's message selects.</summary>
        internal Component Culprit { get; }

        internal static string Describe(Component culprit, string problem)
        {
            string path = culprit.name;
            for (Transform above = culprit.transform.parent; above != null; above = above.parent)
            {
                path = $"{above.name}/{path}";
            }
            return $"Lockstride: the {culprit.GetType().Name} of '{path}' {problem}";
        }
    }
}
