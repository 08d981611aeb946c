"""An editor, played by pytest-lsp, on a workspace of each test's own."""

import os
from pathlib import Path

import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient

CURSOR = "|"


def position(text, offset):
    before = text[:offset].replace("\r\n", "\n").split("\n")
    return types.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)


def offset_of(text, place):
    lines = text.splitlines(keepends=True) + [""]
    start = lines[place.line].encode("utf-16-le")[: 2 * place.character].decode("utf-16-le")
    return sum(map(len, lines[: place.line])) + len(start)


class Editor:
    def __init__(self, client, root: Path):
        self.client, self.root, self.buffers, self.version = client, root, {}, 0

    def uri(self, name):
        return (self.root / name).as_uri()

    def name(self, uri):
        return next(str(path.relative_to(self.root)) for path in self.root.rglob("*") if path.as_uri() == uri)

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def text(self, name):
        return self.buffers.get(name) or (self.root / name).read_bytes().decode()

    def covered(self, name, span):
        text = self.text(name)
        return text[offset_of(text, span.start) : offset_of(text, span.end)]

    def open(self, name, text=None):
        """A text that is given is not saved."""
        if not (self.root / name).exists():
            self.write(name, "")
        self.buffers[name] = self.text(name) if text is None else text
        item = types.TextDocumentItem(self.uri(name), "hlsl", self.version, self.buffers[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def replace(self, name, old, new):
        text, self.version = self.buffers[name], self.version + 1
        start = text.index(old)
        span = types.Range(position(text, start), position(text, start + len(old)))
        self.buffers[name] = text.replace(old, new, 1)
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri(name))
        change = types.TextDocumentContentChangePartial(span, new)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def at(self, name, marked):
        """The keyword arguments for the place of the `|` in a piece of the buffer."""
        text = self.buffers[name]
        offset = text.index(marked.replace(CURSOR, "")) + marked.index(CURSOR)
        return {"text_document": self.document(name), "position": position(text, offset)}

    async def diagnostics(self, name):
        # Any that were sent before this request's answer are in, so the next ones are new.
        await self.client.text_document_document_symbol_async(types.DocumentSymbolParams(self.document(name)))
        self.client.diagnostics.pop(self.uri(name), None)
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.document(name)))
        while self.uri(name) not in self.client.diagnostics:
            await self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        return list(self.client.diagnostics[self.uri(name)])

    def apply(self, edit):
        """The texts that a workspace edit gives."""
        texts = {}
        for uri, edits in edit.changes.items():
            text = self.text(self.name(uri))
            spans = [(offset_of(text, it.range.start), offset_of(text, it.range.end), it.new_text) for it in edits]
            for start, end, new in sorted(spans, reverse=True):
                text = text[:start] + new + text[end:]
            texts[self.name(uri)] = text
        return texts


@pytest_lsp.fixture(config=ClientServerConfig(server_command=[os.environ["HLSLC"], "lsp"]))
async def client(lsp_client: LanguageClient, tmp_path):
    root = tmp_path / "my shädérs"
    root.mkdir()
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities, root_uri=root.as_uri()))
    lsp_client.editor = Editor(lsp_client, root)
    yield
    await lsp_client.shutdown_session()
