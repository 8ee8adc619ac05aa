from ._item_causes import CAUSES as CAUSES
from ._item_causes import item_causes as item_causes
