//! The flags that only SPIR-V output heeds.

use hlslc_dxil::Denormals;
use hlslc_interface::RegisterClass;
use hlslc_spirv::{BindingShift, BufferLayout, DebugInfo, Extension, RegisterBinding, Slot, TargetEnvironment};

use super::{Flag, choice, flag, number, switch};
use crate::Options;

pub const FLAGS: &[Flag] = &[
    flag("fspv-target-env=", "<env>", "vulkan1.0 (the default) to vulkan1.3", |options, values| {
        options.vulkan.environment = choice(values[0], &TargetEnvironment::ALL.map(|known| (known.name(), known)))?;
        Ok(())
    }),
    flag("fspv-extension=", "<name>", "Permit only the extensions so named", |options, values| {
        let listed = options.vulkan.extensions.get_or_insert_default();
        let before = listed.len();
        listed.extend(Extension::named(values[0]));
        if listed.len() > before { Ok(()) } else { Err("unknown SPIR-V extension".into()) }
    }),
    flag("fvk-use-dx-layout", "", "Lay out buffers as Direct3D does", |options, _| {
        layout(options, BufferLayout::DirectX)
    }),
    flag("fvk-use-gl-layout", "", "Use strict std140 and std430", |options, _| layout(options, BufferLayout::OpenGl)),
    flag("fvk-use-scalar-layout", "", "Use the scalar layout", |options, _| layout(options, BufferLayout::Scalar)),
    flag(
        "fvk-b-shift",
        "<shift> <space>",
        "Add to the bindings of b registers; space may be all",
        |options, values| shift(options, RegisterClass::ConstantBuffer, values),
    ),
    flag("fvk-t-shift", "<shift> <space>", "The same for t registers", |options, values| {
        shift(options, RegisterClass::ShaderResource, values)
    }),
    flag("fvk-s-shift", "<shift> <space>", "The same for s registers", |options, values| {
        shift(options, RegisterClass::Sampler, values)
    }),
    flag("fvk-u-shift", "<shift> <space>", "The same for u registers", |options, values| {
        shift(options, RegisterClass::UnorderedAccess, values)
    }),
    switch("fvk-auto-shift-bindings", "Shift resources without a register too", |options| {
        options.vulkan.auto_shift_bindings = true;
    }),
    flag("fvk-bind-register|vkbr", "<reg> <space> <binding> <set>", "Bind one register", bind_register),
    flag("fvk-bind-globals", "<binding> <set>", "Bind $Globals", |options, values| {
        slot(values).map(|slot| options.vulkan.globals_slot = Some(slot))
    }),
    flag("fvk-bind-resource-heap", "<binding> <set>", "Bind ResourceDescriptorHeap", |options, values| {
        slot(values).map(|slot| options.vulkan.resource_heap_slot = Some(slot))
    }),
    flag("fvk-bind-sampler-heap", "<binding> <set>", "Bind SamplerDescriptorHeap", |options, values| {
        slot(values).map(|slot| options.vulkan.sampler_heap_slot = Some(slot))
    }),
    flag("fvk-bind-counter-heap", "<binding> <set>", "Bind the heap's counters", |options, values| {
        slot(values).map(|slot| options.vulkan.counter_heap_slot = Some(slot))
    }),
    flag("fvk-stage-io-order=", "<order>", "Assign locations by decl (the default) or alpha", |options, values| {
        options.vulkan.alphabetical_locations = choice(values[0], &[("decl", false), ("alpha", true)])?;
        Ok(())
    }),
    switch("fvk-invert-y", "Negate SV_Position.y on output", |options| options.vulkan.invert_y = true),
    switch("fvk-use-dx-position-w", "Invert SV_Position.w on input", |options| options.vulkan.invert_w = true),
    switch("fvk-support-nonzero-base-instance", "Start SV_InstanceID at zero", |options| {
        options.vulkan.nonzero_base_instance = true;
    }),
    switch("fvk-support-nonzero-base-vertex", "Start SV_VertexID at zero", |options| {
        options.vulkan.nonzero_base_vertex = true;
    }),
    switch("fspv-reflect", "Add semantics and HLSL types for reflection", |options| options.vulkan.reflect = true),
    switch("fspv-preserve-bindings", "Keep unused resources", |options| options.vulkan.preserve_bindings = true),
    switch("fspv-preserve-interface", "Keep unused inputs and outputs", |options| {
        options.vulkan.preserve_interface = true
    }),
    switch("fspv-flatten-resource-arrays", "Give each element its own binding", |options| {
        options.vulkan.flatten_resource_arrays = true;
    }),
    flag("fspv-entrypoint-name=", "<name>", "Rename the entry point", |options, values| {
        options.vulkan.entry_point_name = Some(values[0].to_owned());
        Ok(())
    }),
    switch("fspv-enable-maximal-reconvergence", "Ask for maximal reconvergence", |options| {
        options.vulkan.maximal_reconvergence = true;
    }),
    switch("fspv-use-vulkan-memory-model", "Use the Vulkan memory model", |options| {
        options.vulkan.vulkan_memory_model = true;
    }),
    switch("fspv-use-unknown-image-format", "Do not guess storage images' formats", |options| {
        options.vulkan.unknown_image_format = true;
    }),
    switch("fspv-infer-image-access", "Mark storage images read-only or write-only by use", |options| {
        options.vulkan.infer_image_access = true;
    }),
    switch("fspv-use-legacy-buffer-matrix-order", "Take matrices in byte-address buffers by row", |options| {
        options.vulkan.legacy_buffer_matrix_order = true;
    }),
    flag("fspv-max-id", "<hexadecimal>", "", |options, values| {
        options.vulkan.max_id = Some(u32::from_str_radix(values[0], 16).map_err(|_| "expected a hexadecimal number")?);
        Ok(())
    }),
    flag("fspv-debug=", "<kind>", "vulkan-with-source, vulkan, line, source or file", |options, values| {
        let kinds = [
            ("vulkan-with-source", (true, true)),
            ("vulkan", (false, true)),
            ("rich-with-source", (true, false)),
            ("rich", (false, false)),
            ("line", (true, false)),
            ("source", (true, false)),
            ("file", (false, false)),
            ("tool", (false, false)),
        ];
        let (has_source, has_variables) = choice(values[0], &kinds)?;
        let debug = options.vulkan.debug_info.get_or_insert_default();
        debug.has_source |= has_source;
        debug.has_variables |= has_variables;
        Ok(())
    }),
    switch("fspv-reduce-load-size|fspv-fix-func-call-arguments|fspv-use-emulated-heap", "", |_| {}),
    switch("fspv-use-descriptor-heap", "Use the device's heaps, by SPV_EXT_descriptor_heap", |options| {
        options.vulkan.uses_device_heaps = true
    }),
    flag("fspv-print-all", "", "", |_, _| Err("this flag is not supported".into())),
    flag("Oconfig=", "<passes>", "", |_, _| Err("this flag is not supported".into())),
];

