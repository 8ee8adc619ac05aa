"""The model and sampling settings that every request of a run shares."""

import json
from collections.abc import Mapping
from numbers import Real
from typing import Any

from ...errors import InputError
from ...options import check_whole_number

# Fields that have an option of their own, or that would change the prompt or the reply's form.
_RESERVED = {"model", "messages", "stream", "n", "max_tokens", "temperature"}


def checked_temperature(value: Any, highest: int) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) <= highest):
        raise InputError(f"this provider takes a temperature from 0 to {highest}, not {value!r}")
    return float(value)


class Generation:
    """Checked settings. What is None is left to the provider."""

    def __init__(
        self,
        model: str | None,
        max_tokens: int | None,
        temperature: float | None,
        extra_body: Mapping[str, Any] | None,
    ) -> None:
        if not isinstance(model, str) or not model.strip():
            raise InputError("name the model, with --model")
        if max_tokens is not None:
            check_whole_number("max_tokens", max_tokens, 1, 10**7)
        self.model, self.max_tokens = model, max_tokens and int(max_tokens)
        self.temperature = None if temperature is None else checked_temperature(temperature, 2)
        try:
            self.extra = {} if extra_body is None else {**extra_body}
            as_text = json.dumps(self.extra, allow_nan=False, sort_keys=True)
        except (TypeError, ValueError):
            raise InputError('extra_body must be a JSON object, such as {"top_p": 0.9}') from None
        for field in sorted(_RESERVED & self.extra.keys()):
            raise InputError(f"extra_body cannot set {field!r}; leave it out")
        self.recorded = self.sampling("max_tokens")
        if self.extra:
            self.recorded["extra_body"] = as_text

    def sampling(self, limit_field: str) -> dict[str, Any]:
        """The token limit, under the provider's name for it, and the temperature, where set."""
        fields = {limit_field: self.max_tokens, "temperature": self.temperature}
        return {name: value for name, value in fields.items() if value is not None}

    def chat_body(self, text: str, limit_field: str) -> dict[str, Any]:
        """A request in the form that OpenAI's chat and Anthropic's messages have in common."""
        body = {"model": self.model, "messages": [{"role": "user", "content": text}]}
        return body | self.sampling(limit_field) | self.extra
