//! Unguessable values, drawn from the entropy that the host passes in.

use siphasher::sip128::SipHasher24;

pub(crate) type Secret = [u8; 16];

pub(crate) struct Secrets {
    key: Secret,
    drawn: u64,
}

impl Secrets {
    pub(crate) fn new(entropy: [u8; 16]) -> Self {
        Self { key: entropy, drawn: 0 }
    }

    pub(crate) fn draw(&mut self) -> Secret {
        self.drawn += 1;
        SipHasher24::new_with_key(&self.key).hash(&self.drawn.to_le_bytes()).as_bytes()
    }

    pub(crate) fn draw_u64(&mut self) -> u64 {
        u128::from_le_bytes(self.draw()) as u64
    }
}
