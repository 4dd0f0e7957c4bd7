//! Calls into scripts, put off until the session is free for them to use.

use godot::prelude::*;

/// What a frame has to tell scripts, in order.
pub(super) struct Calls {
    pub(super) match_node: Gd<Node>,
    queue: Vec<(Gd<Node>, StringName, Vec<Variant>)>,
}

impl Calls {
    pub(super) fn new(match_node: Gd<Node>) -> Self {
        Self { match_node, queue: Vec::new() }
    }

    pub(super) fn push(
        &mut self,
        node: &Gd<Node>,
        method: impl Into<StringName>,
        arguments: &[Variant],
    ) {
        self.queue.push((node.clone(), method.into(), arguments.to_vec()));
    }

    pub(super) fn add_child(&mut self, child: &Gd<Node>) {
        // With `true`, a name that is taken gets a number, and stays readable.
        self.push(&self.match_node.clone(), "add_child", vslice![*child, true]);
    }

    pub(super) fn emit_on(&mut self, node: &Gd<Node>, signal: &StringName, arguments: &[Variant]) {
        self.push(node, "emit_signal", &[&[signal.to_variant()], arguments].concat());
    }

    /// Emits one of the match's signals.
    pub(super) fn emit(&mut self, signal: &str, arguments: &[Variant]) {
        self.emit_on(&self.match_node.clone(), &signal.into(), arguments);
    }

    pub(super) fn report(&mut self, message: impl std::fmt::Display) {
        godot_error!("{message}");
        self.emit("error_reported", vslice![message.to_string()]);
    }

    /// Makes the calls, for as long as `goes_on`. Any of them may free a node or stop the match.
    pub(super) fn run(self, goes_on: impl Fn() -> bool) {
        for (mut node, method, arguments) in self.queue.into_iter().take_while(|_| goes_on()) {
            if node.is_instance_valid()
                && let Err(error) = node.try_call(&method, &arguments)
            {
                godot_error!("{error}");
            }
        }
    }
}
