//! From qualifiers as written to what they mean.

use crate::ast::{Constness, ExprId, QualifierKeyword, SpecifierId, WrittenQualifier};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::LAYOUT_VALUE;
use crate::language::{LayoutKey, Stage};
use crate::resolve::Context;
use crate::resolve::resolver::{Fact, Stop};
use crate::types::{Direction, QualifierFlags, Qualifiers, Storage, Type};

/// The storage of a declaration that would have `unqualified` if it named none.
pub(in crate::resolve) fn written_storage(
    cx: &Context<'_>,
    specifier: SpecifierId,
    unqualified: Storage,
) -> Storage {
    use QualifierKeyword::{Attribute, Buffer, In, InOut, Out, Shared, Uniform, Varying};
    let specifier = &cx.ast[specifier];
    if specifier.written.is_empty() {
        return unqualified;
    }
    if let Storage::Parameter(_) = unqualified {
        if specifier.has(QualifierKeyword::Flag(QualifierFlags::BY_REFERENCE)) {
            return Storage::Parameter(Direction::InOut);
        }
        return Storage::Parameter(match (specifier.has(In), specifier.has(Out), specifier.has(InOut)) {
            (true, true, _) | (.., true) => Direction::InOut,
            (_, true, _) => Direction::Out,
            _ => Direction::In,
        });
    }
    let storage = specifier.keywords().find_map(|(keyword, _)| match keyword {
        Varying if cx.ast[cx.unit()].stage == Stage::Fragment && !specifier.has(Out) => Some(Storage::In),
        Varying if specifier.has(In) => Some(Storage::In),
        In | Attribute => Some(Storage::In),
        Out | InOut | Varying => Some(Storage::Out),
        Uniform => Some(Storage::Uniform),
        Buffer => Some(Storage::Buffer),
        Shared => Some(Storage::Shared),
        QualifierKeyword::Special(class) => Some(Storage::Special(class)),
        _ => None,
    });
    storage.unwrap_or(unqualified)
}

/// What a specifier's qualifiers come to. It waits for the values of layout keys.
pub(super) fn written_qualifiers(cx: &mut Context<'_>, id: SpecifierId) -> Result<Qualifiers, Stop> {
    let specifier = &cx.ast[id];
    let mut qualifiers = Qualifiers::default();
    if specifier.written.is_empty() {
        return Ok(qualifiers);
    }
    qualifiers.storage = written_storage(cx, id, Storage::Local);
    let mut heap_offset = None;
    for (qualifier, _) in &specifier.written {
        match qualifier {
            WrittenQualifier::Keyword(QualifierKeyword::Flag(flag)) => qualifiers.flags |= *flag,
            WrittenQualifier::Keyword(QualifierKeyword::Precision(precision)) => {
                qualifiers.precision = Some(*precision)
            }
            WrittenQualifier::Keyword(_) => {}
            WrittenQualifier::Subroutine(_) => qualifiers.flags |= QualifierFlags::SUBROUTINE,
            WrittenQualifier::Layout(items) => {
                for (item, key) in items.iter().filter_map(|item| Some((item, item.key?))) {
                    if key == LayoutKey::HeapOffset {
                        heap_offset = item.value;
                        continue;
                    }
                    let value = item.value.map(|value| layout_value(cx, value, key)).transpose()?;
                    qualifiers.layout.set(key, value.unwrap_or(0));
                }
            }
        }
    }
    let language = cx.language(specifier.origin);
    if !language.is_vulkan() && !language.both_dialects {
        // OpenGL has one set, which a shader may name.
        qualifiers.layout.remove(LayoutKey::Set);
    }
    // The host may choose it for each draw, so it stays an expression.
    if let Some(offset) = heap_offset {
        let ty = cx.ast[offset].ty.ok_or(Stop::Wait(Fact::Expr(offset)))?;
        if !matches!(ty, Type::INT | Type::UINT) || cx.ast.has_side_effects(offset) {
            let message = "the value of `heap_offset` must be an integer with no side effects";
            return Err(Report::new(LAYOUT_VALUE, cx.ast[offset].origin, message).into());
        }
        qualifiers.layout.set(LayoutKey::HeapOffset, cx.keep_expression(offset).0);
    }
    Ok(qualifiers)
}

fn layout_value(cx: &Context<'_>, expr: ExprId, key: LayoutKey) -> Result<u32, Stop> {
    let origin = cx.ast[expr].origin;
    let refuse = |why: String| {
        Report::new(LAYOUT_VALUE, origin, format!("the value of `{}` must be {why}", key.name()))
    };
    let value = cx.integer_constant(expr, refuse)?;
    if cx.ast[expr].constness == Constness::Specialization {
        return Err(refuse("a plain constant".to_owned()).label("this is a specialisation constant").into());
    }
    u32::try_from(value)
        .map_err(|_| refuse("zero or more".to_owned()).label(format!("this is {value}")).into())
}
