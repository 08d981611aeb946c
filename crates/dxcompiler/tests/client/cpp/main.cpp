// Calls a dxcompiler library, and prints only what hlslc's and DXC's have in common. `transcript.txt` is that text.
//
//     client LIBRARY [READER]
//
// READER is a second library, which reads what the first compiles. The client writes a file where it is run.

#include "callers.h"
#include "describe.h"

using std::string;
using namespace std::string_literals;

const string LIT = R"(
    struct Light { float3 direction; row_major float2x3 shape; uint flags[2]; };
    cbuffer Frame : register(b1) { float time; Light light; bool idle; };
    StructuredBuffer<Light> Lights[2] : register(t4, space2);
    RWStructuredBuffer<uint2> Counts;
    Texture2D<float2> Color;
    SamplerState Smooth;
    [shader("pixel")] float4 main(float2 uv : UV1, min16float tint : TINT) : SV_Target {
        InterlockedAdd(Counts[0].x, Lights[1][0].flags[1]);
        [branch] if (uv.x < time) Counts[1].y = 7;
        return Color.Sample(Smooth, uv).xyxy * light.direction.x * tint;
    }
    export float clock() { return time; }
)";

static void show_blob(const char *label, IDxcBlob *blob, size_t unit = 1) {
    BOOL is_known;
    UINT page;
    MUST(query<IDxcBlobEncoding>(blob)->GetEncoding(&is_known, &page));
    say(" ", label, "size", blob->GetBufferSize() / unit, "known", bool(is_known), "page", page == DXC_CP_WIDE ? "wide" : std::to_string(page),
        "UTF-8", bool(query<IDxcBlobUtf8>(blob)), "wide", bool(query<IDxcBlobWide>(blob)));
}

static void blobs(const Library &library) {
    say("blobs");
    auto utils = library.utils();
    string wide(reinterpret_cast<const char *>(L"\ufeffab\u00e9"), 4 * sizeof(wchar_t));
    show_blob("binary", library.blob("\xef\xbb\xbfxy"));
    show_blob("unended", library.blob("text", DXC_CP_UTF8));
    show_blob("ended", library.blob("text\0"s, DXC_CP_UTF8));
    show_blob("marked", library.blob("\xef\xbb\xbfxy", DXC_CP_UTF8));
    show_blob("only a zero", library.blob("\0"s, DXC_CP_UTF8));
    show_blob("empty", library.blob("", DXC_CP_UTF8));
    show_blob("wide", library.blob(wide, DXC_CP_WIDE), sizeof(wchar_t));
    Ref<IDxcBlobEncoding> pinned, absent;
    MUST(utils->CreateBlobFromPinned("\xef\xbb\xbfxy", 5, DXC_CP_UTF8, pinned.out()));
    show_blob("pinned", pinned);
    Ref<IDxcBlob> piece, whole, beyond;
    MUST(utils->CreateBlobFromBlob(library.blob("text", DXC_CP_UTF8), 1, 2, piece.out()));
    MUST(utils->CreateBlobFromBlob(library.blob("text", DXC_CP_UTF8), 0, 0, whole.out()));
    show_blob(bytes(piece).c_str(), piece);
    show_blob("whole", whole);
    say("  beyond", hex(utils->CreateBlobFromBlob(pinned, 1, 2, beyond.out())), "absent", utils->LoadFile(L"absent", nullptr, absent.out()) < 0);
    Ref<IDxcBlobWide> widened;
    MUST(utils->GetBlobAsWide(library.blob("\xef\xbb\xbfxy"), widened.out()));
    Ref<IDxcBlobUtf8> narrowed;
    MUST(utils->GetBlobAsUtf8(widened, narrowed.out()));
    say("  converted", narrow(widened), widened->GetStringLength(), narrowed->GetStringPointer(), narrowed->GetStringLength());

    Ref<IStream> stream;
    MUST(utils->CreateReadOnlyStreamFromBlob(library.blob("stream", DXC_CP_UTF8), stream.out()));
    STATSTG statistics;
    ULARGE_INTEGER position{};
    LARGE_INTEGER two{}, far_away{};
    two.QuadPart = 2;
    far_away.QuadPart = 7;
    char text[9] = {};
    ULONG first, second;
    MUST(stream->Stat(&statistics, 1));
    MUST(stream->Seek(two, 0, &position));
    HRESULT full = stream->Read(text, 3, &first), cut = stream->Read(text + 3, 3, &second);
    say("  stream of", statistics.cbSize.QuadPart, "from", position.QuadPart, text, full, first, cut, second, "past its end", hex(stream->Seek(far_away, 0, nullptr)));
}

