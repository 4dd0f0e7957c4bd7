//! The order of a tick.

use core::any::TypeId;

use super::failures::Place;
use super::game::callback_bit;
use super::objects::Entry;
use super::sim::Call;
use super::{Callback, Outcome, PlayerId, Rules, Sim, TickError};

pub(super) type TickOutcome = Result<(), TickError>;

impl Sim<'_> {
    /// Tick 0: no object simulates, so its state is the spawn.
    pub(super) fn start(&mut self) -> TickOutcome {
        self.create_placements()?;
        self.call_rules("OnStart", PlayerId::NONE, |rules, sim| rules.on_start(sim))?;
        self.announce_level()?;
        self.finish_tick()?;
        self.settle_colliders();
        Ok(())
    }

    pub(super) fn tick_once(&mut self) -> TickOutcome {
        self.state.globals.tick = self.state.globals.tick.wrapping_add(1);
        // Objects that are created from here on lie past this, and wait for the next tick.
        let count = self.objects.entries.len();
        if self.input.has_messages() {
            self.handle_players()?;
        }
        self.greet_new_objects(count)?;
        for index in 0..count {
            self.objects.prefetch_after(index);
            self.call_object(index, Callback::Simulate)?;
        }
        if self.game.has_physics {
            self.step_bodies()?;
        }
        self.late_simulate(count)?;
        self.settle_characters();
        self.update_touches()?;
        self.finish_tick()?;
        // The last callbacks may have moved things too.
        self.settle_characters();
        Ok(())
    }

    fn handle_players(&mut self) -> TickOutcome {
        let input = self.input;
        for player in input.leaves() {
            if self.has_player(player) {
                self.state.globals.players &= !player.bit();
                self.state.globals.bots &= !player.bit();
                self.state.leaver = player;
                self.call_rules("OnPlayerLeft", player, |rules, sim| {
                    rules.on_player_left(player, sim)
                })?;
                self.state.disown_leaver();
            }
        }
        for join in input.joins() {
            let player = join.player;
            if player.seat().is_some() && !self.has_player(player) {
                self.state.globals.players |= player.bit();
                self.state.globals.bots |= if join.is_bot { player.bit() } else { 0 };
                self.call_rules("OnPlayerJoined", player, |rules, sim| {
                    rules.on_player_joined(player, join.payload, sim)
                })?;
            }
        }
        for (player, command) in input.commands() {
            if self.has_player(player) {
                self.call_rules("OnCommand", player, |rules, sim| {
                    rules.on_command(player, command, sim)
                })?;
            }
        }
        Ok(())
    }

    fn greet_new_objects(&mut self, count: usize) -> TickOutcome {
        // The new ones are the last ones.
        let is_old = |&entry: &Entry| self.objects.head(entry).is_new == 0;
        let first = self.objects.entries[..count].iter().rposition(is_old).map_or(0, |old| old + 1);
        // Tick 0 leaves its characters exactly where they were put.
        self.scratch.has_unsettled |= first < count;
        for index in first..count {
            let entry = self.objects.entries[index];
            if !entry.is_deleted {
                self.state.objects.head_mut(entry).is_new = 0;
                let waypoints = self.scratch.triggers.paths.len();
                self.call_object(index, Callback::Create)?;
                if self.scratch.triggers.paths.len() > waypoints {
                    // Where `on_create` puts it is where it spawns.
                    self.track_appearance(entry, u8::MAX);
                }
            }
        }
        Ok(())
    }

    /// Most objects have nothing to do here, so it visits only the stretch of those that may.
    fn late_simulate(&mut self, count: usize) -> TickOutcome {
        let spans = self.scratch.late_behaviours.iter().map(|&each| self.objects.span(each));
        let (first, end) = spans
            .filter(|span| !span.is_empty())
            .fold((count, 0), |(first, end), span| (span.start.min(first), span.end.max(end)));
        // The first character makes the pending moves, whether or not it has a callback.
        let is_from_start = self.space.has_pending_moves() || self.scratch.has_lent_rust_state;
        for index in if is_from_start { 0 } else { first }..count {
            if index >= end && !self.scratch.has_lent_rust_state {
                break;
            }
            self.call_object(index, Callback::LateSimulate)?;
        }
        self.state.running = None;
        Ok(())
    }

    /// Rust cannot ask whether a type has overridden a method, so the default one says that it ran.
    /// One behaviour may call another's, which says nothing about its own.
    pub(super) fn note_lack_of_late_simulate(&mut self, behaviour: TypeId) {
        if let Some(slot) = self.call.slot.filter(|slot| slot.rust_type == Some(behaviour)) {
            self.scratch.late_behaviours.retain(|&each| each != slot.behaviour);
        }
    }

    /// Runs one callback on each behaviour of an object, for as long as it lives.
    #[inline(always)]
    pub(super) fn call_object(&mut self, index: usize, callback: Callback) -> TickOutcome {
        let game = self.game;
        let entry = self.objects.entries[index];
        self.state.running = Some(entry);
        let kind = &game.prefabs[usize::from(entry.prefab)];
        if kind.parts.character.is_some() {
            // So that it reads the position that its platform has brought it to.
            self.settle_colliders();
        }
        for slot in &kind.slots {
            if self.objects.entries[index].is_deleted && callback != Callback::Delete {
                break;
            }
            if slot.handled & callback_bit(callback) == 0 {
                continue;
            }
            if callback == Callback::Delete {
                // One that has moved in an earlier callback of its own has come back.
                self.state.unmirror_object(entry, self.space);
            }
            self.call = Call { slot: Some(slot), ..Call::default() };
            if let Err(cause) = self.attempt(|sim| slot.callbacks.call(callback, sim)) {
                self.fail(Place::Behaviour(slot.behaviour, callback.name()), Some(entry), cause)?;
            }
        }
        Ok(())
    }

    fn call_rules(
        &mut self,
        name: &'static str,
        player: PlayerId,
        callback: impl Fn(&dyn Rules, &mut Sim) -> Outcome,
    ) -> TickOutcome {
        self.state.running = None;
        for (index, rules) in self.game.rules.iter().enumerate() {
            self.call = Call { player, ..Call::default() };
            // Only the rules draw from its random stream and count spawns in it.
            let globals = self.globals;
            if let Err(cause) = self.attempt(|sim| callback(&**rules, sim)) {
                self.state.globals = globals;
                self.fail(Place::Rules(index, name), None, cause)?;
            }
        }
        Ok(())
    }

    fn finish_tick(&mut self) -> TickOutcome {
        self.remove_deleted()?;
        if let Some(level) = self.state.globals.next_level.checked_sub(1) {
            self.change_level(level)?;
        }
        self.state.running = None;
        Ok(())
    }

    fn remove_deleted(&mut self) -> TickOutcome {
        // `on_delete` may add to the list. It ends, since what is created now gets no callback.
        let mut next = 0;
        while let Some(&index) = self.scratch.deleted.get(next) {
            next += 1;
            if self.objects.head(self.objects.entries[index as usize]).is_new == 0 {
                self.call_object(index as usize, Callback::Delete)?;
            }
        }
        if next > 0 {
            self.state.running = None;
            for index in self.scratch.deleted.drain(..) {
                // Again, since one that moved in its own callback has come back.
                self.state.unmirror_object(self.state.objects.entries[index as usize], self.space);
            }
            self.state.objects.remove_deleted(self.game);
        }
        Ok(())
    }

    fn change_level(&mut self, level: u32) -> TickOutcome {
        self.state.globals.next_level = 0;
        for index in 0..self.objects.entries.len() {
            let entry = self.objects.entries[index];
            if self.objects.head(entry).placement != 0 {
                self.delete(entry.id);
            }
        }
        self.settle_colliders();
        // The tick's time is up, so what `on_delete` has moved crosses nothing.
        self.scratch.triggers.paths.truncate(0);
        self.update_touches()?;
        self.remove_deleted()?;
        self.state.globals.level = level;
        self.state.colliders_off.clear();
        self.space.set_level(self.game.levels[level as usize].level.clone());
        self.unsettle_all();
        self.create_placements()?;
        self.announce_level()?;
        self.remove_deleted()
    }

    fn announce_level(&mut self) -> TickOutcome {
        self.call_rules("OnLevelLoaded", PlayerId::NONE, |rules, sim| rules.on_level_loaded(sim))
    }

    fn create_placements(&mut self) -> TickOutcome {
        self.state.running = None;
        let game = self.game;
        for index in game.levels[self.level() as usize].placements.clone() {
            let placed = &game.placements[index];
            let entry = match self.insert(placed.id.raw(), placed.prefab, placed.pose) {
                Ok(entry) => entry,
                Err(cause) => {
                    self.fail(Place::Stage("the level's placements"), None, cause)?;
                    continue;
                }
            };
            let tick = self.tick();
            let head = self.state.objects.head_mut(entry);
            head.placement = index as u32 + 1;
            // A reloaded level's objects have their old ids, and must not glide back to the start.
            head.teleports = tick as u8;
        }
        Ok(())
    }
}
