using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>A kind of object: its behaviours and built-in parts. Every object has a pose and an owner.</summary>
    public sealed unsafe class Prefab
    {
        internal readonly List<SimBehaviour> Templates = new List<SimBehaviour>();

        private readonly List<(string Name, PrefabId Prefab, FxPose Pose)> children =
            new List<(string, PrefabId, FxPose)>();
        private readonly List<JointSettings> joints = new List<JointSettings>();
        private readonly List<Hitbox> hitboxes = new List<Hitbox>();

        public Prefab(string name)
        {
            Name = name ?? throw new ArgumentNullException(nameof(name));
            Id = PrefabId.Named(name);
        }

        public string Name { get; }
        public PrefabId Id { get; }

        /// <summary>A character, for <see cref="Sim.Character"/>. The object's position is the character's.</summary>
        public CharacterSettings? Character { get; set; }

        /// <summary>A motor for that character, for <see cref="Sim.Motor"/>.</summary>
        public MotorSettings? Motor { get; set; }

        /// <summary>
        /// A dynamic body, for <see cref="Sim.Body"/>. It moves the object, and is also its collider. With
        /// <see cref="BodyShape.Collider"/> it takes its shape from <see cref="Collider"/>.
        /// </summary>
        public BodySettings? Body { get; set; }

        /// <summary>Whether it has a rope or a rod to tie, with <see cref="SimObject.SetTether"/>.</summary>
        public bool HasTether { get; set; }

        /// <summary>It follows the object's pose, and carries and pushes characters.</summary>
        public MovingCollider Collider { get; set; }

        /// <summary>It follows the object's pose, and notices characters, bodies and what asks for it.</summary>
        public MovingCollider Trigger { get; set; }

        /// <summary>
        /// Whether triggers on every layer notice it, as Unity's do a kinematic Rigidbody: by its collider, or by its
        /// trigger if it has no collider. Characters and bodies need not ask.
        /// </summary>
        public bool IsDetectedByTriggers { get; set; }

        /// <summary>How its objects rewind, and so the timeline that they are drawn on by default.</summary>
        public RewindMode Rewind { get; set; }

        /// <summary>
        /// Adds a hitbox for <see cref="Sim.Rewind"/>, which follows the object's pose and its character's stance. Its
        /// index is the number added before it.
        /// </summary>
        public Prefab WithHitbox(Hitbox hitbox)
        {
            hitboxes.Add(hitbox);
            return this;
        }

        /// <summary>Adds a behaviour, which runs after those added before. Its fields must not change again.</summary>
        public Prefab With(SimBehaviour template)
        {
            Templates.Add(template ?? throw new ArgumentNullException(nameof(template)));
            return this;
        }

        /// <summary>
        /// Adds an object of another prefab, at a pose in this one's coordinates. It is created, teleported, given an
        /// owner and deleted with this one. <see cref="ObjectId.Child"/> finds it by name.
        /// </summary>
        public Prefab WithChild(string name, PrefabId prefab, FxPose pose)
        {
            children.Add((name ?? throw new ArgumentNullException(nameof(name)), prefab, pose));
            return this;
        }

        /// <summary>Adds a joint, whose objects are <see cref="ObjectId.Root"/>, a child of that, or the world.</summary>
        public Prefab WithJoint(JointSettings joint)
        {
            joints.Add(joint);
            return this;
        }

        internal void AddTo(Handle builder, Func<SimBehaviour, BehaviourKind> kindOf)
        {
            using var pins = new Pins();
            var attached = new LksPrefabBehaviour[Templates.Count];
            for (int index = 0; index < attached.Length; index++)
            {
                BehaviourKind kind = kindOf(Templates[index]);
                byte[] config = kind.Config.Store(Templates[index].Script);
                byte[] state = Templates[index].InitialStateBytes();
                attached[index] = new LksPrefabBehaviour
                {
                    Behaviour = kind.Id,
                    Config = pins.Bytes(config),
                    ConfigSize = (uint)config.Length,
                    State = pins.Bytes(state),
                    StateSize = (uint)state.Length,
                };
            }
            CharacterSettings character = Character?.Checked ?? default;
            MotorSettings motor = Motor?.Checked ?? default;
            BodySettings body = Body?.Checked ?? default;
            LksPrefabDef def = LksPrefabDef.Default;
            def.Name = pins.Text(Name);
            def.Character = Character.HasValue ? &character : null;
            def.Motor = Motor.HasValue ? &motor : null;
            def.Body = Body.HasValue ? &body : null;
            def.HasTether = HasTether;
            def.IsDetectedByTriggers = IsDetectedByTriggers;
            def.Collider = pins.Pointer(Collider?.Handle);
            def.Trigger = pins.Pointer(Trigger?.Handle);
            def.BehaviourCount = (uint)attached.Length;
            (def.ChildCount, def.JointCount) = ((uint)children.Count, (uint)joints.Count);
            (def.HitboxCount, def.Rewind) = ((uint)hitboxes.Count, Rewind);
            var listed = new LksPrefabChild[children.Count];
            for (int index = 0; index < listed.Length; index++)
            {
                (string name, PrefabId prefab, FxPose pose) = children[index];
                listed[index] = new LksPrefabChild { Name = pins.Text(name), Prefab = prefab, Pose = pose };
            }
            fixed (LksPrefabBehaviour* behaviours = attached)
            fixed (LksPrefabChild* firstChild = listed)
            fixed (JointSettings* firstJoint = joints.ToArray())
            fixed (Hitbox* firstHitbox = hitboxes.ToArray())
            {
                def.Hitboxes = firstHitbox;
                def.Children = firstChild;
                def.Joints = firstJoint;
                def.Behaviours = behaviours;
                Api.lks_game_builder_add_prefab(builder, &def, null);
            }
        }
    }
}
