//! The shaders, and what they are given.

use macroquad::math::{Mat4, Vec4};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferLayout, Comparison, Equation, Pipeline,
    PipelineParams, PrimitiveType, RenderingBackend, ShaderMeta, ShaderSource, UniformBlockLayout,
    UniformDesc, UniformType, VertexAttribute, VertexFormat,
};

use super::display::no_window;
use crate::error::Result;

/// `shared.glsl` says what each is.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Uniforms {
    pub(super) camera: Mat4,
    pub(super) light: Mat4,
    pub(super) model: Mat4,
    pub(super) scale: Vec4,
    pub(super) colour: Vec4,
    pub(super) sun: Vec4,
    pub(super) spot: Vec4,
    pub(super) grid: Vec4,
    pub(super) look: Vec4,
}

const MATRICES: [&str; 3] = ["camera", "light", "model"];
const VECTORS: [&str; 6] = ["scale", "colour", "sun", "spot", "grid", "look"];

pub(super) struct Pipelines {
    pub(super) shadow: Pipeline,
    pub(super) sky: Pipeline,
    pub(super) faces: Pipeline,
    pub(super) clear_faces: Pipeline,
    pub(super) creases: Pipeline,
}

impl Pipelines {
    pub(super) fn new(gl: &mut dyn RenderingBackend) -> Result<Self> {
        let solid = PipelineParams {
            depth_test: Comparison::LessOrEqual,
            depth_write: true,
            ..PipelineParams::default()
        };
        let over = |source| {
            let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
            Some(BlendState::new(Equation::Add, source, behind))
        };
        let clear = PipelineParams {
            color_blend: over(BlendFactor::Value(BlendValue::SourceAlpha)),
            alpha_blend: over(BlendFactor::One),
            ..solid
        };
        let depth_only = PipelineParams { color_write: (false, false, false, false), ..solid };
        let lines = PipelineParams { primitive_type: PrimitiveType::Lines, ..clear };
        Ok(Self {
            shadow: pipeline(gl, "SHADOW", depth_only)?,
            sky: pipeline(gl, "SKY", solid)?,
            faces: pipeline(gl, "FACES", solid)?,
            clear_faces: pipeline(gl, "GHOST", clear)?,
            creases: pipeline(gl, "CREASES", lines)?,
        })
    }
}

fn pipeline(gl: &mut dyn RenderingBackend, pass: &str, params: PipelineParams) -> Result<Pipeline> {
    let [vertex, fragment] = [include_str!("solid.vert"), include_str!("solid.frag")]
        .map(|body| format!("#version 100\n#define {pass}\n{}{body}", include_str!("shared.glsl")));
    let matrices = MATRICES.map(|name| UniformDesc::new(name, UniformType::Mat4));
    let vectors = VECTORS.map(|name| UniformDesc::new(name, UniformType::Float4));
    let uniforms = UniformBlockLayout { uniforms: matrices.into_iter().chain(vectors).collect() };
    let meta = ShaderMeta { uniforms, images: vec!["shadow_map".into()] };
    let source = ShaderSource::Glsl { vertex: &vertex, fragment: &fragment };
    let shader = gl.new_shader(source, meta).map_err(no_window)?;
    let attributes = [
        VertexAttribute::new("position", VertexFormat::Float4),
        VertexAttribute::new("normal", VertexFormat::Float3),
    ];
    Ok(gl.new_pipeline(&[BufferLayout::default()], &attributes, shader, params))
}