static void allocator(const Library &library) {
    struct Counting : OnStack<IMalloc> {
        std::map<char *, size_t> live;
        void *API Alloc(size_t size) override { return Realloc(nullptr, size); }
        void *API Realloc(void *old, size_t size) override {
            live.erase(static_cast<char *>(old));
            return live.emplace(static_cast<char *>(realloc(old, size + 1)), size).first->first;
        }
        void API Free(void *memory) override {
            live.erase(static_cast<char *>(memory));
            free(memory);
        }
        size_t API GetSize(void *memory) override { return live[static_cast<char *>(memory)]; }
        int API DidAlloc(void *memory) override { return int(live.count(static_cast<char *>(memory))); }
        void API HeapMinimize() override {}
    };
    static Counting heap;
    {
        Ref<IDxcResult> result;
        DxcBuffer source = buffer(PIXEL);
        Words words{L"-Tps_6_0", L"-Eshade"};
        MUST(library.create<IDxcCompiler3>(CLSID_DxcCompiler, &heap)->Compile(&source, words.data(), 2, nullptr, ID(IDxcResult), result.any()));
        Ref<IDxcBlobEncoding> moved;
        MUST(library.utils()->MoveToBlob(std::memcpy(heap.Alloc(2), "hi", 2), &heap, 2, 0, moved.out()));
        say("allocator holds the shader", heap.DidAlloc(object(result)->GetBufferPointer()), bytes(moved));
    }
    say("  left", heap.live.size());
}

static void arguments(const Library &library) {
    Words given{L"-E", L"old", L"/Tvs_6_0", L"-Od"};
    DxcDefine defines[] = {{L"A", nullptr}, {L"B", L""}, {L"C", L"1 2"}};
    Ref<IDxcCompilerArgs> built;
    MUST(library.utils()->BuildArguments(L"dir/a.hlsl", L"shade", L"ps_6_0", given.data(), 4, defines, 3, built.out()));
    Words words(built->GetArguments(), built->GetArguments() + built->GetCount());
    string line = "arguments";
    for (LPCWSTR word : words) line += " [" + narrow(word) + "]";
    say(line, hex(status(library.compile(PIXEL, words))));
    words.push_back(L"-frobnicate");
    say("  unknown", hex(status(library.compile(PIXEL, words))));
    words.push_back(L"-Qunused-arguments");
    say("  ignored", hex(status(library.compile(PIXEL, words))));

    auto wide = library.compile(string(reinterpret_cast<const char *>(L"#error wide"), 11 * sizeof(wchar_t)), {L"-Tps_6_0", L"-encoding", L"wide"}, nullptr, 0);
    Ref<IDxcBlobWide> errors;
    MUST(wide->GetOutput(DXC_OUT_ERRORS, ID(IDxcBlobWide), errors.any(), nullptr));
    say("  wide", narrow(errors).substr(0, 26));
}

static void include_paths(const Library &library) {
    say("paths given to a handler");
    struct Case {
        LPCWSTR name, folder;
        const char *written, *expected;
    };
    for (Case it : {Case{L"a.hlsl", L"x", "\"b.h\"", "./b.h"},
                    {L"./a.hlsl", L"x", "\"b.h\"", "./b.h"},
                    {L"a.hlsl", L"x", "\"../b.h\"", "./../b.h"},
                    {L"dir/a.hlsl", L"x", "\"sub\\b.h\"", "./dir/sub/b.h"},
                    {L"dir//a.hlsl", L"x", "\"../sub//b.h\"", "./dir/../sub/b.h"},
                    {L"../a.hlsl", L"x", "\"b.h\"", "./../b.h"},
                    {L"a.hlsl", L"inc/", "<b.h>", "./inc/b.h"},
                    {L"a.hlsl", L"./inc", "<b.h>", "./inc/b.h"},
                    {L"a.hlsl", L"..\\inc", "<b.h>", "./../inc/b.h"}}) {
        Table includes(library, {{it.expected, ""}});
        auto result = library.compile("#include "s + it.written, {L"-P", L"-I", it.folder, it.name}, &includes);
        say(" ", narrow(it.name), narrow(it.folder), it.written, hex(status(result)) + includes.served);
    }
}

