//! Refuses a shared library that would not load on a player's machine, or lacks a function.

use anyhow::{Result, ensure};

use super::native::{Libraries, OLDEST_GLIBC, llvm};
use super::platform::Platform;
use crate::{declarations, output_of};

/// How the names of the libraries that every installation has begin.
fn system_prefixes(platform: Platform) -> &'static [&'static str] {
    match platform {
        Platform::Linux => &[
            "libc.",
            "libm.",
            "libdl.",
            "librt.",
            "libutil.",
            "libpthread.",
            "libgcc_s.",
            "ld-linux",
        ],
        Platform::Windows => &[
            "kernel32.",
            "ntdll.",
            "msvcrt.",
            "userenv.",
            "ws2_32.",
            "bcryptprimitives.",
            "api-ms-win-core-",
        ],
        // A Mach-O library lists its own name too.
        Platform::Macos | Platform::Ios => &["/usr/lib/", "@rpath/liblockstride_ffi."],
        Platform::Android => &["libc.", "libm.", "libdl.", "liblog."],
    }
}

pub(super) fn check(libraries: &Libraries) -> Result<()> {
    let platform = libraries.platform;
    let Some(name) = platform.shared_library() else { return Ok(()) };
    let read = |tool, flag| output_of(llvm(tool)?.arg(flag).arg(libraries.folder.join(name)));

    let listing = read("readobj", "--needed-libs")?.to_lowercase();
    let needed: Vec<_> = listing.lines().filter_map(|line| line.strip_prefix("  ")).collect();
    ensure!(!needed.is_empty(), "cannot tell what {name} needs from:\n{listing}");
    for library in needed {
        let is_system = system_prefixes(platform).iter().any(|start| library.starts_with(start));
        ensure!(is_system, "{name} needs {library}, which a player may not have");
    }

    let symbols = match platform {
        Platform::Windows => read("readobj", "--coff-exports")?,
        Platform::Macos | Platform::Ios => read("nm", "--extern-only")?,
        Platform::Linux | Platform::Android => read("nm", "--dynamic")?,
    };
    let words: Vec<_> =
        symbols.split_whitespace().map(|word| word.trim_start_matches('_')).collect();
    for function in declarations::function_names()? {
        ensure!(words.contains(&function.as_str()), "{name} does not export {function}");
    }

    if platform == Platform::Linux {
        let newest = newest_glibc(&symbols);
        ensure!(!newest.is_empty(), "cannot tell which glibc {name} needs");
        ensure!(
            newest <= numbers(OLDEST_GLIBC),
            "{name} needs glibc {newest:?}, not {OLDEST_GLIBC}"
        );
    }
    Ok(())
}

fn newest_glibc(symbols: &str) -> Vec<u32> {
    let versions = symbols.lines().filter_map(|line| line.split_once("@GLIBC_"));
    versions.map(|(_, version)| numbers(version)).max().unwrap_or_default()
}

fn numbers(version: &str) -> Vec<u32> {
    version.split('.').map(|part| part.parse().unwrap_or(u32::MAX)).collect()
}

#[test]
fn glibc_versions_compare_as_numbers() {
    let symbols = "U a@GLIBC_2.3.4\nU b@GLIBC_2.34\nU c@GLIBC_2.9\nU d@GCC_4.2.0\n";
    assert_eq!(newest_glibc(symbols), [2, 34]);
    assert!(numbers("2.3.4") <= numbers(OLDEST_GLIBC) && numbers("2.34") > numbers(OLDEST_GLIBC));
}
