//! How soon the language server answers an editor, and whether its memory grows.

use std::io::BufReader;
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;
use std::{fs, path};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use sysinfo::{Pid, ProcessesToUpdate, System};

use crate::Result;

/// How many edits there are for each completion, and for each reading of the memory.
const EDITS_FOR_A_COMPLETION: usize = 10;
const READINGS: usize = 5;

struct Client(ChildStdin, BufReader<ChildStdout>);

impl Client {
    fn notify(&mut self, method: &str, parameters: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.into(), parameters)).write(&mut self.0)?)
    }

    fn next(&mut self) -> Result<Message> {
        Ok(Message::read(&mut self.1)?.ok_or("the server has ended")?)
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Result<Value> {
        Message::from(Request::new(1.into(), method.into(), parameters)).write(&mut self.0)?;
        loop {
            if let Message::Response(response) = self.next()? {
                return response.result.ok_or_else(|| format!("{method} failed").into());
            }
        }
    }
}

fn uri(path: &Path) -> Result<String> {
    let path = path::absolute(path)?.to_string_lossy().replace('\\', "/").replace('%', "%25");
    Ok(format!("file:///{}", path.trim_start_matches('/')))
}

fn print_times(what: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    let [median, high] = [50, 95].map(|share| times[times.len() * share / 100] * 1000.0);
    println!("{what}: median {median:.1} ms, 95th percentile {high:.1} ms, of {}", times.len());
}

/// Each edit retypes a function on a new last line of the shader.
pub fn measure(compiler: &str, workspace: &str, shader: &str, edits: usize) -> Result<()> {
    let mut server = Command::new(compiler).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut client =
        Client(server.stdin.take().ok_or("no pipe")?, BufReader::new(server.stdout.take().ok_or("no pipe")?));
    client.ask("initialize", json!({"rootUri": uri(workspace.as_ref())?, "capabilities": {}}))?;
    client.notify("initialized", json!({}))?;
    let (uri, text) = (uri(shader.as_ref())?, fs::read_to_string(shader)? + "\n");
    let (line, start) = (text.matches('\n').count(), Instant::now());
    client.notify("textDocument/didOpen", json!({"textDocument": {"uri": uri, "version": 0, "text": text}}))?;
    client.next()?;
    println!("opening, with the search of the workspace: {:.0} ms", start.elapsed().as_secs_f64() * 1000.0);

    let (mut diagnosing, mut completing, mut memory) = (Vec::new(), Vec::new(), Vec::new());
    for edit in 1..=edits.max(EDITS_FOR_A_COMPLETION * READINGS) {
        let typed = format!("float typed{edit}(float2 uv) {{ return {edit} + ");
        let range = json!({"start": {"line": line, "character": 0}, "end": {"line": line + 1, "character": 0}});
        let changes = json!([{"range": range, "text": format!("{typed}uv.x; }}")}]);
        let start = Instant::now();
        client.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": uri, "version": edit}, "contentChanges": changes}),
        )?;
        client.next()?;
        diagnosing.push(start.elapsed().as_secs_f64());
        if edit % EDITS_FOR_A_COMPLETION == 0 {
            // Every name that is in scope, which is the most that completion can be asked for.
            let start = Instant::now();
            let place = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": typed.len()}});
            client.ask("textDocument/completion", place)?.get(0).ok_or("completion found nothing")?;
            completing.push(start.elapsed().as_secs_f64());
        }
        if edit % (edits / READINGS).max(EDITS_FOR_A_COMPLETION) == 0 {
            let (mut system, id) = (System::new(), Pid::from_u32(server.id()));
            system.refresh_processes(ProcessesToUpdate::Some(&[id]), true);
            memory.extend(system.process(id).map(|process| format!("{} MB", process.memory() >> 20)));
        }
    }
    print_times("diagnostics", diagnosing);
    print_times("completion", completing);
    println!("memory along the way: {}", memory.join(", "));
    server.kill()?;
    Ok(server.wait().map(drop)?)
}
