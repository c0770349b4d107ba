//! `.name`: a member or a swizzle, by the type on its left.

use super::VariableResolver;
use crate::ast::{ExprId, ExprKind, Identifier, Swizzle};
use crate::diagnostic::codes::resolve::{BAD_SWIZZLE, NO_MEMBER};
use crate::diagnostic::{Report, nearest_name};
use crate::resolve::Context;
use crate::resolve::resolver::Stop;
use crate::source::{Name, Origin};
use crate::types::{StructId, Type};

impl VariableResolver {
    pub(super) fn bind_member(&self, cx: &mut Context<'_>, expr: ExprId, name: Name) -> Result<(), Stop> {
        let base = cx.ast.ty(cx.ast[expr].operands[0]);
        let origin = Origin::token(cx.ast[expr].origin.last);
        let kind = match base {
            // The parser has reported the missing name.
            _ if name.is_none() => return Err(Stop::Silent),
            Type::Struct(id) | Type::Reference(id) => {
                ExprKind::Field(self.member_index(cx, id, Identifier { name, origin })?)
            }
            Type::Scalar(_) | Type::Vector(..) => {
                ExprKind::Swizzle(swizzle(cx, base, Identifier { name, origin })?)
            }
            _ => {
                let mut report = Report::new(
                    NO_MEMBER,
                    origin,
                    format!("{} has no member `{}`", cx.quoted(base), cx.text(name)),
                );
                if cx.text(name) == "length" {
                    report = report.help("write `.length()`");
                } else if base.is_array() || base.is_matrix() {
                    report = report.help("index it first, with `[...]`");
                }
                return Err(report.into());
            }
        };
        cx.trace(cx.ast[expr].origin, |cx| format!("a part of {}", cx.ast.type_name(base)));
        cx.bind(expr, kind);
        Ok(())
    }

    /// A struct that is built in, or that another stage declares, is not in the table and is searched.
    fn member_index(&self, cx: &Context<'_>, id: StructId, named: Identifier) -> Result<u32, Stop> {
        cx.need_members(id)?;
        let definition = &cx.ast.types[id];
        let search = || {
            definition.members.iter().position(|member| member.name == named.name).map(|index| index as u32)
        };
        self.members.get(&(id, named.name)).copied().or_else(search).ok_or_else(|| {
            let kind = if definition.block.is_some() { "block" } else { "struct" };
            let (ty, name) = (cx.quoted(Type::Struct(id)), cx.text(named.name));
            Report::new(NO_MEMBER, named.origin, format!("{kind} {ty} has no member `{name}`"))
                .related(definition.origin, "declared here")
                .suggest(nearest_name(name, definition.members.iter().map(|member| cx.text(member.name))))
                .into()
        })
    }
}

fn swizzle(cx: &Context<'_>, base: Type, named: Identifier) -> Result<Swizzle, Stop> {
    let text = cx.text(named.name);
    let width = base.width().unwrap_or(1);
    let swizzle = Swizzle::parse(text);
    swizzle.filter(|swizzle| swizzle.components().iter().all(|component| *component < width)).ok_or_else(
        || {
            let all_letters =
                text.chars().all(|letter| Swizzle::ALPHABETS.iter().any(|set| set.contains(letter)));
            let why = match swizzle {
                Some(_) => format!("it has only {width} component{}", if width == 1 { "" } else { "s" }),
                None if !all_letters => "components are named from `xyzw`, `rgba` or `stpq`".to_owned(),
                None if text.len() > 4 => "a swizzle selects at most four components".to_owned(),
                None => "a swizzle cannot mix `xyzw`, `rgba` and `stpq`".to_owned(),
            };
            Report::new(
                BAD_SWIZZLE,
                named.origin,
                format!("`.{text}` is not a swizzle of {}", cx.quoted(base)),
            )
            .label(why)
            .into()
        },
    )
}
