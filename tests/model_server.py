"""A stand-in for an OpenAI-compatible server on loopback, with faults to order."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Condition, Event, Thread

from tests.studies import five_sentence_item


def numbered_items(count):
    """Items whose prompts show their ids, so that the stand-in can tell them apart."""
    items = [five_sentence_item(f"i{number:02d}") for number in range(count)]
    for item in items:
        item["edit"]["description"] += f" (case {item['item_id']})"
    return items


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    choice["message"]["role"], choice["index"] = "assistant", 0
    usage = {"prompt_tokens": 300, "completion_tokens": 70, "total_tokens": 370}
    return {"model": "stand-in-1", "choices": [choice], "usage": usage}


class StandIn(ThreadingHTTPServer):
    """Ranks units in reading order, after working through ``faults[item_id]``.

    A fault is an HTTP status, "drop", "hang", "late", "drip", a body, or a status and a body.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.faults = defaultdict(list)
        self.asked, self.answered, self.bodies, self.keys = [], [], [], set()
        self.headers = []
        self.hanging = 0
        self.changed, self.released = Condition(), Event()
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def wait_until_hanging(self, count):
        with self.changed:
            assert self.changed.wait_for(lambda: self.hanging >= count, timeout=120)

    def stop(self):
        self.released.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = body["messages"][0]["content"]
        item_id = re.search(r"\(case (\w+)\)", text)[1]
        with server.changed:
            server.asked.append(item_id)
            server.bodies.append(body)
            server.headers.append(self.headers)
            server.keys.add(self.headers["Authorization"])
            fault = server.faults[item_id].pop(0) if server.faults[item_id] else None
            server.hanging += fault in ("hang", "late")
            server.changed.notify_all()
            if fault is None:
                server.answered.append(item_id)
                serial = len(server.answered)
        if fault is None:
            units = re.findall(r"(?m)^\[(\w+)\] (.*)", text)
            ranking = [{"unit_id": unit_id, "text": copy} for unit_id, copy in units]
            self._send(200, completion(json.dumps({"ranking": ranking, "serial": serial})))
        elif fault == "hang":
            server.released.wait()
        elif fault == "late":
            server.released.wait()
            self._send(200, completion("At last."))
        elif fault == "drip":
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
                while not server.released.wait(0.05):
                    self.wfile.write(b" ")
        elif isinstance(fault, tuple):
            self._send(*fault)
        elif isinstance(fault, int):
            self._send(
                fault, {"error": {"message": f"no luck for {self.headers['Authorization']}"}}
            )
        elif fault != "drop":
            self._send(200, fault)

    def _send(self, status, body):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", "1")
        self.send_header("Location", self.server.url + "/moved")
        self.end_headers()
        with suppress(OSError):  # the client may have had enough
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass
