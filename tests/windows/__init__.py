"""Building for Windows on Linux, and testing the result under Wine. See docs/windows.md."""
