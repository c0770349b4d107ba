//! Patterns of types, which let one row stand for a family of overloads.
//!
//! A pattern has up to four variables: a scalar type, two sizes and a texture shape. A [`Domain`] is
//! the values that they take, and a [`Binding`] is one choice among those.

use smallvec::SmallVec;

use super::shapes::{SHAPES, Scalars, Shapes, shape_index};
use super::{Lookup, Op, Role};
use crate::types::{Dim, Image, Opaque, Scalar, Type};

/// The components of a type in a pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Component {
    Variable,
    Fixed(Scalar),
    /// The variable's width, without a sign.
    Unsigned,
    /// The variable's sign, at this many bits.
    Resized(u32),
    /// The variable, at no fewer than 32 bits.
    Widened,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extent {
    First,
    Second,
    Fixed(u8),
}

/// The result, or one or more parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Formal {
    Exact(Type),
    Vector(Component, Extent),
    Matrix(Extent, Extent),
    Array(Type, u32),
    /// The sampler, texture, image or subpass input.
    Handle,
    /// An image's integer coordinate, and its sample if it has several.
    Place,
    /// A coordinate with no layer.
    Direction,
    /// What `textureSize` and `imageSize` return.
    Dimensions,
    /// All the arguments that the row's lookup requires.
    Arguments,
    /// What the row's lookup returns.
    Texel,
    /// The type of the first argument, whatever that is.
    Anything,
    /// Any number of further arguments.
    Rest,
}

/// The sizes that a row's patterns range over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sizes {
    /// The patterns use neither size.
    Unused,
    ScalarsAndVectors,
    Vectors,
    Matrices,
    Squares,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum HandleKind {
    Sampler,
    Texture,
    Image,
    Subpass,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Domain {
    pub scalars: Scalars,
    pub sizes: Sizes,
    pub handles: Option<(HandleKind, Shapes)>,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub scalar: Scalar,
    /// For a lookup, the first is the size of its coordinate.
    pub sizes: (u8, u8),
    pub shape: Image,
}

impl HandleKind {
    fn handle(self, image: Image) -> Opaque {
        match self {
            HandleKind::Sampler => Opaque::Sampler(image),
            HandleKind::Texture => Opaque::Texture(image),
            HandleKind::Image => Opaque::Image(image),
            HandleKind::Subpass => {
                Opaque::SubpassInput { scalar: image.scalar, multisampled: image.multisampled }
            }
        }
    }
}

impl Domain {
    pub fn has_scalar(&self, scalar: Scalar) -> bool {
        self.scalars >> scalar as u32 & 1 == 1
    }

    pub fn scalars(&self) -> impl Iterator<Item = Scalar> {
        let rest = |set: &Scalars| Some(set & (set - 1)).filter(|rest| *rest != 0);
        std::iter::successors(Some(self.scalars), rest).map(|set| Scalar::ALL[set.trailing_zeros() as usize])
    }

    fn has_sizes(&self, (first, second): (u8, u8)) -> bool {
        match self.sizes {
            Sizes::Unused => (first, second) == (1, 1),
            Sizes::ScalarsAndVectors => second == 1,
            Sizes::Vectors => first > 1 && second == 1,
            Sizes::Matrices => first > 1 && second > 1,
            Sizes::Squares => first > 1 && second == first,
        }
    }

    /// Every binding. For a lookup, some have a coordinate of a size that it does not take.
    pub fn bindings(&self) -> impl Iterator<Item = Binding> {
        let shapes = self.handles.map_or(1, |(_, shapes)| shapes);
        let shapes = SHAPES.iter().enumerate().filter(move |(bit, _)| shapes >> bit & 1 == 1);
        let sizes = itertools::iproduct!(1..=4, 1..=4).filter(|sizes| self.has_sizes(*sizes));
        let scalars: SmallVec<[Scalar; 12]> = self.scalars().collect();
        itertools::iproduct!(shapes, scalars, sizes)
            .map(|((_, &(shape, _)), scalar, sizes)| Binding { scalar, sizes, shape })
            .filter(|Binding { scalar, shape, .. }| {
                *scalar == Scalar::Float
                    || !shape.shadow && !matches!(shape.dim, Dim::External | Dim::ExternalYuv)
            })
    }

    /// The binding that `arguments` suggest. Its sizes and shape are in the domain, and its scalar may not be.
    pub fn bind(&self, parameters: &[Formal], arguments: &[Type]) -> Option<Binding> {
        if let Some((kind, shapes)) = self.handles {
            let Type::Opaque(handle) = *arguments.first()? else { return None };
            let shape = match handle {
                Opaque::SubpassInput { scalar, multisampled } => {
                    Image { multisampled, ..Image::new(scalar, Dim::D2) }
                }
                _ => handle.image()?,
            };
            let coordinate = arguments.get(1).and_then(|ty| ty.width()).unwrap_or(1);
            return (kind.handle(shape) == handle && shapes >> shape_index(shape)? & 1 == 1)
                .then_some(Binding { scalar: shape.scalar, sizes: (coordinate, 1), shape });
        }
        let (mut scalar, mut sizes) = (None, (1, 1));
        let mut measure = |extent, size| match extent {
            Extent::First => sizes.0 = size,
            Extent::Second => sizes.1 = size,
            Extent::Fixed(_) => {}
        };
        for (slot, argument) in parameters.iter().zip(arguments) {
            match (*slot, *argument) {
                (Formal::Vector(component, extent), _) => {
                    measure(extent, argument.width()?);
                    scalar = scalar.or(argument.scalar().filter(|_| component == Component::Variable));
                }
                (Formal::Matrix(first, second), Type::Matrix(component, columns, rows)) => {
                    measure(first, columns);
                    measure(second, rows);
                    scalar = Some(component);
                }
                _ => {}
            }
        }
        let scalar = scalar.or_else(|| self.scalars().next())?;
        self.has_sizes(sizes).then_some(Binding { scalar, sizes, shape: SHAPES[0].0 })
    }
}

/// What a call supplies for the slots that a binding does not decide.
pub(super) struct Call<'a> {
    pub op: Op,
    pub handle: Option<HandleKind>,
    pub arguments: &'a [Type],
    /// The type of an array with this element and size, if there is one.
    pub array: &'a mut dyn FnMut(Type, u32) -> Option<Type>,
}

