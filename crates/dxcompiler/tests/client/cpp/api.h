// The binary interface of libdxcompiler, as far as the client calls it. Methods are in the order of their tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#ifdef _WIN32
#define API __stdcall
using BOOL = int;
extern "C" void API CoTaskMemFree(void *);
extern "C" void API SysFreeString(wchar_t *);
#else
#define API
using BOOL = bool;
inline void CoTaskMemFree(void *memory) { free(memory); }
inline void SysFreeString(wchar_t *text) { free(text ? text - 1 : nullptr); }
#endif

using HRESULT = int32_t;
using ULONG = unsigned long;
using UINT = uint32_t;
using LPCWSTR = const wchar_t *;

struct GUID {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
};
using REFIID = const GUID &;

constexpr GUID guid(uint32_t first, uint16_t second, uint16_t third, uint64_t rest) {
    GUID value{first, second, third, {}};
    for (int at = 0; at < 8; ++at) value.rest[at] = uint8_t(rest >> (56 - 8 * at));
    return value;
}
#define IDENTITY(...) static constexpr GUID id = guid(__VA_ARGS__)
#define ID(Interface) Interface::id
#define METHOD(Result, name, ...) virtual Result API name(__VA_ARGS__) = 0
#define CALL(name, ...) METHOD(HRESULT, name, __VA_ARGS__)

constexpr GUID CLSID_DxcCompiler = guid(0x73e22d93, 0xe6ce, 0x47f3, 0xb5bff0664f39c1b0);
constexpr GUID CLSID_DxcUtils = guid(0x6245d6af, 0x66e0, 0x48fd, 0x80b44d271796748c);
constexpr GUID CLSID_DxcValidator = guid(0x8ca3e215, 0xf728, 0x4cf3, 0x8cdd88af917587a1);
constexpr GUID CLSID_DxcContainerReflection = guid(0xb9f54489, 0x55b8, 0x400c, 0xba3a1675e4728b91);
constexpr GUID CLSID_DxcContainerBuilder = guid(0x94134294, 0x411f, 0x4574, 0xb4d08741e25240d2);
constexpr GUID CLSID_DxcLinker = guid(0xef6a8087, 0xb0ea, 0x4d56, 0x9e45d07e1a8b7806);
constexpr GUID CLSID_DxcAssembler = guid(0xd728db68, 0xf903, 0x4f80, 0x94cddccf76ec7151);
constexpr GUID CLSID_DxcPdbUtils = guid(0x54621dfb, 0xf2ce, 0x457e, 0xae8cec355faeec7c);

struct IUnknown {
    IDENTITY(0, 0, 0, 0xc000000000000046);
    CALL(QueryInterface, REFIID, void **);
    METHOD(ULONG, AddRef);
    METHOD(ULONG, Release);
};

struct IMalloc : IUnknown {
    METHOD(void *, Alloc, size_t);
    METHOD(void *, Realloc, void *, size_t);
    METHOD(void, Free, void *);
    METHOD(size_t, GetSize, void *);
    METHOD(int, DidAlloc, void *);
    METHOD(void, HeapMinimize);
};

union LARGE_INTEGER { int64_t QuadPart; };
union ULARGE_INTEGER { uint64_t QuadPart; };
struct STATSTG {
    wchar_t *pwcsName;
    UINT type;
    ULARGE_INTEGER cbSize;
    UINT rest[14];
};

struct IStream : IUnknown {
    CALL(Read, void *, ULONG, ULONG *);
    CALL(Write, const void *, ULONG, ULONG *);
    CALL(Seek, LARGE_INTEGER, UINT, ULARGE_INTEGER *);
    CALL(SetSize, ULARGE_INTEGER);
    CALL(CopyTo, IStream *, ULARGE_INTEGER, ULARGE_INTEGER *, ULARGE_INTEGER *);
    CALL(Commit, UINT);
    CALL(Revert);
    CALL(LockRegion, ULARGE_INTEGER, ULARGE_INTEGER, UINT);
    CALL(UnlockRegion, ULARGE_INTEGER, ULARGE_INTEGER, UINT);
    CALL(Stat, STATSTG *, UINT);
};

struct IDxcBlob : IUnknown {
    IDENTITY(0x8ba5fb08, 0x5195, 0x40e2, 0xac580d989c3a0102);
    METHOD(void *, GetBufferPointer);
    METHOD(size_t, GetBufferSize);
};

