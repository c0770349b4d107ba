//! Says in naga's form what SPIR-V has no words for, or what naga's back ends would lose.

use std::collections::BTreeMap;

use naga::{
    AddressSpace, BinaryOperator, Expression, Function, Handle, ImageClass, ImageQuery, Literal, Module,
    ResourceBinding, SampleLevel, StorageAccess, TypeInner,
};

use super::read::Shader;

fn replace(function: &mut Function, better: impl Fn(&Function, &Expression) -> Option<Expression>) {
    let found =
        function.expressions.iter().filter_map(|(handle, old)| Some((handle, better(function, old)?)));
    for (handle, new) in found.collect::<Vec<(Handle<Expression>, Expression)>>() {
        function.expressions[handle] = new;
    }
}

/// Our SPIR-V asks for the layers of an image by asking one that has no samples for its samples.
pub(super) fn ask_for_layers(module: &mut Module) {
    let Module { functions, global_variables, types, .. } = module;
    let is_multisampled = |image: &Expression| match *image {
        Expression::GlobalVariable(global) => matches!(
            types[global_variables[global].ty].inner,
            TypeInner::Image {
                class: ImageClass::Sampled { multi: true, .. } | ImageClass::Depth { multi: true },
                ..
            }
        ),
        _ => true,
    };
    for (_, function) in functions.iter_mut() {
        replace(function, |function, expression| match *expression {
            Expression::ImageQuery { image, query: ImageQuery::NumSamples }
                if !is_multisampled(&function.expressions[image]) =>
            {
                Some(Expression::ImageQuery { image, query: ImageQuery::NumLayers })
            }
            _ => None,
        });
    }
}

/// Our SPIR-V asks whether an exchange took place by comparing its result with itself.
pub(super) fn ask_if_exchanged(module: &mut Module) {
    for (_, function) in module.functions.iter_mut() {
        replace(function, |function, expression| {
            let Expression::Binary { op: BinaryOperator::Equal, left, right } = *expression else {
                return None;
            };
            let Expression::AccessIndex { base, index: 0 } = function.expressions[left] else { return None };
            let is_exchange =
                matches!(function.expressions[base], Expression::AtomicResult { comparison: true, .. });
            (is_exchange && left == right).then_some(Expression::AccessIndex { base, index: 1 })
        });
    }
}

/// naga's Metal writes no level for level zero, which leaves it to derivatives. Its validator would refuse
/// this form, so this comes after it.
pub(super) fn spell_level_zero(module: &mut Module) {
    let Module { functions, constants, global_expressions, .. } = module;
    let is_zero = |expression: &Expression| {
        matches!(*expression, Expression::Constant(constant)
            if global_expressions[constants[constant].init] == Expression::Literal(Literal::F32(0.0)))
    };
    for (_, function) in functions.iter_mut() {
        let Some(zero) = function.expressions.fetch_if(is_zero) else { continue };
        for (_, expression) in function.expressions.iter_mut() {
            if let Expression::ImageSample { level: level @ SampleLevel::Zero, gather: None, .. } = expression
            {
                *level = SampleLevel::Exact(zero);
            }
        }
    }
}

/// HLSL binds a read-only buffer to another kind of register, so the stages must agree on which it is.
pub(super) fn share_access(shaders: &mut [Shader]) {
    let mut widest: BTreeMap<ResourceBinding, StorageAccess> = BTreeMap::new();
    // The first round gathers, and the second spreads what it found.
    for index in (0..shaders.len()).chain(0..shaders.len()) {
        for (_, global) in shaders[index].module.global_variables.iter_mut() {
            if let (AddressSpace::Storage { access }, Some(binding)) = (&mut global.space, global.binding) {
                *access |= *widest.entry(binding).or_insert(*access);
                widest.insert(binding, *access);
            }
        }
    }
}
