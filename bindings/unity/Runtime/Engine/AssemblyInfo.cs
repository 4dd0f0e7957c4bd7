using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Lockstride.Unity.Editor")]
[assembly: InternalsVisibleTo("Lockstride.Unity.Tests")]