struct IDxcBlobEncoding : IDxcBlob {
    IDENTITY(0x7241d424, 0x2646, 0x4191, 0x97c098e96e42fc68);
    CALL(GetEncoding, BOOL *, UINT *);
};

struct IDxcBlobWide : IDxcBlobEncoding {
    IDENTITY(0xa3f84eab, 0x0faa, 0x497e, 0xa39cee6ed60b2d84);
    METHOD(LPCWSTR, GetStringPointer);
    METHOD(size_t, GetStringLength);
};

struct IDxcBlobUtf8 : IDxcBlobEncoding {
    IDENTITY(0x3da636c9, 0xba71, 0x4024, 0xa30130cbf125305b);
    METHOD(const char *, GetStringPointer);
    METHOD(size_t, GetStringLength);
};

struct DxcBuffer {
    const void *Ptr;
    size_t Size;
    UINT Encoding;
};
struct DxcDefine { LPCWSTR Name, Value; };

constexpr UINT DXC_CP_UTF8 = 65001, DXC_CP_WIDE = sizeof(wchar_t) == 2 ? 1200 : 12000;
constexpr UINT DxcValidatorFlags_InPlaceEdit = 1, DxcValidatorFlags_RootSignatureOnly = 2;

enum DXC_OUT_KIND : UINT {
    DXC_OUT_OBJECT = 1,
    DXC_OUT_ERRORS,
    DXC_OUT_PDB,
    DXC_OUT_SHADER_HASH,
    DXC_OUT_DISASSEMBLY,
    DXC_OUT_HLSL,
    DXC_OUT_TEXT,
    DXC_OUT_REFLECTION,
    DXC_OUT_ROOT_SIGNATURE,
    DXC_OUT_EXTRA_OUTPUTS,
    DXC_OUT_REMARKS,
};

struct IDxcIncludeHandler : IUnknown {
    CALL(LoadSource, LPCWSTR, IDxcBlob **);
};

struct IDxcCompilerArgs : IUnknown {
    METHOD(LPCWSTR *, GetArguments);
    METHOD(UINT, GetCount);
};

struct IDxcOperationResult : IUnknown {
    CALL(GetStatus, HRESULT *);
    CALL(GetResult, IDxcBlob **);
    CALL(GetErrorBuffer, IDxcBlobEncoding **);
};

struct IDxcResult : IDxcOperationResult {
    IDENTITY(0x58346cda, 0xdde7, 0x4497, 0x94616f87af5e0659);
    METHOD(BOOL, HasOutput, DXC_OUT_KIND);
    CALL(GetOutput, DXC_OUT_KIND, REFIID, void **, IDxcBlobWide **);
    // These three have C++'s own calling convention.
    virtual UINT GetNumOutputs() = 0;
    virtual DXC_OUT_KIND GetOutputByIndex(UINT) = 0;
    virtual DXC_OUT_KIND PrimaryOutput() = 0;
};

struct IDxcUtils : IUnknown {
    IDENTITY(0x4605c4cb, 0x2019, 0x492a, 0xada465f20bb7d67f);
    CALL(CreateBlobFromBlob, IDxcBlob *, UINT, UINT, IDxcBlob **);
    CALL(CreateBlobFromPinned, const void *, UINT, UINT, IDxcBlobEncoding **);
    CALL(MoveToBlob, const void *, IMalloc *, UINT, UINT, IDxcBlobEncoding **);
    CALL(CreateBlob, const void *, UINT, UINT, IDxcBlobEncoding **);
    CALL(LoadFile, LPCWSTR, UINT *, IDxcBlobEncoding **);
    CALL(CreateReadOnlyStreamFromBlob, IDxcBlob *, IStream **);
    CALL(CreateDefaultIncludeHandler, IDxcIncludeHandler **);
    CALL(GetBlobAsUtf8, IDxcBlob *, IDxcBlobUtf8 **);
    CALL(GetBlobAsWide, IDxcBlob *, IDxcBlobWide **);
    CALL(GetDxilContainerPart, const DxcBuffer *, UINT, void **, UINT *);
    CALL(CreateReflection, const DxcBuffer *, REFIID, void **);
    CALL(BuildArguments, LPCWSTR, LPCWSTR, LPCWSTR, LPCWSTR *, UINT, const DxcDefine *, UINT, IDxcCompilerArgs **);
    CALL(GetPDBContents, IDxcBlob *, IDxcBlob **, IDxcBlob **);
};

