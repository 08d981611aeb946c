// Loading the library, holding its objects, and printing what they say.
#pragma once

#include <cstdio>
#include <cstring>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "api.h"

#ifdef _WIN32
extern "C" void *API LoadLibraryA(const char *);
extern "C" void *API GetProcAddress(void *, const char *);
#else
#include <dlfcn.h>
#endif

// Ends the run unless the call succeeds.
#define MUST(...) must(__VA_ARGS__, #__VA_ARGS__)
inline void must(HRESULT status, const char *call) {
    if (status < 0) {
        std::fprintf(stderr, "%s gave %08x\n", call, unsigned(status));
        std::exit(1);
    }
}

template <class... Items> void say(const Items &...items) {
    const char *space = "";
    ((std::cout << space << items, space = " "), ...);
    std::cout << std::endl;
}

inline std::string hex(HRESULT status) {
    char text[9];
    std::snprintf(text, sizeof text, "%x", unsigned(status));
    return text;
}

// One counted reference.
template <class T> struct Ref {
    T *object = nullptr;
    Ref() = default;
    Ref(const Ref &other) : object(other.object) {
        if (object) object->AddRef();
    }
    Ref &operator=(const Ref &) = delete;
    ~Ref() {
        if (object) object->Release();
    }
    T *operator->() const { return object; }
    operator T *() const { return object; }
    T **out() { return &object; }
    void **any() { return reinterpret_cast<void **>(&object); }
};

template <class T> Ref<T> query(IUnknown *object) {
    Ref<T> found;
    object->QueryInterface(ID(T), found.any());
    return found;
}

// ASCII with `/` between folders on every system. Any other character is given by its number.
inline std::string narrow(LPCWSTR text) {
    if (!text) return "(null)";
    std::string result;
    for (; *text; ++text) result += *text > 127 ? "<" + hex(*text) + ">" : std::string(1, *text == '\\' ? '/' : char(*text));
    return result;
}
inline std::string narrow(IDxcBlobWide *text) { return narrow(text ? text->GetStringPointer() : nullptr); }

inline std::string bytes(IDxcBlob *blob) {
    return blob && blob->GetBufferSize() ? std::string(static_cast<char *>(blob->GetBufferPointer()), blob->GetBufferSize()) : "";
}
inline DxcBuffer buffer(const std::string &bytes, UINT encoding = 0) { return {bytes.data(), bytes.size(), encoding}; }
inline bool contains(const std::string &text, const std::string &piece) { return text.find(piece) != text.npos; }

inline UINT tag(const char *letters) {
    UINT value;
    std::memcpy(&value, letters, 4);
    return value;
}

inline HRESULT status(IDxcOperationResult *result) {
    HRESULT value;
    MUST(result->GetStatus(&value));
    return value;
}

inline Ref<IDxcBlob> object(IDxcOperationResult *result) {
    Ref<IDxcBlob> blob;
    MUST(result->GetResult(blob.out()));
    return blob;
}

inline std::string messages(IDxcOperationResult *result) {
    Ref<IDxcBlobEncoding> blob;
    MUST(result->GetErrorBuffer(blob.out()));
    return bytes(blob).c_str();
}

inline std::string output(IDxcResult *result, DXC_OUT_KIND kind, std::string *name = nullptr) {
    Ref<IDxcBlob> blob;
    Ref<IDxcBlobWide> file;
    MUST(result->GetOutput(kind, ID(IDxcBlob), blob.any(), file.out()));
    if (name) *name = narrow(file);
    return bytes(blob);
}

using Words = std::vector<LPCWSTR>;

struct Library {
    void *handle;

    explicit Library(const char *path) {
#ifdef _WIN32
        handle = LoadLibraryA(path);
#else
        handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
#endif
        must(handle ? 0 : -1, path);
    }

    template <class Function> Function *function(const char *name) const {
#ifdef _WIN32
        return reinterpret_cast<Function *>(GetProcAddress(handle, name));
#else
        return reinterpret_cast<Function *>(dlsym(handle, name));
#endif
    }

    template <class T> Ref<T> create(REFIID kind, IMalloc *allocator = nullptr) const {
        Ref<T> made;
        if (allocator) {
            MUST(function<HRESULT API(IMalloc *, REFIID, REFIID, void **)>("DxcCreateInstance2")(allocator, kind, ID(T), made.any()));
        } else {
            MUST(function<HRESULT API(REFIID, REFIID, void **)>("DxcCreateInstance")(kind, ID(T), made.any()));
        }
        return made;
    }

    Ref<IDxcUtils> utils() const { return create<IDxcUtils>(CLSID_DxcUtils); }

    Ref<IDxcBlobEncoding> blob(const std::string &bytes, UINT encoding = 0) const {
        Ref<IDxcBlobEncoding> made;
        MUST(utils()->CreateBlob(bytes.data(), UINT(bytes.size()), encoding, made.out()));
        return made;
    }

    Ref<IDxcResult> compile(const std::string &source, Words words, IDxcIncludeHandler *includes = nullptr, UINT encoding = DXC_CP_UTF8) const {
        Ref<IDxcResult> result;
        DxcBuffer text = buffer(source, encoding);
        MUST(create<IDxcCompiler3>(CLSID_DxcCompiler)->Compile(&text, words.data(), UINT(words.size()), includes, ID(IDxcResult), result.any()));
        return result;
    }

    // The tags of a container's parts, or of a PDB's.
    std::string parts(const std::string &container) const {
        auto reader = create<IDxcContainerReflection>(CLSID_DxcContainerReflection);
        MUST(reader->Load(blob(container)));
        UINT count, kind;
        MUST(reader->GetPartCount(&count));
        std::string tags;
        for (UINT index = 0; index < count; ++index) {
            MUST(reader->GetPartKind(index, &kind));
            tags += (index ? " " : "") + std::string(reinterpret_cast<char *>(&kind), 4);
        }
        return tags;
    }

    std::string part(const std::string &container, const char *letters) const {
        void *start;
        UINT size;
        DxcBuffer whole = buffer(container);
        MUST(utils()->GetDxilContainerPart(&whole, tag(letters), &start, &size));
        return std::string(static_cast<char *>(start), size);
    }

    Ref<IDxcOperationResult> validate(IDxcBlob *shader, UINT flags) const {
        Ref<IDxcOperationResult> result;
        MUST(create<IDxcValidator>(CLSID_DxcValidator)->Validate(shader, flags, result.out()));
        return result;
    }
};

// An object on the stack, which no count keeps alive.
template <class Interface> struct OnStack : Interface {
    HRESULT API QueryInterface(REFIID, void **) override { return HRESULT(0x80004002); }
    ULONG API AddRef() override { return 2; }
    ULONG API Release() override { return 1; }
};

// Includes from a table, as an engine's virtual file system gives them.
struct Table : OnStack<IDxcIncludeHandler> {
    const Library &library;
    std::map<std::string, std::string> files;
    std::string served;

    Table(const Library &library, std::map<std::string, std::string> files) : library(library), files(files) {}

    HRESULT API LoadSource(LPCWSTR path, IDxcBlob **out) override {
        *out = nullptr;
        auto file = files.find(narrow(path));
        if (file == files.end()) return HRESULT(0x80004005);
        served += " " + file->first;
        return library.blob(file->second)->QueryInterface(ID(IDxcBlob), reinterpret_cast<void **>(out));
    }
};
