//! Constructors, and the selection of parts.

use super::{Components, Folder};
use crate::support::deeper;
use crate::types::{Constant, Type, Value};

impl Folder<'_> {
    pub(super) fn field(&self, base: &Constant, index: usize) -> Option<Components> {
        let Type::Struct(id) = base.ty else { return None };
        let before = self.types[id].members.get(..index)?;
        self.part(base, before.iter().map(|member| self.types.component_count(member.ty)).sum())
    }

    pub(super) fn element(&self, base: &Constant, index: i128) -> Option<Components> {
        let last = i128::from(self.types.length(base.ty)?.checked_sub(1)?);
        self.undefined_if(!(0..=last).contains(&index));
        self.part(base, index.clamp(0, last) as usize * self.types.component_count(self.result))
    }

    fn part(&self, base: &Constant, start: usize) -> Option<Components> {
        base.components
            .get(start..start + self.types.component_count(self.result))
            .map(Components::from_slice)
    }

    pub(super) fn construct(&self, operands: &[&Constant]) -> Option<Components> {
        let flat = || operands.iter().flat_map(|operand| operand.components.iter().copied());
        let zero = Value::Int(0);
        match (self.result, operands) {
            (_, []) => {
                let mut zeros = Components::new();
                self.push_zeros(self.result, &mut zeros).map(|()| zeros)
            }
            (Type::Array(_) | Type::Struct(_), _) => Some(flat().collect()),
            (Type::Matrix(_, _, rows), [only]) if !only.ty.is_vector() => self.each(|index| {
                let (column, row) = (index as u8 / rows, index as u8 % rows);
                match only.ty {
                    Type::Matrix(_, columns, rows) if column < columns && row < rows => {
                        only.lane(usize::from(column * rows + row))
                    }
                    Type::Matrix(..) => Some(Value::Bool(column == row)),
                    _ if column == row => only.lane(0),
                    _ => Some(zero),
                }
            }),
            (_, [only]) => self.each(|index| self.checked_conversion(only.lane(index)?)),
            _ => self.each(|index| self.checked_conversion(flat().nth(index)?)),
        }
    }

    /// Passes `value` on, having noted whether the result's type can hold it.
    fn checked_conversion(&self, value: Value) -> Option<Value> {
        let to = self.result.component()?;
        if let Value::Float(float) = value
            && to.is_integer()
        {
            let is_kept = value.convert(to).as_integer() == Some(float as i128);
            self.undefined_if(!is_kept || float.is_nan() || float < 0.0 && to.is_unsigned());
        }
        Some(value)
    }

    fn push_zeros(&self, ty: Type, zeros: &mut Components) -> Option<()> {
        deeper(|| match ty {
            Type::Array(id) => {
                (0..self.types.length(ty)?).try_for_each(|_| self.push_zeros(self.types[id].0, zeros))
            }
            Type::Struct(id) => {
                self.types[id].members.iter().try_for_each(|member| self.push_zeros(member.ty, zeros))
            }
            _ => {
                zeros.extend(std::iter::repeat_n(
                    Value::Int(0).convert(ty.component()?),
                    self.types.component_count(ty),
                ));
                Some(())
            }
        })
    }
}
