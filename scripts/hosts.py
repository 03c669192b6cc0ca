"""Static hosts on this machine, for tests and benchmarks: nginx, an S3 server, and a relay in front of either."""

import http.client
import json
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

LOOPBACK = "127.0.0.1"
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} {tls};
        location /some/prefix/ {{ alias "{folder}/"; {rules} }}
    }}
}}
"""


def free_ports(count: int) -> list[int]:
    """Ports that nothing listens on just now."""
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server((LOOPBACK, 0)))
            for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


def ask(
    url: str,
    method: str = "GET",
    headers: dict[str, str] | None = None,
    body: bytes | None = None,
) -> tuple[int, dict[str, str], bytes]:
    """The status, the headers and the body of an answer."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=120)
    try:
        connection.request(method, parts.path, body, headers or {})
        response = connection.getresponse()
        return response.status, dict(response.getheaders()), response.read()
    finally:
        connection.close()


@contextmanager
def running(command: list[str], is_ready: Callable[[], object]) -> Iterator[None]:
    """Keeps a server running, from when it is ready."""
    program = shutil.which(command[0]) or shutil.which(command[0], path="/usr/sbin")
    if not program:
        sys.exit(f"error: {command[0]} is not on PATH; .ci/run installs it")
    with tempfile.TemporaryFile("w+") as log:
        server = subprocess.Popen([program, *command[1:]], stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 120
            while server.poll() is None and time.monotonic() < deadline:
                try:
                    if is_ready():
                        break
                except OSError:
                    pass
                time.sleep(0.1)
            else:
                log.seek(0)
                sys.exit(f"error: {command[0]} does not start:\n{log.read()[-3000:]}")
            yield
        finally:
            server.kill()
            server.wait()


@contextmanager
def nginx(folder: Path, rules: str = "", keys: Path | None = None) -> Iterator[str]:
    """Serves a folder under a prefix, and gives its address. `keys` is a PEM file with a certificate and its key."""
    [port] = free_ports(1)
    tls = f'ssl; ssl_certificate "{keys}"; ssl_certificate_key "{keys}"' if keys else ""

    def listens() -> bool:
        socket.create_connection((LOOPBACK, port)).close()
        return True

    with tempfile.TemporaryDirectory() as home:
        text = NGINX.format(port=port, tls=tls, folder=folder.resolve(), rules=rules)
        Path(home, "nginx.conf").write_text(text)
        with running(
            ["nginx", "-p", home, "-c", "nginx.conf", "-e", "stderr"], listens
        ):
            yield f"{'https' if keys else 'http'}://{LOOPBACK}:{port}/some/prefix"


@contextmanager
def s3() -> Iterator[str]:
    """Runs SeaweedFS with a bucket that anyone can use, and gives the bucket's address."""
    parts = ["s3", "master", "volume", "filer"]
    names = [f"{part}.port{kind}" for part in parts for kind in ["", ".grpc"]]
    ports = free_ports(len(names))
    bucket = f"http://{LOOPBACK}:{ports[0]}/tables"

    def takes_files() -> bool:
        ask(bucket, "PUT")
        return ask(f"{bucket}/ready", "PUT", body=bytes(100_000))[0] == 200

    with tempfile.TemporaryDirectory() as home:
        flags = [f"-{name}={port}" for name, port in zip(names, ports, strict=True)]
        flags += [f"-{part}.localSocket={home}/{part}.sock" for part in ["s3", "filer"]]
        flags += [f"-dir={home}", f"-ip={LOOPBACK}", f"-ip.bind={LOOPBACK}"]
        anyone = {"name": "anonymous", "actions": ["Admin", "Read", "Write"]}
        Path(home, "s3.json").write_text(json.dumps({"identities": [anyone]}))
        flags += [f"-s3.config={home}/s3.json"]
        flags += ["-s3", "-s3.port.iceberg=0", "-master.telemetry=false"]
        flags += ["-master.volumeSizeLimitMB=1024", "-volume.max=16"]
        with running(["weed", "server", *flags], takes_files):
            yield bucket


def upload(folder: Path, address: str) -> str:
    """Puts the files of a folder at an address in a bucket, and gives that."""
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            url = f"{address}/{file.relative_to(folder).as_posix()}"
            status, _, text = ask(url, "PUT", body=file.read_bytes())
            if status != 200:
                sys.exit(f"error: cannot upload {url}: {text.decode()}")
    return address


@dataclass
class Exchange:
    """A request to a relay, and its answer."""

    path: str
    asked: dict[str, str]
    began: float = field(default_factory=time.monotonic)
    ended: float = 0.0
    status: int = 0
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    # If so many bytes are fewer than the body has, the line is then dropped, after a silence of so many seconds.
    sent: int | None = None
    silence: float = 0.0


@dataclass
class Relay:
    """Passes requests on to a host. `before` may change one, and `after` its answer."""

    address: str
    log: list[Exchange] = field(default_factory=list)
    before: Callable[[Exchange], object] = lambda _: None
    after: Callable[[Exchange], object] = lambda _: None

    def bytes(self) -> int:
        """Those of all bodies so far."""
        return sum(len(exchange.body) for exchange in self.log)

    def round_trips(self) -> int:
        """The most requests so far of which each began after the one before had ended."""
        trips, ended = 0, 0.0
        for exchange in sorted(self.log, key=lambda exchange: exchange.ended):
            if exchange.began >= ended:
                trips, ended = trips + 1, exchange.ended
        return trips


class PatientServer(ThreadingHTTPServer):
    """Takes many connections at once, and does not mind a client that leaves."""

    request_queue_size = 256

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            raise  # noqa: PLE0704


@contextmanager
def relay(address: str, delay: float = 0.0) -> Iterator[Relay]:
    """A relay for an address, which adds so many seconds to each request."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            asked = {name.lower(): value for name, value in self.headers.items()}
            exchange = Exchange(self.path, asked)
            own.before(exchange)
            time.sleep(delay)
            wanted = {name: asked[name] for name in asked.keys() & {"range"}}
            exchange.status, headers, exchange.body = ask(
                address + exchange.path, headers=wanted
            )
            kept = headers.keys() & {"Content-Range"}
            exchange.headers = {name: headers[name] for name in kept}
            own.after(exchange)
            exchange.ended = time.monotonic()
            own.log.append(exchange)
            self.send_response(exchange.status)
            for name, value in exchange.headers.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(exchange.body)))
            self.end_headers()
            self.wfile.write(exchange.body[: exchange.sent])
            if exchange.sent is not None and exchange.sent < len(exchange.body):
                time.sleep(exchange.silence)
                self.close_connection = True

        def log_message(self, format: str, *args: object) -> None:
            pass

    with PatientServer((LOOPBACK, 0), Handler) as server:
        own = Relay(f"http://{LOOPBACK}:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield own
        finally:
            server.shutdown()
