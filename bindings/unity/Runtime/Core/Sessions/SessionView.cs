using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>What an engine shows for one object.</summary>
    public interface IView
    {
        /// <summary>
        /// Its own instances of the prefab's behaviours, for view and input callbacks. Any may be left out.
        /// </summary>
        IReadOnlyList<SimBehaviour> Behaviours { get; }

        /// <summary>
        /// Runs before those callbacks when it is shown, and on each frame on which its object is among
        /// <see cref="SessionView.Changed"/>.
        /// </summary>
        void Place(in Shown shown);
    }

    /// <summary>Makes, or takes from a pool, a view for each object that is drawn.</summary>
    public interface IViewFactory
    {
        /// <summary>Null for an object that needs none.</summary>
        IView Show(in Shown shown);

        void Hide(IView view);
    }

    /// <summary>A factory that can put a view out of sight before it takes it back.</summary>
    internal interface IParkingFactory
    {
        /// <summary>If it gives true, the view's scripts stay as they are until Hide, which comes later.</summary>
        bool TryPark(IView view);
    }

    /// <summary>
    /// What to draw and where, as of the last update: blended between ticks, with corrections smoothed. It never feeds
    /// the simulation, so its settings may differ between machines.
    /// </summary>
    public sealed unsafe class SessionView
    {
        internal readonly ViewBinder Binder;

        private readonly Session session;
        private Shown[] shown, changed, appeared, disappeared;

        internal SessionView(Session session)
        {
            this.session = session;
            Binder = new ViewBinder(session) { Factory = TemplateCopies.For(session.Game) };
        }

        /// <summary>
        /// At first, views are copies of the templates that have view or input callbacks. Setting it hides all views,
        /// and the next update shows new ones; null shows none.
        /// </summary>
        public IViewFactory Factory
        {
            get => Binder.Factory;
            set
            {
                Binder.Factory = value;
                session.HideViews();
            }
        }

        /// <summary>Everything to draw on this frame. Like the next three, it lasts until the next update.</summary>
        public ReadOnlySpan<Shown> Shown => List(LksViewList.Shown, ref shown);

        /// <summary>
        /// Those of them that have appeared, or whose pose, scale, owner or STATE may not be as on the last frame. It
        /// leaves out what has been at rest for half a second.
        /// </summary>
        public ReadOnlySpan<Shown> Changed => List(LksViewList.Changed, ref changed);

        /// <summary>What is drawn on this frame and was not on the last.</summary>
        public ReadOnlySpan<Shown> Appeared => List(LksViewList.Appeared, ref appeared);

        /// <summary>What was drawn on the last frame, as it was then, and is not on this one.</summary>
        public ReadOnlySpan<Shown> Disappeared => List(LksViewList.Disappeared, ref disappeared);

        public bool TryGet(ObjectId id, out Shown shown)
        {
            shown = default;
            fixed (Shown* to = &shown) return Api.lks_view_get(session.Handle, id, to, Status.NotFound);
        }

        /// <summary>When the last frame drew the predicted objects; null until a frame has been drawn.</summary>
        public TickTime? PredictedTime
        {
            get
            {
                TickTime time;
                return Api.lks_view_predicted_time(session.Handle, &time, Status.NotFound) ? time : (TickTime?)null;
            }
        }

        /// <summary>The same for the objects that rewind. A rewound query goes back to it for input made now.</summary>
        public TickTime? RewindTime
        {
            get
            {
                TickTime time;
                return Api.lks_view_rewind_time(session.Handle, &time, Status.NotFound) ? time : (TickTime?)null;
            }
        }

        /// <summary>An object's STATE at the time at which it is drawn. False if it is not drawn, or has none.</summary>
        public bool TryGetState<TState>(ObjectId id, out TState state, DrawnState which = DrawnState.Current)
            where TState : unmanaged
        {
            state = default;
            List<BehaviourKind> kinds = session.Game.KindsOf(typeof(TState));
            if (!TryGet(id, out Shown drawn)) return false;
            foreach (BehaviourKind kind in kinds)
            {
                if (kind.ByPrefab.ContainsKey(drawn.Prefab.raw)) return TryRead(id, kind.Id, which, out state);
            }
            return false;
        }

        /// <summary>An object's character in the tick that is drawn, for its stance, height and ground.</summary>
        public bool TryGetCharacter(ObjectId id, out Character character)
        {
            character = default;
            fixed (Character* to = &character) return Api.lks_view_character(session.Handle, id, to, Status.NotFound);
        }

        /// <summary>Likewise its motor, for its velocity.</summary>
        public bool TryGetMotor(ObjectId id, out Motor motor)
        {
            motor = default;
            fixed (Motor* to = &motor) return Api.lks_view_motor(session.Handle, id, to, Status.NotFound);
        }

        /// <summary>Likewise the scale of its body, or 1 if it has none.</summary>
        public bool TryGetScale(ObjectId id, out FxVec3 scale)
        {
            scale = default;
            fixed (FxVec3* to = &scale) return Api.lks_view_scale(session.Handle, id, to, Status.NotFound);
        }

        /// <summary>
        /// Fills the list with an object's hitboxes as they are drawn, which is where a shot now finds them. An object
        /// that is not drawn has none.
        /// </summary>
        public int GetHitboxes(ObjectId id, List<Hitbox> hitboxes)
        {
            ref Hitbox[] buffer = ref ThreadContext.Current.Hitboxes;
            if (!TryGet(id, out _)) return Buffers.CopyTo(hitboxes, buffer, 0);
            for (uint count = 0; ;)
            {
                fixed (Hitbox* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_view_hitboxes(
                        session.Handle, id, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(hitboxes, buffer, count);
                }
            }
        }

        public bool TryGetView(ObjectId id, out IView view) => (view = Binder.ViewOf(id)) != null;

        /// <summary>Fills the list with the lines of colliders, contacts, joints and triggers, as shown.</summary>
        public int DebugDraw(List<DebugLine> lines, DebugDrawSettings? settings = null)
        {
            DebugDrawSettings chosen = settings?.Checked ?? DebugDrawSettings.Default;
            ref DebugLine[] buffer = ref ThreadContext.Current.Lines;
            for (uint count = 0; ;)
            {
                fixed (DebugLine* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_view_debug_draw(
                        session.Handle, &chosen, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(lines, buffer, count);
                }
            }
        }

        /// <summary>Sets how objects are shown unless their prefab or they themselves have settings.</summary>
        public void SetSettings(ViewSettings settings)
        {
            settings = settings.Checked;
            Api.lks_view_set_settings(session.Handle, &settings);
        }

        public void SetSettings(PrefabId prefab, ViewSettings settings)
        {
            settings = settings.Checked;
            Api.lks_view_set_prefab_settings(session.Handle, prefab, &settings);
        }

        /// <summary>Sets how one object is shown, for as long as it exists.</summary>
        public void SetSettings(ObjectId id, ViewSettings settings)
        {
            settings = settings.Checked;
            Api.lks_view_set_object_settings(session.Handle, id, &settings);
        }

        /// <summary>
        /// How far the verified timeline runs behind: 100,000 by default. Too little, and objects pause.
        /// </summary>
        public void SetVerifiedDelay(uint delayUs) => Api.lks_view_set_verified_delay(session.Handle, delayUs);

        /// <summary>It is on at first, except on a dedicated server. While it is off it stays as it was.</summary>
        public void SetEnabled(bool isEnabled) => Api.lks_view_set_enabled(session.Handle, isEnabled);

        /// <summary>Never throws. It also gives false in a callback from which the view cannot be read.</summary>
        internal bool TryPeek(ObjectId id, out Shown shown)
        {
            Shown found = default;
            Status status = Imports.lks_view_get(session.Handle.Pointer, id.raw, &found, null);
            GC.KeepAlive(session);
            shown = found;
            return status == Status.Ok;
        }

        internal bool TryRead<TState>(ObjectId id, uint behaviour, DrawnState which, out TState state)
            where TState : unmanaged
        {
            state = default;
            fixed (TState* to = &state)
            {
                return Api.lks_view_state(
                    session.Handle, id, behaviour, which, to, (uint)sizeof(TState), Status.NotFound);
            }
        }

        private ReadOnlySpan<Shown> List(LksViewList list, ref Shown[] buffer)
        {
            for (uint count = 0; ;)
            {
                fixed (Shown* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits =
                        Api.lks_view_list(session.Handle, list, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return new ReadOnlySpan<Shown>(buffer, 0, (int)count);
                }
            }
        }
    }
}
