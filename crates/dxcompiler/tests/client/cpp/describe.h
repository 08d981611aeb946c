// Everything that reflection and the PDB readers say, a line at a time.
#pragma once

#include "support.h"

inline void describe(ID3D12ShaderReflectionType *type, const std::string &label) {
    D3D12_SHADER_TYPE_DESC it{};
    MUST(type->GetDesc(&it));
    say(label, it.Name ? it.Name : "", "class", it.Class, "type", it.Type, it.Rows, "by", it.Columns, "elements", it.Elements, "at", it.Offset);
    for (UINT index = 0; index < it.Members; ++index) {
        describe(type->GetMemberTypeByIndex(index), label + "." + type->GetMemberTypeName(index));
    }
}

// `T` is a shader or a library's function.
template <class T> void describe_resources(T *owner, UINT resources, UINT buffers) {
    for (UINT index = 0; index < resources; ++index) {
        D3D12_SHADER_INPUT_BIND_DESC it{};
        MUST(owner->GetResourceBindingDesc(index, &it));
        say("  resource", it.Name, "type", it.Type, "at", it.BindPoint, it.Space, "count", it.BindCount, "flags", it.uFlags, "returns",
            it.ReturnType, "dimension", it.Dimension, "samples", int(it.NumSamples), "id", it.uID);
    }
    for (UINT index = 0; index < buffers; ++index) {
        D3D12_SHADER_BUFFER_DESC it{};
        auto *buffer = owner->GetConstantBufferByIndex(index);
        MUST(buffer->GetDesc(&it));
        // DXC leaves an array of structured buffers out of a function's list.
        if (!std::is_same_v<T, ID3D12ShaderReflection> && contains(it.Name, "[")) continue;
        say("  buffer", it.Name ? it.Name : "", "type", it.Type, "size", it.Size);
        for (UINT position = 0; position < it.Variables; ++position) {
            D3D12_SHADER_VARIABLE_DESC variable{};
            MUST(buffer->GetVariableByIndex(position)->GetDesc(&variable));
            say("    variable", variable.Name, "at", variable.StartOffset, "size", variable.Size, "flags", variable.uFlags, int(variable.StartTexture));
            describe(buffer->GetVariableByIndex(position)->GetType(), std::string("      ") + variable.Name);
        }
    }
}

inline void describe(ID3D12ShaderReflection *shader) {
    D3D12_SHADER_DESC it{};
    MUST(shader->GetDesc(&it));
    say("  version", hex(it.Version), "requires", shader->GetRequiresFlags(), "threads", shader->GetThreadGroupSize(nullptr, nullptr, nullptr));
    say("  stage", it.GSOutputTopology, it.GSMaxOutputVertexCount, it.InputPrimitive, it.cGSInstanceCount, it.cControlPoints,
        it.HSOutputPrimitive, it.HSPartitioning, it.TessellatorDomain, shader->GetGSInputPrimitive());
    auto signature = [&](const char *side, UINT count, auto method) {
        for (UINT index = 0; index < count; ++index) {
            D3D12_SIGNATURE_PARAMETER_DESC row{};
            MUST((shader->*method)(index, &row));
            say(side, row.SemanticName, row.SemanticIndex, "at", int(row.Register), "system", row.SystemValueType, "type", row.ComponentType,
                "masks", +row.Mask, +row.ReadWriteMask, "stream", row.Stream, "precision", row.MinPrecision);
        }
    };
    signature("  input", it.InputParameters, &ID3D12ShaderReflection::GetInputParameterDesc);
    signature("  output", it.OutputParameters, &ID3D12ShaderReflection::GetOutputParameterDesc);
    signature("  patch", it.PatchConstantParameters, &ID3D12ShaderReflection::GetPatchConstantParameterDesc);
    describe_resources(shader, it.BoundResources, it.ConstantBuffers);
}

inline void describe(ID3D12LibraryReflection *library) {
    D3D12_LIBRARY_DESC whole{};
    MUST(library->GetDesc(&whole));
    for (UINT index = 0; index < whole.FunctionCount; ++index) {
        D3D12_FUNCTION_DESC it{};
        MUST(library->GetFunctionByIndex(index)->GetDesc(&it));
        say("  function", it.Name + (it.Name[0] == '\1'), "version", hex(it.Version), "requires", it.RequiredFeatureFlags);
        describe_resources(library->GetFunctionByIndex(index), it.BoundResources, it.ConstantBuffers);
    }
}

// A string from `IDxcPdbUtils2` or from `IDxcPdbUtils`, whichever `out()` is passed to.
struct PdbText {
    Ref<IDxcBlobWide> blob;
    wchar_t *basic = nullptr;
    ~PdbText() { SysFreeString(basic); }
    operator IDxcBlobWide **() { return blob.out(); }
    operator wchar_t **() { return &basic; }
    std::string text() const { return basic ? narrow(basic) : narrow(blob); }
};

// All but the name, the hash and the version, which depend on the compiler. `T` is either reader.
template <class T> std::string recorded(T *reader) {
    std::string lines;
    auto list = [&](const char *label, auto count_method, auto item) {
        UINT count;
        MUST((reader->*count_method)(&count));
        lines += label;
        for (UINT index = 0; index < count; ++index) lines += " " + item(index);
        lines += "\n";
    };
    auto text = [&](auto method, auto... index) {
        PdbText it;
        MUST((reader->*method)(index..., it));
        return it.text();
    };
    list("  sources", &T::GetSourceCount, [&](UINT index) {
        Ref<IDxcBlobEncoding> source;
        MUST(reader->GetSource(index, source.out()));
        UINT sum = 0;
        for (unsigned char byte : bytes(source)) sum = sum * 31 + byte;
        return text(&T::GetSourceName, index) + "=" + hex(sum);
    });
    list("  arguments", &T::GetArgCount, [&](UINT index) { return text(&T::GetArg, index); });
    list("  flags", &T::GetFlagCount, [&](UINT index) { return text(&T::GetFlag, index); });
    list("  defines", &T::GetDefineCount, [&](UINT index) { return text(&T::GetDefine, index); });
    list("  pairs", &T::GetArgPairCount, [&](UINT index) {
        PdbText name, value;
        MUST(reader->GetArgPair(index, name, value));
        return name.text() + ":" + value.text();
    });
    return lines + "  " + text(&T::GetTargetProfile) + " " + text(&T::GetEntryPoint) + " " + text(&T::GetMainFileName) +
           (reader->IsFullPDB() ? " full" : " slim");
}
