"""What all questions share. Drawing is loaded on first use, so that a table needs no matplotlib."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
