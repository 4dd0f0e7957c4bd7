using System;
using System.IO;
using System.Reflection;

namespace Lockstride.Testing
{
    /// <summary>Marks a static method without parameters as a test.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class TestAttribute : Attribute
    {
        /// <summary>It needs a process of its own, so it runs only when an argument is its whole name.</summary>
        public bool RunsAlone { get; set; }
    }

    /// <summary>Runs this program's tests, or those whose names contain one of the arguments.</summary>
    internal static class Runner
    {
        private const int NoTestRan = 3;
        private const BindingFlags AnyMethod = BindingFlags.Static | BindingFlags.Instance
            | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private static int Main(string[] filters)
        {
            int passed = 0, failed = 0;
            foreach (Type type in typeof(Runner).Assembly.GetTypes())
            {
                foreach (MethodInfo method in type.GetMethods(AnyMethod))
                {
                    string name = $"{type.Name}.{method.Name}";
                    if (!IsChosen(method.GetCustomAttribute<TestAttribute>(), name, filters)) continue;
                    if (Passes(name, method)) passed++; else failed++;
                }
            }
            Console.WriteLine($"{typeof(Runner).Assembly.GetName().Name}: {passed} passed, {failed} failed");
            return failed > 0 ? 1 : passed == 0 ? NoTestRan : 0;
        }

        private static bool IsChosen(TestAttribute test, string name, string[] filters)
        {
            if (test == null) return false;
            if (test.RunsAlone) return Array.IndexOf(filters, name) >= 0;
            return filters.Length == 0 || Array.Exists(filters, name.Contains);
        }

        private static bool Passes(string name, MethodInfo test)
        {
            try
            {
                ((Action)Delegate.CreateDelegate(typeof(Action), test))();
                return true;
            }
            catch (Exception failure)
            {
                Console.WriteLine($"FAILED {name}\n{failure}\n");
                return false;
            }
        }
    }

    internal static class Repository
    {
        /// <summary>The full path of a file of the repository, inside which the program is built.</summary>
        public static string Path(string relative)
        {
            for (var folder = new DirectoryInfo(AppContext.BaseDirectory); folder != null; folder = folder.Parent)
            {
                if (File.Exists($"{folder.FullName}/include/lockstride.h")) return $"{folder.FullName}/{relative}";
            }
            throw new DirectoryNotFoundException("This program is not inside the repository.");
        }
    }
}
