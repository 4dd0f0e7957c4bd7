//! Turns scenes into a game: static nodes into a level, and objects' nodes into prefabs.

mod assembler;
mod frame;
mod geometry;
mod level_file;
mod object;
mod registry;
mod shapes;

pub(crate) use assembler::{Assembly, Blueprint, Design, assemble};
use godot::prelude::*;
pub(crate) use object::check_object;

/// `node` and all under it, parents first. Nothing is visited under a node that `enters` refuses.
fn walk(node: &Gd<Node>, enters: &impl Fn(&Gd<Node>) -> bool) -> Vec<Gd<Node>> {
    let (mut found, mut waiting) = (Vec::new(), vec![node.clone()]);
    while let Some(next) = waiting.pop() {
        if next == *node || enters(&next) {
            let children: Vec<_> = next.get_children().iter_shared().collect();
            waiting.extend(children.into_iter().rev());
        }
        found.push(next);
    }
    found
}

/// Where a node is, for a message: its scene's file, and its path there.
fn place_of(node: &Gd<Node>) -> String {
    let root = std::iter::successors(Some(node.clone()), |it| it.get_owner()).last();
    let root = root.unwrap_or_else(|| node.clone());
    match root == *node {
        true => format!("{}: {}", root.get_scene_file_path(), node.get_name()),
        false => format!("{}: {}", root.get_scene_file_path(), root.get_path_to(node)),
    }
}

/// Puts a node's place before an error.
fn at<E: std::fmt::Display>(node: &Gd<Node>) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", place_of(node))
}

/// A property of a class that the library has no binding for.
fn property<T: FromGodot>(object: &Object, name: &str) -> T {
    object.get(name).to()
}
