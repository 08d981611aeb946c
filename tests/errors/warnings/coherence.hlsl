// Coherence that is said twice, and that an initialiser loses.
// only: dxil
// shaders: lib
// model: 6.9

globallycoherent RWByteAddressBuffer Shared[2];
globallycoherent reordercoherent RWByteAddressBuffer Both; // warning: implies 'reordercoherent' [-Wignored-attributes]
reordercoherent reordercoherent RWByteAddressBuffer Twice; // warning: [-Wignored-attributes]
static RWByteAddressBuffer Plain[2] = Shared; // warning: loses 'globallycoherent' [-Wconversion]
