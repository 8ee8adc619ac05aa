"""An OpenAI-compatible server: its address, its key, and one request to it."""

import asyncio
import ipaddress
import json
import os
import random
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import SplitResult, urlsplit

from ...errors import InputError, missing_extra
from ...io.provider_replies import failed, read_reply
from .generation import Generation

MAX_REPLY_BYTES = 8 * 2**20  # even escaped in a journal, this stays a line that can be read
_LONGEST_WAIT = 120
# OpenAI's reasoning models refuse max_tokens, and many other servers know no other field.
_NEW_LIMIT_HOSTS = (".openai.com", ".openai.azure.com", ".services.ai.azure.com")
# Shorter keys are placeholders such as "EMPTY", which may well occur in a reply.
_SHORTEST_SECRET = 8


class Outcome(NamedTuple):
    """The body of a reply as it came, or else what went wrong."""

    body: str | None
    status: int | None = None
    problem: str = ""
    retry_in: float | None = None  # seconds; 0 to back off, None if another try is of no use


def checked_address(base_url: str | None) -> SplitResult:
    """The parts of an address that holds no secret. No error repeats the address."""
    try:
        parts = urlsplit((base_url or "").strip().rstrip("/"))
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or not parts.geturl().isprintable() or " " in parts.geturl():
        raise InputError("give the whole address, as in --base-url http://localhost:8080/v1")
    if "api-version" in parts.query.lower() or "/openai/deployments/" in parts.path:
        raise InputError(
            "use Azure's address that needs no api-version: end --base-url in /openai/v1, and "
            "give the deployment's name as --model"
        )
    if "@" in parts.geturl() or parts.query or parts.fragment:
        raise InputError(
            "base_url is recorded with the run, so it may hold no user, password or query; "
            "put the key in an environment variable and name that with --api-key-env"
        )
    return parts


def is_loopback(address: SplitResult) -> bool:
    """Whether an address is on this machine."""
    try:
        return ipaddress.ip_address(address.hostname or "").is_loopback
    except ValueError:
        return address.hostname == "localhost"


def _is_openai(address: SplitResult) -> bool:
    return address.scheme == "https" and address.hostname == "api.openai.com"


def limit_field(address: SplitResult) -> str:
    """What the server calls the limit on a reply's tokens."""
    is_new = str(address.hostname).endswith(_NEW_LIMIT_HOSTS)
    return "max_completion_tokens" if is_new else "max_tokens"


def api_key(address: SplitResult, variable: str | None) -> str:
    """The key to send. Unless it is named, OpenAI's goes only to OpenAI and to this machine."""
    if variable is None:
        is_trusted = _is_openai(address) or is_loopback(address)
        key = os.environ.get("OPENAI_API_KEY", "") if is_trusted else ""
    elif not (key := os.environ.get(variable, "")):
        # Not quoted, as it may be the key itself, given by mistake.
        raise InputError("api_key_env must be the name of an environment variable that is set")
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("the API key holds a line break or a non-ASCII character; set it again")
    return key


