//! Refuses a stage that the target lacks, before any rewrite meets it.

use crate::lower::prelude::*;

pub(crate) fn refuse_stages(ast: &Ast, to: &mut Converter<'_>) {
    for unit in ast.unit_ids() {
        let stage = ast[unit].stage;
        let takes_primitives = matches!(stage, Stage::TessControl | Stage::TessEvaluation | Stage::Geometry);
        if takes_primitives && to.lacks(Ability::PrimitiveStages) {
            let origin = ast.main(unit).map_or(ast[unit].origin, |main| ast[main].origin);
            to.refuse(origin, &format!("a {stage} stage"), "the targets `spirv` and `hlsl` have it");
        }
    }
}
