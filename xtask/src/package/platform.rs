//! What differs between the platforms that are packaged.

pub(super) const STATIC_LIBRARY: &str = "liblockstride_ffi.a";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Platform {
    /// x86-64, glibc 2.17 or later
    Linux,
    /// x86-64
    Windows,
    /// Arm and x86-64 in one library
    Macos,
    /// 64-bit Arm; needs ANDROID_NDK_HOME
    Android,
    /// 64-bit Arm, static only
    Ios,
}

impl Platform {
    /// As in the archive's name.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux-x86_64",
            Self::Windows => "windows-x86_64",
            Self::Macos => "macos-universal",
            Self::Android => "android-arm64",
            Self::Ios => "ios-arm64",
        }
    }

    pub(super) fn targets(self) -> &'static [&'static str] {
        match self {
            Self::Linux => &["x86_64-unknown-linux-gnu"],
            Self::Windows => &["x86_64-pc-windows-gnu"],
            Self::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
            Self::Android => &["aarch64-linux-android"],
            Self::Ios => &["aarch64-apple-ios"],
        }
    }

    pub(super) fn shared_library(self) -> Option<&'static str> {
        match self {
            Self::Linux | Self::Android => Some("liblockstride_ffi.so"),
            Self::Windows => Some("lockstride_ffi.dll"),
            Self::Macos => Some("liblockstride_ffi.dylib"),
            Self::Ios => None,
        }
    }

    /// What a static link needs beyond the compiler's defaults, from
    /// `rustc --print native-static-libs`.
    pub(super) fn system_libraries(self) -> &'static [&'static str] {
        match self {
            Self::Linux => &["util", "rt", "pthread", "m", "dl"],
            Self::Windows => &["kernel32", "ntdll", "userenv", "ws2_32", "dbghelp"],
            Self::Macos | Self::Ios => &["iconv"],
            Self::Android => &["dl", "log", "unwind", "m"],
        }
    }

    /// Where Unity looks, within the package.
    pub(super) fn plugin_folder(self) -> &'static str {
        match self {
            Self::Linux => "Plugins/Linux/x86_64",
            Self::Windows => "Plugins/Windows/x86_64",
            Self::Macos => "Plugins/macOS",
            Self::Android => "Plugins/Android/arm64-v8a",
            Self::Ios => "Plugins/iOS",
        }
    }
}
