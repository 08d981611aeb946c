//! `hlslc lsp`: a language server on standard input and output.

mod completion;
mod context;
mod diagnostics;
mod files;
mod navigation;
mod outline;
mod rename;
mod text;
mod words;
mod workspace;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use context::{Context, View};
use files::{Files, path_of, uri_of};
use text::Lines;
use workspace::Workspace;

/// An error is for the user to read.
type Answer = Result<Value, String>;

struct Document {
    uri: Value,
    version: Value,
    /// The shader and the flags that it is seen through.
    context: Option<Context>,
    /// Absent after an edit to any file that it rests on.
    view: Option<Rc<View>>,
    /// Whether its diagnostics are out of date, and whether the next ones should come from the back end too.
    is_stale: bool,
    is_saved: bool,
}

struct Server {
    connection: Connection,
    files: Files,
    workspace: Workspace,
    documents: BTreeMap<PathBuf, Document>,
    /// The document that was edited last, whose diagnostics come first.
    latest: PathBuf,
}

/// A place in an open document.
struct Cursor {
    path: PathBuf,
    offset: usize,
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "completionProvider": {"triggerCharacters": [".", ":", "[", "\"", "<", "/"]},
        "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentSymbolProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "semanticTokensProvider": {"legend": {"tokenTypes": outline::TOKEN_TYPES, "tokenModifiers": outline::TOKEN_MODIFIERS}, "full": true},
    })
}

/// Returns whether the client shut it down in good order.
pub fn serve() -> Result<bool, String> {
    let (connection, threads) = Connection::stdio();
    let (id, parameters) = connection.initialize_start().map_err(|error| error.to_string())?;
    let reply =
        json!({"capabilities": capabilities(), "serverInfo": {"name": "hlslc", "version": env!("CARGO_PKG_VERSION")}});
    connection.initialize_finish(id, reply).map_err(|error| error.to_string())?;
    let folders = parameters["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let mut roots = Vec::from_iter(folders.chain([&parameters["rootUri"]]).filter_map(path_of));
    roots.sort();
    roots.dedup_by(|inner, outer| inner.starts_with(outer));
    let workspace = Workspace::new(roots, &parameters["initializationOptions"]);
    let server =
        Server { connection, files: Files::default(), workspace, documents: BTreeMap::new(), latest: PathBuf::new() };
    let is_orderly = server.run();
    Ok(threads.join().is_ok() && is_orderly)
}

impl Server {
    fn run(mut self) -> bool {
        let mut is_shut_down = false;
        loop {
            // Diagnostics wait until the client has nothing more to say, so that fast typing is checked once.
            while self.connection.receiver.is_empty()
                && let Some(path) = self.next_stale()
            {
                let _ = catch_unwind(AssertUnwindSafe(|| self.publish(&path)));
            }
            match self.connection.receiver.recv() {
                Ok(Message::Request(request)) => {
                    is_shut_down |= request.method == "shutdown";
                    let response = self.respond(request);
                    self.send(response.into());
                }
                Ok(Message::Notification(notice)) if notice.method == "exit" => return is_shut_down,
                Ok(Message::Notification(notice)) => _ = catch_unwind(AssertUnwindSafe(|| self.take_notice(notice))),
                Ok(Message::Response(_)) => {}
                Err(_) => return is_shut_down,
            }
        }
    }

    fn send(&self, message: Message) {
        // If the client has gone, the next receive says so.
        let _ = self.connection.sender.send(message);
    }

    fn next_stale(&self) -> Option<PathBuf> {
        let stale = self.documents.iter().filter(|(_, document)| document.is_stale);
        stale.max_by_key(|(path, _)| **path == self.latest).map(|(path, _)| path.clone())
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let handler: fn(&mut Server, &Value) -> Answer = match method.strip_prefix("textDocument/").unwrap_or(&method) {
            "shutdown" => |_, _| Ok(Value::Null),
            "completion" => Server::complete,
            "signatureHelp" => Server::signature_help,
            "hover" => Server::hover,
            "definition" => Server::definition,
            "references" => Server::references,
            "prepareRename" => Server::prepare_rename,
            "rename" => Server::rename,
            "documentSymbol" => Server::symbols,
            "semanticTokens/full" => Server::semantic_tokens,
            "codeAction" => Server::quick_fixes,
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("hlslc has no '{method}'")),
        };
        match catch_unwind(AssertUnwindSafe(|| handler(self, &params))) {
            Ok(Ok(answer)) => Response { id, result: Some(answer), error: None },
            Ok(Err(reason)) => Response::new_err(id, ErrorCode::RequestFailed as i32, reason),
            Err(_) => Response::new_err(id, ErrorCode::InternalError as i32, "internal error in hlslc".into()),
        }
    }

    fn take_notice(&mut self, Notification { method, params }: Notification) -> Option<()> {
        if method == "workspace/didChangeWatchedFiles" {
            self.look_again();
        }
        let (method, about) = (method.strip_prefix("textDocument/")?, &params["textDocument"]);
        let (uri, path) = (about["uri"].clone(), path_of(&about["uri"])?);
        match method {
            "didOpen" => {
                self.files.open(&path, about["text"].as_str()?.into());
                let version = about["version"].clone();
                self.documents.insert(
                    path.clone(),
                    Document { uri, version, context: None, view: None, is_stale: true, is_saved: true },
                );
            }
            "didChange" => {
                let text = params["contentChanges"]
                    .as_array()?
                    .iter()
                    .try_fold(self.files.opened(&path)?.to_string(), text::change)?;
                self.files.open(&path, text.into());
                self.documents.get_mut(&path)?.version = about["version"].clone();
            }
            "didSave" => {
                self.look_again();
                self.documents.get_mut(&path)?.is_saved = true;
            }
            "didClose" => {
                self.files.close(&path);
                self.documents.remove(&path);
                self.send(
                    Notification::new(diagnostics::PUBLISH.into(), json!({"uri": uri, "diagnostics": []})).into(),
                );
            }
            _ => return None,
        }
        for (own, document) in &mut self.documents {
            if *own == path || document.view.as_ref().is_none_or(|view| view.paths.contains(&path)) {
                (document.view, document.is_stale) = (None, true);
            }
        }
        self.latest = path;
        Some(())
    }

    /// Files on the disk may have changed, batch files among them.
    fn look_again(&mut self) {
        self.workspace.forget();
        for document in self.documents.values_mut() {
            (document.context, document.view, document.is_stale) = (None, None, true);
        }
    }

    fn open_path(&self, parameters: &Value) -> Result<PathBuf, String> {
        let path = path_of(&parameters["textDocument"]["uri"]).filter(|path| self.documents.contains_key(path));
        path.ok_or_else(|| "that document is not open".into())
    }

    fn cursor(&self, parameters: &Value) -> Result<Cursor, String> {
        let path = self.open_path(parameters)?;
        let offset = Lines::new(&self.files.text(&path)?)
            .offset(&parameters["position"])
            .ok_or("the request has no position")?;
        Ok(Cursor { path, offset })
    }

    /// As the client spelled it, if it has the file open.
    fn uri(&self, path: &Path) -> Value {
        self.documents.get(path).map_or_else(|| uri_of(path).into(), |document| document.uri.clone())
    }
}
