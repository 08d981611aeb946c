//! The headers that DXC installs for Vulkan. Here they are part of the compiler.

/// The text that `#include <path>` means when no file has that name.
pub fn built_in_header(path: &str) -> Option<&'static str> {
    match path {
        "vk/spirv.h" => Some(include_str!("../include/vk/spirv.h")),
        "vk/opcode_selector.h" => Some(include_str!("../include/vk/opcode_selector.h")),
        "vk/khr/cooperative_matrix.h" => Some(include_str!("../include/vk/khr/cooperative_matrix.h")),
        _ => None,
    }
}
