//! What the `-fvk-*` and `-fspv-*` flags ask for.

use hlslc_interface::RegisterClass;
use hlslc_opt::{Machine, Unrolling};

use crate::Extension;

/// What the optimiser knows of SPIR-V.
pub const MACHINE: Machine = Machine {
    keeps_vectors: true,
    stores_arrays_whole: true,
    unrolling: Unrolling::Hinted,
    carries_large_arrays: false,
    drops_unread_shared_stores: true,
    lists_written_outputs: false,
    narrows_minimum_precision: false,
    resizes_arithmetic: false,
    drops_masked_operands: false,
    most_speculated: 8,
    multiplies_by_reciprocals: false,
};

/// `-fspv-target-env`, from the oldest to the newest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetEnvironment {
    #[default]
    Vulkan1_0,
    Vulkan1_1,
    Vulkan1_1Spirv1_4,
    Universal1_5,
    Vulkan1_2,
    Vulkan1_3,
}

impl TargetEnvironment {
    pub const ALL: [TargetEnvironment; 6] = [
        Self::Vulkan1_0,
        Self::Vulkan1_1,
        Self::Vulkan1_1Spirv1_4,
        Self::Universal1_5,
        Self::Vulkan1_2,
        Self::Vulkan1_3,
    ];

    pub fn name(self) -> &'static str {
        ["vulkan1.0", "vulkan1.1", "vulkan1.1spirv1.4", "universal1.5", "vulkan1.2", "vulkan1.3"][self as usize]
    }

    pub fn from_name(name: &str) -> Option<TargetEnvironment> {
        Self::ALL.into_iter().find(|environment| environment.name() == name)
    }

    /// The `n` of SPIR-V 1.`n`.
    pub fn spirv_minor(self) -> u32 {
        [0, 3, 4, 5, 5, 6][self as usize]
    }
}

/// `-fvk-use-*-layout`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BufferLayout {
    /// `std140` and `std430`, with vectors aligned only as their components unless they would straddle 16 bytes.
    #[default]
    Relaxed,
    OpenGl,
    DirectX,
    Scalar,
}

/// A descriptor's place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
}

/// `-fvk-b-shift` and its kin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BindingShift {
    pub class: RegisterClass,
    /// `None` for `all`.
    pub space: Option<u32>,
    pub amount: u32,
}

/// `-fvk-bind-register`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterBinding {
    pub class: RegisterClass,
    pub number: u32,
    pub space: u32,
    pub slot: Slot,
}

/// `-denorm`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Denormals {
    #[default]
    Any,
    Preserve,
    FlushToZero,
}

/// `-Zi` and `-fspv-debug`. File names and lines are always part of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DebugInfo {
    pub has_source: bool,
    /// Functions and variables too, in `NonSemantic.Shader.DebugInfo.100`.
    pub has_variables: bool,
    /// With these, a debugger can compile the source again.
    pub flags: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub debug_info: Option<DebugInfo>,
    /// `-Od` and `-O0`: do only what validity needs, and keep unused declarations.
    pub disable_optimizations: bool,
    /// `-Gis`.
    pub ieee_strict: bool,
    pub denormals: Denormals,
    /// `-auto-binding-space`.
    pub default_set: u32,
    /// `-pack-optimized`: let inputs and outputs share locations.
    pub pack_locations: bool,

    pub environment: TargetEnvironment,
    /// `-fspv-extension`: the only ones that may be used. `None` permits the default set.
    pub extensions: Option<Vec<Extension>>,
    pub layout: BufferLayout,
    pub shifts: Vec<BindingShift>,
    pub auto_shift_bindings: bool,
    pub register_bindings: Vec<RegisterBinding>,
    pub globals_slot: Option<Slot>,
    /// `-fspv-use-descriptor-heap`.
    pub uses_device_heaps: bool,
    pub resource_heap_slot: Option<Slot>,
    pub sampler_heap_slot: Option<Slot>,
    pub counter_heap_slot: Option<Slot>,
    pub flatten_resource_arrays: bool,
    /// `-fvk-stage-io-order=alpha`.
    pub alphabetical_locations: bool,
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`.
    pub invert_w: bool,
    pub nonzero_base_instance: bool,
    pub nonzero_base_vertex: bool,
    pub preserve_bindings: bool,
    pub preserve_interface: bool,
    pub reflect: bool,
    pub entry_point_name: Option<String>,
    pub maximal_reconvergence: bool,
    pub vulkan_memory_model: bool,
    pub unknown_image_format: bool,
    pub infer_image_access: bool,
    /// `-fspv-max-id`. `None` is the 0x3FFFFF that every driver supports.
    pub max_id: Option<u32>,
    /// `-fspv-use-legacy-buffer-matrix-order`, which the driver passes on to lowering.
    pub legacy_buffer_matrix_order: bool,
}

impl Options {
    pub(crate) fn optimizer(&self) -> hlslc_opt::Options {
        let (full, ieee_strict) = (!self.disable_optimizations, self.ieee_strict);
        hlslc_opt::Options { full, ieee_strict, ..hlslc_opt::Options::new(MACHINE) }
    }

    /// Whether lowering must say where the source's variables are.
    pub fn describes_variables(&self) -> bool {
        self.debug_info.as_ref().is_some_and(|debug| debug.has_variables)
    }
}
