using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    public unsafe partial class StateReader
    {
        /// <summary>False once the joint has broken or been deleted.</summary>
        public bool Exists(JointId id) => Api.lks_read_joint(Handle, id, null, null, Status.NotFound);

        /// <summary>A joint's description, with its connected anchor and rest rotation filled in.</summary>
        public JointSettings GetJoint(JointId id)
        {
            JointSettings joint;
            Api.lks_read_joint(Handle, id, &joint, null);
            return joint;
        }

        /// <summary>A joint's position, speed, force and torque, and where its ends are.</summary>
        public JointStatus GetJointStatus(JointId id)
        {
            JointStatus status;
            Api.lks_read_joint(Handle, id, null, &status);
            return status;
        }

        /// <summary>Fills the list with the joints that have an end on an object, or with all for none.</summary>
        public int GetJoints(ObjectId id, List<JointId> joints)
        {
            ref JointId[] buffer = ref ThreadContext.Current.Joints;
            for (uint count = 0; ;)
            {
                fixed (JointId* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_read_joints(Handle, id, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(joints, buffer, count);
                }
            }
        }

        /// <summary>Whether a joint, or <see cref="Sim.IgnoreCollision"/>, keeps two objects from colliding.</summary>
        public bool IsCollisionIgnored(ObjectId a, ObjectId b)
        {
            uint isIgnored;
            Api.lks_read_collision_ignored(Handle, a, b, &isIgnored);
            return isIgnored != 0;
        }

        /// <summary>The object that this one is a child of, or none.</summary>
        public ObjectId GetParent(ObjectId id)
        {
            ObjectId parent;
            Api.lks_read_parent(Handle, id, &parent);
            return parent;
        }

        /// <summary>Fills the list with an object's children that have not been deleted.</summary>
        public int GetChildren(ObjectId id, List<ObjectId> children)
        {
            ref ObjectId[] buffer = ref ThreadContext.Current.Ids;
            for (uint count = 0; ;)
            {
                fixed (ObjectId* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits =
                        Api.lks_read_children(Handle, id, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(children, buffer, count);
                }
            }
        }
    }
}
