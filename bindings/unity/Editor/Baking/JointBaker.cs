using System.Collections.Generic;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>
    /// Checks every joint, and gives the level those that no one prefab can hold. A match reads the others from their
    /// components.
    /// </summary>
    internal static class JointBaker
    {
        internal static void AddTo(LevelBuilder builder, BakeInput input)
        {
            var placed = new Dictionary<LockstrideView, (ObjectId, FxVec3)>();
            for (int i = 0; i < input.Placements.Length; i++) Name(input.Placements[i], ObjectId.OfPlacement(i), placed);
            // Adding a joint is what checks its settings.
            using var unused = new LevelBuilder();
            foreach (ObjectBaker root in input.Placements)
            {
                foreach (LockstrideJoint joint in root.Joints)
                {
                    Add(joint.BelongsToLevel(root.View.transform, true) ? builder : unused, joint, placed, "scene");
                }
            }
            foreach (ObjectBaker root in input.Prefabs)
            {
                var members = new Dictionary<LockstrideView, (ObjectId, FxVec3)>();
                Name(root, ObjectId.Root, members);
                foreach (LockstrideJoint joint in root.Joints) Add(unused, joint, members, "prefab");
            }
        }

        /// <param name="root">A prefab, or an object of the scene.</param>
        /// <param name="places">The index of each of the scene's objects.</param>
        internal static Hash128 KeyOf(ObjectBaker root, Dictionary<LockstrideView, int> places)
        {
            var digest = new Digest();
            foreach (LockstrideJoint joint in root.Joints)
            {
                digest.Add(joint.name).Add(joint.ToSettings((default, FxVec3.One), (default, FxVec3.One)));
                for (LockstrideView end = joint.connectedBody; end != null; end = end.FindParent())
                {
                    digest.Add(end.name).Add(places.GetValueOrDefault(end, -1));
                }
            }
            return digest.Value;
        }

        private static void Name(ObjectBaker member, ObjectId id, Dictionary<LockstrideView, (ObjectId, FxVec3)> ends)
        {
            ends.Add(member.View, (id, member.Scale));
            foreach (ObjectBaker child in member.Children) Name(child, id.Child(child.View.name), ends);
        }

        private static void Add(
            LevelBuilder builder, LockstrideJoint joint, Dictionary<LockstrideView, (ObjectId, FxVec3)> ends, string home)
        {
            var own = joint.GetComponent<LockstrideView>();
            (ObjectId, FxVec3) connected = (ObjectId.None, FxVec3.One);
            if (joint.connectedBody == own) throw new BakeException(joint, "has its own object as its Connected Body.");
            if (joint.connectedBody != null && !ends.TryGetValue(joint.connectedBody, out connected))
            {
                throw new BakeException(joint,
                    $"is connected to '{joint.connectedBody.name}', which is not an active object of the same {home}.");
            }
            try
            {
                builder.AddJoint(joint.ToSettings(ends[own], connected));
            }
            catch (LockstrideException refusal)
            {
                throw new BakeException(joint, $"cannot be used: {refusal.Message}");
            }
        }
    }
}