struct IDxcCompiler : IUnknown {
    IDENTITY(0x8c210bf3, 0x011f, 0x4422, 0x8d706f9acb8db617);
    CALL(Compile, IDxcBlob *, LPCWSTR, LPCWSTR, LPCWSTR, LPCWSTR *, UINT, const DxcDefine *, UINT, IDxcIncludeHandler *,
         IDxcOperationResult **);
    CALL(Preprocess, IDxcBlob *, LPCWSTR, LPCWSTR *, UINT, const DxcDefine *, UINT, IDxcIncludeHandler *,
         IDxcOperationResult **);
    CALL(Disassemble, IDxcBlob *, IDxcBlobEncoding **);
};

struct IDxcCompiler2 : IDxcCompiler {
    IDENTITY(0xa005a9d9, 0xb8bb, 0x4594, 0xb5c90e633bec4d37);
    CALL(CompileWithDebug, IDxcBlob *, LPCWSTR, LPCWSTR, LPCWSTR, LPCWSTR *, UINT, const DxcDefine *, UINT,
         IDxcIncludeHandler *, IDxcOperationResult **, wchar_t **, IDxcBlob **);
};

struct IDxcCompiler3 : IUnknown {
    IDENTITY(0x228b4687, 0x5a6a, 0x4730, 0x900c9702b2203f54);
    CALL(Compile, const DxcBuffer *, LPCWSTR *, UINT, IDxcIncludeHandler *, REFIID, void **);
    CALL(Disassemble, const DxcBuffer *, REFIID, void **);
};

struct IDxcVersionInfo : IUnknown {
    IDENTITY(0xb04f5b50, 0x2059, 0x4f12, 0xa8ffa1e0cde1cc7e);
    CALL(GetVersion, UINT *, UINT *);
};

struct IDxcVersionInfo3 : IUnknown {
    IDENTITY(0x5e13e843, 0x9d25, 0x473c, 0x9ad203b2d0b44b1e);
    CALL(GetCustomVersionString, char **);
};

struct IDxcLinker : IUnknown {
    IDENTITY(0xf1b5be2a, 0x62dd, 0x4327, 0xa1c242ac1e1e78e6);
    virtual HRESULT RegisterLibrary(LPCWSTR, IDxcBlob *) = 0;
    CALL(Link, LPCWSTR, LPCWSTR, const LPCWSTR *, UINT, const LPCWSTR *, UINT, IDxcOperationResult **);
};

struct IDxcAssembler : IUnknown {
    IDENTITY(0x091f7a26, 0x1c1f, 0x4948, 0x904be6e3a8a771d5);
    CALL(AssembleToContainer, IDxcBlob *, IDxcOperationResult **);
};

struct IDxcValidator : IUnknown {
    IDENTITY(0xa6e82bd2, 0x1fd7, 0x4826, 0x98112857e797f49a);
    CALL(Validate, IDxcBlob *, UINT, IDxcOperationResult **);
};

struct IDxcContainerBuilder : IUnknown {
    IDENTITY(0x334b1f50, 0x2292, 0x4b35, 0x99a125588d8c17fe);
    CALL(Load, IDxcBlob *);
    CALL(AddPart, UINT, IDxcBlob *);
    CALL(RemovePart, UINT);
    CALL(SerializeContainer, IDxcOperationResult **);
};

struct IDxcContainerReflection : IUnknown {
    IDENTITY(0xd2c21b26, 0x8350, 0x4bdc, 0x976a331ce6f4c54c);
    CALL(Load, IDxcBlob *);
    CALL(GetPartCount, UINT *);
    CALL(GetPartKind, UINT, UINT *);
    CALL(GetPartContent, UINT, IDxcBlob **);
    CALL(FindFirstPartKind, UINT, UINT *);
    CALL(GetPartReflection, UINT, REFIID, void **);
};

