//! Transform feedback and vertex streams.

use std::collections::BTreeMap;

use super::{Checker, Contents, Declaration};
use crate::ast::{Specifier, VarId};
use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::{CONFLICTING_LAYOUT, TRANSFORM_FEEDBACK};
use crate::language::LayoutKey;
use crate::source::Origin;
use crate::support::Order;
use crate::types::{Layout, Type};

#[derive(Default)]
pub(super) struct Feedback {
    default_buffer: u32,
    default_stream: u32,
    buffers: BTreeMap<u32, Buffer>,
}

#[derive(Default)]
struct Buffer {
    stride: Option<(u32, Origin)>,
    captures: Vec<Capture>,
}

/// The bytes that one output or member takes in its buffer.
struct Capture {
    start: u32,
    end: u32,
    alignment: u32,
    variable: VarId,
}

impl Checker<'_> {
    /// `layout(...) out;`
    pub fn set_output_defaults(&mut self, specifier: &Specifier) {
        let (layout, feedback) = (&specifier.qualifiers.layout, &mut self.feedback);
        feedback.default_buffer = layout.get(LayoutKey::XfbBuffer).unwrap_or(feedback.default_buffer);
        feedback.default_stream = layout.get(LayoutKey::Stream).unwrap_or(feedback.default_stream);
        self.set_stride(self.feedback.default_buffer, specifier);
    }

    fn set_stride(&mut self, buffer: u32, specifier: &Specifier) {
        let Some(stride) = specifier.qualifiers.layout.get(LayoutKey::XfbStride) else { return };
        let origin = specifier.key_origin(LayoutKey::XfbStride).unwrap_or(specifier.origin);
        let (earlier, earlier_origin) =
            *self.feedback.buffers.entry(buffer).or_default().stride.get_or_insert((stride, origin));
        if earlier != stride {
            let message = format!("buffer {buffer} is given the stride {stride}, but already has {earlier}");
            self.report(
                Report::new(CONFLICTING_LAYOUT, origin, message).related(earlier_origin, "declared here"),
            );
        }
    }

    pub fn check_captured_output(&mut self, output: &Declaration) {
        let ast = self.ast;
        let buffer = output.written(LayoutKey::XfbBuffer).unwrap_or(self.feedback.default_buffer);
        let stream = output.written(LayoutKey::Stream).unwrap_or(self.feedback.default_stream);
        let offset = output.written(LayoutKey::XfbOffset);
        self.set_stride(buffer, output.specifier);
        if offset.is_some() && !self.check_capture(output.id, output.ty, &output.specifier.qualifiers.layout)
        {
            return;
        }
        let Some(record) = self.record_of(output) else {
            offset.into_iter().for_each(|offset| _ = self.capture(buffer, offset, output.id));
            return;
        };
        let mut next = offset;
        for (member, specifier) in
            record.members.iter().filter_map(|member| Some((*member, &ast[ast[*member].specifier?])))
        {
            let layout = &specifier.qualifiers.layout;
            for (key, inherited) in [(LayoutKey::XfbBuffer, buffer), (LayoutKey::Stream, stream)] {
                if let Some(value) = layout.get(key).filter(|value| *value != inherited) {
                    let message =
                        format!("this member has `{} = {value}`, but its block has {inherited}", key.name());
                    self.error(
                        CONFLICTING_LAYOUT,
                        specifier.key_origin(key).unwrap_or(specifier.origin),
                        message,
                    );
                }
            }
            self.set_stride(buffer, specifier);
            let own = layout.get(LayoutKey::XfbOffset);
            if let Some(start) = own.or(next)
                && (own.is_none() || self.check_capture(member, ast.type_of(member), layout))
            {
                let end = self.capture(buffer, start, member);
                next = next.and(Some(end));
            }
        }
    }

    /// Whether a written `xfb_offset` suits the type.
    fn check_capture(&mut self, variable: VarId, ty: Type, layout: &Layout) -> bool {
        let (name, offset) = (self.name_of(variable), layout.get(LayoutKey::XfbOffset).unwrap_or(0));
        let alignment = self.ast.types.feedback_extent(ty).alignment;
        let message = if ty.is_array() && self.contents(ty).contains(Contents::UNSIZED) {
            format!("`{name}` has no size, so it cannot have an `xfb_offset`")
        } else if offset % alignment != 0 {
            format!("the `xfb_offset` of `{name}` must be a multiple of {alignment}, and is {offset}")
        } else {
            return true;
        };
        self.error(TRANSFORM_FEEDBACK, self.ast[variable].origin, message);
        false
    }

    /// Gives a variable its bytes, and returns their end.
    fn capture(&mut self, buffer: u32, offset: u32, variable: VarId) -> u32 {
        let extent = self.ast.types.feedback_extent(self.ast.type_of(variable));
        let align = |bytes: u32| bytes.checked_next_multiple_of(extent.alignment).unwrap_or(u32::MAX);
        let (start, alignment) = (align(offset), extent.alignment);
        let end = start.saturating_add(extent.size);
        self.feedback.buffers.entry(buffer).or_default().captures.push(Capture {
            start,
            end,
            alignment,
            variable,
        });
        end
    }

    pub fn check_feedback_buffers(&mut self) {
        let ast = self.ast;
        for (index, Buffer { stride, mut captures }) in std::mem::take(&mut self.feedback.buffers) {
            captures.order_by_key(|capture| capture.start);
            if let Some([first, second]) = captures.windows(2).find(|pair| pair[1].start < pair[0].end) {
                let names = (self.name_of(first.variable), self.name_of(second.variable));
                let message =
                    format!("`{}` and `{}` overlap in transform feedback buffer {index}", names.0, names.1);
                let report = Report::new(TRANSFORM_FEEDBACK, ast[second.variable].origin, message);
                self.report(report.related(
                    ast[first.variable].origin,
                    format!("this takes bytes {} to {}", first.start, first.end - 1),
                ));
                continue;
            }
            let last = captures.last().map(|last| (last.end, ast[last.variable].origin));
            let alignment = captures.iter().map(|capture| capture.alignment).max().unwrap_or(1);
            match (stride, last) {
                (Some((stride, origin)), _) if stride % alignment != 0 => {
                    let message = format!(
                        "the stride of buffer {index} must be a multiple of {alignment}, and is {stride}"
                    );
                    self.error(TRANSFORM_FEEDBACK, origin, message);
                }
                (Some((stride, stride_origin)), Some((end, origin))) if end > stride => {
                    let report = Report::new(
                        TRANSFORM_FEEDBACK,
                        origin,
                        format!("this output ends at byte {end}, past the stride of buffer {index}"),
                    );
                    self.report(report.related(stride_origin, format!("the stride is {stride}")));
                }
                (Some((bytes, origin)), _) | (None, Some((bytes, origin))) => {
                    let limit = "gl_MaxTransformFeedbackInterleavedComponents";
                    self.check_limit(bytes.div_ceil(4).into(), limit, origin, || {
                        format!("the stride of transform feedback buffer {index}")
                    });
                }
                (None, None) => {}
            }
        }
    }
}
