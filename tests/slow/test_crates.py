"""The crates as a registry would hold them, and `cargo install --git`. Both take the last commit."""

import tarfile

import pytest
from installing import compile_with, expected, succeed
from tools import ROOT, TARGET


def install(tmp_path, *source):
    succeed(
        "cargo", "install", "--debug", "--root", tmp_path, "--target-dir", TARGET / "installed", *source, cwd=tmp_path
    )
    return compile_with(tmp_path / "bin/hlslc", tmp_path)


@pytest.fixture
def clone(tmp_path):
    succeed("git", "clone", ROOT, tmp_path / "clone")
    return tmp_path / "clone"


def test_the_packaged_crates(clone, tmp_path):
    succeed("cargo", "package", "--no-verify", cwd=clone)
    for crate in clone.glob("target/package/*.crate"):
        with tarfile.open(crate) as archive:
            archive.extractall(tmp_path / "crates")
    folders = {folder.name.rsplit("-", 1)[0]: folder for folder in (tmp_path / "crates").iterdir()}
    patches = [f'--config=patch.crates-io.{name}.path="{folder}"' for name, folder in folders.items()]
    assert install(tmp_path, "--path", folders["hlslc"], *patches) == expected(tmp_path)


def test_installing_from_git(clone, tmp_path):
    assert install(tmp_path, "--locked", "--git", clone.as_uri(), "hlslc") == expected(tmp_path)
