// Linear algebra belongs to Shader Model 6.10. For earlier models this header only brings in the others, as DXC's does.
#pragma once
#include <enable_if>
#include <type_traits>
