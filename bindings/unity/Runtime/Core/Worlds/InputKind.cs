using System;
using System.Collections.Generic;
using System.Reflection;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>One INPUT type of a game.</summary>
    internal sealed unsafe class InputKind
    {
        public readonly Type Type;
        public uint Id;

        private readonly Schema schema;
        private Layout layout;
        private SimBehaviour sanitizer, extrapolator;

        public InputKind(Type type, Schema schema)
        {
            Type = type;
            this.schema = schema;
        }

        /// <summary>Makes a value neutral. Its angles stay, or the player would turn round.</summary>
        public void Release(void* input) => Release(layout ??= Layout.Of(Type, Type.Name), (byte*)input);

        private static void Release(Layout part, byte* bytes)
        {
            if (part.Element != null)
            {
                for (int index = 0; index < part.Count; index++) Release(part.Element, bytes + index * part.Element.Size);
            }
            else if (part.Kind == LksType.Struct)
            {
                foreach (Layout.Member member in part.Members)
                {
                    if (!member.Field.IsDefined(typeof(KeepAttribute), false)) Release(member.Layout, bytes + member.Offset);
                }
            }
            else if (part.Kind != LksType.Angle)
            {
                new Span<byte>(bytes, part.Size).Clear();
            }
        }

        public SimBehaviour TemplateFor(Callback callback) =>
            callback == Callback.SanitizeInput ? sanitizer : extrapolator;

        public void AddTo(Handle builder, int index, List<BehaviourKind> behaviours)
        {
            sanitizer = FindTemplate(behaviours, Callback.SanitizeInput);
            extrapolator = FindTemplate(behaviours, Callback.ModifyExtrapolatedInput);
            LksInputDef def = LksInputDef.Default;
            def.Schema = Handle.PointerOf(schema.Handle);
            def.User = (void*)index;
            if (sanitizer != null) def.SanitizeInput = Trampolines.PointerTo(Callback.SanitizeInput);
            if (extrapolator != null)
            {
                def.ModifyExtrapolatedInput = Trampolines.PointerTo(Callback.ModifyExtrapolatedInput);
            }
            if (Type.GetCustomAttribute<ExtrapolationAttribute>() is ExtrapolationAttribute extrapolation)
            {
                def.Extrapolate = extrapolation.Enabled;
                if (extrapolation.RepeatFactor != null) def.RepeatFactor = ParseFactor(extrapolation.RepeatFactor);
            }
            fixed (uint* id = &Id) Api.lks_game_builder_add_input(builder, &def, id);
        }

        private Fx ParseFactor(string text) => Fx.TryParse(text, out Fx factor) ? factor
            : throw new SchemaException($"The RepeatFactor of `{Type.Name}` is \"{text}\". Write a number, such as \"0.8\".");

        private SimBehaviour FindTemplate(List<BehaviourKind> behaviours, Callback callback)
        {
            List<BehaviourKind> found = behaviours.FindAll(kind => kind.Input == this && kind.Overrides(callback));
            BehaviourKind rival = found.Find(kind => DeclarerOf(kind, callback) != DeclarerOf(found[0], callback));
            if (rival == null) return found.Count == 0 ? null : found[0].First;
            throw new SchemaException(
                $"{found[0].Name} and {rival.Name} both override {callback}, which runs once for each {Type.Name}. " +
                "Keep one, or move it to a base class of both.");
        }

        private static Type DeclarerOf(BehaviourKind kind, Callback callback) => Array.Find(
            kind.Script.GetMethods(Scripts.Members),
            method => method.IsVirtual && method.Name == callback.ToString()).DeclaringType;
    }
}
