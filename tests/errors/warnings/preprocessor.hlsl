// What the preprocessor takes with a warning.

#define TWICE 1
#define TWICE 2 // warning: [-Wmacro-redefined]
#undef __LINE__ // warning: [-Wbuiltin-macro-redefined]
#ifdef TWICE too // warning: [-Wextra-tokens]
#endif
#pragma message("hello") // warning: [-W#pragma-messages]
#pragma dxc diagnostic pop // warning: [-Wunknown-pragmas]
#pragma pack_matrix(row_major) too // warning: [-Wignored-pragmas]
/* outer /* inner */ // warning: [-Wcomment]
static int spaced; // warning: [-Wunicode-whitespace]
#define QUOTE ' // warning: [-Winvalid-pp-token]
#warning look // warning: [-W#warnings]

[numthreads(1, 1, 1)]
void main() {}
