"""A stand-in for the model hubs on loopback, which can be told to misbehave."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from stanza.resources.common import DEFAULT_RESOURCES_VERSION

INDEX = f"/resources_{DEFAULT_RESOURCES_VERSION}.json"


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        hub.asked.append((self.command, self.path))
        fault = next((fault for part, fault in hub.faults.items() if part in self.path), None)
        body = None if fault == "missing" else hub.files.get(self.path)
        self.send_response(404 if body is None else 200)
        if fault != "no size":
            self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if body and self.command == "GET":
            self.wfile.write({"cut": body[:5], "damaged": body[::-1]}.get(fault, body))

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


@contextmanager
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.asked = {}, {}, []
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def publish(server, language, models):
    """Serves a file for each processor, under an index shaped like Stanza's."""
    package = dict.fromkeys(models, "tiny")
    if "coref" in package:
        package["optional"] = {"coref": package.pop("coref")}
    package.pop("pretrain", None)
    entry = {"lang_name": language, "packages": {"default": package}}
    for name, path in models.items():
        content = path.read_bytes()
        server.files[f"/stanza-{language}/v{DEFAULT_RESOURCES_VERSION}/{name}/tiny.pt"] = content
        entry[name] = {"tiny": {"md5": hashlib.md5(content).hexdigest()}}
    if "pretrain" in models:
        entry["ner"]["tiny"]["dependencies"] = [{"model": "pretrain", "package": "tiny"}]
    url = server.address + "/stanza-{lang}/v{resources_version}/{filename}"
    index = {language: entry, "url": url, "zh": {"alias": "zh-hans"}}
    server.files[INDEX] = json.dumps(index).encode()
