"""The playground, in the Chromium that is on PATH."""

from installing import succeed
from tools import ROOT


def test_the_page():
    succeed("npm", "run", "build", cwd=ROOT / "packages/npm")
    assert "# fail 0" in succeed("npm", "test", cwd=ROOT / "packages/playground", NODE_OPTIONS="--test-reporter=tap")
