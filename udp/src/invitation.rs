//! Invitations, and their text in Crockford's base 32.

use std::fmt::{self, Write};
use std::net::IpAddr;
use std::str::FromStr;

use blake2::{Blake2s256, Digest};

/// Has no I, L, O or U, which people misread.
const DIGITS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// 5 bits each: 80 of secret, 16 of port, 8 of relay tag and 16 of checksum.
const LENGTH: usize = 24;
const GROUP: usize = 4;

/// What a machine must know for another to let it in.
pub(crate) type Secret = [u8; 10];

/// All that a friend needs to reach a machine through the game's [`Relay`](crate::Relay), such as
/// `7QJ4-M2XD-0RKT-9BZE-RF5G-F7FD`. It holds a secret, and nobody's IP address.
///
/// Parsing ignores case, spaces, line breaks, punctuation and the words of a message around it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[doc(alias("join code", "room code"))]
pub struct Invitation {
    pub(crate) secret: Secret,
    /// The machine's port on the relay.
    pub(crate) port: u16,
    /// Tells one relay from another, for an error message.
    pub(crate) relay_tag: u8,
}

/// Why a text is not an [`Invitation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseInvitationError {
    /// The text has this many letters and digits, and no run of them is an invitation.
    #[error("an invitation has {LENGTH} letters and digits, and this has {0}: copy it again")]
    Length(usize),
    /// The length is right, and the checksum is not.
    #[error("the invitation has a wrong letter or digit: copy it again")]
    Mistyped,
}

impl Invitation {
    pub(crate) const BYTES: usize = 13;

    #[cfg_attr(any(not(feature = "relay"), target_family = "wasm"), allow(dead_code))]
    pub(crate) fn tag_of(relay: IpAddr) -> u8 {
        Blake2s256::digest(relay.to_string())[0]
    }

    pub(crate) fn to_bytes(self) -> [u8; Self::BYTES] {
        let mut bytes = [self.relay_tag; Self::BYTES];
        bytes[..10].copy_from_slice(&self.secret);
        bytes[10..12].copy_from_slice(&self.port.to_be_bytes());
        bytes
    }

    pub(crate) fn from_bytes([secret @ .., high, low, relay_tag]: [u8; Self::BYTES]) -> Self {
        Self { secret, port: u16::from_be_bytes([high, low]), relay_tag }
    }

    fn to_number(self) -> u128 {
        let mut number = [0; 16];
        number[1..14].copy_from_slice(&self.to_bytes());
        number[14..].copy_from_slice(&Blake2s256::digest(self.to_bytes())[..2]);
        u128::from_be_bytes(number)
    }

    /// The invitation that the first few of `words` spell.
    fn from_words(words: &[&str]) -> Option<Self> {
        let (mut number, mut length) = (0u128, 0);
        for word in words {
            for letter in word.chars() {
                number = number << 5 | value_of(letter)?;
                length += 1;
            }
            if length >= LENGTH {
                break;
            }
        }
        let [_, bytes @ .., _, _] = number.to_be_bytes();
        Some(Self::from_bytes(bytes)).filter(|it| length == LENGTH && it.to_number() == number)
    }
}

/// A Chinese or Japanese keyboard types the full-width forms of ASCII.
fn narrow(letter: char) -> char {
    match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from((letter as u32 - 0xfee0) as u8),
        _ => letter,
    }
}

fn value_of(letter: char) -> Option<u128> {
    let letter = match letter.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        letter => letter,
    };
    DIGITS.iter().position(|&digit| char::from(digit) == letter).map(|value| value as u128)
}

impl FromStr for Invitation {
    type Err = ParseInvitationError;

    fn from_str(text: &str) -> Result<Self, ParseInvitationError> {
        let text: String = text.chars().map(narrow).collect();
        let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let found = (0..words.len()).find_map(|first| Self::from_words(&words[first..]));
        found.ok_or_else(|| match words.iter().map(|word| word.len()).sum() {
            LENGTH => ParseInvitationError::Mistyped,
            length => ParseInvitationError::Length(length),
        })
    }
}

impl fmt::Display for Invitation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.to_number();
        for place in (0..LENGTH).rev() {
            formatter.write_char(DIGITS[(number >> (5 * place)) as usize % 32].into())?;
            if place > 0 && place % GROUP == 0 {
                formatter.write_char('-')?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Invitation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Invitation(port {}, ..)", self.port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: Invitation =
        Invitation { secret: [0, 2, 21, 77, 130, 9, 250, 3, 64, 181], port: 50_123, relay_tag: 7 };

    #[test]
    fn an_invitation_reads_back_however_it_is_pasted() {
        let text = SAMPLE.to_string();
        assert!(text.len() == 29 && text.contains('0') && text.contains('1'), "{text}");
        let wide = |letter| char::from_u32(letter as u32 + 0xfee0).unwrap();
        for pasted in [
            text.clone(),
            format!("\u{feff} \t{}\r\n", text.to_lowercase()),
            format!("\"{text}\"."),
            format!("\u{201c}{text}\u{201d}"),
            format!("`{text}`"),
            format!("Invitation: <{text}>, see you at 8"),
            format!("\u{62db}\u{5f85}{text}\u{3067}\u{3059}"),
            format!("> {}\n> {}", &text[..12], &text[12..]),
            text.replace('-', ""),
            text.replace('-', "\u{a0}"),
            text.replace('-', "\u{2013}\u{200b}"),
            text.replace('0', "o").replace('1', "l"),
            text.chars().map(wide).collect(),
        ] {
            assert_eq!(pasted.parse(), Ok(SAMPLE), "{pasted}");
        }
    }

    #[test]
    fn every_wrong_character_and_every_cut_is_named() {
        let text = SAMPLE.to_string().replace('-', "");
        for place in 0..LENGTH {
            assert_eq!(
                text[..place].parse::<Invitation>(),
                Err(ParseInvitationError::Length(place))
            );
            for &digit in DIGITS.iter().chain(b"U").filter(|&&it| it != text.as_bytes()[place]) {
                let wrong =
                    format!("{}{}{}", &text[..place], char::from(digit), &text[place + 1..]);
                assert_eq!(wrong.parse::<Invitation>(), Err(ParseInvitationError::Mistyped));
            }
        }
        assert_eq!(format!("0{text}").parse::<Invitation>(), Err(ParseInvitationError::Length(25)));
    }
}
