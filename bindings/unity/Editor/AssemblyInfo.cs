[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Lockstride.Unity.Tests")]