static void outputs(const Library &library) {
    string source = "#define ROOT \"DescriptorTable(SRV(t0))\"\n" + PIXEL;
    Words named{L"-Tps_6_0", L"-Eshade", L"-rootsig-define", L"ROOT", L"-Zs", L"-Fo", L"o", L"-Fe", L"e", L"-Fd", L"d", L"-Fre", L"re", L"-Frs", L"rs", L"-Fsh", L"sh"};
    for (Words words : {named, Words{L"-Tps_6_0", L"-Eshade", L"-validator-version", L"1.4"}, Words{L"-Trootsig_1_1", L"-EROOT"}, Words{L"-P", L"-Fi", L"i"}}) {
        auto result = library.compile(source, words);
        string line, name;
        for (UINT kind = DXC_OUT_OBJECT; kind <= DXC_OUT_REMARKS; ++kind) {
            if (result->HasOutput(DXC_OUT_KIND(kind))) {
                output(result, DXC_OUT_KIND(kind), &name);
                line += " " + std::to_string(kind) + "=" + name;
            }
        }
        say("outputs", result->GetNumOutputs(), "main", result->PrimaryOutput(), "past the last", result->GetOutputByIndex(99), line.substr(1));
        if (result->PrimaryOutput() == DXC_OUT_OBJECT) say(" ", library.parts(bytes(object(result))));
    }
}

template <class T> static Ref<T> reflect(const Library &reader, const string &bytes, REFIID id = ID(T)) {
    Ref<T> reflection;
    DxcBuffer data = buffer(bytes);
    MUST(reader.utils()->CreateReflection(&data, id, reflection.any()));
    return reflection;
}

static void reflection(const Library &library, const Library &reader) {
    say("reflection");
    auto result = library.compile(LIT, {L"-Tps_6_0", L"-Zs"});
    string shader = bytes(object(result)), parts = output(result, DXC_OUT_REFLECTION);
    describe(reflect<ID3D12ShaderReflection>(reader, shader));
    string full_pdb = output(library.compile(LIT, {L"-Tps_6_0", L"-Zi"}), DXC_OUT_PDB);
    for (string form : {shader + "padding", parts, parts + "pad", reader.part(shader, "STAT"), output(result, DXC_OUT_PDB), full_pdb}) {
        D3D12_SHADER_VARIABLE_DESC light{};
        MUST(reflect<ID3D12ShaderReflection>(reader, form)->GetVariableByName("light")->GetDesc(&light));
        say("  in another form", light.StartOffset, light.Size);
    }
    auto whole = reflect<ID3D12ShaderReflection>(reader, parts);
    D3D12_SHADER_DESC it{};
    D3D12_SHADER_BUFFER_DESC lights{}, none{};
    MUST(whole->GetDesc(&it));
    MUST(whole->GetConstantBufferByName("Lights[0]")->GetDesc(&lights));
    say("  by name", lights.Name, hex(whole->GetConstantBufferByName("Absent")->GetDesc(&none)));
    say("  counts", it.TextureNormalInstructions, it.TextureLoadInstructions, it.cTextureStoreInstructions, it.cInterlockedInstructions,
        it.DynamicFlowControlCount, it.FloatInstructionCount > 4, it.InstructionCount > it.FloatInstructionCount);

    // `ID3D11ShaderReflection` has the same methods. What its descriptions lack must stay as it was.
    for (GUID id : {GUID{0x8d536ca1, 0x0cca, 0x4956, {0xa8, 0x37, 0x78, 0x69, 0x63, 0x75, 0x55, 0x84}},
                    GUID{0x0a233719, 0x3960, 0x4578, {0x9d, 0x7c, 0x20, 0x3b, 0x8b, 0x1d, 0x9c, 0xc1}}}) {
        D3D12_SHADER_INPUT_BIND_DESC resource{};
        D3D12_SIGNATURE_PARAMETER_DESC input{};
        resource.uID = 99;
        auto older = reflect<ID3D12ShaderReflection>(reader, shader, id);
        MUST(older->GetResourceBindingDescByName("Lights", &resource));
        MUST(older->GetInputParameterDesc(1, &input));
        say("  Direct3D 11", resource.uID, input.SemanticName, input.MinPrecision);
    }

    auto functions = reflect<ID3D12LibraryReflection>(reader, bytes(object(library.compile(LIT, {L"-Tlib_6_3"}))));
    describe(functions);
    // The first function does not use these, but its library has them.
    auto *clock = functions->GetFunctionByIndex(0);
    D3D12_SHADER_INPUT_BIND_DESC resource{};
    D3D12_SHADER_VARIABLE_DESC element{};
    say("  through a function", hex(clock->GetResourceBindingDescByName("Color", &resource)), hex(clock->GetConstantBufferByName("Counts")->GetDesc(&lights)),
        hex(clock->GetVariableByName("$Element")->GetDesc(&element)), clock->GetResourceBindingDescByName("Absent", &resource) < 0);
}

