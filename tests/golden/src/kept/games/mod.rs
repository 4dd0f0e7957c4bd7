//! The games that the kept files are of. Each stands for a program that a user has shipped, so it
//! uses only the public API and is never edited: `released.txt` holds a hash of its source. To keep
//! something new, add a game.

pub(super) mod caravan;
pub(super) mod factory_level;
pub(super) mod harbour;
pub(super) mod harbour_level;
pub(super) mod pilgrim;
