// Starts `hlslc lsp` for HLSL documents, and again when a setting changes.

import { type ExtensionContext, type FileSystemWatcher, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(fileEvents: FileSystemWatcher): Promise<void> {
  await deactivate();
  const settings = workspace.getConfiguration("hlslc");
  const command = settings.get("path", "hlslc");
  client = new LanguageClient(
    "hlslc",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "hlsl" })),
      initializationOptions: { batch: settings.get("batch"), flags: settings.get("flags") },
      synchronize: { fileEvents },
    },
  );
  await client.start().catch(() => window.showErrorMessage(`Cannot start '${command} lsp'. Install hlslc, or set hlslc.path.`));
}

export async function activate(context: ExtensionContext): Promise<void> {
  const watcher = workspace.createFileSystemWatcher("**/*.{hlsl,hlsli,fx,fxh,usf,ush,h,inc,inl,batch,cfg,jobs,rsp,txt}");
  const listener = workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("hlslc") && start(watcher));
  context.subscriptions.push(watcher, listener);
  await start(watcher);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
