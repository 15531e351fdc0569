"""A publisher's web server, on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def rss(**items):
    body = "".join(f"<item><guid>{guid}</guid><title>{title}</title></item>" for guid, title in items.items())
    return f'<rss version="2.0"><channel><title>Wire</title>{body}</channel></rss>'.encode()


class Site(ThreadingHTTPServer):
    """`pages` maps a path to a body, to (status, headers, body), or to None for no answer at all."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages = {}
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def url(self, path, host="127.0.0.1"):
        return f"http://{host}:{self.server_port}{path}"

    def handle_error(self, *_):
        """The poller hangs up on answers that are too large."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path, (404, {}, b""))
        if page is None:
            self.server.closing.wait()
            return
        if isinstance(page, bytes):
            tag = f'"{hash(page)}"'
            page = (304, {}, b"") if self.headers["If-None-Match"] == tag else (200, {"ETag": tag}, page)
        status, headers, body = page
        self.server.requests.append((self.path, status))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
