//! Draws a picture's solids: a shadow map, the sky, and then faces and their creases.

use std::collections::HashMap;
use std::rc::{Rc, Weak};

use macroquad::math::{DAffine3, DMat4, DVec3, Mat4, Vec2, Vec3, Vec4, dvec3, vec3, vec4};
use macroquad::miniquad::{
    BufferId, BufferSource, BufferType, BufferUsage, FilterMode, PassAction, Pipeline, RenderPass,
    RenderingBackend, TextureFormat, TextureId, TextureParams, UniformsSource,
};

use super::pipelines::{Pipelines, Uniforms};
use crate::error::Result;
use crate::window::camera::Viewpoint;
use crate::window::draw_list::{DrawList, Shading, Solid};
use crate::window::mesh::{Mesh, Vertex};

/// Toward the sun.
const SUN: DVec3 = dvec3(-0.42, 0.78, -0.464);
const SHADOW_PIXELS: u32 = 2048;

/// macroquad's own calls send every vertex again on each frame, which a large level cannot afford.
#[allow(unsafe_code)]
fn with_backend<T>(work: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: the reference ends with `work`, and no caller uses macroquad within that.
    work(unsafe { macroquad::window::get_internal_gl() }.quad_context)
}

/// A list of vertices on the graphics card.
#[derive(Clone, Copy)]
struct Batch {
    vertices: BufferId,
    indices: BufferId,
    count: i32,
}

impl Batch {
    fn new(gl: &mut dyn RenderingBackend, vertices: &[Vertex]) -> Option<Self> {
        let indices: Vec<u32> = (0..vertices.len() as u32).collect();
        let mut buffer = |kind, source| gl.new_buffer(kind, BufferUsage::Immutable, source);
        (!vertices.is_empty()).then(|| Self {
            vertices: buffer(BufferType::VertexBuffer, BufferSource::slice(vertices)),
            indices: buffer(BufferType::IndexBuffer, BufferSource::slice(&indices)),
            count: vertices.len() as i32,
        })
    }
}

struct Uploaded {
    /// Keeps the address from being used by another mesh.
    mesh: Weak<Mesh>,
    triangles: Option<Batch>,
    creases: Option<Batch>,
}

pub(super) struct Renderer {
    pipelines: Pipelines,
    uploaded: HashMap<*const Mesh, Uploaded>,
    /// One triangle that covers the screen.
    backdrop: Option<Batch>,
    shadow_map: TextureId,
    shadow_pass: Option<RenderPass>,
}

impl Renderer {
    pub(super) fn new(has_shadows: bool) -> Result<Self> {
        with_backend(|gl| {
            let side = if has_shadows { SHADOW_PIXELS } else { 1 };
            let [colour, shadow_map] = [TextureFormat::RGBA8, TextureFormat::Depth].map(|format| {
                let mut texture = TextureParams { format, ..TextureParams::default() };
                (texture.width, texture.height) = (side, side);
                (texture.min_filter, texture.mag_filter) =
                    (FilterMode::Nearest, FilterMode::Nearest);
                gl.new_render_texture(texture)
            });
            let corner = |(x, y)| Vertex { position: vec3(x, y, 1.0), end: 0.0, normal: Vec3::Z };
            Ok(Self {
                pipelines: Pipelines::new(gl)?,
                uploaded: HashMap::new(),
                backdrop: Batch::new(gl, &[(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)].map(corner)),
                shadow_map,
                shadow_pass: has_shadows.then(|| gl.new_render_pass(colour, Some(shadow_map))),
            })
        })
    }

