"""How a reply was delivered."""

from enum import IntEnum


class Status(IntEnum):
    """Why a reply could or could not be read. Frames hold the lower-case name."""

    OK = 0
    MISSING = 1
    FENCED = 2
    PROVIDER_ERROR = 3
    EXPIRED = 4
    REFUSED = 5
    EMPTY = 6
    CUT_OFF = 7
    TEXT_AROUND_JSON = 8
    NOT_JSON = 9
    WRONG_SHAPE = 10


FAILED_REQUESTS = (Status.PROVIDER_ERROR, Status.EXPIRED)
STATUS_NAMES = tuple(status.name.lower() for status in Status)
