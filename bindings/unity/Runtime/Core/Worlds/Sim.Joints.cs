using Lockstride.Interop;

namespace Lockstride
{
    public sealed unsafe partial class Sim
    {
        /// <summary>Any joint, to read and change.</summary>
        public SimJoint Joint(JointId id) => new SimJoint(id);

        /// <summary>Creates a joint, which lasts until it breaks or is deleted, or the object at an end is.</summary>
        public JointId CreateJoint(JointSettings joint)
        {
            JointId created;
            Api.lks_sim_create_joint(Pointer, &joint, &created);
            return created;
        }

        /// <summary>
        /// Stops two objects from colliding with each other, or lets them again. It holds for bodies, characters and
        /// moving colliders, and not for queries or triggers.
        /// </summary>
        public void IgnoreCollision(ObjectId a, ObjectId b, bool isIgnored = true) =>
            Api.lks_sim_ignore_collision(Pointer, a, b, isIgnored);
    }
}
