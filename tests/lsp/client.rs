//! An editor's side of the protocol, over the pipes of a `glkiln lsp` process.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    notifications: VecDeque<Value>,
    /// Numbers both requests and versions of documents.
    count: i32,
}

pub fn uri(path: &Path) -> String {
    url::Url::from_file_path(path).unwrap().into()
}

impl Client {
    pub fn spawn() -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glkiln"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        Client { server, replies, notifications: VecDeque::new(), count: 0 }
    }

    pub fn initialize(&mut self) {
        self.initialize_with(json!({
            "hover": { "contentFormat": ["markdown"] },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": { "valueSet": [] } },
            "completion": { "completionItemKind": { "valueSet": [] } },
            "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
            "rename": { "prepareSupport": true },
            "publishDiagnostics": { "relatedInformation": true },
        }));
    }

    pub fn initialize_with(&mut self, capabilities: Value) {
        assert_eq!(
            self.request("initialize", json!({ "capabilities": { "textDocument": capabilities } }))["result"]
                ["serverInfo"]["name"],
            "glkiln"
        );
        self.notify("initialized", json!({}));
    }

    pub fn send(&mut self, body: &str) {
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server.stdin.as_mut().unwrap().write_all(frame.as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.replies.read_line(&mut header).unwrap(), 0, "the server has gone");
        }
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The whole reply, with its `result` or its `error`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": self.count, "method": method, "params": params }).to_string(),
        );
        loop {
            match self.receive() {
                reply if reply["id"] == self.count => return reply,
                notification => self.notifications.push_back(notification),
            }
        }
    }

    /// The next diagnostics that are published for a document.
    pub fn diagnostics(&mut self, uri: &str) -> Vec<Value> {
        loop {
            let mut message = self.notifications.pop_front().unwrap_or_else(|| self.receive());
            if message["method"] == "textDocument/publishDiagnostics" && message["params"]["uri"] == uri {
                return serde_json::from_value(message["params"]["diagnostics"].take()).unwrap();
            }
        }
    }

    pub fn open(&mut self, uri: &str, text: &str) -> Vec<Value> {
        self.notifications.clear();
        let document = json!({ "uri": uri, "languageId": "glsl", "version": self.count, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics(uri)
    }

    /// Replaces a range, or the whole text if `range` is null.
    pub fn change(&mut self, uri: &str, range: Value, text: &str) {
        self.notifications.clear();
        self.count += 1;
        let (document, change) =
            (json!({ "uri": uri, "version": self.count }), json!({ "range": range, "text": text }));
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
    }

    /// Says `exit`, and returns whether the server ended with success.
    pub fn exit(mut self) -> bool {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().success()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // It may have ended already.
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
