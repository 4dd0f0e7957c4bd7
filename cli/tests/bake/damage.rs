//! No damage to a model makes the importer panic.

use lockstride::math::Rng;
use lockstride_cli::model::{Conversion, load_level};
use serde_json::{Value, json};

use crate::gltf::Model;
use crate::{ELL, Folder};

fn loads(folder: &Folder, bytes: &[u8]) -> bool {
    std::fs::write(folder.path("model"), bytes).unwrap();
    load_level(&folder.path("model"), &Conversion::default()).is_ok()
}

fn paths_of_numbers(value: &Value, path: String, paths: &mut Vec<String>) {
    match value {
        Value::Number(_) => paths.push(path[1..].into()),
        Value::Array(list) => {
            list.iter()
                .enumerate()
                .for_each(|(i, v)| paths_of_numbers(v, format!("{path}/{i}"), paths));
        }
        Value::Object(map) => {
            map.iter().for_each(|(k, v)| paths_of_numbers(v, format!("{path}/{k}"), paths))
        }
        _ => {}
    }
}

#[test]
fn any_number_of_a_gltf_may_be_extreme() {
    let model = Model::rectangle().sparse().instanced().with("bufferViews/0/byteStride", json!(12));
    let (folder, mut paths) = (Folder::with("model", ""), Vec::new());
    paths_of_numbers(&model.json, String::new(), &mut paths);
    assert!(loads(&folder, &model.glb()));
    for path in paths {
        for value in [0, 1, 2, 3, 5126, u32::MAX.into(), u64::MAX / 3, u64::MAX] {
            let loaded = loads(&folder, &model.clone().with(&path, json!(value)).glb());
            assert!(!loaded || value < u64::from(u32::MAX), "{path} = {value} was accepted");
        }
    }
}

#[test]
fn a_glb_cut_anywhere_is_refused() {
    let (folder, whole) = (Folder::with("model", ""), Model::rectangle().glb());
    assert!((0..whole.len()).all(|length| !loads(&folder, &whole[..length])));
}

#[test]
fn random_bytes_may_change() {
    let (folder, mut rng) = (Folder::with("model", ""), Rng::new(1));
    for whole in [Model::rectangle().sparse().instanced().glb(), ELL.repeat(2).into_bytes()] {
        let damaged = (0..1000).map(|_| {
            let mut bytes = whole.clone();
            let new = *rng.choose(b"0123456789-\\\n /#e\0\xff").unwrap();
            bytes[rng.below(whole.len() as u64) as usize] = new;
            bytes
        });
        let loaded = damaged.filter(|bytes| loads(&folder, bytes)).count();
        assert!((50..950).contains(&loaded), "{loaded} of 1000 loaded, so one side went untested");
    }
}
