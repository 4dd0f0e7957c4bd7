//! Cuts a stored snapshot into its sections.

use alloc::vec::Vec;

use super::decoding::SnapshotError;
use super::encoding::{DESCRIPTION, FORMAT, GAME, LEVELS, STATE_SECTIONS};
use crate::file::{Content, Reader, Tag};
use crate::world::game::{GameManifest, LevelManifest};

pub(crate) struct Sections<'a> {
    pub(crate) version: u32,
    /// Of the schemas and the levels of the game that wrote it.
    pub(crate) game_hashes: [u64; 2],
    /// Those of [`STATE_SECTIONS`].
    pub(super) state: [Content<'a>; 5],
    others: Vec<(Tag, Content<'a>)>,
}

impl<'a> Sections<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self, SnapshotError> {
        let mut reader = Reader::new(&FORMAT, bytes)?;
        let (mut required, mut others) = (Vec::new(), Vec::new());
        let mut expected = [GAME].into_iter().chain(STATE_SECTIONS);
        while let Some((tag, content)) = reader.section()? {
            if tag != GAME && !STATE_SECTIONS.contains(&tag) {
                others.push((tag, content));
            } else if expected.next() == Some(tag) {
                required.push(content);
            } else {
                return Err(SnapshotError::MissingSection);
            }
        }
        let [mut game, state @ ..] =
            <[Content; 6]>::try_from(required).map_err(|_| SnapshotError::MissingSection)?;
        let game_hashes = game.take()?;
        game.finish()?;
        Ok(Self { version: reader.version(), game_hashes, state, others })
    }

    /// A section that not every snapshot has.
    pub(crate) fn optional(&self, tag: Tag) -> Option<Content<'a>> {
        self.others.iter().find(|(other, _)| *other == tag).map(|(_, content)| content.clone())
    }

    /// `None` for a bare snapshot.
    pub(crate) fn description(
        &self,
    ) -> Result<Option<(GameManifest, LevelManifest)>, SnapshotError> {
        match [DESCRIPTION, LEVELS].map(|tag| self.optional(tag)) {
            [Some(mut game), Some(mut levels)] if self.version > 1 => {
                let both = (
                    GameManifest::read(&mut game, self.version)?,
                    LevelManifest::read(&mut levels)?,
                );
                game.finish().and(levels.finish())?;
                Ok(Some(both))
            }
            [None, None] => Ok(None),
            _ => Err(SnapshotError::MissingSection),
        }
    }
}