static void containers(const Library &library, const Library &reader) {
    say("containers");
    auto root = [&](const string &text) { return bytes(object(library.compile("#define R \"" + text + "\"", {L"-Trootsig_1_1", L"-ER"}))); };
    string good = root("DescriptorTable(SRV(t0))"), bad = root("SRV(t0)");
    auto compiled = library.compile(PIXEL, {L"-Tps_6_0", L"-Eshade", L"-Zi", L"-Qembed_debug"});
    string shader = bytes(object(compiled));
    for (string signature : {reader.part(good, "RTS0"), reader.part(bad, "RTS0")}) {
        auto builder = reader.create<IDxcContainerBuilder>(CLSID_DxcContainerBuilder);
        MUST(builder->Load(reader.blob(shader)));
        string line;
        for (const char *part : {"ILDB", "ILDB", "ILDN", "DXIL"}) line += " " + hex(builder->RemovePart(tag(part)));
        line += " " + hex(builder->AddPart(tag("PRIV"), reader.blob("odd")));
        line += " " + hex(builder->AddPart(tag("RTS0"), reader.blob(good)));
        line += " " + hex(builder->AddPart(tag("RTS0"), reader.blob(signature)));
        for (const char *part : {"ILDN", "ILDN", "PSV0"}) line += " " + hex(builder->AddPart(tag(part), reader.blob("\0\0\1\0a\0\0\0"s)));
        Ref<IDxcOperationResult> built;
        MUST(builder->SerializeContainer(built.out()));
        say(" " + line, "gives", hex(status(built)));
        if (status(built) == 0) say(" ", reader.parts(bytes(object(built))), "valid", hex(status(library.validate(library.blob(bytes(object(built))), 0))));
    }

    string unsigned_copy = good, overlapping = root("CBV(b1), CBV(b2)");
    unsigned_copy.replace(4, 16, 16, '\0');
    overlapping[overlapping.size() - 12] = 1;
    auto in_place = reader.blob(unsigned_copy);
    say("  root signatures", hex(status(reader.validate(in_place, DxcValidatorFlags_RootSignatureOnly | DxcValidatorFlags_InPlaceEdit))),
        hex(status(reader.validate(reader.blob(overlapping), DxcValidatorFlags_RootSignatureOnly))),
        hex(status(reader.validate(reader.blob(shader), DxcValidatorFlags_RootSignatureOnly))));
    say("  signed in place", bytes(in_place) == good);

    Table files(library, {{"good.rs", good}, {"bad.rs", bad}, {"data", "ends in zeros\0\0"s}});
    string set = bytes(object(library.compile(PIXEL, {L"-Tps_6_0", L"-Eshade", L"-setrootsignature", L"good.rs", L"-setprivate", L"data"}, &files)));
    say("  set", reader.parts(set), reader.part(set, "PRIV").size(), "refused",
        status(library.compile(PIXEL, {L"-Tps_6_0", L"-Eshade", L"-setrootsignature", L"bad.rs"}, &files)) < 0);
}

static void show_recorded(const Library &reader, const string &file) {
    auto newer = reader.create<IDxcPdbUtils2>(CLSID_DxcPdbUtils);
    auto older = reader.create<IDxcPdbUtils>(CLSID_DxcPdbUtils);
    MUST(newer->Load(reader.blob(file)));
    MUST(older->Load(reader.blob(file)));
    say(recorded(newer.object), "reference", bool(newer->IsPDBRef()), "both readers agree", recorded(newer.object) == recorded(older.object));
}

