using System;
using System.IO;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class ManualTests
    {
        [Test]
        private static void ItsCodeIsFromTheSampleServer()
        {
            string[] files = Directory.GetFiles(Repository.Path("bindings/dotnet/Server"), "*.cs");
            string sample = Unindented(string.Concat(Array.ConvertAll(files, File.ReadAllText)));
            string[] parts = File.ReadAllText(Repository.Path("docs/csharp.md")).Split("```csharp");
            Check.True(parts.Length > 1);
            foreach (string part in parts.AsSpan(1))
            {
                string code = Unindented(part.Split("```")[0]);
                Check.True(sample.Contains(code), $"the sample lacks:{code}");
            }
        }

        private static string Unindented(string code) =>
            string.Join("\n", Array.ConvertAll(code.Split('\n'), line => line.Trim()));
    }
}
