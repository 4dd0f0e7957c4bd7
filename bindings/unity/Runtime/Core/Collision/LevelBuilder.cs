using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Collects what a level is to hold, within 32,000 m of the origin along each axis.</summary>
    public sealed unsafe class LevelBuilder : NativeObject
    {
        public LevelBuilder()
        {
            IntPtr builder;
            Api.lks_level_builder_new(&builder);
            Own(builder, Api.lks_level_builder_free);
        }

        /// <summary>For placements' CONFIG. It must store the same types as the game's.</summary>
        public ConfigConverter Converter { get; set; }

        /// <summary>Adds a collider, and gives its index. A refusal changes nothing.</summary>
        public int Add(Shape shape, FxPose pose, Surface surface = default)
        {
            uint index;
            Api.lks_level_builder_add(Handle, HandleOf(shape, nameof(shape)), pose, &surface, &index);
            return (int)index;
        }

        /// <inheritdoc cref="Add(Shape, FxPose, Surface)"/>
        public int Add(BakedShape baked, Surface surface = default) => Add(baked.Shape, baked.Pose, surface);

        /// <summary>Sets the material of the collider with this index. A refusal changes nothing.</summary>
        public void SetMaterial(int index, SurfaceMaterial material) =>
            Api.lks_level_builder_set_material(Handle, (uint)index, &material);

        /// <summary>Adds an object for a world to create when it enters the level, and gives its index.</summary>
        /// <param name="prefab">The name of its prefab.</param>
        /// <param name="pose">Where it starts.</param>
        /// <param name="config">None for the prefab's own CONFIG, or each of its behaviours with other values.</param>
        public int AddPlacement(string prefab, FxPose pose, params SimBehaviour[] config)
        {
            var packed = new List<byte>();
            foreach (SimBehaviour behaviour in config)
            {
                packed.AddRange(new ConfigShape(behaviour.Script.GetType(), Converter).Pack(behaviour.Script));
            }
            uint index;
            fixed (byte* bytes = packed.ToArray())
            {
                Api.lks_level_builder_add_placement(Handle, prefab, pose, bytes, (uint)packed.Count, &index);
            }
            return (int)index;
        }

        /// <summary>Gives the level a stable key, so that saves find it when other levels are put before it.</summary>
        public void SetKey(string key) => Api.lks_level_builder_set_key(Handle, key);

        /// <summary>Gives a placement a stable key, so that its object keeps its id when the level is edited.</summary>
        public void SetPlacementKey(int index, string key) =>
            Api.lks_level_builder_set_placement_key(Handle, (uint)index, key);

        /// <summary>Gives a collider a stable key, so that a save in which it is off finds it after an edit.</summary>
        public void SetColliderKey(int index, string key) =>
            Api.lks_level_builder_set_collider_key(Handle, (uint)index, key);

        /// <summary>Multiplies the scale of the body of the placement with this index.</summary>
        public void SetPlacementScale(int index, FxVec3 scale) =>
            Api.lks_level_builder_set_placement_scale(Handle, (uint)index, scale);

        /// <summary>Adds a joint, and gives its index. Name its objects with <see cref="ObjectId.OfPlacement"/>.</summary>
        public int AddJoint(JointSettings joint)
        {
            uint index;
            Api.lks_level_builder_add_joint(Handle, &joint, &index);
            return (int)index;
        }

        /// <summary>Makes a level of what has been added so far. The builder can go on being used.</summary>
        public Level Build()
        {
            IntPtr level;
            Api.lks_level_builder_build(Handle, &level);
            return new Level(level);
        }
    }
}
