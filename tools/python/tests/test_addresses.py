"""An address in the place of a folder."""

import pickle
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import minitb

PAWN = "4/k1P1/2K1/4 w"


def test_a_published_folder_answers_also_after_pickling(command, tmp_path, monkeypatch):
    monkeypatch.setenv("MINITB_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "tables"
    minitb.Tablebase(folder).generate(men=3)
    command("publish", f"--dir={folder}")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            hosted = minitb.Tablebase(f"http://127.0.0.1:{server.server_port}/tables")
            for tablebase in [hosted, pickle.loads(pickle.dumps(hosted))]:
                assert tablebase.best_line(PAWN) == ["c3c4r", "a3a2", "c4a4"]
        finally:
            server.shutdown()
