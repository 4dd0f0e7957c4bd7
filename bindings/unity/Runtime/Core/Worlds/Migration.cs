using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// Tells a load what became of something that earlier saves and replays hold. A path names a script and then
    /// fields, as in <c>Bag.Items.Count</c>. A migration does nothing to a file that does not need it, so keep it in
    /// the game for good.
    /// </summary>
    public sealed unsafe class Migration
    {
        internal readonly Action<OldObject, Sim> Callback;

        private readonly LksMigrationKind kind;
        private readonly string path, newName;

        private Migration(LksMigrationKind kind, string path, string newName = "", Action<OldObject, Sim> callback = null)
        {
            this.kind = kind;
            this.newName = newName ?? throw new ArgumentNullException(nameof(newName));
            this.path = path ?? throw new ArgumentNullException(nameof(path));
            Callback = callback;
        }

        /// <summary>
        /// The script, INPUT type or field at the path has a new name. <see cref="FormerlyNamedAttribute"/> does the same.
        /// </summary>
        public static Migration Rename(string path, string newName) =>
            new Migration(LksMigrationKind.Rename, path, newName);

        /// <summary>
        /// Lets a load lose what the path held. A narrowed number takes the nearest value, and a shortened array or
        /// collection keeps its first elements.
        /// </summary>
        public static Migration Discard(string path) => new Migration(LksMigrationKind.Discard, path);

        /// <summary>
        /// The same, and then calls back for each object in which the path was removed, narrowed or added. The callback
        /// runs when every object has been loaded, and an exception refuses the file.
        /// </summary>
        public static Migration Convert(string path, Action<OldObject, Sim> callback) =>
            new Migration(LksMigrationKind.Convert, path, callback: callback);

        public static Migration RenamePrefab(string name, string newName) =>
            new Migration(LksMigrationKind.RenamePrefab, name, newName);

        /// <summary>Lets a load leave out the objects of a removed prefab.</summary>
        public static Migration DiscardPrefab(string name) => new Migration(LksMigrationKind.DiscardPrefab, name);

        /// <summary>The same, and then calls back for each of them.</summary>
        public static Migration ConvertPrefab(string name, Action<OldObject, Sim> callback) =>
            new Migration(LksMigrationKind.ConvertPrefab, name, callback: callback);

        /// <summary>
        /// The prefab was made for its one placement. Later versions know it by that placement's key, and may rename or
        /// remove it freely.
        /// </summary>
        public static Migration TiePrefab(string name) => new Migration(LksMigrationKind.TiePrefab, name);

        internal void AddTo(Handle builder, int index)
        {
            IntPtr convert = Callback == null ? default : Trampolines.PointerTo(Interop.Callback.Migrate);
            Api.lks_game_builder_add_migration(builder, kind, path, newName, convert, (void*)index);
        }
    }

    /// <summary>An object as a file holds it. It lasts for the migration's callback.</summary>
    public readonly unsafe struct OldObject
    {
        private readonly Sim sim;

        internal OldObject(Sim sim, ObjectId id)
        {
            this.sim = sim;
            Id = id;
        }

        /// <summary>Its id in the loaded world, which names nothing if its prefab is gone.</summary>
        public ObjectId Id { get; }

        /// <summary>
        /// The stored value at a path such as <c>Bag.Items[3].Count</c> or <c>Object.pose</c>. The type is the stored one
        /// or a wider one. A struct is read by name, and may leave fields out.
        /// </summary>
        public T Get<T>(string path) where T : unmanaged =>
            TryGet(path, out T value) ? value : throw Failures.NotFound($"The stored object has no `{path}`.");

        /// <summary>The same, or false if the file has no value at the path.</summary>
        public bool TryGet<T>(string path, out T value) where T : unmanaged
        {
            value = default;
            fixed (T* to = &value)
            {
                return Api.lks_sim_read_old(
                    sim.Pointer, path, LksType.Struct, Schema.Of<T>().Handle, to, (uint)sizeof(T), Status.NotFound);
            }
        }

        /// <summary>How many elements the stored array or collection at a path has.</summary>
        public int Count(string path)
        {
            uint count;
            Api.lks_sim_count_old(sim.Pointer, path, &count);
            return (int)count;
        }
    }
}
