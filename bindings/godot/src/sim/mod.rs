//! `LockstrideSim`, through which a callback acts, and the loan of the core's `Sim` behind it.

mod hit;
mod motion;
mod objects;
mod queries;

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

use godot::prelude::*;
pub(crate) use hit::LockstrideHit;
use lockstride::world::{BehaviourId, ObjectId, Outcome, PlayerId, Sim, SimError};
pub(crate) use objects::SPAWN_POINT;

use crate::failure;
use crate::fixed::{narrow, narrow_rotation, narrow_vector};
use crate::script::Library;

/// The STATE of another script, which the running callback has as an object.
struct Borrowed {
    id: ObjectId,
    script: usize,
    object: Gd<Object>,
}

thread_local! {
    /// Set while a script's callback runs, except during each of its calls.
    static LENT: Cell<Option<NonNull<Sim<'static>>>> = const { Cell::new(None) };
    /// The first is the running script's own, if it has STATE.
    static BORROWED: RefCell<Vec<Borrowed>> = const { RefCell::new(Vec::new()) };
}

/// Runs `callback` with every `LockstrideSim` acting on `sim`. `own` is the running script and its
/// STATE. If the callback succeeds, that and each STATE that it has asked for are stored.
pub(crate) fn lend(
    sim: &mut Sim,
    library: &Library,
    own: Option<(usize, Gd<Object>)>,
    callback: impl FnOnce() -> Result<(), String>,
) -> Outcome {
    /// Ends the loan, even on a panic.
    struct Loan(Option<NonNull<Sim<'static>>>);
    impl Drop for Loan {
        fn drop(&mut self) {
            LENT.set(self.0);
        }
    }

    BORROWED.with_borrow_mut(|borrowed| {
        borrowed.clear();
        borrowed.extend(own.map(|(script, object)| Borrowed { id: sim.id(), script, object }));
    });
    let loan = Loan(LENT.replace(Some(NonNull::from(&mut *sim).cast())));
    let outcome = callback();
    drop(loan);

    let mut borrowed = BORROWED.take();
    outcome.map_err(SimError::failed)?;
    for Borrowed { id, script, object } in borrowed.drain(..) {
        let script = &library.scripts[script];
        if let (Some(state), Some(behaviour)) = (&script.state, script.behaviour)
            && sim.state_bytes(id, behaviour).is_some()
        {
            state
                .layout
                .store(&object, state_mut(sim, id, behaviour)?)
                .map_err(SimError::failed)?;
        }
    }
    BORROWED.set(borrowed);
    Ok(())
}

fn state_mut<'a>(
    sim: &'a mut Sim,
    id: ObjectId,
    behaviour: BehaviourId,
) -> Result<&'a mut [u8], SimError> {
    // SAFETY: the pointer lasts until the callback returns, and the result borrows all of `sim`.
    Ok(unsafe { &mut *sim.state_pointer(id, behaviour)? })
}

/// What a simulation callback sees and does, for one object.
///
/// A callback's `sim` stands for its own object, and `object` gives one for any other. All numbers are
/// fixed-point: see `Fx`. A call that cannot be carried out fails the callback, which then has no effect.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub(crate) struct LockstrideSim {
    /// With none, the object whose callback is running.
    target: Option<ObjectId>,
    /// The player whose view its queries go back to.
    viewer: Option<PlayerId>,
    /// The object's id, which is the same on every machine. In rules, 0.
    #[var(get, no_set)]
    id: PhantomVar<i64>,
    /// The player who owns the object, from 1, or 0.
    #[var(get, no_set)]
    player: PhantomVar<i64>,
    /// Where the object is. Change it with `set_position`.
    #[var(get, no_set)]
    position: PhantomVar<Vector3i>,
    /// How the object is turned. Change it with `set_rotation`.
    #[var(get, no_set)]
    rotation: PhantomVar<Vector4i>,
    /// The length of a tick, in fixed-point seconds.
    #[var(get, no_set)]
    delta: PhantomVar<i64>,
    /// The number of this tick.
    #[var(get, no_set)]
    tick: PhantomVar<i64>,
}

impl LockstrideSim {
    pub(crate) fn new(target: Option<ObjectId>, viewer: Option<PlayerId>) -> Gd<Self> {
        Gd::from_object(Self {
            target,
            viewer,
            id: PhantomVar::default(),
            player: PhantomVar::default(),
            position: PhantomVar::default(),
            rotation: PhantomVar::default(),
            delta: PhantomVar::default(),
            tick: PhantomVar::default(),
        })
    }

