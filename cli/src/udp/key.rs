//! Keeps a server's private key in a file, so that clients can pin it from one run to the next.

use std::path::Path;

use base16ct::HexDisplay;
use lockstride::net::PrivateKey;

use super::entropy;
use super::ticket::create_private;
use crate::error::{Error, Result};
use crate::input::{MIB, read_text};
use crate::output::{Kind, OutputFile};

/// The file is one line: these two words, and the key in hexadecimal.
const MAGIC: &str = "lockstride-private-key";
const VERSION: &str = "1";
const KEY: Kind = Kind::text("a key file", MAGIC);

/// A file that holds anything but a key is left alone.
pub(crate) fn read_or_make_key(path: &Path) -> Result<PrivateKey> {
    create_private(path)?;
    let (text, mut key) = (read_text(path, MIB)?, PrivateKey([0; 32]));
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [] => {
            key.0 = entropy()?;
            let mut file = OutputFile::create(path, KEY, &[])?;
            writeln!(file, "{MAGIC} {VERSION} {:x}", HexDisplay(&key.0))?;
            file.finish()?;
        }
        [MAGIC, VERSION, digits]
            if base16ct::mixed::decode(digits, &mut key.0).is_ok_and(|it| it.len() == 32) => {}
        _ => return Err(Error::in_file(path, "is not a key file; name a new file")),
    }
    Ok(key)
}
