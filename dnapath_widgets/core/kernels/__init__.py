"""The compiled loops, loaded on first use. Each has a plain NumPy twin in the tests."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