impl Binding {
    fn image(&self) -> Image {
        Image { scalar: self.scalar, ..self.shape }
    }

    fn extent(&self, extent: Extent) -> u8 {
        match extent {
            Extent::First => self.sizes.0,
            Extent::Second => self.sizes.1,
            Extent::Fixed(size) => size,
        }
    }

    fn component(&self, component: Component) -> Option<Scalar> {
        let (signed, bits) = match component {
            Component::Variable => return Some(self.scalar),
            Component::Fixed(scalar) => return Some(scalar),
            Component::Unsigned => (false, self.scalar.bits()),
            Component::Resized(bits) => (self.scalar.is_signed(), bits),
            Component::Widened => (self.scalar.is_signed(), self.scalar.bits().max(32)),
        };
        Some(Scalar::integer(signed, bits))
    }

    /// The type of a slot that stands for one type.
    pub fn ty(&self, slot: Formal, call: &mut Call) -> Option<Type> {
        let image = self.image();
        Some(match slot {
            Formal::Exact(ty) => ty,
            Formal::Vector(component, extent) => {
                Type::vector(self.component(component)?, self.extent(extent))
            }
            Formal::Matrix(columns, rows) => {
                Type::Matrix(self.scalar, self.extent(columns), self.extent(rows))
            }
            Formal::Array(element, size) => (call.array)(element, size)?,
            Formal::Handle => Type::Opaque(call.handle?.handle(image)),
            Formal::Direction => Type::vector(Scalar::Float, image.coordinates()),
            Formal::Dimensions => {
                let face = if image.dim == Dim::Cube { 2 } else { image.coordinates() };
                Type::vector(Scalar::Int, face + u8::from(image.arrayed))
            }
            Formal::Texel => match call.op.lookup()? {
                lookup if lookup.contains(Lookup::SPARSE) => Type::INT,
                lookup => texel(lookup, image),
            },
            Formal::Anything => call.arguments.first().copied().unwrap_or(Type::UINT),
            Formal::Place | Formal::Arguments | Formal::Rest => return None,
        })
    }

    /// The types of a list of parameters.
    pub fn parameters(&self, slots: &[Formal], call: &mut Call) -> Option<SmallVec<[Type; 4]>> {
        let (mut types, image) = (SmallVec::new(), self.image());
        for slot in slots {
            match slot {
                Formal::Place => {
                    types.push(Type::vector(
                        Scalar::Int,
                        (image.coordinates() + u8::from(image.arrayed)).min(3),
                    ));
                    types.extend(image.multisampled.then_some(Type::INT));
                }
                Formal::Arguments => {
                    let lookup = call.op.lookup()?;
                    for role in lookup.roles(image).into_iter().filter(|role| !role.is_optional()) {
                        types.push(self.argument(lookup, role, call)?);
                    }
                }
                Formal::Rest => types.extend(call.arguments.iter().copied().skip(types.len())),
                _ => types.push(self.ty(*slot, call)?),
            }
        }
        Some(types)
    }

    fn argument(&self, lookup: Lookup, role: Role, call: &mut Call) -> Option<Type> {
        let image = self.image();
        let position = if lookup.contains(Lookup::FETCH) { Scalar::Int } else { Scalar::Float };
        Some(match role {
            Role::Sampler => self.ty(Formal::Handle, call)?,
            Role::Coordinate => {
                let layered = image.coordinates() + u8::from(image.arrayed);
                // A depth reference is never before the third component.
                let holds_reference = image.shadow && !lookup.contains(Lookup::GATHER);
                let size = if holds_reference { (layered + 1).clamp(3, 4) } else { layered };
                let given = self.sizes.0;
                let fits = if lookup.contains(Lookup::PROJ) {
                    given == size + 1 || given == 4
                } else {
                    given == size
                };
                fits.then_some(Type::vector(position, given))?
            }
            Role::Lod => Type::Scalar(position),
            Role::Compare | Role::LodClamp | Role::Bias => Type::FLOAT,
            Role::Sample | Role::Component => Type::INT,
            Role::GradX | Role::GradY => Type::vector(Scalar::Float, image.coordinates()),
            Role::Offset => Type::vector(Scalar::Int, image.coordinates()),
            Role::Offsets => (call.array)(Type::Vector(Scalar::Int, 2), 4)?,
            Role::Texel => texel(lookup, image),
        })
    }
}

fn texel(lookup: Lookup, image: Image) -> Type {
    let one_comparison = image.shadow && !lookup.intersects(Lookup::GATHER | Lookup::WIDENED);
    Type::vector(image.scalar, if one_comparison { 1 } else { 4 })
}