struct IDxcPdbUtils : IUnknown {
    IDENTITY(0xe6c9647e, 0x9d6a, 0x4c3b, 0xb94c524b5a6c343d);
    CALL(Load, IDxcBlob *);
    CALL(GetSourceCount, UINT *);
    CALL(GetSource, UINT, IDxcBlobEncoding **);
    CALL(GetSourceName, UINT, wchar_t **);
    CALL(GetFlagCount, UINT *);
    CALL(GetFlag, UINT, wchar_t **);
    CALL(GetArgCount, UINT *);
    CALL(GetArg, UINT, wchar_t **);
    CALL(GetArgPairCount, UINT *);
    CALL(GetArgPair, UINT, wchar_t **, wchar_t **);
    CALL(GetDefineCount, UINT *);
    CALL(GetDefine, UINT, wchar_t **);
    CALL(GetTargetProfile, wchar_t **);
    CALL(GetEntryPoint, wchar_t **);
    CALL(GetMainFileName, wchar_t **);
    CALL(GetHash, IDxcBlob **);
    CALL(GetName, wchar_t **);
    METHOD(BOOL, IsFullPDB);
    CALL(GetFullPDB, IDxcBlob **);
    CALL(GetVersionInfo, IDxcVersionInfo **);
};

struct IDxcPdbUtils2 : IUnknown {
    IDENTITY(0x4315d938, 0xf369, 0x4f93, 0x95a2252017cc3807);
    CALL(Load, IDxcBlob *);
    CALL(GetSourceCount, UINT *);
    CALL(GetSource, UINT, IDxcBlobEncoding **);
    CALL(GetSourceName, UINT, IDxcBlobWide **);
    CALL(GetLibraryPDBCount, UINT *);
    CALL(GetLibraryPDB, UINT, IDxcPdbUtils2 **, IDxcBlobWide **);
    CALL(GetFlagCount, UINT *);
    CALL(GetFlag, UINT, IDxcBlobWide **);
    CALL(GetArgCount, UINT *);
    CALL(GetArg, UINT, IDxcBlobWide **);
    CALL(GetArgPairCount, UINT *);
    CALL(GetArgPair, UINT, IDxcBlobWide **, IDxcBlobWide **);
    CALL(GetDefineCount, UINT *);
    CALL(GetDefine, UINT, IDxcBlobWide **);
    CALL(GetTargetProfile, IDxcBlobWide **);
    CALL(GetEntryPoint, IDxcBlobWide **);
    CALL(GetMainFileName, IDxcBlobWide **);
    CALL(GetHash, IDxcBlob **);
    CALL(GetName, IDxcBlobWide **);
    CALL(GetVersionInfo, IDxcVersionInfo **);
    CALL(GetCustomToolchainID, UINT *);
    CALL(GetCustomToolchainData, IDxcBlob **);
    CALL(GetWholeDxil, IDxcBlob **);
    METHOD(BOOL, IsFullPDB);
    METHOD(BOOL, IsPDBRef);
};

// Reflection. Enumerations are plain numbers here.

struct D3D12_SHADER_DESC {
    UINT Version;
    const char *Creator;
    UINT Flags, ConstantBuffers, BoundResources, InputParameters, OutputParameters, InstructionCount, TempRegisterCount,
        TempArrayCount, DefCount, DclCount, TextureNormalInstructions, TextureLoadInstructions, TextureCompInstructions,
        TextureBiasInstructions, TextureGradientInstructions, FloatInstructionCount, IntInstructionCount,
        UintInstructionCount, StaticFlowControlCount, DynamicFlowControlCount, MacroInstructionCount,
        ArrayInstructionCount, CutInstructionCount, EmitInstructionCount, GSOutputTopology, GSMaxOutputVertexCount,
        InputPrimitive, PatchConstantParameters, cGSInstanceCount, cControlPoints, HSOutputPrimitive, HSPartitioning,
        TessellatorDomain, cBarrierInstructions, cInterlockedInstructions, cTextureStoreInstructions;
};

struct D3D12_FUNCTION_DESC {
    UINT Version;
    const char *Creator;
    UINT Flags, ConstantBuffers, BoundResources, counts[21], MinFeatureLevel;
    uint64_t RequiredFeatureFlags;
    const char *Name;
    int FunctionParameterCount;
    BOOL rest[3];
};

struct D3D12_LIBRARY_DESC {
    const char *Creator;
    UINT Flags, FunctionCount;
};

struct D3D12_SHADER_INPUT_BIND_DESC {
    const char *Name;
    UINT Type, BindPoint, BindCount, uFlags, ReturnType, Dimension, NumSamples, Space, uID;
};

