//! The open documents, and what has been worked out about each.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use lsp_server::ErrorCode;
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    PublishDiagnosticsParams, TextDocumentPositionParams, Uri,
};
use url::Url;

use super::analysis::{Analysis, Cursor};
use super::client::Client;
use super::project::{Project, Shader, is_manifest};
use super::text::Text;
use super::{Answer, Refusal, diagnostics, uris};
use crate::source::{MemoryLoader, SourceText, normalize};

pub(super) struct Document {
    pub uri: Uri,
    version: i32,
    pub text: Text,
    /// The shaders that it is a part of. There is at least one.
    shaders: Option<Rc<[Shader]>>,
    /// Of the first of those.
    analysis: Option<Rc<Analysis>>,
    /// What the editor was last told, if that still holds.
    pub findings: Option<Vec<diagnostics::Finding>>,
}

#[derive(Default)]
pub(super) struct Workspace {
    /// By the name under which the compiler reads each: its absolute path, or a URI that is no file.
    documents: BTreeMap<PathBuf, Document>,
    /// Documents whose diagnostics are still to be taken back.
    closed: Vec<Uri>,
    pub client: Client,
}

pub(super) fn path_of(uri: &Uri) -> PathBuf {
    let file = Url::parse(uri.as_str()).ok().filter(|url| url.scheme() == "file");
    normalize(&file.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| uri.as_str().into()))
}

impl Workspace {
    pub fn open(&mut self, DidOpenTextDocumentParams { text_document: item }: DidOpenTextDocumentParams) {
        let (uri, version, text) = (item.uri, item.version, Text::new(item.text));
        let document = Document { uri, version, text, shaders: None, analysis: None, findings: None };
        self.documents.insert(path_of(&document.uri), document);
        self.forget();
    }

    pub fn change(&mut self, changed: DidChangeTextDocumentParams) {
        let path = path_of(&changed.text_document.uri);
        let Some(document) = self.documents.get_mut(&path) else { return };
        document.version = changed.text_document.version;
        for change in changed.content_changes {
            document.text = match change.range {
                Some(range) => document.text.edited(range, &change.text),
                None => Text::new(change.text),
            };
        }
        if is_manifest(&path) {
            return self.forget();
        }
        for (name, document) in &mut self.documents {
            if *name == path
                || document.analysis.as_ref().is_none_or(|analysis| analysis.may_depend_on(&path))
            {
                (document.analysis, document.findings) = (None, None);
            }
        }
    }

    pub fn close(&mut self, closed: DidCloseTextDocumentParams) {
        self.closed
            .extend(self.documents.remove(&path_of(&closed.text_document.uri)).map(|document| document.uri));
        self.forget();
    }

    /// Drops all that was worked out, since files on disk may have changed.
    pub fn forget(&mut self) {
        for document in self.documents.values_mut() {
            (document.shaders, document.analysis, document.findings) = (None, None, None);
        }
    }

    pub fn document(&mut self, path: &Path) -> Answer<&mut Document> {
        let unknown = || Refusal(ErrorCode::InvalidParams, format!("`{}` is not open", path.display()));
        self.documents.get_mut(path).ok_or_else(unknown)
    }

    /// The files as the editor has them.
    pub fn project(&self) -> Project {
        let mut unsaved = MemoryLoader::default();
        for (path, document) in &self.documents {
            unsaved.insert(SourceText::new(SourceText::name_of(path), document.text.text.clone()));
        }
        Project { unsaved, open: self.documents.keys().cloned().collect() }
    }

    pub fn shaders(&mut self, path: &Path) -> Answer<Rc<[Shader]>> {
        let project = self.project();
        Ok(self.document(path)?.shaders.get_or_insert_with(|| project.shaders_with(path).into()).clone())
    }

    pub fn analysis(&mut self, path: &Path) -> Answer<Rc<Analysis>> {
        let (shaders, project) = (self.shaders(path)?, self.project());
        Ok(self.document(path)?.analysis.get_or_insert_with(|| Rc::new(project.analyze(&shaders[0]))).clone())
    }

    pub fn cursor(&mut self, at: &TextDocumentPositionParams) -> Answer<Cursor> {
        let path = path_of(&at.text_document.uri);
        let analysis = self.analysis(&path)?;
        let text = &self.document(&path)?.text;
        Ok(Cursor::new(analysis, &path, text.text.clone(), text.offset(at.position)))
    }

    /// The URI of a file that the compiler has read, and its text with lines.
    pub fn file(&self, name: &str, text: impl FnOnce() -> Arc<str>) -> Option<(Uri, Cow<'_, Text>)> {
        match self.documents.get(Path::new(name)) {
            Some(open) => Some((open.uri.clone(), Cow::Borrowed(&open.text))),
            None => {
                // A URI is stricter than a URL about brackets and the like.
                let uri = uris::escape(Url::from_file_path(name).ok()?.as_str());
                Some((uri.parse().ok()?, Cow::Owned(Text::new(text()))))
            }
        }
    }

    /// The diagnostics of each document that may have changed since they were last given.
    pub fn fresh_diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        let cleared = self.closed.drain(..).map(|uri| PublishDiagnosticsParams::new(uri, Vec::new(), None));
        let mut fresh: Vec<PublishDiagnosticsParams> = cleared.collect();
        let stale = self.documents.iter().filter(|(_, document)| document.findings.is_none());
        for path in stale.map(|(path, _)| path.clone()).collect::<Vec<PathBuf>>() {
            let findings = diagnostics::findings(self, &path).unwrap_or_default();
            if let Some(document) = self.documents.get_mut(&path) {
                let list = findings.iter().map(|finding| finding.diagnostic.clone()).collect();
                fresh.push(PublishDiagnosticsParams::new(document.uri.clone(), list, Some(document.version)));
                document.findings = Some(findings);
            }
        }
        fresh
    }
}
