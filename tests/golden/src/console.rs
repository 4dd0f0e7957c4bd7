//! Where the request comes from and the answer goes.

pub(crate) use platform::{print, request};

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::{env, io};

    pub(crate) fn request() -> crate::Result<String> {
        match env::args().skip(1).collect::<Vec<_>>().join(" ") {
            words if words.is_empty() => Ok(io::read_to_string(io::stdin())?),
            words => Ok(words),
        }
    }

    pub(crate) fn print(text: &str) {
        print!("{text}");
    }
}

/// Bare WebAssembly has no streams, so its runner supplies two functions.
#[cfg(target_family = "wasm")]
mod platform {
    #[link(wasm_import_module = "console")]
    unsafe extern "C" {
        /// Negative at the end.
        safe fn read_byte() -> i32;
        safe fn write_byte(byte: u32);
    }

    pub(crate) fn request() -> crate::Result<String> {
        Ok(String::from_utf8(std::iter::from_fn(|| read_byte().try_into().ok()).collect())?)
    }

    pub(crate) fn print(text: &str) {
        text.bytes().for_each(|byte| write_byte(byte.into()));
    }
}
