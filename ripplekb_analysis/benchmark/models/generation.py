"""The model and sampling settings that every request of a run shares."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from ...errors import InputError
from ...options import check_whole_number

# Fields that have an option of their own, or that would change the prompt or the reply's form.
_RESERVED = {"model", "messages", "stream", "n", "max_tokens", "temperature"}


@dataclass(frozen=True)
class Generation:
    """Checked settings. What is None is left to the provider."""

    model: str | None
    max_tokens: int | None = None
    temperature: float | None = None
    extra_body: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.model, str) or not self.model.strip():
            raise InputError("name the model, with --model")
        if self.max_tokens is not None:
            check_whole_number("max_tokens", self.max_tokens, 1, 10**7)
        temperature: Any = self.temperature
        if not (
            temperature is None or (isinstance(temperature, Real) and 0 <= float(temperature) <= 2)
        ):
            raise InputError(f"temperature must be a number from 0 to 2, not {temperature!r}")
        try:
            json.dumps({**self._extra}, allow_nan=False)
        except (TypeError, ValueError):
            raise InputError('extra_body must be a JSON object, such as {"top_p": 0.9}') from None
        for field in sorted(_RESERVED & self._extra.keys()):
            raise InputError(f"extra_body cannot set {field!r}; leave it out")

    @property
    def _extra(self) -> Mapping[str, Any]:
        return {} if self.extra_body is None else self.extra_body

    def sampling(self, limit_field: str) -> dict[str, Any]:
        """The token limit, under the provider's name for it, and the temperature, where set."""
        limit = {} if self.max_tokens is None else {limit_field: int(self.max_tokens)}
        return limit | (
            {} if self.temperature is None else {"temperature": float(self.temperature)}
        )

    def recorded(self) -> dict[str, Any]:
        """The sampling settings as ``study.toml`` holds them, where set."""
        extra = {"extra_body": json.dumps({**self._extra}, sort_keys=True)} if self._extra else {}
        return self.sampling("max_tokens") | extra

    def chat_body(self, text: str, limit_field: str) -> dict[str, Any]:
        """A request in the form that OpenAI's chat and Anthropic's messages have in common."""
        messages = [{"role": "user", "content": text}]
        return {
            "model": self.model,
            "messages": messages,
            **self.sampling(limit_field),
            **self._extra,
        }
