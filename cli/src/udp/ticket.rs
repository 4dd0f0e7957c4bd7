//! Keeps a client's claim on its seat in a file, so that it outlives the process.

use std::fs::File;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use lockstride::net::Ticket;

use crate::error::{Error, Result};
use crate::input::{MIB, read_text};
use crate::output::{Kind, OutputFile};

/// The file is one line: these two words, the server's address, and the ticket in hexadecimal.
const MAGIC: &str = "lockstride-ticket";
const VERSION: &str = "1";
const TICKET: Kind = Kind::text("a ticket file", MAGIC);

pub(crate) struct TicketFile {
    path: PathBuf,
    server: SocketAddr,
    ticket: Option<Ticket>,
}

impl TicketFile {
    /// Reads the file, or makes an empty one. A file that holds anything else is left alone.
    pub(crate) fn open(path: &Path, server: SocketAddr) -> Result<Self> {
        create_private(path)?;
        let text = read_text(path, MIB)?;
        let not_a_ticket = || Error::in_file(path, "is not a ticket file; name a new file");
        let ticket = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [] => None,
            [MAGIC, VERSION, issuer, digits] => {
                let number = u128::from_str_radix(digits, 16).map_err(|_| not_a_ticket())?;
                // A ticket is a secret, so no other server is shown it.
                (issuer.parse() == Ok(server)).then_some(Ticket(number.to_be_bytes()))
            }
            _ => return Err(not_a_ticket()),
        };
        Ok(Self { path: path.to_owned(), server, ticket })
    }

    pub(crate) fn ticket(&self) -> Option<Ticket> {
        self.ticket
    }

    /// Writes the ticket, if it is a new one.
    pub(crate) fn keep(&mut self, ticket: Ticket) -> Result<()> {
        if self.ticket.replace(ticket) == Some(ticket) {
            return Ok(());
        }
        let mut file = OutputFile::create(&self.path, TICKET, &[])?;
        writeln!(file, "{MAGIC} {VERSION} {} {:032x}", self.server, u128::from_be_bytes(ticket.0))?;
        file.finish()
    }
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
    fn a_ticket_is_kept_privately_and_for_its_own_server_only() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("seat");
        let open = |port| TicketFile::open(&path, ([127, 0, 0, 1], port).into()).unwrap();
        let ticket = Ticket(std::array::from_fn(|index| index as u8));

        assert_eq!(open(1).ticket(), None);
        open(1).keep(ticket).unwrap();
        assert_eq!((open(1).ticket(), open(2).ticket()), (Some(ticket), None));
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);
    }
}