    /// Runs `work` on the lent `Sim` and this object. A failure names `function`, and gives the default.
    fn with<R: Default>(
        &self,
        function: &str,
        work: impl FnOnce(&mut Sim, ObjectId) -> Result<R, SimError>,
    ) -> R {
        let Some(mut lent) = LENT.take() else {
            failure::fail(&format!("`sim.{function}` works only during a simulation callback"));
            return R::default();
        };
        // SAFETY: `lend` holds the only other borrow, and leaves it alone until the loan ends. The
        // pointer is out of its cell meanwhile, so a nested call cannot make a second reference. `work`
        // takes any lifetime, so it cannot keep anything.
        let sim = unsafe { lent.as_mut() };
        let id = self.target.unwrap_or(sim.id());
        let result = work(sim, id);
        LENT.set(Some(lent));
        result.unwrap_or_else(|error| {
            failure::fail(&format!("`sim.{function}`: {error}"));
            R::default()
        })
    }

    fn pose(&self, sim: &mut Sim, id: ObjectId) -> Result<lockstride::math::Pose, SimError> {
        let seen = self.viewer.and_then(|viewer| sim.rewind(viewer).pose(id));
        seen.or(sim.pose(id)).ok_or(SimError::NoObject(id))
    }
}

/// An array that can be a parameter's default.
#[derive(Clone, Debug, Default, GodotConvert)]
#[godot(transparent)]
struct Arguments(VarArray);

// SAFETY: the default is only read, and never reaches a script.
unsafe impl godot::meta::GodotImmutable for Arguments {}

pub(crate) fn id_to_int(id: ObjectId) -> i64 {
    id.raw() as i64
}

/// Nobody, for a number that is no player's.
pub(crate) fn player_from_int(player: i64) -> PlayerId {
    PlayerId::from_raw(player.try_into().unwrap_or(0))
}

#[godot_api]
impl LockstrideSim {
    /// For `set_stance`.
    #[constant]
    const STANCE_STANDING: i32 = 0;
    /// For `set_stance`.
    #[constant]
    const STANCE_CROUCHING: i32 = 1;
    /// For `set_stance`.
    #[constant]
    const STANCE_PRONE: i32 = 2;

    #[func]
    fn get_id(&self) -> i64 {
        self.with("id", |_, id| Ok(id_to_int(id)))
    }

    #[func]
    fn get_player(&self) -> i64 {
        self.with("player", |sim, id| Ok(sim.owner(id).raw().into()))
    }

    #[func]
    fn get_position(&self) -> Vector3i {
        self.with("position", |sim, id| Ok(narrow_vector(self.pose(sim, id)?.position)))
    }

    #[func]
    fn get_rotation(&self) -> Vector4i {
        self.with("rotation", |sim, id| Ok(narrow_rotation(self.pose(sim, id)?.rotation)))
    }

    #[func]
    fn get_delta(&self) -> i64 {
        self.with("delta", |sim, _| Ok(narrow(sim.delta())))
    }

    #[func]
    fn get_tick(&self) -> i64 {
        self.with("tick", |sim, _| Ok(sim.tick() as i64))
    }

    /// A random number from `from` to `to`, both included, from the running object's own stream. It
    /// serves for whole and for fixed-point numbers.
    #[func]
    fn randi_range(&self, from: i64, to: i64) -> i64 {
        self.with("randi_range", |sim, _| {
            let offset = sim.random().below(from.abs_diff(to).saturating_add(1));
            Ok(from.min(to).wrapping_add_unsigned(offset))
        })
    }

    /// Emits a script's signal on the node that you see, once, however often the tick is simulated.
    /// Its arguments must be declared as bools, ints, int vectors, or strings of up to 32 bytes.
    #[func]
    fn emit(&self, signal: Signal, #[opt(default = &Arguments::default())] arguments: Arguments) {
        self.with("emit", |sim, _| {
            let (library, name) = (Library::current(), signal.name());
            let script = signal.object().and_then(|it| library.index_of(&it.get_script()?));
            let event =
                library.events.iter().find(|it| Some(it.script) == script && it.signal == name);
            let event = event.ok_or_else(|| {
                SimError::failed(format!(
                    "`{name}` must be the script's own signal, with arguments that are declared as \
                     bools, ints, int vectors or strings"
                ))
            })?;
            let mut bytes = vec![0; event.arguments.schema.size()];
            let values: Vec<_> = arguments.0.iter_shared().collect();
            event
                .arguments
                .store_values(values.into_iter(), &mut bytes)
                .map_err(SimError::failed)?;
            sim.raise_raw(event.kind, &bytes)
        });
    }

    /// Changes to the match's level with this index, or reloads it, at the end of the tick.
    #[func]
    fn load_level(&self, index: u32) {
        self.with("load_level", |sim, _| sim.load_level(index));
    }

    /// Fails the running callback, which then has no effect.
    #[func]
    fn fail(&self, message: GString) {
        failure::fail(&message.to_string());
    }
}
