from . import findings as findings
from . import plots as plots
from . import tables as tables
from .explorer.app import explore as explore
from .explorer.item_page import show_item as show_item
from .explorer.item_search import find_items as find_items
from .explorer.recipes import explored as explored
from .render.table import Table as Table
