"""The installed CMake package."""

import os

import pytest
from installing import expected, succeed

PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(game NONE)
find_package(hlslc REQUIRED)
hlslc_add_shader(shaders SOURCE lit.hlsl PROFILE ps_6_0 ENTRY shade OUTPUT "out/lit {A}-{B}.spv"
  PERMUTATIONS A=1,2 B=3,4 INCLUDE_DIRECTORIES "my headers" DEFINES "NOTE=\\"a b\\"" FLAGS -spirv)
hlslc_add_shader(shaders SOURCE plain.hlsl PROFILE ps_6_0 OUTPUT plain.dxil)
"""


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_permutations_are_built_again_only_after_their_header_changes(generator, tmp_path):
    succeed("cmake", "-S", "packages/cmake", "-B", tmp_path / "own", f"-DHLSLC_EXECUTABLE={os.environ['HLSLC']}")
    succeed("cmake", "--install", tmp_path / "own", "--prefix", tmp_path / "prefix")
    project = tmp_path / "my game"
    (project / "my headers").mkdir(parents=True)
    (project / "CMakeLists.txt").write_text(PROJECT)
    (project / "plain.hlsl").write_text("void main() {}")
    (project / "lit.hlsl").write_text(
        '#include "tint.h"\n_Static_assert(1, NOTE);\nfloat3 shade() : SV_Target { return float3(A, B, TINT); }'
    )
    succeed("cmake", "-G", generator, "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}", cwd=project)
    for tint in (5, 6):
        (project / "my headers/tint.h").write_text(f"#define TINT {tint}")
        printed = succeed("cmake", "--build", "build", cwd=project)
        assert "Compiling lit.hlsl" in printed and ("Compiling plain.hlsl" in printed) == (tint == 5)
        assert "Compiling" not in succeed("cmake", "--build", "build", cwd=project)
        flags = ["-spirv", "-Tps_6_0", "-Eshade", "-Imy headers", "-DA=2", "-DB=3", '-DNOTE=""', "lit.hlsl"]
        assert (project / "build/out/lit 2-3.spv").read_bytes() == expected(project, *flags)
    assert len(list(project.glob("build/out/*"))) == 4