struct D3D12_SIGNATURE_PARAMETER_DESC {
    const char *SemanticName;
    UINT SemanticIndex, Register, SystemValueType, ComponentType;
    uint8_t Mask, ReadWriteMask;
    UINT Stream, MinPrecision;
};

struct D3D12_SHADER_BUFFER_DESC {
    const char *Name;
    UINT Type, Variables, Size, uFlags;
};

struct D3D12_SHADER_VARIABLE_DESC {
    const char *Name;
    UINT StartOffset, Size, uFlags;
    void *DefaultValue;
    UINT StartTexture, TextureSize, StartSampler, SamplerSize;
};

struct D3D12_SHADER_TYPE_DESC {
    UINT Class, Type, Rows, Columns, Elements, Members, Offset;
    const char *Name;
};

struct ID3D12ShaderReflectionType {
    CALL(GetDesc, D3D12_SHADER_TYPE_DESC *);
    METHOD(ID3D12ShaderReflectionType *, GetMemberTypeByIndex, UINT);
    METHOD(ID3D12ShaderReflectionType *, GetMemberTypeByName, const char *);
    METHOD(const char *, GetMemberTypeName, UINT);
};

struct ID3D12ShaderReflectionVariable {
    CALL(GetDesc, D3D12_SHADER_VARIABLE_DESC *);
    METHOD(ID3D12ShaderReflectionType *, GetType);
};

struct ID3D12ShaderReflectionConstantBuffer {
    CALL(GetDesc, D3D12_SHADER_BUFFER_DESC *);
    METHOD(ID3D12ShaderReflectionVariable *, GetVariableByIndex, UINT);
};

struct ID3D12ShaderReflection : IUnknown {
    IDENTITY(0x5a58797d, 0xa72c, 0x478d, 0x8ba2efc6b0efe88e);
    CALL(GetDesc, D3D12_SHADER_DESC *);
    METHOD(ID3D12ShaderReflectionConstantBuffer *, GetConstantBufferByIndex, UINT);
    METHOD(ID3D12ShaderReflectionConstantBuffer *, GetConstantBufferByName, const char *);
    CALL(GetResourceBindingDesc, UINT, D3D12_SHADER_INPUT_BIND_DESC *);
    CALL(GetInputParameterDesc, UINT, D3D12_SIGNATURE_PARAMETER_DESC *);
    CALL(GetOutputParameterDesc, UINT, D3D12_SIGNATURE_PARAMETER_DESC *);
    CALL(GetPatchConstantParameterDesc, UINT, D3D12_SIGNATURE_PARAMETER_DESC *);
    METHOD(ID3D12ShaderReflectionVariable *, GetVariableByName, const char *);
    CALL(GetResourceBindingDescByName, const char *, D3D12_SHADER_INPUT_BIND_DESC *);
    METHOD(UINT, GetMovInstructionCount);
    METHOD(UINT, GetMovcInstructionCount);
    METHOD(UINT, GetConversionInstructionCount);
    METHOD(UINT, GetBitwiseInstructionCount);
    METHOD(UINT, GetGSInputPrimitive);
    METHOD(BOOL, IsSampleFrequencyShader);
    METHOD(UINT, GetNumInterfaceSlots);
    CALL(GetMinFeatureLevel, UINT *);
    METHOD(UINT, GetThreadGroupSize, UINT *, UINT *, UINT *);
    METHOD(uint64_t, GetRequiresFlags);
};

struct ID3D12FunctionReflection {
    CALL(GetDesc, D3D12_FUNCTION_DESC *);
    METHOD(ID3D12ShaderReflectionConstantBuffer *, GetConstantBufferByIndex, UINT);
    METHOD(ID3D12ShaderReflectionConstantBuffer *, GetConstantBufferByName, const char *);
    CALL(GetResourceBindingDesc, UINT, D3D12_SHADER_INPUT_BIND_DESC *);
    METHOD(ID3D12ShaderReflectionVariable *, GetVariableByName, const char *);
    CALL(GetResourceBindingDescByName, const char *, D3D12_SHADER_INPUT_BIND_DESC *);
};

struct ID3D12LibraryReflection : IUnknown {
    IDENTITY(0x8e349d19, 0x54db, 0x4a56, 0x9dc9119d87bdb804);
    CALL(GetDesc, D3D12_LIBRARY_DESC *);
    METHOD(ID3D12FunctionReflection *, GetFunctionByIndex, int);
};
