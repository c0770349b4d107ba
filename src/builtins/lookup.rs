//! The forms of texture lookup, and the arguments that each takes.

use smallvec::SmallVec;

use super::Op;
use crate::types::{Dim, Image};

bitflags::bitflags! {
    /// How a lookup differs from plain `texture`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Lookup: u16 {
        const PROJ = 1;
        const LOD = 1 << 1;
        const GRAD = 1 << 2;
        const OFFSET = 1 << 3;
        const OFFSETS = 1 << 4;
        const FETCH = 1 << 5;
        const GATHER = 1 << 6;
        const CLAMP = 1 << 7;
        const SPARSE = 1 << 8;
        /// A depth comparison that returns a `vec4`, as `shadow2D` does.
        const WIDENED = 1 << 9;
    }
}

/// What one argument of a lookup is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Sampler,
    /// With the layer, the depth reference and the divisor, where it holds those.
    Coordinate,
    /// A depth reference that is an argument of its own.
    Compare,
    Lod,
    Sample,
    GradX,
    GradY,
    Offset,
    Offsets,
    LodClamp,
    /// The `out` argument of a sparse lookup.
    Texel,
    Bias,
    Component,
}

impl Role {
    /// Whether a call may leave it out. Only the last argument can be such.
    pub fn is_optional(self) -> bool {
        matches!(self, Role::Bias | Role::Component)
    }
}

impl Lookup {
    /// The arguments of this lookup on that shape, in order.
    pub fn roles(self, image: Image) -> SmallVec<[Role; 8]> {
        let (fetch, gather) = (self.contains(Lookup::FETCH), self.contains(Lookup::GATHER));
        let has_levels = !image.multisampled && !matches!(image.dim, Dim::Rect | Dim::Buffer);
        let implicit_level = !self.intersects(Lookup::LOD | Lookup::GRAD) && !fetch && !gather;
        let roles = [
            (Role::Sampler, true),
            (Role::Coordinate, true),
            (Role::Compare, image.shadow && (gather || image.dim == Dim::Cube && image.arrayed)),
            (Role::Lod, self.contains(Lookup::LOD) || fetch && has_levels),
            (Role::Sample, image.multisampled),
            (Role::GradX, self.contains(Lookup::GRAD)),
            (Role::GradY, self.contains(Lookup::GRAD)),
            (Role::Offset, self.contains(Lookup::OFFSET)),
            (Role::Offsets, self.contains(Lookup::OFFSETS)),
            (Role::LodClamp, self.contains(Lookup::CLAMP)),
            (Role::Texel, self.contains(Lookup::SPARSE)),
            (Role::Bias, implicit_level && has_levels),
            (Role::Component, gather && !image.shadow),
        ];
        let mut taken = SmallVec::new();
        roles.iter().filter(|(_, is_taken)| *is_taken).for_each(|(role, _)| taken.push(*role));
        taken
    }

    /// The operation that does this lookup, if GLSL has one.
    pub fn op(self) -> Option<Op> {
        LOOKUPS.iter().copied().find(|op| op.lookup() == Some(self))
    }
}

macro_rules! lookups {
    ($($op:ident [$($flag:ident)|*])*) => {
        const LOOKUPS: &[Op] = &[$(Op::$op),*];

        impl Op {
            /// The form of a texture lookup. Queries, image loads and `subpassLoad` have none.
            pub const fn lookup(self) -> Option<Lookup> {
                match self {
                    $(Op::$op => Some(Lookup::empty()$(.union(Lookup::$flag))*),)*
                    _ => None,
                }
            }
        }
    };
}

lookups! {
    Texture []
    TextureProj [PROJ]
    TextureOffset [OFFSET]
    TextureProjOffset [PROJ | OFFSET]
    Shadow [WIDENED]
    ShadowProj [WIDENED | PROJ]
    ShadowOffset [WIDENED | OFFSET]
    ShadowProjOffset [WIDENED | PROJ | OFFSET]
    TextureClamp [CLAMP]
    TextureOffsetClamp [OFFSET | CLAMP]
    TextureLod [LOD]
    TextureProjLod [PROJ | LOD]
    TextureLodOffset [LOD | OFFSET]
    TextureProjLodOffset [PROJ | LOD | OFFSET]
    TextureGrad [GRAD]
    TextureProjGrad [PROJ | GRAD]
    TextureGradOffset [GRAD | OFFSET]
    TextureProjGradOffset [PROJ | GRAD | OFFSET]
    TexelFetch [FETCH]
    TexelFetchOffset [FETCH | OFFSET]
    TextureGather [GATHER]
    TextureGatherOffset [GATHER | OFFSET]
    TextureGatherOffsets [GATHER | OFFSETS]
    ShadowLod [WIDENED | LOD]
    ShadowProjLod [WIDENED | PROJ | LOD]
    ShadowLodOffset [WIDENED | LOD | OFFSET]
    ShadowProjLodOffset [WIDENED | PROJ | LOD | OFFSET]
    ShadowGrad [WIDENED | GRAD]
    ShadowProjGrad [WIDENED | PROJ | GRAD]
    ShadowGradOffset [WIDENED | GRAD | OFFSET]
    ShadowProjGradOffset [WIDENED | PROJ | GRAD | OFFSET]
    TextureGradClamp [GRAD | CLAMP]
    TextureGradOffsetClamp [GRAD | OFFSET | CLAMP]
    SparseTexture [SPARSE]
    SparseTextureOffset [SPARSE | OFFSET]
    SparseTextureClamp [SPARSE | CLAMP]
    SparseTextureOffsetClamp [SPARSE | OFFSET | CLAMP]
    SparseTextureLod [SPARSE | LOD]
    SparseTextureLodOffset [SPARSE | LOD | OFFSET]
    SparseTextureGrad [SPARSE | GRAD]
    SparseTextureGradOffset [SPARSE | GRAD | OFFSET]
    SparseTextureGradClamp [SPARSE | GRAD | CLAMP]
    SparseTextureGradOffsetClamp [SPARSE | GRAD | OFFSET | CLAMP]
    SparseTexelFetch [SPARSE | FETCH]
    SparseTexelFetchOffset [SPARSE | FETCH | OFFSET]
    SparseTextureGather [SPARSE | GATHER]
    SparseTextureGatherOffset [SPARSE | GATHER | OFFSET]
    SparseTextureGatherOffsets [SPARSE | GATHER | OFFSETS]
}
