"""Reading and fetching from nginx and from an S3 server, with a relay that makes either misbehave."""

import os
import random
import shutil
import subprocess
import threading
from itertools import count
from pathlib import Path

import hosts
import pytest

ROOT = Path(__file__).resolve().parent.parent
MINITB = os.environ.get("MINITB", ROOT / "target/debug/minitb")
# In each the side to move can capture. In the second it has fewer men, so the smallest form derives it.
FEN, DERIVED = "k1r1/4/1K2/1NR1 w", "k1r1/4/1K2/1NR1 b"
SECRET = "s3cr3t"


def minitb(*args, text=None, **variables):
    return subprocess.run(
        [MINITB, *map(str, args)],
        input=text,
        capture_output=True,
        text=True,
        env=os.environ | variables,
        check=False,
        timeout=300,
    )


def ok(*args, **rest):
    run = minitb(*args, **rest)
    assert run.returncode == 0, run.stderr
    return run.stdout


def fails(words, *args, **rest):
    run = minitb(*args, **rest)
    assert run.returncode == 1 and words in run.stderr, run.stderr
    return run


def is_pack(exchange):
    return exchange.path.endswith(".mtb")


def packs(folder):
    found = folder.glob("[0-9]*/*/*.mtb")
    return {file.relative_to(folder): file.read_bytes() for file in found}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Has the published folders `fast` and `smallest`."""
    root, state = tmp_path_factory.mktemp("root"), tmp_path_factory.mktemp("state")
    ok("generate", "--men=5", f"--dir={root / 'fast'}", MINITB_STATE=state)
    shutil.copytree(root / "fast", root / "smallest")
    ok("shrink", f"--dir={root / 'smallest'}", MINITB_STATE=state)
    for form in ["fast", "smallest"]:
        ok("publish", f"--dir={root / form}", MINITB_STATE=state)
    return root


@pytest.fixture(scope="module", params=["nginx", "s3"])
def host(request, root):
    with hosts.nginx(root) if request.param == "nginx" else hosts.s3() as address:
        yield address if request.param == "nginx" else hosts.upload(root, address)


@pytest.fixture
def relay(host):
    with hosts.relay(f"{host}/fast") as relay:
        yield relay


def assert_right(relay, root, **variables):
    probe = ["probe", FEN, "--format=json"]
    by_address = ok(*probe, f"--dir={relay.address}", **variables)
    assert by_address == ok(*probe, f"--dir={root / 'fast'}")


@pytest.mark.parametrize("form", ["fast", "smallest"])
def test_every_reader_answers_by_address_as_from_the_folder(host, root, form):
    fens = ok("sample", "--count=500", "--seed=1", "--mirror", f"--dir={root / form}")
    for *words, text in [
        ["probe", "--file=-", "--format=json", fens],
        ["probe", DERIVED, None],
        ["stats", "--by=table", "--format=tsv", None],
        ["find", "KRvKN", "--longest", None],
        ["solve", "k1r1/4/1K2/1NRR w", "--threads=1", "--format=tsv", None],
        ["manifest", "--men=3", None],
    ]:
        ours = ok(*words, f"--dir={root / form}", text=text)
        assert ok(*words, f"--dir={host}/{form}", text=text) == ours


@pytest.mark.parametrize("form", ["fast", "smallest"])
def test_a_cold_probe_asks_for_little_and_a_warm_one_only_for_the_index(
    host, form, tmp_path
):
    with hosts.relay(f"{host}/{form}", delay=0.5) as slow:
        place = f"--dir={slow.address}"
        ok("probe", FEN, "--format=tsv", place)
        assert len(slow.log) <= 6 and slow.bytes() <= 200_000
        for fen in [FEN, DERIVED]:
            slow.log.clear()
            ok("probe", fen, "--format=json", place, MINITB_CACHE=tmp_path / fen[-1])
            assert slow.round_trips() <= 4
        slow.log.clear()
        ok("probe", FEN, "--format=tsv", place)
        assert not any(map(is_pack, slow.log))


def test_a_host_that_ignores_ranges_serves_small_files_and_fetch(relay, root, tmp_path):
    relay.before = lambda exchange: exchange.asked.pop("range", None)
    assert_right(relay, root)
    ok("fetch", relay.address, f"--dir={tmp_path}")
    assert packs(tmp_path) == packs(root / "fast")


def test_throttling_and_dropped_lines_only_cost_time(relay, root, tmp_path):
    tries = {}

    def misbehave(exchange):
        number = next(tries.setdefault(exchange.path, count()))
        if number == 0:
            exchange.status, exchange.headers = 429, {"Retry-After": "0"}
        elif number % 2 == 1:
            exchange.sent = len(exchange.body) // 2

    relay.after = misbehave
    assert_right(relay, root)
    ok("fetch", relay.address, "--men=4", f"--dir={tmp_path}")
    assert packs(tmp_path).items() <= packs(root / "fast").items()


def test_a_token_goes_to_its_own_host_alone_and_is_never_shown(relay, host, root):
    with hosts.relay(f"{host}/fast") as other:

        def guard(exchange):
            if exchange.asked.get("authorization") != f"Bearer {SECRET}":
                exchange.status = 401
            elif not exchange.path.endswith(".txt"):
                exchange.status = 302
                exchange.headers = {"Location": other.address + exchange.path}

        relay.after = guard
        assert_right(relay, root, MINITB_TOKEN=f"{relay.address} {SECRET}")
        assert other.log
        assert not any("authorization" in exchange.asked for exchange in other.log)
    for words, token, address in [
        ["refuses (401)", f"{relay.address} not-{SECRET}", relay.address],
        ["must come with its host", SECRET, relay.address],
        ["no password", "", relay.address.replace("//", f"//me:{SECRET}@")],
        ["no query", "", f"{relay.address}?key={SECRET}"],
    ]:
        run = fails(words, "probe", FEN, f"--dir={address}", MINITB_TOKEN=token)
        assert SECRET not in run.stdout + run.stderr


def flip(exchange):
    if is_pack(exchange):
        exchange.body = bytes(byte ^ 1 for byte in exchange.body)


def flip_one(exchange):
    if is_pack(exchange):
        middle = len(exchange.body) // 2
        body = bytearray(exchange.body)
        body[middle] ^= 1
        exchange.body = bytes(body)


def shorten(exchange):
    if is_pack(exchange):
        stretch, length = exchange.headers["Content-Range"].split("/")
        exchange.headers["Content-Range"] = f"{stretch}/{int(length) - 1}"
        exchange.body = exchange.body[:-1]


def climb(exchange):
    exchange.body = exchange.body.replace(b"-men/K", b"-men/../../../K")


def stall(exchange):
    if is_pack(exchange):
        exchange.sent, exchange.silence = 0, 5


def throttle(exchange):
    exchange.status, exchange.headers = 429, {"Retry-After": "3600"}


def go_round(exchange):
    exchange.status, exchange.headers = 302, {"Location": "again"}


def lose(exchange):
    exchange.status = 404 if is_pack(exchange) else exchange.status


@pytest.mark.parametrize(
    ("fault", "to_probe", "to_fetch"),
    [
        (flip, "damaged", "not the one that its index lists"),
        (flip_one, None, "not the one that its index lists"),
        (shorten, "not the one", "not the one"),
        (climb, "no published folder has", "no published folder has"),
        (stall, "stalls", "stalls"),
        (throttle, "too many requests", "too many requests"),
        (go_round, "redirects without end", "redirects without end"),
        (lose, "lacks a file", "lacks a file"),
    ],
)
def test_a_lasting_fault_is_named_and_leaves_no_trace(
    relay, root, tmp_path, fault, to_probe, to_fetch
):
    relay.after, folder = fault, tmp_path / "deep/down/tables"
    if to_probe:
        run = fails(
            to_probe, "probe", FEN, f"--dir={relay.address}", MINITB_TIMEOUT="1"
        )
        assert "wins" not in run.stdout
    fails(to_fetch, "fetch", relay.address, f"--dir={folder}", MINITB_TIMEOUT="1")
    assert packs(folder) == {}
    assert all(folder in file.parents for file in tmp_path.rglob("*.mtb"))

    relay.after = lambda _: None
    assert_right(relay, root)
    ok("fetch", relay.address, f"--dir={folder}")
    assert packs(folder) == packs(root / "fast")


@pytest.mark.parametrize("command", ["probe", "fetch"])
def test_a_folder_that_is_shrunk_and_published_meanwhile_is_followed(
    host, root, tmp_path, command
):
    with hosts.relay(host) as relay:
        forms = ["/fast"]

        def switch(exchange):
            forms.extend(["/smallest"] * is_pack(exchange))
            exchange.path = forms[-1] + exchange.path

        relay.before = switch
        if command == "probe":
            assert_right(relay, root)
        else:
            ok("fetch", relay.address, f"--dir={tmp_path}")
            assert packs(tmp_path) == packs(root / "smallest")


def test_fetch_that_is_killed_ten_times_goes_on_and_ends_with_the_manifest(
    relay, root, tmp_path
):
    rng, whole = random.Random(1), sum(map(len, packs(root / "fast").values()))
    for _ in range(10):
        left, lock = [rng.randrange(whole // 12)], threading.Lock()
        command = [MINITB, "fetch", relay.address, f"--dir={tmp_path}"]

        def run_dry(exchange, left=left, lock=lock):
            with lock:
                if is_pack(exchange):
                    exchange.sent, exchange.silence = max(left[0], 0), 2
                    left[0] -= len(exchange.body)

        relay.after = run_dry
        with subprocess.Popen(command) as fetch:
            while left[0] >= 0 and fetch.poll() is None:
                threading.Event().wait(0.01)
            threading.Event().wait(rng.uniform(0, 0.1))
            fetch.kill()
        assert fetch.returncode < 0
        assert packs(tmp_path).items() <= packs(root / "fast").items()

    relay.after = lambda _: None
    relay.log.clear()
    ok("fetch", relay.address, f"--dir={tmp_path}")
    ranges = [exchange.asked["range"] for exchange in relay.log if is_pack(exchange)]
    assert any(not asked.startswith("bytes=0-") for asked in ranges)
    theirs = ok("manifest", f"--dir={root / 'fast'}")
    assert ok("manifest", f"--dir={tmp_path}") == theirs
    assert [file.name for file in tmp_path.iterdir()] == ["4x4"]


def test_https_needs_a_certificate_that_is_trusted(root, tmp_path):
    def openssl(words):
        usual = "req -x509 -newkey rsa:2048 -nodes -days 1"
        command = ["openssl", *usual.split(), *words.split()]
        subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)

    openssl("-subj /CN=authority -keyout authority.key -out authority.pem")
    openssl(
        "-subj /CN=host -keyout host.key -out host.pem -CA authority.pem -CAkey authority.key"
        " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    )
    keys = tmp_path / "keys.pem"
    keys.write_text(
        "".join((tmp_path / f"host.{end}").read_text() for end in ["pem", "key"])
    )
    with hosts.nginx(root / "fast", keys=keys) as address:
        probe = ["probe", FEN, f"--dir={address}"]
        fails("the connection is not safe", *probe)
        assert "White to move" in ok(*probe, SSL_CERT_FILE=tmp_path / "authority.pem")
