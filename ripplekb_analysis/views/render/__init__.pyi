from .canvas import Axes as Axes
from .planes import curves as curves
from .planes import plane as plane
from .rows import dots as dots
from .rows import stacks as stacks
from .titles import titled as titled
