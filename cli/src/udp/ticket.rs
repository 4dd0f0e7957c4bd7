//! Keeps a player's claim on their seats in a file, so that it outlives the process.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use lockstride::net::Ticket;

use super::entropy;
use crate::error::{Error, Result};
use crate::input::{MIB, read_text};
use crate::output::{Kind, OutputFile};

/// The file is one line: these two words, and the ticket in hexadecimal. Version 1 has a server's
/// address before the ticket.
const MAGIC: &str = "lockstride-ticket";
const VERSION: &str = "2";
const TICKET: Kind = Kind::text("a ticket file", MAGIC);

/// No server is ever sent a ticket, so one serves for them all. A file that holds anything else is
/// left alone.
pub(crate) fn read_or_make_ticket(path: &Path) -> Result<Ticket> {
    create_private(path)?;
    let text = read_text(path, MIB)?;
    let number = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [] => {
            let number = u128::from_be_bytes(entropy()?);
            let mut file = OutputFile::create(path, TICKET, &[])?;
            writeln!(file, "{MAGIC} {VERSION} {number:032x}")?;
            file.finish()?;
            Some(number)
        }
        [MAGIC, VERSION, digits] | [MAGIC, "1", _, digits] => u128::from_str_radix(digits, 16).ok(),
        _ => None,
    };
    let ticket = number.map(|number| Ticket(number.to_be_bytes()));
    ticket.ok_or_else(|| Error::in_file(path, "is not a ticket file; name a new file"))
}

/// Makes the file if there is none, for its owner's eyes only. Later writes keep that.
pub(super) fn create_private(path: &Path) -> Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
            Err(Error::in_file(path, format_args!("cannot be written: {cause}")))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_is_made_once_and_kept_privately() {
        let folder = tempfile::tempdir().unwrap();
        let [path, other] = ["seat", "other"].map(|name| folder.path().join(name));
        let ticket = read_or_make_ticket(&path).unwrap();
        assert_eq!(read_or_make_ticket(&path).unwrap(), ticket);
        assert_ne!(read_or_make_ticket(&other).unwrap(), ticket);
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);

        std::fs::write(&path, format!("lockstride-ticket 1 127.0.0.1:7777 {}", "07".repeat(16)))
            .unwrap();
        assert_eq!(read_or_make_ticket(&path).unwrap(), Ticket([7; 16]));
    }
}
