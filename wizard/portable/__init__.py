"""Bundles and installers for boards that cannot run or fetch the wizard."""
