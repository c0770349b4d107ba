//! The reflection of a program whose fragment stage is that of one compile, and whose other stages are another's.

use super::Reflection;
use crate::language::Stage;

impl Reflection {
    /// The histories of the two must fit. Even so it is `None` if they differ on something that both halves have.
    pub(crate) fn join(front: &Reflection, back: &Reflection) -> Option<Reflection> {
        let is_front = |stage: Stage| stage != Stage::Fragment;
        let outputs = front.outputs.iter().filter(|output| is_front(output.stage));
        let mut stages = front.stages.clone();
        *stages.last_mut()? = back.stages.last()?.clone();
        Some(Reflection {
            version: front.version,
            target: front.target.clone(),
            shader_model: front.shader_model.clone(),
            msl_version: front.msl_version.clone(),
            stages,
            inputs: front.inputs.clone(),
            outputs: outputs.chain(back.outputs.iter().filter(|it| !is_front(it.stage))).cloned().collect(),
            uniforms: join(&front.uniforms, &back.uniforms, |it| &it.stages)?,
            blocks: join(&front.blocks, &back.blocks, |it| &it.stages)?,
            resources: join(&front.resources, &back.resources, |it| &it.stages)?,
            specialization_constants: front.specialization_constants.clone(),
            special_variables: front.special_variables.clone(),
        })
    }
}

/// A list has what the earlier stages declare, and then what only the fragment stage does.
fn join<T: Clone + PartialEq>(front: &[T], back: &[T], stages: fn(&T) -> &Vec<Stage>) -> Option<Vec<T>> {
    let is_back = |entry: &&T| stages(entry)[..] == [Stage::Fragment];
    let is_shared = |entry: &&T| stages(entry).len() > 1 && stages(entry).contains(&Stage::Fragment);
    let agree = front.iter().filter(is_shared).count() == back.iter().filter(is_shared).count()
        && front.iter().filter(is_shared).all(|entry| back.contains(entry));
    let own = front.iter().filter(|entry| !is_back(entry));
    agree.then(|| own.chain(back.iter().filter(is_back)).cloned().collect())
}
