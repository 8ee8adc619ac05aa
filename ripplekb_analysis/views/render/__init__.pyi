from .matrix import heat_map as heat_map
from .planes import curves as curves
from .planes import plane as plane
from .rows import bars as bars
from .rows import dots as dots
from .rows import stacks as stacks
from .sheet import Axes as Axes
