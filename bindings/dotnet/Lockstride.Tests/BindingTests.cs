using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Lockstride.Interop;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>Rules that cover the whole binding, so that new code is held to them by itself.</summary>
    internal static class BindingTests
    {
        private const BindingFlags Any = BindingFlags.Static | BindingFlags.Instance
            | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private static readonly string Sources = Repository.Path("bindings/unity/Runtime/Core");

        private static Type[] Types => typeof(Fx).Assembly.GetTypes();

        [Test]
        private static void EveryCFunctionIsReachableOrHasAManagedTwin()
        {
            // Sim.Delta reads the same from SimHead, an enum knows its own names, and Session.Update runs a frame over
            // any transport.
            var used = new HashSet<string>
            {
                "lks_sim_delta", "lks_notice_kind_name", "lks_cause_name", "lks_phase_name", "lks_udp_update",
            };
            // The collections are managed, and MarketTests holds them to C's hash.
            used.UnionWith("lks_list_push lks_list_insert lks_map_insert lks_map_find lks_collection_remove lks_text_set".Split(' '));
            foreach (string file in Directory.GetFiles(Sources, "*.cs", SearchOption.AllDirectories))
            {
                if (!file.EndsWith("Api.g.cs") && !file.EndsWith("Imports.g.cs")) used.UnionWith(FunctionsIn(file));
            }
            // Only what ArithmeticTests compares counts as a twin.
            used.UnionWith(FunctionsIn(Repository.Path("bindings/dotnet/Lockstride.Tests/ArithmeticTests.cs")));

            var declared = new List<string>();
            foreach (string line in File.ReadAllLines(Repository.Path("ffi/tests/c/declarations.txt")))
            {
                if (line.StartsWith("function ", StringComparison.Ordinal)) declared.Add(line.Split(' ')[1]);
            }
            Check.True(declared.Count > 250, $"only {declared.Count} functions were found");
            Check.Equal("", string.Join(", ", declared.FindAll(name => !used.Contains(name))), "that C# never calls");
        }

        [Test]
        private static unsafe void TheLibraryNamesEveryMemberOfTheEnumsThatItNames()
        {
            CheckNames<Status>("LKS", value => Utf8.Decode(Api.lks_status_name(value)));
            CheckNames<NoticeKind>("LKSNOTICE", value => Utf8.Decode(Api.lks_notice_kind_name(value)));
            CheckNames<DisconnectCause>("LKSCAUSE", value => Utf8.Decode(Api.lks_cause_name(value)));
            CheckNames<SessionPhase>("LKSPHASE", value => Utf8.Decode(Api.lks_phase_name(value)));
        }

        [Test]
        private static void ACommentOrAStringReachesNoFunction()
        {
            string code = "Api.lks_a(); // Api.lks_b();\n/* Api.lks_c();\n */ Log(\"Api.lks_d()\", '\"', Api.lks_e());";
            Check.Equal("lks_a lks_e", string.Join(" ", FunctionsNamedBy(code)));
        }

        [Test]
        private static void StructsHaveTheSizesAndOffsetsOfC()
        {
            var twins = new Dictionary<string, Type>();
            foreach (Type type in Types)
            {
                if (type.GetCustomAttribute<NativeNameAttribute>() is NativeNameAttribute native)
                {
                    twins.Add(native.Name, type);
                }
            }
            // Tests in Rust hold these files against the C and Rust compilers.
            var lines = new List<string>(File.ReadAllLines(Repository.Path("ffi/tests/c/layout.txt")));
            lines.AddRange(File.ReadAllLines(Repository.Path("ffi/src/boundary/head_layout.txt")));
            Check.Equal(lines.Count, twins.Count);
            foreach (string line in lines)
            {
                string[] words = line.Split(' ');
                Type type = twins[words[0]];
                Check.Equal(words[1], $"{Marshal.SizeOf(type)}:", type.Name);
                foreach (string word in words.AsSpan(2))
                {
                    string name = word.Split('@')[0];
                    Check.Equal(word, $"{name}@{Marshal.OffsetOf(type, FieldOf(type, name).Name)}", type.Name);
                }
                CheckBlittable(type);
            }
        }

        [Test]
        private static void ImportsAreCdeclAndNeedNoMarshalling()
        {
            foreach (MethodInfo import in typeof(Imports).GetMethods(Any))
            {
                Check.Equal(CallingConvention.Cdecl, import.GetCustomAttribute<DllImportAttribute>().CallingConvention);
                CheckSignature(import);
            }
        }

        [Test]
        private static void CallbacksKeepTheRulesOfIl2cpp()
        {
            // The field is what keeps the delegates alive.
            FieldInfo field = typeof(Trampolines).GetNestedType("Pointers", Any).GetField("Delegates", Any);
            var delegates = (Dictionary<Callback, Delegate>)field.GetValue(null);
            Check.True(field.IsInitOnly && delegates.Count >= 17);
            foreach (KeyValuePair<Callback, Delegate> entry in delegates)
            {
                MethodInfo target = entry.Value.Method;
                Check.Equal(entry.Key.ToString(), target.Name);
                Check.True(target.IsStatic && !target.IsGenericMethod
                    && !target.DeclaringType.IsGenericType, target.Name);
                Check.Equal(entry.Value.GetType(), target.GetCustomAttribute<MonoPInvokeCallbackAttribute>()?.Type,
                    target.Name);
                var convention = entry.Value.GetType().GetCustomAttribute<UnmanagedFunctionPointerAttribute>();
                Check.Equal(CallingConvention.Cdecl, convention.CallingConvention);
                Check.Equal(Marshal.GetFunctionPointerForDelegate(entry.Value), Trampolines.PointerTo(entry.Key));
                CheckSignature(target);
            }
        }

        [Test]
        private static void NoOtherCodeMakesCallbacksOrCodeAtRunTime()
        {
            string[] banned =
                { "GetFunctionPointerForDelegate", "delegate*", "MakeGeneric", "Reflection.Emit", "Linq.Expressions" };
            foreach (string file in Directory.GetFiles(Repository.Path("bindings/unity/Runtime"), "*.cs",
                SearchOption.AllDirectories))
            {
                string text = File.ReadAllText(file);
                string[] found = Array.FindAll(banned, text.Contains);
                Check.Equal(file.EndsWith("Trampolines.cs") ? banned[0] : "", string.Join(", ", found), file);
            }
        }

        private static void CheckNames<T>(string prefix, Func<T, string> nameOf)
        {
            foreach (T value in Enum.GetValues(typeof(T)))
            {
                Check.Equal(prefix + value.ToString().ToUpperInvariant(), nameOf(value).Replace("_", ""));
            }
        }

        private static void CheckSignature(MethodInfo method)
        {
            if (method.ReturnType != typeof(void)) CheckBlittable(method.ReturnType);
            foreach (ParameterInfo parameter in method.GetParameters()) CheckBlittable(parameter.ParameterType);
        }

        // Then the marshaller's layout is the one in memory.
        private static void CheckBlittable(Type type)
        {
            if (type.IsPointer || type.IsEnum) return;
            Check.True(type.IsValueType && type != typeof(bool) && type != typeof(char), $"{type} is not blittable");
            if (type.IsPrimitive) return;
            foreach (FieldInfo field in Layout.DeclaredFields(type)) CheckBlittable(field.FieldType);
        }

        // An array of structs or pointers is a run of numbered fields.
        private static FieldInfo FieldOf(Type type, string name)
        {
            string Plain(string text) => text.Replace("_", "").ToLowerInvariant();
            FieldInfo[] fields = Layout.DeclaredFields(type);
            return Array.Find(fields, field => Plain(field.Name) == Plain(name))
                ?? Array.Find(fields, field => Plain(field.Name) == Plain(name) + "0")
                ?? throw new CheckException($"{type.Name} has no {name}");
        }

        private static List<string> FunctionsIn(string file) => FunctionsNamedBy(File.ReadAllText(file));

        private static List<string> FunctionsNamedBy(string code)
        {
            // Comments and literals match first, and so hide the names in them.
            const string Skipped = @"//.*|/\*(?s:.*?)\*/|'(?:\\.|[^'\\])'|""(?:\\.|[^""\\\n])*""";
            var names = new List<string>();
            foreach (Match match in Regex.Matches(code, Skipped + @"|\b(lks_\w+)"))
            {
                if (match.Groups[1].Success) names.Add(match.Groups[1].Value);
            }
            return names;
        }
    }
}
