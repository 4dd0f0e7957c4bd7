using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Lockstride.Interop
{
    /// <summary>
    /// Every method that native code calls. IL2CPP needs each to be static, marked and not generic, its delegate to
    /// be kept alive, and no exception to leave it.
    /// </summary>
    internal static unsafe class Trampolines
    {
        public static IntPtr PointerTo(Callback callback) => Pointers.Table[(int)callback];

        [MonoPInvokeCallback(typeof(LksLifeFn))]
        private static Status OnCreate(void* user, IntPtr sim, void* config, void* state) =>
            RunBehaviour(Callback.OnCreate, user, sim, config, null, state);

        [MonoPInvokeCallback(typeof(LksSimulateFn))]
        private static Status Simulate(void* user, IntPtr sim, void* config, void* input, void* state) =>
            RunBehaviour(Callback.Simulate, user, sim, config, input, state);

        [MonoPInvokeCallback(typeof(LksSimulateFn))]
        private static Status LateSimulate(void* user, IntPtr sim, void* config, void* input, void* state) =>
            RunBehaviour(Callback.LateSimulate, user, sim, config, input, state);

        [MonoPInvokeCallback(typeof(LksTriggerFn))]
        private static Status OnTriggerEntered(void* user, IntPtr sim, void* config, void* state, ulong other) =>
            RunBehaviour(Callback.OnTriggerEntered, user, sim, config, &other, state);

        [MonoPInvokeCallback(typeof(LksTriggerFn))]
        private static Status OnTriggerExited(void* user, IntPtr sim, void* config, void* state, ulong other) =>
            RunBehaviour(Callback.OnTriggerExited, user, sim, config, &other, state);

        [MonoPInvokeCallback(typeof(LksContactFn))]
        private static Status OnContactEnter(void* user, IntPtr sim, void* config, void* state, BodyContact* contact) =>
            RunBehaviour(Callback.OnContactEnter, user, sim, config, contact, state);

        [MonoPInvokeCallback(typeof(LksContactFn))]
        private static Status OnContactExit(void* user, IntPtr sim, void* config, void* state, BodyContact* contact) =>
            RunBehaviour(Callback.OnContactExit, user, sim, config, contact, state);

        [MonoPInvokeCallback(typeof(LksJointBreakFn))]
        private static Status OnJointBreak(void* user, IntPtr sim, void* config, void* state, BrokenJoint* joint) =>
            RunBehaviour(Callback.OnJointBreak, user, sim, config, joint, state);

        [MonoPInvokeCallback(typeof(LksLifeFn))]
        private static Status OnDelete(void* user, IntPtr sim, void* config, void* state) =>
            RunBehaviour(Callback.OnDelete, user, sim, config, null, state);

        [MonoPInvokeCallback(typeof(LksInputFn))]
        private static Status SanitizeInput(void* user, uint player, void* input) =>
            RunInput(Callback.SanitizeInput, user, input);

        [MonoPInvokeCallback(typeof(LksInputFn))]
        private static Status ModifyExtrapolatedInput(void* user, uint player, void* input) =>
            RunInput(Callback.ModifyExtrapolatedInput, user, input);

        [MonoPInvokeCallback(typeof(LksGameFn))]
        private static Status OnStart(void* user, IntPtr sim) => RunRules(Callback.OnStart, user, sim, 0, null, 0);

        [MonoPInvokeCallback(typeof(LksGameFn))]
        private static Status OnLevelLoaded(void* user, IntPtr sim) =>
            RunRules(Callback.OnLevelLoaded, user, sim, 0, null, 0);

        [MonoPInvokeCallback(typeof(LksMessageFn))]
        private static Status OnPlayerJoined(void* user, IntPtr sim, uint player, byte* bytes, uint length) =>
            RunRules(Callback.OnPlayerJoined, user, sim, player, bytes, length);

        [MonoPInvokeCallback(typeof(LksMessageFn))]
        private static Status OnPlayerReplaced(void* user, IntPtr sim, uint player, byte* bytes, uint length) =>
            RunRules(Callback.OnPlayerReplaced, user, sim, player, bytes, length);

        [MonoPInvokeCallback(typeof(LksPlayerFn))]
        private static Status OnPlayerLeft(void* user, IntPtr sim, uint player) =>
            RunRules(Callback.OnPlayerLeft, user, sim, player, null, 0);

        [MonoPInvokeCallback(typeof(LksMessageFn))]
        private static Status OnCommand(void* user, IntPtr sim, uint player, byte* bytes, uint length) =>
            RunRules(Callback.OnCommand, user, sim, player, bytes, length);

        [MonoPInvokeCallback(typeof(LksCommandFn))]
        private static Status OnTypedCommand(void* user, IntPtr sim, uint player, void* command) =>
            RunMessage(Callback.OnTypedCommand, user, sim, null, command, &player);

        [MonoPInvokeCallback(typeof(LksSignalFn))]
        private static Status OnSignal(void* user, IntPtr sim, void* config, void* state, void* signal) =>
            RunMessage(Callback.OnSignal, user, sim, config, signal, state);

        [MonoPInvokeCallback(typeof(LksSampleFn))]
        private static Status UpdateInput(void* user, LksInputContext* context, void* input) =>
            RunSession(Callback.UpdateInput, context, input);

        [MonoPInvokeCallback(typeof(LksSampleFn))]
        private static Status GetFinalInput(void* user, LksInputContext* context, void* input) =>
            RunSession(Callback.GetFinalInput, context, input);

        [MonoPInvokeCallback(typeof(LksAdmitFn))]
        private static Status Admit(void* user, LksApplicant* applicant) =>
            RunSession(Callback.Admit, applicant, null);

        [MonoPInvokeCallback(typeof(LksMessageFilterFn))]
        private static Status FilterMessage(void* user, LksPendingMessage* message) =>
            RunSession(Callback.FilterMessage, message, null);

        [MonoPInvokeCallback(typeof(LksTickFn))]
        private static Status OnVerifiedTick(void* user, IntPtr reader) =>
            RunSession(Callback.OnVerifiedTick, (void*)reader, null);

        [MonoPInvokeCallback(typeof(LksFrameFn))]
        private static Status VirtualFrame(void* user, uint machine, ulong nowUs) => VirtualMatch.RunFrame(machine, nowUs);

        [MonoPInvokeCallback(typeof(LksClockFn))]
        private static Status ReadClock(void* user, ulong* nowNs) => RunProfiling(Callback.ReadClock, 0, nowNs);

        [MonoPInvokeCallback(typeof(LksMarkerFn))]
        private static Status BeginMarker(void* user, uint counter, byte* name) =>
            RunProfiling(Callback.BeginMarker, counter, null);

        [MonoPInvokeCallback(typeof(LksMarkerFn))]
        private static Status EndMarker(void* user, uint counter, byte* name) =>
            RunProfiling(Callback.EndMarker, counter, null);

        [MonoPInvokeCallback(typeof(LksMigrationFn))]
        private static Status Migrate(void* user, IntPtr pointer, ulong id)
        {
            ThreadContext thread = ThreadContext.Current;
            Sim sim = null;
            Status status = Status.Ok;
            try
            {
                sim = thread.BeginCallback();
                sim.Game.Migrations[(int)user].Callback(new OldObject(sim, new ObjectId { raw = id }), sim);
            }
            catch (Exception cause)
            {
                status = thread.Fail(nameof(Migration), cause, pointer);
            }
            thread.Sim.End(sim);
            return status;
        }

        private static Status RunBehaviour(
            Callback callback, void* user, IntPtr pointer, void* config, void* argument, void* state)
        {
            ThreadContext thread = ThreadContext.Current;
            Sim sim = null;
            BehaviourKind kind = null;
            Status status = Status.Ok;
            try
            {
                sim = thread.BeginCallback();
                kind = sim.Game.Behaviours[(int)user];
                kind.TemplateFor(sim).With(config).Run(callback, argument, state, sim);
            }
            catch (Exception cause)
            {
                status = thread.Fail($"{kind?.Name}.{callback}", cause, pointer);
            }
            thread.Sim.End(sim);
            return status;
        }

        private static Status RunRules(
            Callback callback, void* user, IntPtr pointer, uint player, byte* bytes, uint length)
        {
            ThreadContext thread = ThreadContext.Current;
            Sim sim = null;
            GameRules rules = null;
            Status status = Status.Ok;
            try
            {
                sim = thread.BeginCallback();
                rules = sim.Game.Rules[(int)user];
                rules.Run(callback, new PlayerId { raw = player }, new ReadOnlySpan<byte>(bytes, (int)length), sim);
            }
            catch (Exception cause)
            {
                status = thread.Fail($"{rules?.Script.GetType().Name}.{callback}", cause, pointer);
            }
            thread.Sim.End(sim);
            return status;
        }

        private static Status RunMessage(
            Callback callback, void* user, IntPtr pointer, void* config, void* message, void* context)
        {
            ThreadContext thread = ThreadContext.Current;
            Sim sim = null;
            BehaviourKind kind = null;
            MessageRoute route = null;
            Status status = Status.Ok;
            try
            {
                sim = thread.BeginCallback();
                int index = (int)user;
                if (callback == Callback.OnSignal) (kind, index) = sim.Game.Messages.Listeners[index];
                route = kind == null
                    ? sim.Game.Messages.Commands[index] : kind.TemplateFor(sim).With(config).Listeners[index];
                route.Run(message, context, sim);
            }
            catch (Exception cause)
            {
                string name = kind == null ? $"The command {route?.Type.Name}" : $"{kind.Name}.OnSignal({route?.Type.Name})";
                status = thread.Fail(name, cause, pointer);
            }
            thread.Sim.End(sim);
            return status;
        }

        private static Status RunInput(Callback callback, void* user, void* input)
        {
            ThreadContext thread = ThreadContext.Current;
            SimBehaviour template = null;
            try
            {
                template = thread.Sim.Game.Inputs[(int)user].TemplateFor(callback);
                thread.Sim.Game.Guard?.BeginSimulating();
                template.Run(callback, input, null, null);
                return Status.Ok;
            }
            catch (Exception cause)
            {
                return thread.Fail($"{template?.Name}.{callback}", cause, "The input was not used.");
            }
        }

        private static Status RunSession(Callback callback, void* context, void* input)
        {
            ThreadContext thread = ThreadContext.Current;
            try
            {
                thread.Sim.Game.Guard?.EndSimulating();
                thread.Session.Callbacks.Run(callback, context, input);
                return Status.Ok;
            }
            catch (Exception cause)
            {
                return thread.Fail(callback.ToString(), cause, SessionCallbacks.ConsequenceOf(callback));
            }
        }

        private static Status RunProfiling(Callback callback, uint counter, ulong* nowNs)
        {
            ThreadContext thread = ThreadContext.Current;
            try
            {
                if (callback == Callback.ReadClock) *nowNs = thread.Session.Clock();
                else if (callback == Callback.BeginMarker) thread.Session.Markers.Begin((int)counter);
                else thread.Session.Markers.End((int)counter);
                return Status.Ok;
            }
            catch (Exception cause)
            {
                return thread.Fail(callback.ToString(), cause, SessionCallbacks.ConsequenceOf(callback));
            }
        }

        // A class apart, so that the methods above have no static state to check on each call.
        private static class Pointers
        {
            private static readonly Dictionary<Callback, Delegate> Delegates = new Dictionary<Callback, Delegate>
            {
                [Callback.OnCreate] = new LksLifeFn(OnCreate),
                [Callback.Simulate] = new LksSimulateFn(Simulate),
                [Callback.LateSimulate] = new LksSimulateFn(LateSimulate),
                [Callback.OnTriggerEntered] = new LksTriggerFn(OnTriggerEntered),
                [Callback.OnTriggerExited] = new LksTriggerFn(OnTriggerExited),
                [Callback.OnContactEnter] = new LksContactFn(OnContactEnter),
                [Callback.OnContactExit] = new LksContactFn(OnContactExit),
                [Callback.OnJointBreak] = new LksJointBreakFn(OnJointBreak),
                [Callback.OnDelete] = new LksLifeFn(OnDelete),
                [Callback.SanitizeInput] = new LksInputFn(SanitizeInput),
                [Callback.ModifyExtrapolatedInput] = new LksInputFn(ModifyExtrapolatedInput),
                [Callback.OnStart] = new LksGameFn(OnStart),
                [Callback.OnLevelLoaded] = new LksGameFn(OnLevelLoaded),
                [Callback.OnPlayerJoined] = new LksMessageFn(OnPlayerJoined),
                [Callback.OnPlayerReplaced] = new LksMessageFn(OnPlayerReplaced),
                [Callback.OnPlayerLeft] = new LksPlayerFn(OnPlayerLeft),
                [Callback.OnCommand] = new LksMessageFn(OnCommand),
                [Callback.OnTypedCommand] = new LksCommandFn(OnTypedCommand),
                [Callback.OnSignal] = new LksSignalFn(OnSignal),
                [Callback.UpdateInput] = new LksSampleFn(UpdateInput),
                [Callback.GetFinalInput] = new LksSampleFn(GetFinalInput),
                [Callback.Admit] = new LksAdmitFn(Admit),
                [Callback.FilterMessage] = new LksMessageFilterFn(FilterMessage),
                [Callback.OnVerifiedTick] = new LksTickFn(OnVerifiedTick),
                [Callback.VirtualFrame] = new LksFrameFn(VirtualFrame),
                [Callback.Migrate] = new LksMigrationFn(Migrate),
                [Callback.ReadClock] = new LksClockFn(ReadClock),
                [Callback.BeginMarker] = new LksMarkerFn(BeginMarker),
                [Callback.EndMarker] = new LksMarkerFn(EndMarker),
            };

            public static readonly IntPtr[] Table = MakeTable();

            private static IntPtr[] MakeTable()
            {
                var table = new IntPtr[Enum.GetNames(typeof(Callback)).Length];
                foreach (KeyValuePair<Callback, Delegate> entry in Delegates)
                {
                    table[(int)entry.Key] = Marshal.GetFunctionPointerForDelegate(entry.Value);
                }
                return table;
            }
        }
    }
}
