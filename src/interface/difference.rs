//! How two declarations of one thing differ. Structs and blocks of different units match by structure.

use rustc_hash::FxHashSet;

use crate::ast::Ast;
use crate::diagnostic::Report;
use crate::diagnostic::codes::Code;
use crate::language::LayoutKey;
use crate::source::Place;
use crate::support::deeper;
use crate::types::{ArraySize, Layout, Member, QualifierFlags, Qualifiers, StructId, Type};

/// Something that one declaration has where an earlier one has something else.
pub(crate) struct Difference {
    /// The members that differ, as (this, the earlier), where those are not the declarations themselves.
    places: Option<(Place, Place)>,
    here: String,
    there: String,
}

/// `Ok` while two declarations agree.
pub(crate) type Agreement = Result<(), Box<Difference>>;

pub(crate) fn differ(here: impl Into<String>, there: impl Into<String>) -> Agreement {
    Err(Box::new(Difference { places: None, here: here.into(), there: there.into() }))
}

/// Agrees if the two are equal, and otherwise describes each.
pub(crate) fn same<T: PartialEq>(here: T, there: T, describe: impl Fn(T) -> String) -> Agreement {
    if here == there { Ok(()) } else { differ(describe(here), describe(there)) }
}

impl Difference {
    pub fn report(self, code: &'static Code, message: String, places: (Place, Place)) -> Report {
        let (here, there) = self.places.unwrap_or(places);
        Report::new(code, here, message)
            .label(format!("this has {}", self.here))
            .related(there, format!("this has {}", self.there))
    }
}

pub(crate) fn spell_key(key: LayoutKey, value: u32) -> String {
    if key.takes_value() { format!("`{} = {value}`", key.name()) } else { format!("`{}`", key.name()) }
}

/// Agrees if both have the key with one value, or neither has it.
pub(crate) fn same_key(here: &Layout, there: &Layout, key: LayoutKey) -> Agreement {
    let describe =
        |value: Option<u32>| value.map_or_else(|| format!("no `{}`", key.name()), |it| spell_key(key, it));
    same(here.get(key), there.get(key), describe)
}

/// Agrees unless both have the key, with different values.
pub(crate) fn compatible_key(here: &Layout, there: &Layout, key: LayoutKey) -> Agreement {
    if here.has(key) && there.has(key) { same_key(here, there, key) } else { Ok(()) }
}

/// Agrees if both have the same one of a group of keys, or neither has any.
pub(crate) fn same_choice(
    here: &Layout,
    there: &Layout,
    is_in_group: fn(LayoutKey) -> bool,
    none: &str,
) -> Agreement {
    let choice = |layout: &Layout| layout.iter().map(|(key, _)| key).find(|key| is_in_group(*key));
    same(choice(here), choice(there), |key| key.map_or_else(|| none.to_owned(), |key| spell_key(key, 0)))
}

/// Agrees if both have the same of these qualifiers.
pub(crate) fn same_flags(here: QualifierFlags, there: QualifierFlags, asked: QualifierFlags) -> Agreement {
    let (here, there) = (here & asked, there & asked);
    let spell =
        |flags: QualifierFlags| flags.iter_names().next().map_or_else(String::new, |it| it.0.to_lowercase());
    let describe = |own: QualifierFlags, other| match own - other {
        extra if extra.is_empty() => format!("no `{}`", spell(other - own)),
        extra => format!("`{}`", spell(extra)),
    };
    if here == there { Ok(()) } else { differ(describe(here, there), describe(there, here)) }
}

/// Compares types.
pub(crate) struct Comparison<'a> {
    ast: &'a Ast,
    /// Between stages that meet by location, names mean nothing.
    pub by_name: bool,
    /// Remembered, since structs that hold two of the one before would take exponential time.
    equal: FxHashSet<(StructId, StructId)>,
}

/// Compares the qualifiers of two members of blocks, given their type.
pub(crate) type MemberRule<'a> = &'a dyn Fn(&Qualifiers, &Qualifiers, Type) -> Agreement;

pub(crate) fn types_agree(ast: &Ast, here: Type, there: Type) -> bool {
    Comparison::new(ast).types(here, there, &|_, _, _| Ok(())).is_ok()
}

impl<'a> Comparison<'a> {
    pub fn new(ast: &'a Ast) -> Comparison<'a> {
        Comparison { ast, by_name: true, equal: FxHashSet::default() }
    }

    /// An implicit array size matches any other.
    pub fn types(&mut self, here: Type, there: Type, rule: MemberRule) -> Agreement {
        let (ast, types) = (self.ast, &self.ast.types);
        let (mut left, mut right) = (here, there);
        while let (Some(a), Some(b)) = (types.as_array(left), types.as_array(right))
            && (types.length(left) == types.length(right)
                || a.1 == ArraySize::Implicit
                || b.1 == ArraySize::Implicit)
        {
            (left, right) = (a.0, b.0);
        }
        match (left, right) {
            _ if left == right => Ok(()),
            (Type::Struct(a), Type::Struct(b)) | (Type::Reference(a), Type::Reference(b))
                if types[a].block.is_some() == types[b].block.is_some()
                    && (!self.by_name || types[a].name == types[b].name) =>
            {
                if self.equal.insert((a, b)) {
                    deeper(|| self.members(a, b, rule))
                } else {
                    Ok(())
                }
            }
            (Type::Subroutine(a), Type::Subroutine(b)) if a.1 == b.1 => Ok(()),
            _ => differ(
                format!("the type `{}`", ast.type_name(here)),
                format!("the type `{}`", ast.type_name(there)),
            ),
        }
    }

    fn members(&mut self, here: StructId, there: StructId, rule: MemberRule) -> Agreement {
        let (names, own, other) = (&self.ast.names, &self.ast.types[here], &self.ast.types[there]);
        let mut compare = |a: &Member, b: &Member| {
            if self.by_name {
                same(a.name, b.name, |name| format!("the name `{}`", &names[name]))?;
            }
            self.types(a.ty, b.ty, rule)?;
            if own.block.is_some() { rule(&a.qualifiers, &b.qualifiers, a.ty) } else { Ok(()) }
        };
        let outcome = own.members.iter().zip(&other.members).try_for_each(|(a, b)| {
            compare(a, b).map_err(|mut difference| {
                difference.places.get_or_insert((a.origin.into(), b.origin.into()));
                difference
            })
        });
        let count = |count| format!("{count} member{}", if count == 1 { "" } else { "s" });
        let outcome = outcome.and_then(|()| same(own.members.len(), other.members.len(), count));
        if outcome.is_err() {
            self.equal.remove(&(here, there));
        }
        outcome
    }
}