def _custom_headers() -> dict[str, str]:
    """The headers that the SDK takes from the environment and would send to any address."""
    lines = (line.partition(":") for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").split("\n"))
    return {name.strip(): value.strip() for name, colon, value in lines if colon}


def withheld_headers(address: SplitResult, variable: str | None) -> list[str]:
    """The SDK's headers that stay behind: like its key, they are for OpenAI and this machine."""
    if _is_openai(address) or (is_loopback(address) and variable is None):
        return []
    return ["OpenAI-Organization", "OpenAI-Project", *_custom_headers()]


class Server:
    """Sends prompts through the official SDK's asynchronous client, which a time-out can stop."""

    def __init__(
        self,
        base_url: str | None,
        settings: Generation,
        api_key_env: str | None,
        timeout: float,
        retries: int,
    ) -> None:
        address = checked_address(base_url)
        self.base_url = address.geturl()
        self._key = api_key(address, api_key_env)
        self._settings, self._timeout, self._retries = settings, timeout, retries
        self._limit_field = limit_field(address)
        recorded = f"{self.base_url} {settings.model} {settings.recorded}"
        if _without([self._key], recorded) != recorded:
            raise InputError("the settings are recorded with the run; take the API key out of them")
        try:
            import openai
        except ImportError:
            raise missing_extra("models", "Calling a model") from None
        withheld = withheld_headers(address, api_key_env)
        headers: dict[str, Any] = dict.fromkeys(withheld, openai.Omit())
        if self._key or withheld:  # no header from the environment takes the key's place
            rivals = [name for name in _custom_headers() if name.lower() == "authorization"]
            headers |= dict.fromkeys(rivals, openai.Omit())
            headers.pop("Authorization", None)  # of two spellings, the SDK follows the last
            headers["Authorization"] = f"Bearer {self._key or 'none'}"
        self.client = openai.AsyncOpenAI(
            base_url=self.base_url,
            api_key=self._key or "none",
            default_headers=headers,
            timeout=timeout,
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(
                follow_redirects=False, trust_env=not is_loopback(address)
            ),
        )

    async def ask(self, text: str) -> Outcome:
        """Send one prompt, and again after a passing fault. The outcome holds no secret."""
        for attempt in range(self._retries):
            outcome = await self._try(text)
            if outcome.retry_in is None:
                return outcome
            await asyncio.sleep(outcome.retry_in or min(2**attempt, 16) * random.uniform(0.4, 0.5))
        return await self._try(text)

    async def _try(self, text: str) -> Outcome:
        import openai

        body, data = self._settings.chat_body(text, self._limit_field), bytearray()
        request = self.client.chat.completions.with_streaming_response.create(
            model=body.pop("model"), messages=body.pop("messages"), extra_body=body
        )
        try:
            async with asyncio.timeout(self._timeout), request as response:
                async for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > MAX_REPLY_BYTES:
                        problem = f"the reply is longer than {MAX_REPLY_BYTES // 2**20} MiB"
                        return Outcome(None, response.status_code, problem)
        except openai.APIStatusError as error:
            said = error.response.content[:MAX_REPLY_BYTES]
            return self._outcome(error.status_code, said, error.response.headers)
        except (TimeoutError, openai.APITimeoutError):
            return Outcome(None, None, f"no whole reply within {self._timeout:g} s", 0)
        except Exception as error:  # in mid-reply, the SDK lets its HTTP library's errors through
            return Outcome(None, None, f"connection error ({type(error).__name__})", 0)
        return self._outcome(response.status_code, data, response.headers)

    def _outcome(self, status: int, data: bytes | bytearray, headers: Mapping[str, str]) -> Outcome:
        text, body, reply = _without([self._key], data.decode("utf-8-sig", "replace")), None, None
        with suppress(ValueError, RecursionError):
            body = json.loads(text)
            reply = read_reply(body)
        if reply and reply.failure != "provider_error" and (status < 300 or reply.error):
            return Outcome(text, status)
        match body:  # a gateway that has begun its reply puts the real status inside
            case {"error": {"code": code}} | {"choices": [{"error": {"code": code}}, *_]}:
                if status < 300 and re.fullmatch("[45][0-9][0-9]", str(code)):
                    status = int(code)
        # A server that refuses a key may quote a part of it.
        said = "" if status == 401 else (reply and reply.error) or text
        secrets = [word for value in _custom_headers().values() for word in value.split()]
        problem = failed(f"HTTP {status} {_without(secrets, said)}").error or ""
        is_passing = not 300 <= status < 500 or status in (408, 409, 429)
        return Outcome(None, status, problem, _asked_wait(headers) if is_passing else None)


def _asked_wait(headers: Mapping[str, str]) -> float:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", headers.get(name, "")):
            return min(float(headers[name]) / per_second, _LONGEST_WAIT)
    return 0


def _without(secrets: list[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, "[key]") if len(secret) >= _SHORTEST_SECRET else text
    return text