static void pdbs(const Library &library, const Library &reader) {
    Table includes(library, {{"./src/z.h", "#include <a.h>\r\n"}, {"./inc/a.h", "// d\xc3\xa9j\xc3\xa0\n" + PIXEL}});
    const string source = "#include \"z.h\"\n";
    for (Words words : {Words{L"-Zs"}, Words{L"/Zi", L"-Fd", L"out/named.pdb", L"-Zss"}, Words{L"-Zi", L"-Qsource_in_debug_module", L"-Qembed_debug"},
                        Words{L"-Zs", L"-Zss", L"-Qpdb_in_private"}}) {
        words.insert(words.end(), {L"src/main.hlsl", L"-Tps_6_0", L"-E", L"shade", L"-DA=1", L"-D", L"B", L"-I", L"inc", L"-Wno-conversion"});
        auto result = library.compile(source, words, &includes);
        string name, pdb = output(result, DXC_OUT_PDB, &name), shader = bytes(object(result)), hash = output(result, DXC_OUT_SHADER_HASH);
        say("PDB of", reader.parts(pdb), "for", reader.parts(shader));
        show_recorded(reader, pdb);
        show_recorded(reader, shader);

        auto utils = reader.create<IDxcPdbUtils2>(CLSID_DxcPdbUtils);
        MUST(utils->Load(reader.blob(pdb)));
        Ref<IDxcBlob> recorded_hash, identity, container;
        Ref<IDxcBlobWide> recorded_name;
        Ref<IDxcVersionInfo> version;
        char *theirs, *ours;
        MUST(utils->GetHash(recorded_hash.out()));
        MUST(utils->GetName(recorded_name.out()));
        MUST(utils->GetVersionInfo(version.out()));
        MUST(query<IDxcVersionInfo3>(version)->GetCustomVersionString(&theirs));
        MUST(library.create<IDxcVersionInfo3>(CLSID_DxcCompiler)->GetCustomVersionString(&ours));
        MUST(reader.utils()->GetPDBContents(reader.blob(pdb), identity.out(), container.out()));
        say("  hash", bytes(recorded_hash) == hash, "of kind", +hash[0], "name", narrow(recorded_name) == name, name.size(), "version", string(theirs) == ours,
            "contents", bytes(identity) == hash.substr(4), reader.part(bytes(container), "HASH") == hash);
        CoTaskMemFree(theirs);
        CoTaskMemFree(ours);
    }

    // The older compiler embeds debug information unless the caller takes the PDB.
    auto compiler = library.create<IDxcCompiler2>(CLSID_DxcCompiler);
    auto text = library.blob(PIXEL, DXC_CP_UTF8);
    Words words{L"-Zi"};
    Ref<IDxcOperationResult> embedded, apart;
    Ref<IDxcBlob> pdb;
    wchar_t *name;
    MUST(compiler->Compile(text, L"a.hlsl", L"shade", L"ps_6_0", words.data(), 1, nullptr, 0, nullptr, embedded.out()));
    MUST(compiler->CompileWithDebug(text, L"a.hlsl", L"shade", L"ps_6_0", words.data(), 1, nullptr, 0, nullptr, apart.out(), &name, pdb.out()));
    say("embedded", reader.parts(bytes(object(embedded))), messages(embedded).substr(0, 8));
    show_recorded(reader, reader.part(bytes(object(embedded)), "ILDB"));
    say("apart", reader.parts(bytes(object(apart))), "messages", messages(apart).size(), "name", narrow(name).size());
    CoTaskMemFree(name);
    show_recorded(reader, bytes(pdb));
    say("not a PDB", hex(reader.create<IDxcPdbUtils2>(CLSID_DxcPdbUtils)->Load(reader.blob(PIXEL))));
}

int main(int count, char **paths) {
    must(count == 2 || count == 3 ? 0 : -1, "client LIBRARY [READER]");
    Library library(paths[1]), reader(paths[count - 1]);
    for (auto section : {callers, blobs, allocator, arguments, include_paths, outputs}) section(library);
    for (auto section : {reflection, containers, pdbs}) section(library, reader);
}
