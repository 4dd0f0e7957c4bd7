using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Lockstride.Unity")]
[assembly: InternalsVisibleTo("Lockstride.Unity.Editor")]
[assembly: InternalsVisibleTo("Lockstride.Tests")]
