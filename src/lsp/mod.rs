//! The language server: what the resolver knows, for editors.
//!
//! It serves one message at a time, on one thread. Diagnostics are worked out when no message is waiting,
//! so a burst of edits costs one compile, which the requests that follow share.

mod analysis;
mod client;
mod completion;
mod describe;
mod diagnostics;
mod hover;
mod modules;
mod navigation;
mod outline;
mod project;
mod signature;
mod symbol;
mod text;
mod uris;
mod workspace;

use std::io::{self, BufReader, ErrorKind, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request;
use lsp_types::{
    CodeActionProviderCapability, CompletionOptions, HoverProviderCapability, InitializeResult, OneOf,
    RenameOptions, ServerCapabilities, ServerInfo, SignatureHelpOptions, TextDocumentSyncKind,
    TextDocumentSyncOptions, TextDocumentSyncSaveOptions,
};
use serde_json::{Value, from_value, json};

use self::client::Client;
use self::uris::Spellings;
use self::workspace::Workspace;

/// Serves one editor over standard input and output, until it says `exit`.
///
/// It is an error if the editor leaves without asking for `shutdown` first.
///
/// ```no_run
/// glkiln::lsp::serve_stdio()?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve_stdio() -> io::Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, io::stdin().lock());
    let mut output = io::stdout().lock();
    let mut server = Server::default();
    loop {
        match Message::read(&mut input) {
            Ok(Some(Message::Request(request))) => {
                Message::from(server.answer(request)).write(&mut output)?
            }
            Ok(Some(Message::Notification(notice))) if notice.method != notification::Exit::METHOD => {
                server.notice(notice);
            }
            Ok(Some(Message::Response(_))) => {}
            Ok(_) if server.phase == Phase::ShutDown => return Ok(()),
            Ok(_) => return Err(io::Error::other("the editor left without `shutdown`")),
            Err(error) if error.kind() == ErrorKind::InvalidData => refuse_unreadable(&mut output)?,
            Err(error) => return Err(error),
        }
        if input.buffer().is_empty() && server.phase == Phase::Running {
            for parameters in server.workspace.fresh_diagnostics() {
                let method = notification::PublishDiagnostics::METHOD.to_owned();
                let mut notice = Notification::new(method, parameters);
                server.spellings.restore(&mut notice.params);
                Message::from(notice).write(&mut output)?;
            }
        }
    }
}

/// The reply to a message that has no readable id, which `Response` cannot express.
fn refuse_unreadable(output: &mut impl Write) -> io::Result<()> {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": "this is not a JSON-RPC message" });
    let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

/// Why a request has no result.
struct Refusal(ErrorCode, String);

type Answer<T> = Result<T, Refusal>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Starting,
    Running,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    workspace: Workspace,
    spellings: Spellings,
}

impl Server {
    fn answer(&mut self, Request { id, method, mut params }: Request) -> Response {
        self.spellings.escape(&mut params);
        let answer = catch_unwind(AssertUnwindSafe(|| self.dispatch(&method, params)));
        match answer.unwrap_or_else(|_| {
            Err(Refusal(ErrorCode::InternalError, format!("glkiln failed in `{method}`")))
        }) {
            Ok(mut result) => {
                self.spellings.restore(&mut result);
                Response { id, response_result: Ok(result) }
            }
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn dispatch(&mut self, method: &str, parameters: Value) -> Answer<Value> {
        use request::*;
        match (self.phase, method) {
            (Phase::Starting, Initialize::METHOD) => {
                self.phase = Phase::Running;
                self.workspace.client =
                    Client::new(from_value(parameters["capabilities"].clone()).unwrap_or_default());
                Ok(json!(introduction(&self.workspace.client)))
            }
            (Phase::Starting, _) => {
                Err(Refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first".into()))
            }
            (Phase::ShutDown, _) | (_, Initialize::METHOD) => {
                Err(Refusal(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (_, Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, CodeActionRequest::METHOD) => {
                self.call::<CodeActionRequest>(parameters, diagnostics::quick_fixes)
            }
            (_, Completion::METHOD) => self.call::<Completion>(parameters, completion::complete),
            (_, DocumentSymbolRequest::METHOD) => {
                self.call::<DocumentSymbolRequest>(parameters, outline::outline)
            }
            (_, GotoDefinition::METHOD) => self.call::<GotoDefinition>(parameters, navigation::definition),
            (_, HoverRequest::METHOD) => self.call::<HoverRequest>(parameters, hover::hover),
            (_, PrepareRenameRequest::METHOD) => {
                self.call::<PrepareRenameRequest>(parameters, navigation::prepare_rename)
            }
            (_, References::METHOD) => self.call::<References>(parameters, navigation::references),
            (_, Rename::METHOD) => self.call::<Rename>(parameters, navigation::rename),
            (_, SignatureHelpRequest::METHOD) => {
                self.call::<SignatureHelpRequest>(parameters, signature::help)
            }
            _ => Err(Refusal(ErrorCode::MethodNotFound, format!("glkiln does not serve `{method}`"))),
        }
    }

    fn call<R: request::Request>(
        &mut self,
        parameters: Value,
        handler: fn(&mut Workspace, R::Params) -> Answer<R::Result>,
    ) -> Answer<Value> {
        let parameters =
            from_value(parameters).map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))?;
        Ok(json!(handler(&mut self.workspace, parameters)?))
    }

    /// The protocol has no reply to a notification, so a malformed one is only logged.
    fn notice(&mut self, Notification { method, mut params }: Notification) {
        use notification::*;
        self.spellings.escape(&mut params);
        let workspace = &mut self.workspace;
        let handled = match method.as_str() {
            _ if self.phase != Phase::Running => Ok(()),
            DidOpenTextDocument::METHOD => from_value(params).map(|opened| workspace.open(opened)),
            DidChangeTextDocument::METHOD => from_value(params).map(|changed| workspace.change(changed)),
            DidCloseTextDocument::METHOD => from_value(params).map(|closed| workspace.close(closed)),
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {
                workspace.forget();
                Ok(())
            }
            _ => Ok(()),
        };
        if let Err(error) = handled {
            eprintln!("glkiln: ignored `{method}`: {error}");
        }
    }
}

fn introduction(client: &Client) -> InitializeResult {
    let characters = |list: &str| Some(list.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..TextDocumentSyncOptions::default()
    };
    let prepared =
        RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        code_action_provider: Some(CodeActionProviderCapability::Simple(client.code_actions)),
        completion_provider: Some(CompletionOptions {
            trigger_characters: characters(".:"),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        hover_provider: Some(HoverProviderCapability::Simple(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(if client.prepare_rename { OneOf::Right(prepared) } else { OneOf::Left(true) }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: characters("(,"),
            ..Default::default()
        }),
        ..ServerCapabilities::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").to_owned());
    InitializeResult { capabilities, server_info: Some(ServerInfo { name: "glkiln".to_owned(), version }) }
}
