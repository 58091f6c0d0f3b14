import pytest
from threadpoolctl import threadpool_limits

from mtassay.judge.models import learners
from tests.judge import planted


@pytest.fixture(autouse=True)
def _small_and_quiet(monkeypatch):
    monkeypatch.setenv("MTASSAY_MODELS", "off")
    monkeypatch.setattr(learners, "TREES", 10)


@pytest.fixture(scope="package", autouse=True)
def _one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="package")
def dataset():
    return planted.dataset()[1]


@pytest.fixture
def torch():
    pytest.importorskip("sentence_transformers")
    module = pytest.importorskip("torch")
    module.set_num_threads(1)
    return module
