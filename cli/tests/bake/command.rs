//! Flags, output, and telling files apart.

use std::fs;

use lockstride::collision::Level;

use crate::{ELL, Folder, assert_shape};

#[test]
fn the_level_opens_and_has_the_reported_hash() {
    let folder = Folder::with("ell.obj", ELL);
    let report = folder.bake(&["ell.obj"]);
    let level = Level::from_bytes(&fs::read(folder.path("out.level")).unwrap()).unwrap();
    assert_eq!(report["hash"], format!("{:016x}", level.hash()));
    assert_eq!((&report["triangles"], &report["degenerate"]), (&4.into(), &0.into()));
    assert_shape(&report, 5.0, [0., 1., 0.], [3., 1., 3.]);
}

/// Pins every rounding from text to level. It may change only with the level format.
#[test]
fn the_same_model_gives_the_same_level_on_every_machine() {
    let folder =
        Folder::with("ell.obj", ELL.replace("v 3", "v 3.0000076293").replace("v 1", "v 1.1"));
    let report = folder.bake(&["ell.obj", "--scale", "0.3", "--up", "z"]);
    assert_shape(&report, 0.468, [0., 0., -0.3], [0.9, 0.9, -0.3]);
    assert_eq!(report["hash"], "3c94061c399ae942");
}

#[test]
fn flags_scale_turn_and_mirror() {
    let folder = Folder::with("ell.obj", ELL);
    assert_shape(&folder.bake(&["ell.obj", "--scale", "2"]), 20.0, [0., 2., 0.], [6., 2., 6.]);
    assert_shape(&folder.bake(&["ell.obj", "--up", "Z"]), 5.0, [0., 0., -1.], [3., 3., -1.]);
    assert_shape(&folder.bake(&["ell.obj", "--mirror-x"]), 5.0, [-3., 1., 0.], [0., 1., 3.]);
    for scale in ["0", "-1", "nan", "inf"] {
        folder.refuses(&["ell.obj", "--scale", scale], "the scale must be above zero");
    }
    folder.refuses(&["ell.obj", "--scale", "1e-9"], "no face has any area");
}

#[test]
fn the_world_limit_applies_after_scaling() {
    let folder = Folder::with("mm.obj", "v 0 0 0\nv 50000 0 0\nv 0 0 2000\nf 1 2 3\n");
    folder.refuses(&["mm.obj"], "line 2: the position [50000.0, 0.0, 0.0] is outside the world");
    assert_shape(&folder.bake(&["mm.obj", "--scale", "0.001"]), 50.0, [0.; 3], [50., 0., 2.]);
}

#[test]
fn a_level_file_loads_as_it_is() {
    let folder = Folder::with("ell.obj", ELL);
    let hash = folder.bake(&["ell.obj"])["hash"].clone();
    let bytes = fs::read(folder.path("out.level")).unwrap();
    let folder = folder.and("whole", &bytes).and("cut", &bytes[..bytes.len() / 2]);
    assert_eq!(folder.bake(&["whole"])["hash"], hash);
    folder.refuses(&["whole", "--scale", "2"], "is a baked level");
    folder.refuses(&["cut"], "cut short");
}

#[test]
fn a_level_gets_a_key_that_leaves_its_hash_alone() {
    let folder = Folder::with("ell.obj", ELL);
    let hashes = [(&["ell.obj"][..], "out"), (&["ell.obj", "--key", "hall"], "hall")].map(
        |(arguments, key)| {
            let hash = folder.bake(arguments)["hash"].clone();
            let level = Level::from_bytes(&fs::read(folder.path("out.level")).unwrap()).unwrap();
            assert_eq!((level.key(), level.find_collider(key)), (key.into(), Some(0)));
            hash
        },
    );
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn other_kinds_of_file_are_named() {
    for (name, bytes, words) in [
        ("a.obj", &b" \r\n"[..], "is empty"),
        ("a.obj", b"Kaydara FBX Binary  \0", "is an FBX file"),
        ("a.STL", b"\0\0\0\0", "is a .stl file"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.gltf", b"<!DOCTYPE html>", "a web page"),
        ("a.obj", b"\x7fELF\x02\x01\0\0\x01", "binary data"),
        ("a.glb", b"hello", "starts with `glTF`"),
    ] {
        Folder::with(name, bytes).refuses(&[name], words);
    }
    Folder::with("a/b", "").refuses(&["a"], "is a folder");
    Folder::with("a", "").refuses(&["b.obj"], "cannot be read");
}

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = Folder::with("huge.obj", ELL);
    let file = fs::File::options().write(true).open(folder.path("huge.obj")).unwrap();
    file.set_len((1 << 30) + 1).unwrap();
    folder.refuses(&["huge.obj"], "over the limit of 1024 MiB");
}

#[test]
fn the_model_is_never_overwritten() {
    let folder = Folder::with("ell.obj", ELL);
    assert_eq!(folder.run(&["ell.obj", "-o", "./ell.obj"]).status.code(), Some(2));
    assert_eq!(fs::read_to_string(folder.path("ell.obj")).unwrap(), ELL);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::with("ell.obj", ELL);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command(&["ell.obj", "-o", "out.level"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}
