// The calls that engines and tools make, in their order and with their flags.
#pragma once

#include <fstream>

#include "support.h"

const std::string PIXEL = "Texture2D Color; float4 shade(int2 at : AT) : SV_Target { return Color[at]; }";

// It takes any message for a failure, and asks for the model that the version promises.
inline void wgpu(const Library &library) {
    UINT major, minor;
    MUST(library.create<IDxcVersionInfo>(CLSID_DxcCompiler)->GetVersion(&major, &minor));
    std::wstring profile = L"ps_6_" + std::to_wstring(minor < 8 ? minor : 8);
    auto result = library.compile(PIXEL, {L"./label", L"-E", L"shade", L"-T", profile.c_str(), L"-HV", L"2018", L"-no-warnings", L"-Ges", L"-Vd", L"-Zi", L"-Od"});
    Ref<IDxcBlobUtf8> errors;
    MUST(result->GetOutput(DXC_OUT_ERRORS, ID(IDxcBlobUtf8), errors.any(), nullptr));
    auto shader = object(result);
    say("wgpu:", major, narrow(profile.c_str()), "messages", errors->GetStringLength(), "validated", hex(status(library.validate(shader, DxcValidatorFlags_InPlaceEdit))));
    say(" ", library.parts(bytes(shader)));
}

inline void dawn(const Library &library) {
    Words words{L"-T", L"ps_6_2", L"-E", L"shade", L"-opt-disable", L"structurize-loop-exits-for-unroll", L"/Gis", L"/O1", L"/Od", L"/Zi", L"/Qembed_debug",
                L"/Zpr", L"/Gfp", L"/res_may_alias", L"/enable-16bit-types", L"-HV", L"2018"};
    auto result = library.compile(PIXEL, words);
    Ref<IDxcResult> listing;
    std::string shader = bytes(object(result));
    DxcBuffer compiled = buffer(shader);
    MUST(library.create<IDxcCompiler3>(CLSID_DxcCompiler)->Disassemble(&compiled, ID(IDxcResult), listing.any()));
    say("dawn:", hex(status(result)), library.parts(shader), "listed", contains(output(listing, DXC_OUT_DISASSEMBLY), "define void @shade"));
    auto failure = library.compile("\n  oops", words);
    say("  failure", hex(status(failure)), messages(failure).substr(0, 12), "object", bytes(object(failure)).size());
}

// The source's size counts its final zero, and its name comes last.
inline void sdl_shadercross(const Library &library) {
    Ref<IDxcIncludeHandler> includes;
    MUST(library.utils()->CreateDefaultIncludeHandler(includes.out()));
    std::string source = std::string("#include \"on-disk.h\"") + '\0';
    for (Words target : {Words{L"-spirv", L"-fspv-flatten-resource-arrays", L"-fspv-preserve-bindings", L"-fspv-preserve-interface"}, Words{L"-Zi"}}) {
        Words words{L"-DA=1", L"-E", L"shade", L"-I", L".", L"-T", L"ps_6_0"};
        words.insert(words.end(), target.begin(), target.end());
        words.push_back(L"some name");
        auto result = library.compile(source, words, includes, 0);
        say("SDL_shadercross:", hex(status(result)), hex(tag(output(result, DXC_OUT_OBJECT).c_str())), "messages", output(result, DXC_OUT_ERRORS).size());
    }
}

// It saves the PDB under the name that it is given.
inline void shader_make(const Library &library) {
    Ref<IDxcBlobEncoding> file;
    MUST(library.utils()->LoadFile(L"on-disk.h", nullptr, file.out()));
    Words words{L"on-disk.h", L"-T", L"ps_6_5", L"-E", L"shade", L"-O3", L"-enable-16bit-types", L"-WX", L"-Zi", L"-Zsb", L"-Qstrip_reflect"};
    auto result = library.compile(bytes(file), words, nullptr, 0);
    std::string name, digits, pdb = output(result, DXC_OUT_PDB, &name);
    for (unsigned char byte : output(result, DXC_OUT_SHADER_HASH).substr(4)) digits += hex(0x100 + byte).substr(1);
    say("ShaderMake:", library.parts(bytes(object(result))), "named by its hash", name == digits + ".pdb", pdb.substr(0, 24));
    words.back() = L"-spirv";
    auto vulkan = library.compile(bytes(file), words, nullptr, 0);
    say("  SPIR-V", hex(status(vulkan)), "has a PDB", bool(vulkan->HasOutput(DXC_OUT_PDB)));
}

// The older compiler with no source name, then the validator, then reflection through the container.
inline void diligent(const Library &library) {
    Table includes(library, {{"./Common.fxh", PIXEL}});
    const char text[] = "#include \"Common.fxh\"";
    Ref<IDxcBlobEncoding> source;
    MUST(library.utils()->CreateBlobFromPinned(text, sizeof text, DXC_CP_UTF8, source.out()));
    Words words{L"-Zpc", L"-Zi", L"-Od", L"-Qembed_debug"};
    DxcDefine defines[] = {{L"DXCOMPILER", L""}};
    Ref<IDxcOperationResult> result;
    MUST(library.create<IDxcCompiler>(CLSID_DxcCompiler)->Compile(source, L"", L"shade", L"ps_6_0", words.data(), 4, defines, 1, &includes, result.out()));
    auto validated = library.validate(object(result), DxcValidatorFlags_InPlaceEdit);
    auto reader = library.create<IDxcContainerReflection>(CLSID_DxcContainerReflection);
    MUST(reader->Load(object(validated)));
    UINT index;
    MUST(reader->FindFirstPartKind(tag("DXIL"), &index));
    Ref<ID3D12ShaderReflection> shader;
    Ref<ID3D12LibraryReflection> not_a_library;
    MUST(reader->GetPartReflection(index, ID(ID3D12ShaderReflection), shader.any()));
    D3D12_SHADER_INPUT_BIND_DESC color{};
    MUST(shader->GetResourceBindingDescByName("Color", &color));
    say("Diligent:", hex(status(validated)) + includes.served, "dimension", color.Dimension, "as a library",
        hex(reader->GetPartReflection(index, ID(ID3D12LibraryReflection), not_a_library.any())));
}

