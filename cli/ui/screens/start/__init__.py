"""The screen "Start": the campaigns on this computer, and the ways to get another."""

from cli.ui.screens.start import campaigns, demo, folder_browser, founding, restoring
from cli.ui.screens.start.blueprint import screen

__all__ = ["campaigns", "demo", "folder_browser", "founding", "restoring", "screen"]
