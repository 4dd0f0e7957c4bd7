//! A player's name, and what they carry: text and a list in STATE.

use std::fmt;

use lockstride::world::{Behaviour, List, Outcome, PlayerId, Snapshot, Text};

use super::rules::avatar_of;

/// This many splinters make a shield.
const SPLINTERS_PER_SHIELD: u16 = 5;

lockstride::schema! {
    /// Gives a player a name.
    pub struct Profile;

    /// Who a player is.
    pub struct ProfileState {
        /// What they joined as. It may be empty.
        pub name: Text<32>,
    }

    /// Something to carry. Saves hold its place in this list, so new kinds go at the end.
    pub enum Item {
        /// From a bolt that strikes a crate or the ball.
        Splinter,
        /// Takes the knockback of one bolt.
        Shield,
    }

    /// Some items of one kind.
    pub struct Stack {
        /// Their kind.
        pub item: Item,
        /// At least 1.
        pub count: u16,
    }

    /// Lets a player carry items, which a fall spills.
    pub struct Inventory;

    /// What a player carries.
    pub struct InventoryState {
        /// In the order in which each kind was first found.
        pub stacks: List<Stack, 4>,
    }
}

impl Behaviour for Profile {
    type State = ProfileState;
    type Input = ();
}

impl Behaviour for Inventory {
    type State = InventoryState;
    type Input = ();
}

impl ProfileState {
    /// A join's payload is the player's own, so it may be any bytes, such as a terminal's escapes.
    pub(super) fn of_payload(payload: &[u8]) -> Self {
        let name = String::from_utf8_lossy(payload).replace(char::is_control, "");
        Self { name: Text::truncated(name.trim()) }
    }
}

/// What `player` joined as, unless that was nothing.
pub fn name_of(world: &Snapshot, player: PlayerId) -> Option<String> {
    let profile = world.get::<Profile>(avatar_of(world, player)?)?;
    Some(profile.name.as_str().to_owned()).filter(|name| !name.is_empty())
}

impl InventoryState {
    pub(super) fn find_splinter(&mut self) -> Outcome {
        self.add(Item::Splinter)?;
        if self.take(Item::Splinter, SPLINTERS_PER_SHIELD) {
            self.add(Item::Shield)
        } else {
            Ok(())
        }
    }

    fn add(&mut self, item: Item) -> Outcome {
        match self.stacks.iter_mut().find(|stack| stack.item == item) {
            Some(stack) => stack.count = stack.count.saturating_add(1),
            None => self.stacks.push(Stack { item, count: 1 })?,
        }
        Ok(())
    }

    /// Takes nothing, and returns false, unless there are that many.
    pub(super) fn take(&mut self, item: Item, count: u16) -> bool {
        let has_enough = |stack: &&mut Stack| stack.item == item && stack.count >= count;
        let Some(stack) = self.stacks.iter_mut().find(has_enough) else { return false };
        stack.count -= count;
        self.stacks.retain(|stack| stack.count > 0);
        true
    }
}

/// Such as "1 shield, 3 splinters".
impl fmt::Display for InventoryState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |&Stack { item, count }: &Stack| {
            format!("{count} {item:?}{}", if count == 1 { "" } else { "s" }).to_lowercase()
        };
        formatter.write_str(&self.stacks.iter().map(words).collect::<Vec<_>>().join(", "))
    }
}
