//! What the editor has said that it understands. Without its word, only the protocol's first version is used.

use lsp_types::{ClientCapabilities, CompletionItemKind, MarkupKind, SymbolKind};

#[derive(Clone, Default)]
pub(super) struct Client {
    pub markdown_hover: bool,
    pub nested_symbols: bool,
    pub parameter_offsets: bool,
    pub code_actions: bool,
    pub preferred_actions: bool,
    pub prepare_rename: bool,
    pub related_information: bool,
    /// An editor that lists the kinds that it knows promises to bear with any other.
    all_completion_kinds: bool,
    all_symbol_kinds: bool,
}

impl Client {
    pub fn new(capabilities: ClientCapabilities) -> Client {
        let documents = capabilities.text_document.unwrap_or_default();
        let (symbols, actions) =
            (documents.document_symbol.unwrap_or_default(), documents.code_action.unwrap_or_default());
        let formats = documents.hover.and_then(|hover| hover.content_format).unwrap_or_default();
        let parameters =
            documents.signature_help.and_then(|help| help.signature_information?.parameter_information);
        Client {
            // They come in order of preference.
            markdown_hover: formats.first() == Some(&MarkupKind::Markdown),
            nested_symbols: symbols.hierarchical_document_symbol_support == Some(true),
            parameter_offsets: parameters.and_then(|it| it.label_offset_support) == Some(true),
            code_actions: actions.code_action_literal_support.is_some(),
            preferred_actions: actions.is_preferred_support == Some(true),
            prepare_rename: documents.rename.and_then(|it| it.prepare_support) == Some(true),
            related_information: documents.publish_diagnostics.and_then(|it| it.related_information)
                == Some(true),
            all_completion_kinds: documents
                .completion
                .and_then(|it| it.completion_item_kind?.value_set)
                .is_some(),
            all_symbol_kinds: symbols.symbol_kind.and_then(|it| it.value_set).is_some(),
        }
    }

    pub fn completion_kind(&self, kind: CompletionItemKind) -> CompletionItemKind {
        match kind {
            CompletionItemKind::CONSTANT if !self.all_completion_kinds => CompletionItemKind::VALUE,
            CompletionItemKind::STRUCT if !self.all_completion_kinds => CompletionItemKind::CLASS,
            _ => kind,
        }
    }

    pub fn symbol_kind(&self, kind: SymbolKind) -> SymbolKind {
        if kind == SymbolKind::STRUCT && !self.all_symbol_kinds { SymbolKind::CLASS } else { kind }
    }
}