// Where a shader's one resource is bound.
inline UINT color_register(const Library &library, IDxcBlob *compiled) {
    std::string container = bytes(compiled);
    DxcBuffer whole = buffer(container);
    Ref<ID3D12ShaderReflection> shader;
    MUST(library.utils()->CreateReflection(&whole, ID(ID3D12ShaderReflection), shader.any()));
    D3D12_SHADER_INPUT_BIND_DESC color{};
    MUST(shader->GetResourceBindingDesc(0, &color));
    return color.BindPoint;
}

// It moves a binding by editing the resource's record and each `createHandle`.
inline void diligent_rebinding(const Library &library) {
    auto compiled = library.compile("Texture2D Color : register(t5); float4 main() : SV_Target { return Color[int2(1, 2)]; }", {L"-T", L"ps_6_0"});
    Ref<IDxcBlobEncoding> listing;
    MUST(library.create<IDxcCompiler>(CLSID_DxcCompiler)->Disassemble(object(compiled), listing.out()));
    std::string text = bytes(listing).c_str();
    for (size_t at; (at = text.find("i32 0, i32 5, i")) != text.npos;) text[at + 11] = '9';
    Ref<IDxcOperationResult> assembled, refused;
    auto assembler = library.create<IDxcAssembler>(CLSID_DxcAssembler);
    MUST(assembler->AssembleToContainer(library.blob(text, DXC_CP_UTF8), assembled.out()));
    MUST(assembler->AssembleToContainer(library.blob("define nonsense", DXC_CP_UTF8), refused.out()));
    auto validated = library.validate(object(assembled), DxcValidatorFlags_InPlaceEdit);
    say("Diligent rebinds:", hex(status(validated)), "register", color_register(library, object(validated)), "nonsense fails", status(refused) < 0);
}

// It links a library of its own with one that it makes while the game runs.
inline void rt64(const Library &library) {
    auto linker = library.create<IDxcLinker>(CLSID_DxcLinker);
    auto shading = object(library.compile("Texture2D Color : register(t3); export float4 shade(int2 at) { return Color[at]; }", {L"-T", L"lib_6_3"}));
    auto entry = object(library.compile("float4 shade(int2 at); [shader(\"pixel\")] float4 paint(int2 at : AT) : SV_Target { return shade(at); }", {L"-T", L"lib_6_3"}));
    MUST(linker->RegisterLibrary(L"shading", shading));
    MUST(linker->RegisterLibrary(L"entry", entry));
    LPCWSTR names[] = {L"entry", L"shading"};
    Ref<IDxcOperationResult> linked, unresolved;
    MUST(linker->Link(L"paint", L"ps_6_3", names, 2, nullptr, 0, linked.out()));
    MUST(linker->Link(L"paint", L"ps_6_3", names, 1, nullptr, 0, unresolved.out()));
    say("rt64:", hex(status(linked)), "validated", hex(status(library.validate(object(linked), 0))), "register", color_register(library, object(linked)));
    say("  unresolved", status(unresolved) < 0, contains(messages(unresolved), "shade"), "twice", hex(linker->RegisterLibrary(L"entry", entry)));
}

// It wraps the default handler, `QueryInterface` included, to learn what a shader depends on.
inline void wicked(const Library &library) {
    struct Wrapper : OnStack<IDxcIncludeHandler> {
        Ref<IDxcIncludeHandler> inner;
        std::string loaded;
        HRESULT success = 0;
        HRESULT API QueryInterface(REFIID id, void **out) override { return inner->QueryInterface(id, out); }
        HRESULT API LoadSource(LPCWSTR path, IDxcBlob **out) override {
            HRESULT status = inner->LoadSource(path, out);
            if (status < 0) return status;
            loaded += " " + narrow(path);
            return success;
        }
    };
    for (HRESULT success : {0, 1}) {
        Wrapper includes;
        includes.success = success;
        MUST(library.utils()->CreateDefaultIncludeHandler(includes.inner.out()));
        auto result = library.compile("#define ROOT \"DescriptorTable(SRV(t0))\"\n#include \"on-disk.h\"",
                                      {L"-Wno-conversion", L"-rootsig-define", L"ROOT", L"-Qstrip_reflect", L"-T", L"ps_6_0", L"-E", L"shade", L"shader.hlsl"}, &includes, 0);
        say("Wicked:", library.parts(output(result, DXC_OUT_OBJECT)) + includes.loaded, "hash", output(result, DXC_OUT_SHADER_HASH).size());
    }
}

inline void callers(const Library &library) {
    std::ofstream("on-disk.h", std::ios::binary) << "\xef\xbb\xbf" << PIXEL;
    for (auto caller : {wgpu, dawn, sdl_shadercross, shader_make, diligent, diligent_rebinding, rt64, wicked}) caller(library);
}
