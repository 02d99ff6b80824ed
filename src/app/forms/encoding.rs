//! The form that reloads the open file in another encoding, for text that was decoded incorrectly.

use super::{Form, FormBuilder, FormContext, FormSubmission};
use crate::formats::Encoding;

pub(super) struct EncodingForm;

impl Form for EncodingForm {
    fn get_title(&self) -> String {
        "The file's encoding".into()
    }

    fn has_default_button(&self) -> bool {
        false
    }

    fn build_fields(&mut self, builder: &mut dyn FormBuilder, context: FormContext) -> Option<FormSubmission> {
        let Some(file) = context.file else {
            builder
                .add_note("This game was not opened from a file. Open the file first, and then choose its encoding.");
            return builder.add_button("Close", "").then_some(FormSubmission::Done);
        };
        builder.add_note("If names or comments are garbled, choose the language of the file, and it is read again.");
        let mut submission = None;
        for (encoding, language) in Encoding::list_choices() {
            if builder.add_button(language, &encoding.to_string()) {
                submission = Some(FormSubmission::Reopen(file.into(), encoding));
            }
        }
        submission
    }
}
