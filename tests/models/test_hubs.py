"""The real download clients against a local server, each run in a process of its own."""

import hashlib
import json
import sys

import pytest

from mtassay.core.errors import NotComputable
from mtassay.metrics.learned.bertscore import BertScore
from mtassay.metrics.learned.comet import Comet
from mtassay.metrics.settings import ScoringSettings
from mtassay.models import hub
from mtassay.models.encoding import embed_sentences
from mtassay.models.settings import ModelSettings
from mtassay.models.tagging import Tagger

pytestmark = pytest.mark.usefixtures("models_on")

ATTEMPT = """
    import sys
    from pathlib import Path
    from mtassay.core.errors import NotComputable
    from mtassay.metrics.batch import Batch
    from mtassay.metrics.settings import ScoringSettings
    from mtassay.metrics.learned.comet import Comet
    from mtassay.models.pretrained import WorkOptions
    from mtassay.models.settings import ModelSettings
    from mtassay.models.tagging import Tagger
    work = WorkOptions(Path({cache!r}))
    try:
        print({expression})
    except NotComputable as error:
        print(error)
    print("torch" in sys.modules)
"""


@pytest.fixture
def attempt(python, hub_server, tmp_path):
    """What an expression gives on a machine with no models, and whether it imported torch."""

    def run(expression):
        hub_server.requests.clear()
        output = python(
            ATTEMPT.format(cache=str(tmp_path / "cache"), expression=expression),
            HF_ENDPOINT=hub_server.url,
            HF_HUB_CACHE=str(tmp_path / "hub"),
            HF_HUB_OFFLINE="0",
            STANZA_RESOURCES_DIR=str(tmp_path / "stanza"),
            STANZA_RESOURCES_URL=hub_server.url,
            STANZA_RESOURCES_VERSION="1.0",
        )
        result, imported = output.split("\n")
        return result, imported == "True"

    return run


def publish(server, name, files):
    listing = {"id": name, "siblings": [{"rfilename": file} for file in files]}
    server.files[f"/api/models/{name}"] = json.dumps(listing).encode()
    server.files |= {f"/{name}/resolve/main/{file}": body for file, body in files.items()}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.models
def test_comet_is_tried_again_downloaded_once_and_then_needs_nothing(
    attempt, hub_server, checkpoint, encoder
):
    score = 'Comet(ScoringSettings(), "de", None, work).scores(Batch.of(["a"], [["b"]], ["c"]))[0]'
    reason, imported = attempt(score)
    assert "hf download Unbabel/wmt22-comet-da" in reason
    assert not imported

    files = contents(checkpoint)
    files["hparams.yaml"] = files["hparams.yaml"].replace(bytes(encoder), b"small-encoder")
    publish(hub_server, "Unbabel/wmt22-comet-da", files)
    publish(hub_server, "small-encoder", contents(encoder))
    first, _ = attempt(score)
    assert -10 < float(first) < 10
    assert not any("safetensors" in path for path in hub_server.requests)

    assert attempt(score) == (first, False)
    assert hub_server.requests == []


@pytest.mark.models
def test_stanza_is_tried_again_downloaded_once_and_then_needs_nothing(
    attempt, hub_server, stanza_folder
):
    tag = 'Tagger("de", ModelSettings(), work).tokens([1], ["Der Zug fährt"])["lemma"].to_pylist()'
    reason, imported = attempt(tag)
    assert "stanza.download('de')" in reason
    assert not imported

    files = contents(stanza_folder / "de")
    language = {
        name.split("/")[0]: {"model": {"md5": hashlib.md5(body).hexdigest()}}
        for name, body in files.items()
    }
    language["packages"] = {"default": dict.fromkeys([*language, "ner"], "model")}
    resources = {"de": language, "url": hub_server.url + "/{lang}/{filename}"}
    publish(hub_server, "stanfordnlp/stanza-de", {})
    hub_server.files["/resources_1.0.json"] = json.dumps(resources).encode()
    hub_server.files |= {f"/de/{name}": body for name, body in files.items()}
    assert attempt(tag) == ("['der', 'Zug', 'fahren']", True)

    assert attempt(tag) == ("['der', 'Zug', 'fahren']", False)
    assert hub_server.requests == []


@pytest.mark.parametrize(
    ("extra", "use"),
    [
        ("comet", lambda: Comet(ScoringSettings(), "de")),
        ("neural", lambda: BertScore(ScoringSettings(), "de")),
        ("neural", lambda: embed_sentences("some/model", ["text"])),
        ("stanza", lambda: Tagger("de", ModelSettings())),
    ],
)
def test_a_missing_extra_gives_the_command_that_installs_it(monkeypatch, extra, use):
    monkeypatch.setitem(sys.modules, hub.EXTRAS[extra][0], None)
    with pytest.raises(NotComputable, match=rf'pip install ".\[{extra}\]"'):
        use()


@pytest.mark.parametrize("missing", hub.EXTRAS["comet"])
def test_half_an_install_of_comet_gives_both_commands(monkeypatch, missing):
    monkeypatch.setitem(sys.modules, missing, None)
    with pytest.raises(NotComputable) as raised:
        Comet(ScoringSettings(), "de")
    assert "extra" not in raised.value.reason
    assert raised.value.remedy.endswith(
        'pip install ".[comet]" && pip install --no-deps unbabel-comet'
    )


@pytest.mark.parametrize("by_environment", [False, True])
def test_models_can_be_turned_off(monkeypatch, by_environment):
    settings = ModelSettings() if by_environment else ModelSettings(comet=False, stanza=False)
    monkeypatch.setenv("MTASSAY_MODELS", "OFF" if by_environment else "")
    with pytest.raises(NotComputable, match="COMET is turned off"):
        Comet(ScoringSettings(), "de", settings)
    with pytest.raises(NotComputable, match="speech is turned off"):
        Tagger("de", settings)


def test_one_form_of_the_weights_is_chosen_and_the_largest_comes_last():
    names = ["model.safetensors", "pytorch_model.bin", "onnx/config.json", "modules.json"]
    names += ["2_Dense/model.safetensors", "tf_model.h5"]
    chosen = hub.SENTENCE_ENCODER.select(names)
    assert chosen == ["modules.json", "2_Dense/model.safetensors", "model.safetensors"]
    assert hub.SENTENCE_ENCODER.is_met_by(chosen)
    assert not hub.SENTENCE_ENCODER.is_met_by(chosen[:-1])


def test_importing_the_models_does_not_import_torch(python):
    modules = ", ".join(f"mtassay.metrics.learned.{m}" for m in ("comet", "bertscore", "labse"))
    assert (
        python(f"import sys, {modules}, mtassay.models.tagging; print('torch' in sys.modules)")
        == "False"
    )
