"""Compiles HLSL permutations in batches, so that each action shares its work and a farm shares the actions."""

TOOLCHAIN = Label("//:toolchain_type")

HlslInfo = provider(doc = "What a shader needs to include a library.", fields = ["headers", "includes", "defines"])

def _toolchain(ctx):
    return platform_common.ToolchainInfo(
        compiler = ctx.executable.compiler,
        files = ctx.files.data,
        env = ctx.attr.env,
        flags = ctx.attr.flags,
    )

hlslc_toolchain = rule(
    implementation = _toolchain,
    doc = "The compiler for one execution platform.",
    attrs = {
        "compiler": attr.label(allow_single_file = True, executable = True, cfg = "exec", mandatory = True),
        "data": attr.label_list(allow_files = True, cfg = "exec", doc = "Other files that it needs in order to run."),
        "env": attr.string_dict(doc = "Its whole environment."),
        "flags": attr.string_list(doc = "Flags for every shader."),
    },
)

_LIBRARY_ATTRIBUTES = {
    "hdrs": attr.label_list(allow_files = True),
    "includes": attr.string_list(doc = "Folders to search, from this package."),
    "defines": attr.string_list(),
    "deps": attr.label_list(providers = [HlslInfo]),
}

def _library(ctx):
    deps = [dep[HlslInfo] for dep in ctx.attr.deps]

    # Generated headers are under a root of their own.
    roots = depset([""] + [header.root.path for header in ctx.files.hdrs]).to_list()
    includes = [
        "/".join([part for part in [root, ctx.label.workspace_root, ctx.label.package, folder] if part])
        for folder in ctx.attr.includes
        for root in roots
    ]
    return HlslInfo(
        headers = depset(ctx.files.hdrs, transitive = [dep.headers for dep in deps]),
        includes = depset(includes, transitive = [dep.includes for dep in deps], order = "preorder"),
        defines = depset(ctx.attr.defines, transitive = [dep.defines for dep in deps]),
    )

hlsl_library = rule(implementation = _library, doc = "Headers that shaders include.", attrs = _LIBRARY_ATTRIBUTES)

def _combinations(permutations):
    """The last macro varies fastest, so that a batch's jobs agree on the first ones."""
    combinations = [[]]
    for name, values in permutations.items():
        combinations = [combination + [(name, value)] for combination in combinations for value in values]
    return combinations

def _row(words):
    for word in words:
        if "\n" in word:
            fail("a flag cannot hold a line break: %r" % word)
    return " ".join(['"%s"' % word.replace('"', '\\"') for word in words]) + "\n"

def _shaders(ctx):
    toolchain, library, source = ctx.toolchains[TOOLCHAIN], _library(ctx), ctx.file.src
    flags = toolchain.flags + ctx.attr.flags + ["-T", ctx.attr.profile, "-E", ctx.attr.entry, source.path]
    flags += ["-I" + folder for folder in library.includes.to_list()] + ["-D" + it for it in library.defines.to_list()]
    pattern = ctx.attr.out or "-".join([ctx.label.name] + ["{%s}" % name for name in ctx.attr.permutations])
    pattern += "" if ctx.attr.out else ".spv" if "-spirv" in flags else ".dxil"
    if ctx.attr.batch_size < 1:
        fail("batch_size must be at least 1")

    headers = ctx.actions.declare_file(ctx.label.name + ".hlslc/headers")
    ctx.actions.write(headers, "".join([header.path + "\n" for header in library.headers.to_list()]))
    combinations, shaders = _combinations(ctx.attr.permutations), []
    for first in range(0, len(combinations), ctx.attr.batch_size):
        rows, outputs = [], []
        for combination in combinations[first:first + ctx.attr.batch_size]:
            outputs.append(ctx.actions.declare_file(pattern.format(**dict(combination))))
            rows.append(_row(flags + ["-D%s=%s" % macro for macro in combination] + ["-Fo", outputs[-1].path]))
        batch, unread = [ctx.actions.declare_file("%s.hlslc/%d.%s" % (ctx.label.name, first, it)) for it in ["batch", "unread"]]
        ctx.actions.write(batch, "".join(rows))
        ctx.actions.run(
            executable = toolchain.compiler,
            arguments = ["--batch", batch.path, "--threads", "1", "--state", "", "--unread", headers.path, unread.path],
            inputs = depset([source, batch, headers], transitive = [library.headers]),
            tools = toolchain.files,
            env = toolchain.env,
            outputs = outputs + [unread],
            unused_inputs_list = unread,
            mnemonic = "HlslCompile",
            progress_message = "Compiling %d permutations of %s" % (len(outputs), source.short_path),
            toolchain = TOOLCHAIN,
        )
        shaders += outputs
    return DefaultInfo(files = depset(shaders))

hlsl_shaders = rule(
    implementation = _shaders,
    doc = "One entry point, in every combination of some macros.",
    attrs = _LIBRARY_ATTRIBUTES | {
        "src": attr.label(allow_single_file = True, mandatory = True),
        "profile": attr.string(mandatory = True),
        "entry": attr.string(default = "main"),
        "flags": attr.string_list(),
        "permutations": attr.string_list_dict(doc = "Each macro's values."),
        "out": attr.string(doc = "The outputs' name, with {MACRO} for each permuted macro."),
        "batch_size": attr.int(default = 256, doc = "How many permutations one action compiles."),
    },
    toolchains = [TOOLCHAIN],
)
