import os
import subprocess
import sys
import textwrap
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mtassay.models import hub
from mtassay.models.runtime import quietly
from tests.models import stand_ins

# Sparsemax gives the two top layers nothing.
LAYER_SCORES = [0.1, 0.4, 0.25, -1, -2]


def needing(*modules):
    with quietly():
        torch, *_ = [pytest.importorskip(module) for module in ("torch", *modules)]
    # Models this small only lose by threads, and lose badly on a busy machine.
    torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def _models_on(monkeypatch):
    monkeypatch.delenv("MTASSAY_MODELS", raising=False)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    needing("transformers", "sentencepiece")
    texts = [*stand_ins.sentences(200), "The ferry has gone.", "Die Fähre ist weg."]
    return stand_ins.encoder(tmp_path_factory.mktemp("models") / "encoder", texts)


@pytest.fixture(scope="session")
def build_checkpoint(tmp_path_factory, encoder):
    if not hub.is_installed("comet"):
        pytest.skip("needs the extra 'comet'")

    def build(layer_scores=LAYER_SCORES, **settings):
        if settings.get("kind") != "ranking_metric":
            settings["hidden_sizes"] = [48, 16]
        folder = tmp_path_factory.mktemp("models") / "small-comet"
        return stand_ins.comet_checkpoint(folder, encoder, layer_scores, **settings)

    return build


@pytest.fixture(scope="session")
def checkpoint(build_checkpoint):
    return build_checkpoint()


@pytest.fixture(scope="session")
def sentence_encoder(tmp_path_factory, encoder):
    needing("sentence_transformers")
    return stand_ins.sentence_encoder(tmp_path_factory.mktemp("models") / "small-labse", encoder)


@pytest.fixture(scope="session")
def stanza_folder(tmp_path_factory):
    needing("stanza")
    folder = tmp_path_factory.mktemp("stanza")
    return stand_ins.stanza_models(folder, "de", stand_ins.treebank(60), steps=20, small=True)


@pytest.fixture(scope="session")
def texts():
    """Sources, outputs and references of uneven lengths, with repeats and awkward lines."""
    sources, outputs, references = (stand_ins.sentences(24, seed) for seed in (1, 2, 3))
    outputs[:5] = ["", " Der  Zug ", "Hof " * 600, "船 <s> ✓ <pad>", references[4]]
    sources[6], outputs[7] = " ".join(sources), outputs[8]
    return sources, outputs, references


@pytest.fixture
def python(tmp_path):
    """Run code in a new process, whose imports and environment are its own; give its output."""

    def run(code, **environment):
        finished = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(code)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert finished.returncode == 0, finished.stderr
        return finished.stdout.strip()

    return run


@pytest.fixture
def hub_server():
    """A local stand-in for a model hub: it serves `files`, by path, and notes `requests`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            body = server.files.get(self.path)
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Length", str(len(body or b"")))
            self.send_header("ETag", f'"{abs(hash(body)):x}"')
            self.send_header("X-Repo-Commit", "c" * 40)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body or b"")

        do_HEAD = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests = {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
