from .binomial import count_interval as count_interval
from .contrasts import compare as compare
from .groups import grouping as grouping
from .means import estimate as estimate
