//! The shader flags of a module's metadata, and the feature bits that follow from them.

/// The discriminants are positions among the shader flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    DisableOptimizations = 0,
    Doubles = 2,
    EarlyDepthStencil,
    RawAndStructuredBuffers,
    LowPrecision,
    DoubleExtensions,
    Msad,
    AllResourcesBound,
    LayerFromAnyStage,
    InnerCoverage,
    StencilRef,
    TiledResources,
    TypedLoadFormats,
    ManyUnorderedViews = 15,
    UnorderedViewsAtEveryStage,
    OrderedViews = 18,
    WaveOps,
    Int64,
    ViewId,
    Barycentrics,
    NativeLowPrecision,
    ShadingRate,
    RayTracing11,
    SamplerFeedback,
    Atomic64OnTyped,
    Atomic64OnShared,
    DerivativesInMeshStages,
    ResourceHeap,
    SamplerHeap,
    Atomic64OnHeap,
    ResourcesMayNotAlias,
    AdvancedTextureOps,
    WritableMultisampled,
    CompareGradientOrBias = 37,
    ExtendedCommandInfo,
    UsesDerivatives,
    RequiresGroup,
}

use Flag::*;

/// Each flag that is a feature, with its position in `SFI0`. Low precision has two, which are handled apart.
const FEATURES: [(Flag, u32); 29] = [
    (Doubles, 0),
    (UnorderedViewsAtEveryStage, 2),
    (ManyUnorderedViews, 3),
    (DoubleExtensions, 5),
    (Msad, 6),
    (TiledResources, 8),
    (StencilRef, 9),
    (InnerCoverage, 10),
    (TypedLoadFormats, 11),
    (OrderedViews, 12),
    (LayerFromAnyStage, 13),
    (WaveOps, 14),
    (Int64, 15),
    (ViewId, 16),
    (Barycentrics, 17),
    (ShadingRate, 19),
    (RayTracing11, 20),
    (SamplerFeedback, 21),
    (Atomic64OnTyped, 22),
    (Atomic64OnShared, 23),
    (DerivativesInMeshStages, 24),
    (ResourceHeap, 25),
    (SamplerHeap, 26),
    (Atomic64OnHeap, 28),
    (AdvancedTextureOps, 29),
    (WritableMultisampled, 30),
    (CompareGradientOrBias, 31),
    (ExtendedCommandInfo, 32),
    (UsesDerivatives, 40),
];
const REQUIRES_GROUP_FEATURE: u32 = 41;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u64);

impl Flags {
    pub fn of(flags: &[Flag]) -> Flags {
        Flags(flags.iter().fold(0, |all, &flag| all | 1 << flag as u32))
    }

    pub fn has(self, flag: Flag) -> bool {
        self.0 >> flag as u32 & 1 == 1
    }

    pub fn has_any(self, flags: &[Flag]) -> bool {
        flags.iter().any(|&flag| self.has(flag))
    }

    pub fn add_if(&mut self, flag: Flag, condition: bool) {
        self.0 |= u64::from(condition) << flag as u32;
    }

    pub fn add(&mut self, flag: Flag) {
        self.add_if(flag, true);
    }

    pub fn remove(&mut self, flag: Flag) {
        self.0 &= !(1 << flag as u32);
    }

    /// The contents of the `SFI0` part.
    pub fn features(self) -> u64 {
        let low_precision = (LowPrecision, if self.has(NativeLowPrecision) { 18 } else { 4 });
        let all = FEATURES.into_iter().chain([low_precision, (RequiresGroup, REQUIRES_GROUP_FEATURE)]);
        all.fold(0, |features, (flag, bit)| features | u64::from(self.has(flag)) << bit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn low_precision_is_one_of_two_features() {
        assert_eq!(Flags::of(&[LowPrecision]).features(), 0x10);
        assert_eq!(Flags::of(&[LowPrecision, NativeLowPrecision]).features(), 0x4_0000);
        assert_eq!(Flags::of(&[NativeLowPrecision, RawAndStructuredBuffers]).features(), 0);
    }
}