    /// `size` is the window's, in pixels.
    pub(super) fn draw(&mut self, draw_list: &DrawList, size: Vec2) {
        let eye = draw_list.viewpoint.eye;
        // What is seen through must come after what is behind it.
        let depth = |it: &Solid| match it.shading {
            Shading::Ghost => -it.place.translation.distance(eye),
            _ => 0.0,
        };
        let mut solids: Vec<&Solid> = draw_list.solids.iter().collect();
        solids.sort_by(|a, b| a.shading.cmp(&b.shading).then(depth(a).total_cmp(&depth(b))));
        let up_to = |last: Shading| solids.partition_point(|solid| solid.shading <= last);
        let (lit, opaque) = (&solids[..up_to(Shading::Patched)], &solids[..up_to(Shading::Glow)]);
        let (ghosts, markers) =
            solids[opaque.len()..].split_at(up_to(Shading::Ghost) - opaque.len());
        let shared = frame_uniforms(draw_list, size, self.shadow_pass.is_some());

        with_backend(|gl| {
            self.upload(gl, &solids);
            let Pipelines { shadow, sky, faces, clear_faces, creases } = &self.pipelines;
            let far = || PassAction::Clear { color: None, depth: Some(1.0), stencil: None };
            let all = |gl: &mut dyn RenderingBackend, pipeline: &Pipeline, solids: &[&Solid]| {
                gl.apply_pipeline(pipeline);
                for solid in solids {
                    let mesh = &self.uploaded[&Rc::as_ptr(&solid.mesh)];
                    let batch = if pipeline == creases { mesh.creases } else { mesh.triangles };
                    self.submit(gl, batch, &solid_uniforms(solid, eye, shared));
                }
            };
            if let Some(pass) = self.shadow_pass {
                gl.begin_pass(Some(pass), far());
                all(gl, shadow, lit);
                gl.end_render_pass();
            }
            gl.begin_default_pass(far());
            all(gl, faces, opaque);
            gl.apply_pipeline(sky);
            let model = draw_list.viewpoint.projection(size).inverse().as_mat4();
            self.submit(gl, self.backdrop, &Uniforms { model, ..shared });
            all(gl, creases, opaque);
            all(gl, clear_faces, ghosts);
            gl.clear(None, Some(1.0), None);
            all(gl, faces, markers);
            all(gl, creases, markers);
            gl.end_render_pass();
        });
    }

    fn upload(&mut self, gl: &mut dyn RenderingBackend, solids: &[&Solid]) {
        for (_, dead) in self.uploaded.extract_if(|_, it| it.mesh.strong_count() == 0) {
            for batch in [dead.triangles, dead.creases].into_iter().flatten() {
                gl.delete_buffer(batch.vertices);
                gl.delete_buffer(batch.indices);
            }
        }
        for Solid { mesh, .. } in solids {
            self.uploaded.entry(Rc::as_ptr(mesh)).or_insert_with(|| Uploaded {
                mesh: Rc::downgrade(mesh),
                triangles: Batch::new(gl, &mesh.triangles),
                creases: Batch::new(gl, &mesh.creases),
            });
        }
    }

    fn submit(&self, gl: &mut dyn RenderingBackend, batch: Option<Batch>, uniforms: &Uniforms) {
        let Some(Batch { vertices, indices, count }) = batch else { return };
        gl.apply_bindings_from_slice(&[vertices], indices, &[self.shadow_map]);
        gl.apply_uniforms(UniformsSource::table(uniforms));
        gl.draw(0, count, 1);
    }
}

/// The card is given places relative to the eye, which are precise wherever they can be seen.
fn frame_uniforms(draw_list: &DrawList, size: Vec2, has_shadows: bool) -> Uniforms {
    let &DrawList { viewpoint, spot, slope_limit_degrees, .. } = draw_list;
    // The shadow map moves by whole pixels and grows by doubling, so that its edges do not crawl.
    let half_side = (viewpoint.reach * 2.0).max(32.0).log2().ceil().exp2();
    let texel = half_side * 2.0 / f64::from(SHADOW_PIXELS);
    let turn = DMat4::look_to_lh(DVec3::ZERO, -SUN, DVec3::Y);
    let centre = viewpoint.pivot + viewpoint.ahead.with_y(0.0) * half_side * 0.35;
    let centre = (turn.transform_point3(centre) / texel).round() * texel;
    let light = DMat4::from_scale(dvec3(1.0, 1.0, 0.4) / half_side)
        * DMat4::from_translation(turn.transform_point3(viewpoint.eye) - centre)
        * turn;
    let spot =
        spot.map_or(Vec4::ZERO, |(at, radius)| (at - viewpoint.eye).extend(radius).as_vec4());
    Uniforms {
        camera: viewpoint.projection(size).as_mat4(),
        light: light.as_mat4(),
        model: Mat4::IDENTITY,
        scale: Vec4::ONE,
        colour: Vec4::ONE,
        sun: SUN.extend(if has_shadows { texel } else { 0.0 }).as_vec4(),
        spot,
        grid: viewpoint
            .eye
            .rem_euclid(DVec3::splat(8.0))
            .extend(Viewpoint::spread(size.y))
            .as_vec4(),
        look: vec4(0.0, slope_limit_degrees.to_radians().cos() as f32, viewpoint.reach as f32, 0.0),
    }
}

fn solid_uniforms(solid: &Solid, eye: DVec3, shared: Uniforms) -> Uniforms {
    let [to_eye, from_origin] = [-eye, solid.mesh.origin].map(DAffine3::from_translation);
    Uniforms {
        model: DMat4::from(to_eye * solid.place * from_origin).as_mat4(),
        scale: solid.scale.extend(solid.stretch),
        colour: solid.colour.to_vec(),
        look: Vec4 { x: f32::from(solid.shading as u8), ..shared.look },
        ..shared
    }
}
