"""Stands in for GitHub on the loopback address: its API for comments, and its downloads."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "a-token-that-can-write"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
LONGEST_COMMENT = 65_536


class MockGitHub(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.comments = []
        self.downloads = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add_comment(self, user, body):
        self.comments.append({"id": len(self.comments), "user": user, "body": body})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path == "/repos/team/shop/issues/7/comments":
            query = parse_qs(url.query)
            size, page = int(query["per_page"][0]), int(query["page"][0])
            self.answer(200, self.server.comments[(page - 1) * size : page * size])
        elif url.path in self.server.downloads:
            self.answer(200, self.server.downloads[url.path])
        else:
            self.answer(403 if url.path == "/user" else 404, {})

    def do_POST(self):
        assert self.path == "/repos/team/shop/issues/7/comments"
        self.write_comment(lambda body: self.server.add_comment(BOT, body))

    def do_PATCH(self):
        number = int(re.fullmatch(r"/repos/team/shop/issues/comments/(\d+)", self.path)[1])
        self.write_comment(lambda body: self.server.comments[number].update(body=body))

    def write_comment(self, write):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            self.answer(403, {})
        elif len(body) > LONGEST_COMMENT:
            self.answer(422, {})
        else:
            write(body)
            self.answer(200, {})

    def answer(self, status, content):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

    def log_message(self, *_):
        pass