fn layout(options: &mut Options, layout: BufferLayout) -> Result<(), String> {
    if ![BufferLayout::default(), layout].contains(&options.vulkan.layout) {
        return Err("another layout has already been chosen".into());
    }
    options.vulkan.layout = layout;
    Ok(())
}

fn shift(options: &mut Options, class: RegisterClass, values: &[&str]) -> Result<(), String> {
    let space = if values[1] == "all" { None } else { Some(number(values[1])?) };
    options.vulkan.shifts.push(BindingShift { class, space, amount: number(values[0])? });
    Ok(())
}

fn slot(values: &[&str]) -> Result<Slot, String> {
    Ok(Slot { binding: number(values[0])?, set: number(values[1])? })
}

fn bind_register(options: &mut Options, values: &[&str]) -> Result<(), String> {
    let class =
        values[0].chars().next().and_then(RegisterClass::from_letter).ok_or("expected a register such as t0")?;
    let binding = RegisterBinding {
        class,
        number: number(&values[0][1..])?,
        space: number(values[1])?,
        slot: slot(&values[2..])?,
    };
    options.vulkan.register_bindings.push(binding);
    Ok(())
}

/// Checks the flags against each other, and passes on the common ones.
pub fn finish(options: &mut Options, flags: impl FnOnce() -> String) -> Result<(), String> {
    let vulkan = &mut options.vulkan;
    if !vulkan.shifts.is_empty() && !vulkan.register_bindings.is_empty() {
        return Err("-fvk-bind-register cannot be used with the shift flags".into());
    }
    if options.debug_info && vulkan.debug_info.is_none() {
        // Before Vulkan 1.3, variables need a device extension that DXC's -Zi does not.
        let has_variables = vulkan.environment >= TargetEnvironment::Vulkan1_3;
        vulkan.debug_info = Some(DebugInfo { has_source: true, has_variables, ..DebugInfo::default() });
    }
    if let Some(debug) = &mut vulkan.debug_info {
        debug.flags = flags();
    }
    vulkan.disable_optimizations = !options.optimize;
    vulkan.ieee_strict = options.ieee_strict;
    vulkan.default_set = options.auto_binding_space.unwrap_or(0);
    vulkan.pack_locations = options.pack_optimized;
    vulkan.denormals = match options.denormals {
        None | Some(Denormals::Any) => hlslc_spirv::Denormals::Any,
        Some(Denormals::Preserve) => hlslc_spirv::Denormals::Preserve,
        Some(Denormals::FlushToZero) => hlslc_spirv::Denormals::FlushToZero,
    };
    Ok(())
}
